package modules

import (
	"path"
	"slices"
	"strings"
)

// rootsOf returns where a file looks for a name. A script or a test finds the modules beside it,
// so the directories around the file that are no part of a package come first.
func (s *Set) rootsOf(r Reader, from, name string) []string {
	if standard[name] {
		return s.roots
	}
	var near []string
	for dir := path.Dir(from); dir != "." && dir != "/"; dir = path.Dir(dir) {
		if !s.isInPackage(r, dir) && (path.Base(from) != name+".py" || dir != path.Dir(from)) {
			near = append(near, dir)
		}
		if slices.Contains(s.roots, path.Join(dir, "src")) {
			near = append(near, path.Join(dir, "src"))
		}
	}
	return append(near, s.roots...)
}

// WouldFind reports whether an absolute import would lead to one of some modules that are not in the Set.
func (s *Set) WouldFind(r Reader, from, dotted string, absent []Module) bool {
	first, _, _ := strings.Cut(dotted, ".")
	return len(absent) > 0 && !standard[first] && slices.ContainsFunc(s.rootsOf(r, from, first), func(root string) bool {
		return slices.Contains(absent, Module(path.Join(root, strings.ReplaceAll(dotted, ".", "/"))))
	})
}

// isInPackage reports whether a directory is a package, or can be imported as a part of one.
func (s *Set) isInPackage(r Reader, dir string) bool {
	for ; dir != "." && dir != "/"; dir = path.Dir(dir) {
		if s.isPackage(r, dir) {
			return true
		}
		if strings.ContainsAny(path.Base(dir), "-. ") || slices.Contains(s.roots, dir) {
			break
		}
	}
	return false
}
