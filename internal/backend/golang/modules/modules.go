// Package modules finds the directory of an imported package, from what is
// already on disk. It executes nothing of a repository, downloads nothing and
// writes nothing there: the go command only ever runs elsewhere.
package modules

import (
	"maps"
	"path"
	"path/filepath"
	"slices"
	"strings"

	"golang.org/x/mod/module"
	"golang.org/x/mod/semver"

	"graphside/internal/backend/survey"
	"graphside/internal/base/paths"
	"graphside/internal/graph"
)

// A Layout is the modules and workspaces of one tree.
type Layout struct {
	toolchain Toolchain
	root      string
	modules   map[string]manifest // by directory
	scopes    map[string]*Scope   // by module directory
	std, none *Scope
}

// A Scope is one build list: the choice of versions of a module or a workspace.
type Scope struct {
	layout   *Layout
	members  []manifest
	vendor   string
	versions map[string]string
	replaces map[module.Version]module.Version
	// listed holds the go command's answers, by import path.
	listed map[string]string
	asked  []string
}

// Load reads the tree's manifests. It tells watch of each further file that it depends on.
func Load(tree *survey.Tree, toolchain Toolchain, watch func(path string)) *Layout {
	l := &Layout{toolchain: toolchain, root: tree.Root, modules: map[string]manifest{}, scopes: map[string]*Scope{}}
	var workspaces []manifest
	for _, rel := range tree.Manifests {
		if m := readManifest(tree.Abs(rel)); path.Base(rel) == "go.work" {
			workspaces = append(workspaces, m)
		} else {
			l.modules[m.dir] = m
			l.scopes[m.dir] = l.newScope(m, []manifest{m}, watch)
		}
	}
	// The innermost workspace comes last, and so wins.
	slices.SortStableFunc(workspaces, func(a, b manifest) int { return len(a.dir) - len(b.dir) })
	for _, work := range workspaces {
		var members []manifest
		for _, dir := range work.uses {
			if _, inTree := l.modules[dir]; !inTree {
				watch(filepath.Join(dir, "go.mod"))
			}
			members = append(members, readManifest(filepath.Join(dir, "go.mod")))
		}
		scope := l.newScope(work, members, watch)
		for _, dir := range work.uses {
			l.scopes[dir] = scope
		}
	}
	std := manifest{dir: filepath.Join(toolchain.GOROOT, "src"), path: "std", pruned: true}
	if l.modules[tree.Root].path == "std" {
		l.std = l.scopes[tree.Root]
	} else {
		l.std = l.newScope(std, []manifest{std}, watch)
	}
	l.none = &Scope{layout: l}
	return l
}

func (l *Layout) newScope(top manifest, members []manifest, watch func(string)) *Scope {
	s := &Scope{layout: l, members: members, versions: map[string]string{}, replaces: map[module.Version]module.Version{}}
	for _, m := range members {
		for _, r := range m.requires {
			if semver.Compare(r.Version, s.versions[r.Path]) > 0 {
				s.versions[r.Path] = r.Version
			}
		}
		maps.Copy(s.replaces, m.replaces)
	}
	maps.Copy(s.replaces, top.replaces)
	list := filepath.Join(top.dir, "vendor", "modules.txt")
	if watch(list); graph.StampOf(list).Exists() {
		s.vendor = filepath.Dir(list)
	}
	return s
}

// Package returns the scope and the import path of a directory of the tree.
func (l *Layout) Package(dir string) (scope *Scope, importPath string) {
	for top := dir; paths.Within(l.root, top); top = filepath.Dir(top) {
		if m, ok := l.modules[top]; ok {
			rel, _ := filepath.Rel(top, dir)
			if m.path == "std" {
				return l.scopes[top], filepath.ToSlash(rel)
			}
			return l.scopes[top], path.Join(m.path, filepath.ToSlash(rel))
		}
		if top == l.root {
			break
		}
	}
	return l.none, filepath.ToSlash(dir)
}

// A Place is where a package may be, and the scope for that package's own imports.
type Place struct {
	Dir   string
	Scope *Scope
}

// Places lists where an imported package may be. The first with Go files is it.
func (s *Scope) Places(importPath string) []Place {
	if module.CheckImportPath(importPath) != nil {
		return nil
	}
	var places []Place
	add := func(dir, rest string) {
		if dir != "" {
			places = append(places, Place{filepath.Join(dir, filepath.FromSlash(rest)), s})
		}
	}
	if first, _, _ := strings.Cut(importPath, "/"); !strings.Contains(first, ".") && first != "cmd" {
		std := s.layout.std
		places = append(places, Place{filepath.Join(std.members[0].dir, filepath.FromSlash(importPath)), std})
	}
	add(s.listed[importPath], "")
	for prefix := importPath; prefix != "."; prefix = path.Dir(prefix) {
		rest := importPath[len(prefix):]
		if i := slices.IndexFunc(s.members, func(m manifest) bool { return m.path == prefix }); i >= 0 {
			add(s.members[i].dir, rest)
		} else if version, ok := s.versions[prefix]; ok {
			add(s.vendor, importPath)
			add(s.moduleDir(prefix, version), rest)
		}
	}
	add(s.vendor, importPath)
	// Better the tree's own copy of a module than none, when the required one is not downloaded.
	for _, dir := range slices.Sorted(maps.Keys(s.layout.modules)) {
		if rest, ok := strings.CutPrefix(importPath+"/", s.layout.modules[dir].path+"/"); ok {
			add(dir, rest)
		}
	}
	return places
}

func (s *Scope) moduleDir(modulePath, version string) string {
	m := module.Version{Path: modulePath, Version: version}
	if to, ok := s.replaces[m]; ok {
		m = to
	} else if to, ok := s.replaces[module.Version{Path: modulePath}]; ok {
		m = to
	}
	if m.Version == "" {
		return m.Path
	}
	escaped, pathErr := module.EscapePath(m.Path)
	version, versionErr := module.EscapeVersion(m.Version)
	if pathErr != nil || versionErr != nil || s.layout.toolchain.GOMODCACHE == "" {
		return ""
	}
	return filepath.Join(s.layout.toolchain.GOMODCACHE, filepath.FromSlash(escaped)+"@"+version)
}

// Immutable reports whether dir is part of the toolchain or the module cache, which nobody edits.
func (l *Layout) Immutable(dir string) bool {
	return !paths.Within(l.root, dir) && (paths.Within(l.toolchain.GOROOT, dir) || paths.Within(l.toolchain.GOMODCACHE, dir))
}
