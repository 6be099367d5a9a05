package shell

import (
	"slices"
	"strings"
	"unicode"

	"graphside/internal/base/language"
	"graphside/internal/harness/shell/hits"
	"graphside/internal/harness/shell/scope"
	"graphside/internal/lookup"
)

// A search gathers what the options of a grep-like tool say.
type search struct {
	step
	operands     []word
	globs, types []string

	smart, recursive, listing, unnumbered bool
}

// read applies a command line. It fails if there is nothing to search for.
func (s *search) read(a arguments) bool {
	for _, f := range a.flags {
		s.applyMatchFlag(f)
		s.applyOutputFlag(f)
		s.applyFileFlag(f)
	}
	s.operands = a.operands
	s.format.Numbered = s.format.Numbered && !s.unnumbered
	if s.listing {
		return true
	}
	if s.Patterns == nil && len(s.operands) > 0 {
		s.Patterns, s.operands = strings.Split(s.operands[0].text, "\n"), s.operands[1:]
	}
	if s.smart {
		s.IgnoreCase = !slices.ContainsFunc(s.Patterns, func(p string) bool { return hasUpper(p, s.Dialect) })
	}
	return len(s.Patterns) > 0 && !slices.Contains(s.Patterns, "")
}

func (s *search) applyMatchFlag(f flag) {
	switch f.role {
	case pattern:
		s.Patterns = append(s.Patterns, strings.Split(f.value, "\n")...)
	case ignoreCase, matchCase, smartCase:
		s.IgnoreCase, s.smart = f.role == ignoreCase, f.role == smartCase
	case wholeWord:
		s.Word = true
	case fixed:
		s.Dialect = lookup.Fixed
	case extended:
		s.Dialect = lookup.Extended
	case basic:
		s.Dialect = lookup.Basic
	}
}

func (s *search) applyOutputFlag(f flag) {
	switch out := &s.format; f.role {
	case numbered, unnumbered:
		out.Numbered, s.unnumbered = true, f.role == unnumbered
	case vimgrep:
		out.Naming, out.Numbered, out.Column = hits.Named, true, true
	case column:
		out.Numbered, out.Column = true, true
	case named:
		out.Naming = hits.Named
	case unnamed:
		out.Naming = hits.Unnamed
	case heading:
		s.hasHeadings = true
	case pretty:
		s.hasHeadings, out.Numbered = true, true
	case context:
		out.Context = out.Context || f.value != "0"
	case scattered:
		out.Scattered = true
	case separator:
		s.opaque = s.opaque || strings.Trim(f.value, "/") != "" // Git Bash needs // for a slash
	case partial:
		out.Partial = true
	case opaque:
		s.opaque = true
	case filesOnly:
		out.Mode = hits.Files
	case counts:
		if out.Mode != hits.Files {
			out.Mode = hits.Counts
		}
	case null:
		out.Null = true
	}
}

func (s *search) applyFileFlag(f flag) {
	switch f.role {
	case recursive:
		s.recursive = true
	case listFiles:
		s.listing = true
	case narrow:
		s.narrowed = true
	case glob, include:
		s.globs = append(s.globs, f.value)
	case foldedGlob:
		s.globs = append(s.globs, scope.Fold(f.value))
	case exclude:
		s.globs = append(s.globs, "!"+f.value)
	case fileType:
		globs := language.RipgrepGlobs(f.value)
		s.types, s.narrowed = append(s.types, globs...), s.narrowed || globs == nil
	case notFileType:
		globs := language.RipgrepGlobs(f.value)
		s.Exclude, s.narrowed = append(s.Exclude, globs...), s.narrowed || globs == nil
	}
}

// hasUpper reports whether a pattern has a capital letter that is not part of its syntax.
func hasUpper(pattern string, dialect lookup.Dialect) bool {
	escaped := false
	for _, r := range pattern {
		if unicode.IsUpper(r) && !escaped {
			return true
		}
		escaped = r == '\\' && !escaped && dialect != lookup.Fixed
	}
	return false
}

// finish sets the scope. With no operand, a search that is not recursive reads its input.
func (s *search) finish(c call) (step, bool) {
	several := len(s.operands) > 1 || c.listed && len(s.operands) > 0
	if len(s.operands) == 0 && c.input != nil && !c.listed && s.format.Naming == hits.Detect {
		s.format.Naming = hits.Unnamed
	}
	if len(s.operands) == 0 || c.listed {
		s.operands = append(s.operands, c.input...)
	}
	paths, ok := patterns(s.operands)
	if !ok || len(paths) == 0 && !s.recursive {
		return step{}, false
	}
	if s.format.Naming == hits.Detect && several {
		s.format.Naming = hits.Named
	}
	// Without numbers, a heading reads like a line.
	s.opaque = s.opaque || s.hasHeadings && !s.format.Numbered && s.format.Mode == hits.Matches
	s.Kind, s.Paths, s.format.Operands = lookup.Grep, paths, paths
	included, excluded := scope.Globs(".", s.globs)
	s.Include, s.Exclude = included, append(s.Exclude, excluded...)
	if s.Include == nil {
		s.Include = s.types // a glob overrides the types
	}
	if s.listing {
		s.list()
	}
	return s.step, true
}

// list turns the scope into the patterns of a glob.
func (s *search) list() {
	s.Kind, s.format = lookup.Glob, hits.Format{Mode: hits.Files, Null: s.format.Null}
	if !slices.ContainsFunc(s.Include, func(g string) bool { return strings.Contains(g, "/") }) {
		s.setPathsBelow(s.Paths, s.Include, 0)
		s.Include = nil
	} else if len(s.Paths) == 0 || slices.Equal(s.Paths, []string{"."}) {
		s.Paths = nil
		for _, g := range s.Include {
			s.Paths = append(s.Paths, scope.Anywhere(".", g))
		}
		s.Include = nil
	}
}

func readGrep(c call) (step, bool) {
	s := search{recursive: c.name == "rgrep"}
	switch c.name {
	case "egrep":
		s.Dialect = lookup.Extended
	case "fgrep":
		s.Dialect = lookup.Fixed
	default:
		s.Dialect = lookup.Basic
	}
	return s.run(c, grepOptions)
}

func readRipgrep(c call) (step, bool) {
	s := search{recursive: true}
	return s.run(c, ripgrepOptions)
}

func readAg(c call) (step, bool) {
	s := search{recursive: true, smart: true}
	s.format.Numbered = true
	return s.run(c, agOptions)
}

func (s *search) run(c call, accepted options) (step, bool) {
	a, ok := accepted.parse(c.args)
	if !ok {
		return step{}, false
	}
	if read, ok := readByGrep(a); ok && c.input == nil {
		return read, true
	}
	// These search files, and not what is piped to them.
	if !s.read(a) || c.piped && (len(s.operands) > 0 || a.has(recursive)) {
		return step{}, false
	}
	return s.finish(c)
}
