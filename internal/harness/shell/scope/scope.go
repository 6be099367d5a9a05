// Package scope turns the paths and globs that search tools take
// into the doublestar patterns of a Lookup.
package scope

import (
	"os"
	"path"
	"path/filepath"
	"runtime"
	"strings"
)

const globChars = `*?[]{}\`

// Literal returns the pattern that matches the path p alone.
func Literal(p string) string {
	return Escape(path.Clean(filepath.ToSlash(p)))
}

// Escape quotes the glob characters of s, so that they match only themselves.
func Escape(s string) string {
	if !isPattern(s) {
		return s
	}
	var b strings.Builder
	for i := range len(s) {
		if strings.IndexByte(globChars, s[i]) >= 0 {
			b.WriteByte('\\')
		}
		b.WriteByte(s[i])
	}
	return b.String()
}

// isPattern reports whether s holds a glob character.
func isPattern(s string) bool { return strings.ContainsAny(s, globChars) }

// IsRoute reports whether a path segment is a web route's parameter, such as [id] or
// [...slug].tsx. Tools that take a path or a glob find these on disk and leave them literal.
func IsRoute(segment string) bool {
	return strings.HasPrefix(segment, "[") && !strings.ContainsAny(segment, `*?{\`)
}

// Guess returns the pattern for an argument that may be a path or a glob.
func Guess(p string) string {
	p = path.Clean(filepath.ToSlash(p))
	if !strings.Contains(p, "[") {
		return p
	}
	segments := strings.Split(p, "/")
	for i, s := range segments {
		if IsRoute(s) {
			segments[i] = Escape(s)
		}
	}
	return strings.Join(segments, "/")
}

// Under anchors glob at the pattern root.
func Under(root, glob string) string {
	if IsAbs(glob) {
		return glob
	}
	return path.Join(root, glob)
}

// Anywhere is Under, but a glob with no slash matches at any depth, as in an ignore file.
func Anywhere(root, glob string) string {
	if !strings.Contains(glob, "/") {
		glob = "**/" + glob
	}
	return Under(root, glob)
}

// IsAbs reports whether p starts at a root. On Windows that need not name a drive, as in Git Bash's /tmp.
func IsAbs(p string) bool { return p != "" && os.IsPathSeparator(p[0]) || filepath.IsAbs(p) }

// Resolve returns the path that p names from dir.
func Resolve(dir, p string) string {
	if IsAbs(p) || HasDrive(p) && OnWindows(dir) {
		return filepath.Clean(p)
	}
	return filepath.Join(dir, p)
}

// Local expands a leading ~ in p, and on Windows a drive as Git Bash spells it.
// It fails for what is not a local file, such as a URL.
func Local(p string) (string, bool) {
	if strings.Contains(p, "://") {
		return "", false
	}
	if runtime.GOOS == "windows" {
		p = GitBash.drive(p)
	}
	if p != "~" && !strings.HasPrefix(p, "~/") {
		return p, true
	}
	home, err := os.UserHomeDir()
	return filepath.ToSlash(home) + p[1:], err == nil
}

// Globs sorts ripgrep's globs, where a leading ! negates, into includes and excludes.
// Those with a slash start from the pattern root.
func Globs(root string, globs []string) (include, exclude []string) {
	for _, g := range globs {
		g, negated := strings.CutPrefix(g, "!")
		if g = strings.TrimSuffix(g, "/"); g == "" {
			continue
		}
		if strings.Contains(g, "/") {
			if g = Under(root, strings.TrimPrefix(g, "/")); !strings.Contains(g, "/") {
				g = "./" + g
			}
		}
		if negated {
			exclude = append(exclude, g)
		} else {
			include = append(include, g)
		}
	}
	return include, exclude
}

// From returns the pattern for the literal path p as Globs needs it: relative to dir.
func From(dir, p string) string {
	rel, err := filepath.Rel(dir, Resolve(dir, p))
	if err != nil || !filepath.IsLocal(rel) {
		return "**"
	}
	return Literal(rel)
}

// Alternatives returns a bound on the number of patterns that the braces of glob stand for.
// It stops counting once past limit.
func Alternatives(glob string, limit int) int {
	total := 1
	for i, group := range strings.Split(glob, "{") {
		if i > 0 && total <= limit {
			total *= strings.Count(group, ",") + 1
		}
	}
	return total
}

// Fold returns a glob that matches what glob does, in either letter case.
func Fold(glob string) string {
	var b strings.Builder
	inClass := false
	for i := range len(glob) {
		c := glob[i]
		inClass = c == '[' || inClass && c != ']'
		if lower := c | 0x20; isLetter(c) && !inClass {
			b.Write([]byte{'[', lower, lower &^ 0x20, ']'})
		} else {
			b.WriteByte(c)
		}
	}
	return b.String()
}
