package evidence

import (
	"path"
	"regexp"
	"slices"
	"strings"

	"graphside/internal/backend/cbm/lex"
	"graphside/internal/graph"
)

var (
	interpolation = regexp.MustCompile(`\{[^}]*|\\\(.*|\$\w[\w>-]*`)
	quotedType    = regexp.MustCompile(`^[\w\s.,|\[\]'"]+$`)
)

// inStrings returns the defined names in the strings that may be code: interpolations, the types of
// Python, the keys in a["b"], and the text between two apostrophes in JSX.
func (r *Reader) inStrings(file int32, ls lex.Lexemes) (found []graph.Mention) {
	name := r.files[file]
	lang, ext := languageOf(name), strings.ToLower(path.Ext(name))
	interpolates := lang.interpolates && ext != ".java" || ext == ".tsx" || ext == ".jsx"
	for i, l := range ls {
		add := func(from, to int, fits func(id int32) bool) {
			for n, line := range strings.Split(l.Text[from:to], "\n") {
				for word := range strings.FieldsFuncSeq(line, isNoWord) {
					if ids := r.named[word]; slices.ContainsFunc(ids, fits) {
						found = append(found, graph.Mention{Name: r.defs[ids[0]].Name, Line: l.Line + int32(strings.Count(l.Text[:from], "\n")+n)})
					}
				}
			}
		}
		anything := func(int32) bool { return true }
		switch {
		case !l.Quoted:
		case lang == javascript && ls.Is(i-1, "[") && ls.Is(i+1, "]") && (ls.At(i-2).Word || ls.Is(i-2, ")", "]", ".")):
			add(0, len(l.Text), anything)
		case lang == python && ls.Is(i-1, ":", "->", "[", ",", "|", "(", "=") && quotedType.MatchString(l.Text) && !strings.Contains(strings.NewReplacer(", ", "", " | ", "").Replace(l.Text), " "):
			add(0, len(l.Text), func(id int32) bool {
				return isType(r.defs[id].Label) || r.defs[id].Label == graph.LabelVariable && isCapitalized(r.defs[id].Name)
			})
		case interpolates:
			for _, at := range interpolation.FindAllStringIndex(l.Text, -1) {
				add(at[0], at[1], anything)
			}
		}
	}
	return found
}

// guessInterpolated lists a function under a string that names it, if no other has its name.
func (w *weighing) guessInterpolated(mentions []graph.Mention) {
	for _, m := range mentions {
		if ids := w.named[m.Name]; w.lang != nil && w.lang.interpolates && w.lang != rust && len(ids) == 1 && graph.IsFunction(w.defs[ids[0]].Label) && !isStock(m.Name) {
			w.links = append(w.links, Link{From: w.holderAt(m.Line, w.topLevel(w.file)), To: ids[0], Line: m.Line, Kind: possibleCall})
		}
	}
}
