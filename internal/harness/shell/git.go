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

// pathspecs sets the scope from git's patterns, in which * also matches a slash.
func (s *step) pathspecs(specs []word) bool {
	for _, spec := range specs {
		text, excluded := spec.text, false
		for _, magic := range []string{":!", ":^", ":(exclude)"} {
			if rest, ok := strings.CutPrefix(spec.text, magic); ok {
				text, excluded = rest, true
			}
		}
		if text == "" || text[0] == ':' {
			return false
		}
		p := scope.Guess(text)
		parent, last := path.Split(p)
		switch {
		case spec.glob != "" && !excluded && strings.Contains(p, "/"):
			p = spec.pattern() // the shell expanded it
		case strings.HasPrefix(last, "*") && last != "**" && !strings.HasSuffix(parent, "**/"):
			p = parent + "**/" + last
		}
		if strings.HasPrefix(p, "*/") {
			p = "*" + p
		}
		if excluded {
			s.Exclude = append(s.Exclude, p)
		} else {
			s.Paths = append(s.Paths, p)
		}
	}
	return true
}
