package shell

import (
	"slices"
	"strings"

	"mvdan.cc/sh/v3/syntax"

	"graphside/internal/harness/shell/hits"
	"graphside/internal/lookup"
)

func isPipe(cmd *syntax.BinaryCmd) bool { return cmd.Op == syntax.Pipe || cmd.Op == syntax.PipeAll }

func (s *step) status() status {
	if s.Kind == lookup.Grep {
		return noMatch
	}
	return visibleError
}

// pipeline follows the output of cmd.X, itself perhaps a pipeline, through one more command.
func (w *walker) pipeline(cmd *syntax.BinaryCmd) status {
	first := len(w.steps)
	w.inSubshell(func() status { return w.stmt(cmd.X) })
	w.noteWrites(cmd.Y)
	r := redirectsOf(cmd.Y)
	if r.hidden {
		w.steps = w.steps[:first]
		return unclear
	}
	var c call
	if expr, ok := cmd.Y.Cmd.(*syntax.CallExpr); ok && r.input == nil && !r.unsupported {
		if args, known := words(expr.Args); known {
			c = unwrap(args)
		}
	}
	return w.pipeThrough(first, c, r.muted)
}

// pipeThrough replaces the steps from first on with what the command c leaves of their output.
func (w *walker) pipeThrough(first int, c call, muted bool) status {
	// The outputs of several commands, filtered together, cannot be told apart.
	var s step
	if len(w.steps) == first+1 {
		s = w.steps[first]
	}
	w.steps = w.steps[:first]
	st, ok := s.pipe(c)
	if !ok || !s.bounded() {
		return w.addUnknownOutput()
	}
	s.muted = s.muted || muted
	w.steps = append(w.steps, s)
	return st
}

// pipe changes s into what is left of it after the command c. It fails if c may do anything
// but show less of it.
func (s *step) pipe(c call) (status, bool) {
	switch {
	case c.name == "xargs":
		return s.xargs(c)
	case s.Kind == "":
		s.printsDir = false
		return visibleError, s.tame && (c.name == "head" || c.name == "tail" || c.name == "sort" || c.name == "wc")
	case s.Kind == lookup.Read:
		return s.pipeRead(c)
	}
	switch c.name {
	case "cat", "less", "more":
		s.opaque = s.opaque || len(c.args) > 0
	case "tee":
	case "head", "tail", "sed":
		return visibleError, s.shorten(c)
	case "sort", "uniq":
		a, ok := sortOptions.parse(c.args)
		s.scatter()
		s.opaque = s.opaque || !ok || len(a.operands) > 0 || c.name == "uniq" && len(c.args) > 0
	case "cut":
		width, ok := cutWidth(c)
		s.opaque = s.opaque || !ok || s.format.Width > 0
		s.format.Width = width
	case "grep", "egrep", "fgrep", "rg":
		return noMatch, s.filterByGrep(c)
	case "wc", "awk", "tr", "nl", "column", "paste", "jq":
		s.opaque = true
	default:
		return unclear, false
	}
	return visibleError, true
}

// cutWidth returns how many columns a cut keeps, if it keeps the first ones.
func cutWidth(c call) (int, bool) {
	a, ok := cutOptions.parse(c.args)
	if !ok || len(a.flags) != 1 {
		return 0, false
	}
	last, keepsStart := strings.CutPrefix(strings.TrimPrefix(a.flags[0].value, "1"), "-")
	width, ok := count(last)
	return width, ok && keepsStart
}

// detachHeadings notes that lines may no longer stand below the name of their file.
func (s *step) detachHeadings() {
	s.opaque = s.opaque || s.hasHeadings
}

// scatter notes that lines may have lost their neighbours too.
func (s *step) scatter() {
	s.detachHeadings()
	s.format.Scattered = true
}

func (s *step) shorten(c call) bool {
	v, ok := readView(c)
	if !ok || v.inexact && c.name == "sed" {
		s.opaque = true
		return c.name == "sed"
	}
	if c.name != "head" {
		s.detachHeadings()
	}
	s.format.Scattered = s.format.Scattered || len(v.spans) > 1
	s.opaque = s.opaque || v.altered || c.name == "tail" && v.bytes > 0
	s.filtered = s.filtered || c.name != "head" || s.format.Mode == hits.Counts
	s.bytes = max(s.bytes, v.bytes)
	return len(v.files) == 0
}

// filterByGrep applies a grep that filters the output of a search or a listing.
func (s *step) filterByGrep(c call) bool {
	filter, ok := readFilter(c)
	s.scatter()
	s.opaque = s.opaque || !filter.keepsLines()
	s.filtered = true
	s.narrowed = s.narrowed || s.Kind == lookup.Glob
	return ok
}

// keepsLines reports whether a filter prints the lines that it lets through as they are.
func (s *search) keepsLines() bool {
	f := s.format
	return !s.opaque && f.Mode == hits.Matches && !f.Numbered && !f.Partial && f.Naming != hits.Named
}

// readFilter reads a grep of standard input.
func readFilter(c call) (filter search, ok bool) {
	accepted := grepOptions
	if c.name == "rg" {
		accepted = ripgrepOptions
	}
	args := make([]word, 0, len(c.args))
	for _, arg := range c.args {
		// A filter may invert its match, but the options of a search lack -v, so drop it.
		if isOption(arg) && strings.Trim(arg.text[1:], "viEFPwxne") == "" || arg.text == "--invert-match" {
			if arg.text = strings.ReplaceAll(arg.text, "v", ""); arg.text == "-" || arg.text[1] == '-' {
				continue
			}
		}
		args = append(args, arg)
	}
	a, ok := accepted.parse(args)
	ok = ok && filter.read(a) && len(filter.operands) == 0 && !filter.recursive
	return filter, ok
}

// xargs turns s into a search of the files that it lists.
func (s *step) xargs(c call) (status, bool) {
	a, ok := xargsOptions.leading(c.args)
	if !ok {
		return unclear, false
	}
	c = unwrap(a.operands)
	for _, f := range a.flags {
		if f.role == pattern {
			c.args = slices.DeleteFunc(c.args, func(w word) bool { return w.text == f.value })
		}
	}
	if c.name == "wc" || c.name == "ls" {
		s.opaque = true
		return visibleError, s.Kind == lookup.Glob || s.Kind == lookup.Grep
	}
	return noMatch, s.searchListed(c)
}

// searchListed turns s, which lists files, into the search c of those files.
func (s *step) searchListed(c call) bool {
	read := tool(c.name)
	if s.Kind == "" || s.format.Mode != hits.Files || s.opaque || read == nil || c.name == "git" {
		return false
	}
	c.input = []word{{text: ".", glob: "."}}
	if len(s.Paths) > 0 {
		c.input = globWords(s.Paths)
	}
	c.listed = true
	found, ok := read(c)
	if !ok || found.Kind != lookup.Grep {
		return false
	}
	found.Dir, found.guarded, found.muted = s.Dir, s.guarded, s.muted
	found.narrowed = found.narrowed || s.narrowed || s.filtered || s.Kind == lookup.Grep || found.Include != nil && s.Include != nil
	found.Include = append(found.Include, s.Include...)
	found.Exclude = append(found.Exclude, s.Exclude...)
	found.filtered = true // the list may have been cut, or empty
	*s = found
	return true
}
