package harness

import (
	"github.com/go-json-experiment/json"
	"github.com/go-json-experiment/json/jsontext"

	"graphside/internal/base/language"
	"graphside/internal/harness/shell/scope"
	"graphside/internal/lookup"
)

// oneOrMore is an argument that a model may give as a string or as an array of strings.
type oneOrMore []string

func (s *oneOrMore) UnmarshalJSONFrom(d *jsontext.Decoder) error {
	if d.PeekKind() != '"' {
		return json.UnmarshalDecode(d, (*[]string)(s))
	}
	*s = make(oneOrMore, 1)
	return json.UnmarshalDecode(d, &(*s)[0])
}

// ripgrepLookup starts the lookup for a grep tool that hands its paths, glob and file type to ripgrep.
// An empty path is the working directory. It fails as newGrep does, and for a type that is not known.
func ripgrepLookup(dir, pattern string, paths []string, glob, fileType string) (lookup.Lookup, bool) {
	l, ok := newGrep(dir, pattern, "")
	for _, path := range paths {
		path, local := scope.Local(path)
		if ok = ok && local; path != "" {
			l.Paths = append(l.Paths, scope.Literal(path))
		}
	}
	ok = ok && narrow(&l, ".", []string{glob}, fileType)
	return l, ok
}

// narrow applies ripgrep's globs, which start at the directory from, and its file type. It fails for a type that is not known.
func narrow(l *lookup.Lookup, from string, globs []string, fileType string) bool {
	if l.Include, l.Exclude = scope.Globs(from, globs); l.Include == nil && fileType != "" {
		l.Include = language.RipgrepGlobs(fileType)
		return l.Include != nil
	}
	return true
}

// globsLookup is globLookup for a tool that tries several patterns below several paths.
func globsLookup(dir string, paths, patterns []string, anchor func(root, glob string) string, result *lookup.Result) []lookup.Lookup {
	const most = 64
	if len(paths)*len(patterns) > most {
		return nil
	}
	all := lookup.Lookup{Kind: lookup.Glob, Dir: dir, Result: result}
	for _, path := range paths {
		for _, pattern := range patterns {
			for _, one := range globLookup(dir, path, pattern, anchor, nil) {
				all.Paths = append(all.Paths, one.Paths...)
			}
		}
	}
	if all.Paths == nil {
		return nil
	}
	return []lookup.Lookup{all}
}
