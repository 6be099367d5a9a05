package scope

import (
	"path"
	"path/filepath"
	"strings"
)

// A Style is how a shell and its tools spell paths.
type Style uint8

// The styles of path.
const (
	Native      Style = iota // as this system does
	Backslashed              // a backslash is a separator, as it is for PowerShell on every system
	GitBash                  // so it is here, and /c/src stands for C:/src
)

// Slashed returns the path p with forward slashes, and with a drive as Windows names it.
func (s Style) Slashed(p string) string {
	if s == Native {
		return filepath.ToSlash(p)
	}
	return s.drive(strings.ReplaceAll(p, `\`, "/"))
}

// Pattern is Slashed for a pattern, in which a separator is an escaped backslash.
func (s Style) Pattern(p string) string {
	if s != Native && strings.Contains(p, `\\`) {
		p = path.Clean(strings.ReplaceAll(p, `\\`, "/"))
	}
	return s.drive(p)
}

func (s Style) drive(p string) string {
	if s != GitBash || len(p) < 2 || p[0] != '/' || !isLetter(p[1]) || len(p) > 2 && p[2] != '/' {
		return p
	}
	return strings.ToUpper(p[1:2]) + ":/" + strings.TrimPrefix(p[2:], "/")
}

// HasDrive reports whether p starts at the root of a drive, as C:\src does.
func HasDrive(p string) bool {
	return len(p) > 2 && isLetter(p[0]) && p[1] == ':' && (p[2] == '/' || p[2] == '\\')
}

// OnWindows reports whether the absolute directory dir is one of Windows.
func OnWindows(dir string) bool { return HasDrive(dir) || strings.HasPrefix(dir, `\\`) }

func isLetter(c byte) bool { return 'a' <= c|0x20 && c|0x20 <= 'z' }
