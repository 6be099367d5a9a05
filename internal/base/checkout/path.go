package checkout

import (
	"io/fs"
	"os"
	"path"
	"path/filepath"
	"runtime"
	"strings"
)

// Rel returns path from root, with slashes. Windows paths compare as Windows compares them.
func Rel(root, path string) (rel string, inside bool) {
	windows := hasDrive(root) || runtime.GOOS == "windows"
	if windows {
		root, path = strings.ReplaceAll(root, `\`, "/"), strings.ReplaceAll(path, `\`, "/")
	}
	if root == "" {
		return "", false
	}
	root = strings.TrimSuffix(root, "/")
	if len(path) < len(root) {
		return "", false
	}
	head, rest := path[:len(root)], path[len(root):]
	caseless := windows || runtime.GOOS == "darwin"
	switch same := head == root || caseless && strings.EqualFold(head, root); {
	case !same || rest != "" && rest[0] != '/':
		return "", false
	case len(rest) <= 1:
		return ".", true
	}
	return rest[1:], true
}

func hasDrive(path string) bool { return len(path) >= 2 && path[1] == ':' }

// Real resolves the symbolic links in as much of an absolute path as exists.
func Real(path string) string {
	// No file system nests this deep, and each missing level costs a walk.
	const maxMissing = 64
	rest := ""
	for dir, n := path, 0; n < maxMissing && dir != filepath.Dir(dir); dir, n = filepath.Dir(dir), n+1 {
		if resolved, err := filepath.EvalSymlinks(dir); err == nil {
			return filepath.Join(resolved, rest)
		}
		rest = filepath.Join(filepath.Base(dir), rest)
	}
	return path
}

// Join is filepath.Join for a directory and a path below it. It runs for each hit of each
// search, and is quicker where there is nothing to clean.
func Join(dir, rel string) string {
	joined := dir + "/" + strings.TrimPrefix(rel, "./")
	if filepath.Separator != '/' || !filepath.IsAbs(dir) || strings.HasSuffix(joined, "/") || strings.Contains(joined, "/.") || strings.Contains(joined, "//") {
		return filepath.Join(dir, rel)
	}
	return joined
}

// Parent is filepath.Dir for a clean path, which it does not clean again.
func Parent(path string) string {
	if i := strings.LastIndexByte(path, filepath.Separator); i > len(filepath.VolumeName(path)) {
		return path[:i]
	}
	return filepath.Dir(path)
}

// IsDirect reports whether no link lies between a directory and a file below it. A file behind
// one may be in a graph by another path.
func IsDirect(dir, file string) bool {
	for ; file != "." && file != "/"; file = path.Dir(file) {
		if info, err := os.Lstat(Join(dir, file)); err == nil && info.Mode()&fs.ModeSymlink != 0 {
			return false
		}
	}
	return true
}

// Holds reports whether path is dir or lies below it.
func Holds(dir, path string) bool {
	_, inside := Rel(dir, path)
	return inside
}

// Common returns the deepest directory that holds both paths. On different drives there is
// none, and a is returned.
func Common(a, b string) string {
	for dir := a; ; dir = filepath.Dir(dir) {
		if Holds(dir, b) {
			return dir
		}
		if dir == filepath.Dir(dir) {
			return a
		}
	}
}
