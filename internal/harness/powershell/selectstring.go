package powershell

import (
	"slices"
	"strings"
	"unicode/utf8"

	"graphside/internal/harness/shell/hits"
	"graphside/internal/harness/shell/scope"
	"graphside/internal/lookup"
)

// searchFiles takes a Select-String that names its files.
func (p *pipeline) searchFiles(st stage) bool {
	a, ok := p.bind(st)
	places, known := a.places()
	for _, file := range places {
		p.Source.Paths = append(p.Source.Paths, file.pattern())
		// It finds nothing in a directory, which in a scope stands for all that is below it.
		p.Narrowed = p.Narrowed || file.literal && !hits.HasExtension(file.path)
	}
	return ok && known && places != nil && p.search(a)
}

// search makes the source a search of the files in its scope.
func (p *pipeline) search(a arguments) bool {
	s := &p.Source
	s.Kind, s.Patterns, s.IgnoreCase = lookup.Grep, a["pattern"].values, !a.has("casesensitive")
	if a.has("simplematch") {
		s.Dialect = lookup.Fixed
	}
	p.include(a["include"].values)
	p.exclude(a["exclude"].values)
	p.Parse, p.flow, p.Opaque = matchLayout{named: true, context: a.has("context")}.parse, matchObjects, a.has("quiet", "raw")
	return len(s.Patterns) > 0 && !slices.Contains(s.Patterns, "")
}

// searchInput takes a Select-String that is given files or lines.
func (p *pipeline) searchInput(st stage) bool {
	a, ok := p.bind(st)
	switch {
	case !ok || a.has("path", "literalpath"):
		return false
	case p.flow == fileObjects && !p.Opaque:
		// Select-Object may have cut the list.
		p.Narrowed, p.Commands = p.Narrowed || p.Commands != nil, nil
		return p.search(a)
	case p.flow != fileLines || len(p.Commands) == 0 || a.has("include", "exclude"):
		return false
	}
	args := []string{"grep", "-E"}
	if a.has("simplematch") {
		args[1] = "-F"
	}
	if !a.has("casesensitive") {
		args = append(args, "-i")
	}
	for _, pattern := range a["pattern"].values {
		args = append(args, "-e", pattern)
	}
	p.add(args...)
	p.Parse, p.flow, p.Opaque = matchLayout{context: a.has("context") && !a.has("raw")}.parse, matchObjects, a.has("quiet")
	return a.has("pattern") && !slices.Contains(args, "")
}

// A matchLayout is how Select-String prints. With context, a match starts with "> " and any other
// line with two spaces. A line from a named file goes on with path:number:.
type matchLayout struct{ named, context bool }

// minWidth is the column at which the narrowest console makes PowerShell wrap a line.
const minWidth = 79

func (m matchLayout) parse(search lookup.Lookup, text string) *lookup.Result {
	if strings.TrimSpace(text) == "" {
		return hits.List(nil).Result(true)
	}
	var found hits.Collector
	matches := func(string) bool { return true }
	if !m.named {
		if matches = hits.Matcher(search); matches == nil {
			return nil
		}
	}
	lines := slices.Collect(hits.Lines(text))
	for i := 0; i < len(lines) && len(found.List) < hits.Max; i++ {
		l, ok := m.split(lines[i])
		wraps := i+1 < len(lines) && m.continues(lines[i], lines[i+1])
		switch {
		case !ok || hits.IsNote(lines[i]) || i > 0 && m.continues(lines[i-1], lines[i]) || wraps && !m.named:
			found.Gap()
		case !l.isMatch:
			found.Context(l.file, l.number, l.text)
		case wraps:
			found.Hit(l.file, l.number, "")
		case matches(l.text):
			found.Hit(l.file, l.number, l.text)
		}
	}
	return found.Result(false)
}

// continues reports whether next may be the rest of a line that was too long for the console.
func (m matchLayout) continues(line, next string) bool {
	if next == "" || len(line)+len(next) < minWidth {
		return false
	}
	if _, startsAnew := m.split(next); m.named && startsAnew {
		// A long path is itself wrapped, and its end then looks like a whole one.
		_, whole := m.split(line)
		return !whole && len(line) >= minWidth
	}
	firstWord, _, _ := strings.Cut(strings.TrimLeft(next, " "), " ")
	return m.named || utf8.RuneCountInString(line)+utf8.RuneCountInString(firstWord) >= minWidth
}

// A shownLine is a line of a file, with as much of its place as was printed.
type shownLine struct {
	file, text string
	number     int
	isMatch    bool
}

func (m matchLayout) split(line string) (l shownLine, ok bool) {
	l.text, l.isMatch, ok = line, true, line != ""
	if m.context {
		if l.text, l.isMatch = strings.CutPrefix(line, "> "); !l.isMatch {
			l.text, ok = strings.CutPrefix(line, "  ")
		}
	}
	if !m.named {
		return l, ok
	}
	drive := 0
	if scope.HasDrive(l.text) {
		drive = len("C:")
	}
	name, rest, _ := strings.Cut(l.text[drive:], ":")
	l.file = scope.Backslashed.Slashed(l.text[:drive+len(name)])
	l.number, l.text, ok = hits.Number(rest, ':')
	// What precedes a slice such as a.b[1:2:3] is no file's name.
	isPath := name != "" && !strings.ContainsAny(name, "\t\"<>|*?=") && strings.Count(name, "[") == strings.Count(name, "]")
	return l, ok && isPath && (hits.HasExtension(l.file) || !strings.Contains(name, " "))
}
