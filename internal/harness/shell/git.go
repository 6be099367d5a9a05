package shell

import (
	"path"
	"slices"
	"strings"

	"graphside/internal/harness/shell/hits"
	"graphside/internal/harness/shell/scope"
	"graphside/internal/lookup"
)

func readGit(c call) (s step, ok bool) {
	c, dir := gitSubcommand(c, ".")
	switch c.name {
	case "git grep":
		s, ok = readGitGrep(c.args)
	case "git ls-files":
		s, ok = readLsFiles(c.args)
	}
	s.Dir = dir
	return s, ok
}

// gitSubcommand returns the call that git comes to, named like "git mv", and the directory
// that -C leads to from dir. The call has no name if that is in doubt.
func gitSubcommand(c call, dir string) (call, string) {
	a, ok := gitOptions.leading(c.args)
	if !ok || len(a.operands) == 0 {
		return call{}, dir
	}
	for _, f := range a.flags {
		switch {
		case f.role == narrow && f.value == anyWord.text:
			dir = unknownDir
		case f.role == narrow:
			dir = enter(dir, f.value)
		}
	}
	return call{name: "git " + a.operands[0].text, args: a.operands[1:]}, dir
}

func readGitGrep(args []word) (step, bool) {
	var s search
	s.Dialect, s.format.Naming = lookup.Basic, hits.Named
	a, ok := gitGrepOptions.parse(args)
	if !ok || !s.read(a) {
		return step{}, false
	}
	// A search of a revision is not about the files that the graph knows.
	if a.dashes > len(a.operands)-len(s.operands) || a.dashes < 0 && slices.ContainsFunc(s.operands, isRevision) {
		return step{}, false
	}
	s.Kind = lookup.Grep
	s.opaque = s.opaque || s.hasHeadings && !s.format.Numbered
	ok = s.pathspecs(s.operands)
	return s.step, ok
}

func isRevision(w word) bool {
	name, _, _ := strings.Cut(w.text, "/")
	switch name {
	case "main", "master", "develop", "origin", "upstream", "refs", "stash":
		return true
	}
	return strings.Contains(name, "HEAD") || !strings.HasPrefix(name, ":") && strings.ContainsAny(name, "~^@:") ||
		len(name) >= 7 && strings.Trim(name, "0123456789abcdef") == "" ||
		strings.Contains(name, ".") && name[0] == 'v' && strings.Trim(name[1:], "0123456789.") == ""
}

func readLsFiles(args []word) (step, bool) {
	a, ok := lsFilesOptions.parse(args)
	s := search{listing: true}
	ok = ok && s.read(a) && s.pathspecs(a.operands)
	s.Kind, s.format.Mode = lookup.Glob, hits.Files
	return s.step, ok
}

// gitReport says whether a call of git prints nothing that reads like a matched line, and what its failure would mean.
func gitReport(c call) (tame bool, st status) {
	switch c, _ = gitSubcommand(c, "."); c.name {
	case "git status", "git branch", "git log":
		return true, visibleError
	case "git diff", "git rev-parse":
		return true, unclear
	}
	return false, unclear
}

// A pathspec is one of git's patterns, with its magic taken off.
type pathspec struct {
	text                               string
	exclude, glob, literal, icase, top bool
}

func readPathspec(text string) (p pathspec, ok bool) {
	text, hasMagic := strings.CutPrefix(text, ":")
	if !hasMagic {
		return pathspec{text: text}, text != ""
	}
	if !strings.HasPrefix(text, "(") {
		rest := strings.TrimLeft(text, "/!^")
		magic := text[:len(text)-len(rest)]
		p = pathspec{text: strings.TrimPrefix(rest, ":"), top: strings.Contains(magic, "/"), exclude: strings.ContainsAny(magic, "!^")}
		return p, p.text != "" || p.top
	}
	magic, text, ok := strings.Cut(text[1:], ")")
	for name := range strings.SplitSeq(magic, ",") {
		switch name {
		case "exclude":
			p.exclude = true
		case "glob":
			p.glob = true
		case "literal":
			p.literal = true
		case "icase":
			p.icase = true
		case "top":
			p.top = true
		default:
			ok = false
		}
	}
	p.text = text
	return p, ok && (text != "" || p.top)
}

// pattern returns the doublestar pattern. Without magic, git's * also matches a slash.
func (p pathspec) pattern() string {
	glob := scope.Guess(p.text)
	switch parent, last := path.Split(glob); {
	case p.literal:
		glob = scope.Literal(p.text)
	case p.glob && p.exclude && parent == "":
		glob = "./" + glob // or it would be tried on each base name
	case p.glob:
	default:
		if strings.HasPrefix(last, "*") && last != "**" && !strings.HasSuffix(parent, "**/") {
			glob = parent + "**/" + last
		}
		if strings.HasPrefix(glob, "*/") {
			glob = "*" + glob
		}
	}
	if p.icase {
		return scope.Fold(glob)
	}
	return glob
}

// pathspecs sets the scope from git's patterns.
func (s *step) pathspecs(specs []word) bool {
	for _, spec := range specs {
		switch p, ok := readPathspec(spec.text); {
		case !ok:
			return false
		case p.top:
			s.narrowed = true // only the disk knows where the top of the repository is
		case p.exclude:
			s.Exclude = append(s.Exclude, p.pattern())
		case spec.glob != "" && p.text == spec.text && strings.Contains(path.Clean(p.text), "/"):
			s.Paths = append(s.Paths, spec.pattern()) // the shell expanded it
		default:
			s.Paths = append(s.Paths, p.pattern())
		}
	}
	return true
}
