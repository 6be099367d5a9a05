package lookup

import (
	"os"
	"path"
	"path/filepath"
	"regexp"
	"slices"
	"strings"

	"graphside/internal/base/checkout"

	"github.com/bmatcuk/doublestar/v4"
)

// maxPaths bounds a lookup's paths and globs together. With more, its scope is empty.
const maxPaths = 512

// A Scope is a set of a project's files, named by slash-separated paths from its root.
type Scope struct {
	paths, include, exclude []glob
	// also is a further scope that must hold.
	also *Scope
	// keep, if set, must accept the file too.
	keep func(file string) bool
}

// A Locator turns an absolute path into one from a project's root, which is itself ".".
// ok is false for a path outside the project.
type Locator func(abs string) (rel string, ok bool)

// Abs returns a path of the lookup or of its result as an absolute one.
func (l Lookup) Abs(name string) string {
	if filepath.IsAbs(name) {
		return filepath.Clean(name)
	}
	return checkout.Join(l.Dir, name)
}

// Bases are the absolute files and directories that the lookup ranges over.
func (l Lookup) Bases() []string {
	if len(l.Paths) == 0 {
		return []string{l.Abs(".")}
	}
	bases := make([]string, min(len(l.Paths), maxPaths))
	for i := range bases {
		bases[i], _ = l.split(l.Paths[i])
	}
	return slices.Compact(bases)
}

// Target is the first of the Bases, which is the file of a read or of a search in one file.
func (l Lookup) Target() string {
	if len(l.Paths) == 0 {
		return l.Abs(".")
	}
	base, _ := l.split(l.Paths[0])
	return base
}

var escaped = regexp.MustCompile(`\\([*?[\]{}\\])`)

// split parts a path into its absolute fixed start and the pattern below that, if any.
func (l Lookup) split(name string) (base, pattern string) {
	if l.Kind == Read || !strings.ContainsAny(name, globSyntax) {
		return l.Abs(name), ""
	}
	// Names such as app/[id] are common, and a tool that finds one takes it as it is.
	if _, err := os.Lstat(l.Abs(name)); err == nil {
		return l.Abs(name), ""
	}
	if !strings.ContainsAny(escaped.ReplaceAllString(name, ""), globSyntax) {
		return l.Abs(escaped.ReplaceAllString(name, "$1")), ""
	}
	base, pattern = doublestar.SplitPattern(name)
	return l.Abs(base), strings.TrimSuffix(pattern, "/")
}

// Scope returns the files that the lookup ranges over, in the project that locate knows.
func (l Lookup) Scope(locate Locator) *Scope {
	s := &Scope{}
	names := l.Paths
	if len(names) == 0 {
		names = []string{"."}
	} else if len(names)+len(l.Include)+len(l.Exclude) > maxPaths {
		return s
	}
	for _, name := range names {
		base, pattern := l.split(name)
		if rel, ok := locate(base); ok {
			g := newGlob(rel, pattern)
			// grep descends into the directories that a pattern matches; a listing does not.
			g.subtree = g.subtree || l.Kind == Grep
			s.paths = append(s.paths, g)
		}
	}
	if len(l.Include)+len(l.Exclude) > 0 {
		dir, ok := locate(l.Abs("."))
		if !ok {
			dir = "."
		}
		s.include, s.exclude = filters(dir, l.Include, false), filters(dir, l.Exclude, true)
	}
	return s
}

// NewScope returns the whole project, narrowed as by a Lookup's Include and Exclude.
// An included directory stands for all that is below it.
func NewScope(include, exclude []string) *Scope {
	return &Scope{paths: []glob{newGlob(".", "")}, include: filters(".", include, true), exclude: filters(".", exclude, true)}
}

func filters(dir string, patterns []string, subtree bool) []glob {
	globs := make([]glob, len(patterns))
	for i, pattern := range patterns {
		if pattern = strings.TrimSuffix(pattern, "/"); strings.Contains(pattern, "/") {
			globs[i] = newGlob(dir, strings.TrimPrefix(path.Clean(pattern), "/"))
		} else {
			globs[i] = newGlob(".", "**/"+pattern)
		}
		globs[i].subtree = globs[i].subtree || subtree
	}
	return globs
}

// And returns the files in both scopes. Either may be nil, which is everything.
func (s *Scope) And(other *Scope) *Scope {
	switch {
	case s.All():
		return other
	case other.All():
		return s
	}
	both := *s
	both.also = s.also.And(other)
	return &both
}

// Without returns the scope less some files.
func (s *Scope) Without(files []string) *Scope {
	rest := NewScope(nil, nil)
	for _, file := range files {
		rest.exclude = append(rest.exclude, newGlob(file, ""))
	}
	return s.And(rest)
}

// Where returns the files of the scope that keep accepts.
func (s *Scope) Where(keep func(file string) bool) *Scope {
	kept := NewScope(nil, nil)
	kept.keep = keep
	return s.And(kept)
}

// Below returns the scope's files in a directory, by their paths from there.
func (s *Scope) Below(dir string) *Scope {
	if dir == "." || s.All() {
		return s
	}
	dir += "/"
	below := &Scope{keep: func(file string) bool { return s.Contains(dir + file) }}
	for _, g := range s.paths {
		if g.base == "" || strings.HasPrefix(dir, g.base+"/") {
			below.paths = append(below.paths, newGlob(".", ""))
		} else if rest, ok := strings.CutPrefix(g.base, dir); ok {
			below.paths = append(below.paths, newGlob(rest, ""))
		}
	}
	return below
}

// All reports whether the scope is plainly the whole project.
func (s *Scope) All() bool {
	return s == nil || len(s.include)+len(s.exclude) == 0 && s.also == nil && s.keep == nil &&
		slices.ContainsFunc(s.paths, func(g glob) bool { return g.base == "" && g.pattern == "" })
}

// Contains reports whether a file is in the scope.
func (s *Scope) Contains(file string) bool {
	return s == nil || matchAny(s.paths, file) && (len(s.include) == 0 || matchAny(s.include, file)) &&
		!matchAny(s.exclude, file) && s.also.Contains(file) && (s.keep == nil || s.keep(file))
}

// Prefixes returns strings, in order and none the start of another, such that each file
// in the scope starts with one of them.
func (s *Scope) Prefixes() []string {
	if s == nil {
		return []string{""}
	}
	all := make([]string, len(s.paths))
	for i, g := range s.paths {
		all[i] = g.base
	}
	slices.Sort(all)
	var prefixes []string
	for _, p := range all {
		if len(prefixes) == 0 || !strings.HasPrefix(p, prefixes[len(prefixes)-1]) {
			prefixes = append(prefixes, p)
		}
	}
	return prefixes
}

// Suffix returns a string that each file in the scope ends with, which may be empty.
func (s *Scope) Suffix() string {
	switch {
	case s == nil:
		return ""
	case len(s.include) == 1:
		return s.include[0].suffix()
	case len(s.paths) == 1:
		return s.paths[0].suffix()
	}
	return ""
}
