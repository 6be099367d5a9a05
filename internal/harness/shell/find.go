package shell

import (
	"path"
	"slices"
	"strings"

	"graphside/internal/harness/shell/hits"
	"graphside/internal/harness/shell/scope"
	"graphside/internal/lookup"
)

// setPathsBelow sets Paths to the files with one of these names, at most maxDepth levels below
// one of the roots. Without roots it takes the working directory, without names every
// file, and with a maxDepth of 0 any depth.
func (s *step) setPathsBelow(roots, names []string, maxDepth int) {
	if len(roots) == 0 {
		roots = []string{"."}
	}
	if len(names) == 0 && maxDepth == 0 {
		s.Paths = roots
		return
	}
	if len(names) == 0 {
		names = []string{"*"}
	}
	if maxDepth > maxPaths || len(roots)*len(names)*max(maxDepth, 1) > maxPaths {
		s.Paths, s.narrowed = roots, true
		return
	}
	s.Paths = nil
	for _, root := range roots {
		for _, name := range names {
			if maxDepth == 0 {
				s.Paths = append(s.Paths, scope.Anywhere(root, name))
			}
			for level := range maxDepth {
				s.Paths = append(s.Paths, path.Join(root, strings.Repeat("*/", level), name))
			}
		}
	}
}

// A predicate is what a part of find's expression lets through.
type predicate struct {
	names, paths []string // alternatives
	exclude      []string
	prune        bool
	directories  bool
	inexact      bool
}

// A finder reads find's expression by recursive descent.
type finder struct {
	step
	args     []word
	maxDepth int
	exec     []word
	each     bool // -exec runs once for each file
	failed   bool
}

func readFind(c call) (step, bool) {
	args := c.args
	for len(args) > 0 && isOption(args[0]) && strings.Trim(args[0].text[1:], "HLPEXsx") == "" { // the last four are BSD's
		args = args[1:]
	}
	n := slices.IndexFunc(args, func(w word) bool { return isOption(w) || w.text == "(" || w.text == "!" })
	if n < 0 {
		n = len(args)
	}
	roots, ok := patterns(args[:n])
	f := finder{args: args[n:]}
	t := f.or()
	if !ok || f.failed || len(f.args) > 0 || t.directories || t.prune {
		return step{}, false
	}
	f.Kind, f.format.Mode = lookup.Glob, hits.Files
	f.Exclude, f.narrowed = t.exclude, t.inexact || t.paths != nil
	f.setPathsBelow(roots, t.names, f.maxDepth)
	if f.exec == nil {
		return f.step, true
	}
	run := unwrap(f.exec)
	if run.name == "wc" || run.name == "ls" {
		f.opaque = true
		return f.step, true
	}
	ok = f.searchListed(run)
	if f.each && f.format.Naming == hits.Detect {
		f.format.Naming = hits.Unnamed
	}
	return f.step, ok
}

func (f *finder) accept(texts ...string) bool {
	ok := len(f.args) > 0 && slices.Contains(texts, f.args[0].text)
	if ok {
		f.args = f.args[1:]
	}
	return ok
}

func (f *finder) next() string {
	if len(f.args) == 0 {
		f.failed = true
		return ""
	}
	text := f.args[0].text
	f.args = f.args[1:]
	return text
}

func (f *finder) or() (all predicate) {
	branches, open := 0, false
	for more := true; more; more = f.accept("-o", "-or") {
		t := f.and()
		if t.prune {
			all.exclude = append(append(all.exclude, t.names...), t.paths...)
			all.inexact = all.inexact || t.inexact
			continue
		}
		branches++
		open = open || t.names == nil && t.paths == nil
		all.names, all.paths = append(all.names, t.names...), append(all.paths, t.paths...)
		all.directories = all.directories || t.directories
		all.inexact = all.inexact || t.inexact
		if alone := branches == 1 && (len(f.args) == 0 || f.args[0].text == ")"); alone {
			all.exclude = append(all.exclude, t.exclude...)
		} else if t.exclude != nil {
			all.inexact = true
		}
	}
	if branches == 0 {
		return predicate{names: all.exclude, prune: true, inexact: all.inexact}
	}
	if branches > 1 && open {
		all.names, all.paths, all.inexact = nil, nil, true
	}
	return all
}

func (f *finder) and() (all predicate) {
	for len(f.args) > 0 && !f.failed && !slices.Contains([]string{"-o", "-or", ")"}, f.args[0].text) {
		negated := false
		for f.accept("!", "-not") {
			negated = !negated
		}
		t := f.term()
		if negated {
			exact := !t.inexact && t.exclude == nil && (t.names != nil || t.paths != nil)
			if t = (predicate{exclude: append(t.names, t.paths...)}); !exact {
				t = predicate{inexact: true}
			}
		}
		all.inexact = all.inexact || t.inexact || (all.names != nil || all.paths != nil) && (t.names != nil || t.paths != nil)
		if all.names == nil {
			all.names = t.names
		}
		all.paths, all.exclude = append(all.paths, t.paths...), append(all.exclude, t.exclude...)
		all.prune, all.directories = all.prune || t.prune, all.directories || t.directories
	}
	return all
}

var braces = strings.NewReplacer("{", `\{`, "}", `\}`)

func (f *finder) term() (t predicate) {
	switch f.next() {
	case "(":
		t = f.or()
		f.failed = f.failed || !f.accept(")")
	case "-name":
		t.names = []string{braces.Replace(f.next())}
	case "-iname":
		t.names = []string{scope.Fold(braces.Replace(f.next()))}
	case "-path", "-wholename":
		if p, ok := findPath(f.next()); ok {
			t.paths = []string{p}
		} else {
			t.inexact = true
		}
	case "-type":
		t.directories = !strings.Contains(f.next(), "f")
	case "-prune":
		t.prune = true
	case "-maxdepth":
		if f.maxDepth, _ = count(f.next()); f.maxDepth == 0 {
			f.failed = true
		}
	case "-a", "-and", "-print", "-xdev", "-follow":
	case "-print0":
		f.format.Null = true
	case "-printf":
		f.opaque = strings.TrimSuffix(f.next(), `\n`) != "%p"
	case "-ls":
		f.opaque = true
	case "-ipath", "-regex", "-iregex", "-regextype", "-mindepth", "-size", "-mtime", "-mmin", "-newer", "-newermt", "-perm":
		f.next()
		t.inexact = true
	case "-empty", "-executable":
		t.inexact = true
	case "-exec":
		f.command()
	default:
		f.failed = true
	}
	return t
}

// command reads the one command that -exec may run.
func (f *finder) command() {
	end := slices.IndexFunc(f.args, func(w word) bool { return w.text == ";" || w.text == "+" })
	if end < 1 || f.exec != nil {
		f.failed = true
		return
	}
	f.each = f.args[end].text == ";"
	f.exec = slices.DeleteFunc(slices.Clone(f.args[:end]), func(w word) bool { return w.text == "{}" })
	if f.args = f.args[end+1:]; len(f.args) > 0 {
		f.failed = true // a later action mixes its output in, or depends on this one
	}
}

// findPath translates a -path pattern, whose * also matches a slash, if that stands at its ends.
func findPath(p string) (string, bool) {
	p, anywhere := strings.CutPrefix(p, "*/")
	p, below := strings.CutSuffix(p, "/*")
	if p == "" || scope.IsAbs(p) || strings.ContainsAny(p, "?{") || strings.Contains(p, "*") && (p != ".*" || !anywhere) {
		return "", false
	}
	if p = path.Clean(p); anywhere {
		p = "**/" + p
	}
	if below || !strings.Contains(p, "/") {
		p += "/**"
	}
	return p, true
}
