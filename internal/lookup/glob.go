package lookup

import (
	"fmt"
	"strings"

	"github.com/bmatcuk/doublestar/v4"
)

const globSyntax = `*?[]{}\`

// doublestar backtracks over alternatives and stars, so their number is bounded.
const (
	maxBraces      = 6
	maxDoubleStars = 6
)

// A glob is a pattern below a fixed base. It is tried on thousands of files in one
// lookup, so the common shapes are decided without doublestar.
type glob struct {
	base    string // "" for the root
	pattern string // "" for the base itself
	// subtree says that a directory that matches stands for all below it.
	subtree bool
	// endings are the literal ends of the alternatives. With deep, they are the whole rule.
	endings []string
	deep    bool
}

func newGlob(base, pattern string) glob {
	if base == "." {
		base = ""
	}
	if pattern == "" || pattern == "**" || pattern == "**/*" {
		return glob{base: base, subtree: true}
	}
	g := glob{base: base, pattern: pattern}
	if CheckGlob(pattern) != nil {
		return g // no ending, so no match
	}
	head, alternatives := pattern, []string{""}
	if open := strings.LastIndexByte(pattern, '{'); open >= 0 && strings.HasSuffix(pattern, "}") {
		if inner := pattern[open+1 : len(pattern)-1]; !strings.ContainsAny(inner, globSyntax+"/") && !strings.Contains(pattern, `\`) {
			head, alternatives = pattern[:open], strings.Split(inner, ",")
		}
	}
	fixed := strings.LastIndexAny(head, globSyntax+"/") + 1
	for _, alt := range alternatives {
		g.endings = append(g.endings, head[fixed:]+alt)
	}
	g.deep = head[:fixed] == "**/*"
	return g
}

func matchAny(globs []glob, file string) bool {
	for i := range globs {
		if globs[i].match(file) {
			return true
		}
	}
	return false
}

func (g *glob) match(file string) bool {
	if g.base != "" {
		rest, ok := strings.CutPrefix(file, g.base)
		if !ok || rest == "" || rest[0] != '/' {
			return ok && rest == "" && g.pattern == ""
		}
		file = rest[1:]
	}
	for g.pattern != "" && !g.matchWhole(file) {
		slash := strings.LastIndexByte(file, '/')
		if !g.subtree || slash < 0 {
			return false
		}
		file = file[:slash]
	}
	return true
}

func (g *glob) matchWhole(name string) bool {
	for _, ending := range g.endings {
		if strings.HasSuffix(name, ending) {
			return g.deep || doublestar.MatchUnvalidated(g.pattern, name)
		}
	}
	return false
}

func (g *glob) suffix() string {
	if g.subtree || len(g.endings) != 1 {
		return ""
	}
	return g.endings[0]
}

// CheckGlob says why a pattern would match nothing, if so.
func CheckGlob(pattern string) error {
	switch {
	case !doublestar.ValidatePattern(pattern):
		return fmt.Errorf("%q is not a valid glob: a bracket or brace is not closed", pattern)
	case strings.Count(pattern, "{") > maxBraces || strings.Count(pattern, "**") > maxDoubleStars:
		return fmt.Errorf("a glob may have at most %d groups in braces and %d double stars", maxBraces, maxDoubleStars)
	}
	return nil
}
