// Package modules finds the file that a Python import names, among the files of a project.
package modules

import (
	"path"
	"strings"

	"graphside/internal/backend/python/bind"
)

// A Module is the path of a module without its extension, or that of a package's directory.
type Module string

// Of returns the module that a file holds.
func Of(file string) Module {
	stem := strings.TrimSuffix(file, path.Ext(file))
	if path.Base(stem) == "__init__" {
		return Module(path.Dir(stem))
	}
	return Module(stem)
}

// A Reader is told of all that an answer depends on.
type Reader interface{ Read(bind.Key) }

// A Set holds the files of a project. It may be read from many goroutines between changes.
type Set struct {
	files map[string]*bind.File
	// below counts the files under each directory.
	below map[string]int
	// endings holds the files and directories whose paths end in some way, in order.
	endings map[string][]string
	// heirs holds the files that have Heirs of each name, in order.
	heirs map[string][]string
	roots []string
	// name is that of the project's directory, which is a package itself if it has an __init__.py.
	name string
}

// NewSet returns an empty Set. The roots are the directories that imports start from.
func NewSet(name string, roots []string) *Set {
	return &Set{
		files: map[string]*bind.File{}, below: map[string]int{}, endings: map[string][]string{},
		heirs: map[string][]string{}, roots: roots, name: name,
	}
}

// File returns the file at a path, or nil.
func (s *Set) File(file string) *bind.File { return s.files[file] }

// Put sets the file at a path, or removes it if that is nil. It returns the keys that changed.
func (s *Set) Put(file string, bound *bind.File) []bind.Key {
	before := s.files[file]
	changed := bind.Changed(before, bound)
	s.listHeirs(before, false)
	s.listHeirs(bound, true)
	step := 1
	if s.files[file] = bound; bound == nil {
		delete(s.files, file)
		step = -1
	}
	if (before == nil) == (bound == nil) {
		return changed
	}
	changed = append(append(changed, presence(file)), s.list(file, bound != nil)...)
	for dir := path.Dir(file); dir != "." && dir != "/"; dir = path.Dir(dir) {
		if s.below[dir] += step; s.below[dir] == max(step, 0) {
			changed = append(append(changed, presence(dir)), s.list(dir, bound != nil)...)
		}
	}
	return changed
}

func presence(path string) bind.Key { return bind.KeyOf("\x00" + path) }

func (s *Set) open(r Reader, file string) *bind.File {
	r.Read(presence(file))
	return s.files[file]
}

func (s *Set) isDirectory(r Reader, dir string) bool {
	r.Read(presence(dir))
	return s.below[dir] > 0
}

// Files returns the stub and the source of a module, of which either may be nil.
func (s *Set) Files(r Reader, m Module) (stub, source *bind.File) {
	for _, stem := range []string{path.Join(string(m), "__init__"), string(m)} {
		if stub, source = s.open(r, stem+".pyi"), s.open(r, stem+".py"); stub != nil || source != nil {
			break
		}
	}
	return stub, source
}

// SourceOf returns the file that a stub describes, or nil if it is no stub or stands alone.
func (s *Set) SourceOf(r Reader, file *bind.File) *bind.File {
	if !strings.HasSuffix(file.Path, ".pyi") {
		return nil
	}
	return s.open(r, strings.TrimSuffix(file.Path, "i"))
}

func (s *Set) hasCode(r Reader, m Module) bool {
	stub, source := s.Files(r, m)
	return stub != nil || source != nil
}

func (s *Set) isPackage(r Reader, dir string) bool {
	return s.open(r, path.Join(dir, "__init__.py")) != nil || s.open(r, path.Join(dir, "__init__.pyi")) != nil
}

// Child returns a module of a package. The parts of a namespace package may lie under several roots.
func (s *Set) Child(r Reader, parent Module, name string) (Module, bool) {
	child := path.Join(string(parent), name)
	if s.hasCode(r, Module(child)) || s.isDirectory(r, child) {
		return Module(child), true
	}
	if s.hasCode(r, parent) {
		return "", false
	}
	for _, root := range s.roots {
		if rest, ok := strings.CutPrefix(child, root+"/"); ok || root == "." {
			for _, other := range s.roots {
				if m := path.Join(other, rest); s.hasCode(r, Module(m)) || s.isDirectory(r, m) {
					return Module(m), true
				}
			}
		}
	}
	return "", false
}

// A Place says where an imported module is.
type Place uint8

// The places.
const (
	Found   Place = iota
	Library       // no root leads to it, though it may have Namesakes
	Missing       // it should be part of the project, and may be generated or compiled
)

// Find returns the module that a file imports by a dotted name, which may start with dots.
func (s *Set) Find(r Reader, from, dotted string) (Module, Place) {
	name := strings.TrimLeft(dotted, ".")
	if dots := len(dotted) - len(name); dots > 0 {
		dir := from
		for range dots {
			if dir == "." {
				return "", Missing
			}
			dir = path.Dir(dir)
		}
		return s.descend(r, Module(dir), name)
	}
	first, rest, _ := strings.Cut(name, ".")
	roots, place := s.rootsOf(r, from, first), Library
	for _, root := range roots {
		if top := Module(path.Join(root, first)); s.hasCode(r, top) {
			if m, found := s.descend(r, top, rest); found == Found {
				return m, Found
			}
			place = Missing
		}
	}
	if first == s.name && s.isPackage(r, ".") {
		return s.descend(r, ".", rest)
	}
	// As in Python, a directory without an __init__.py counts only if nothing else has the name.
	for _, root := range roots {
		if top := path.Join(root, first); place == Library && !standard[first] && s.isDirectory(r, top) {
			if m, found := s.descend(r, Module(top), rest); found == Found {
				return m, Found
			}
		}
	}
	return "", place
}

func (s *Set) descend(r Reader, m Module, dotted string) (Module, Place) {
	for name := range strings.FieldsFuncSeq(dotted, func(c rune) bool { return c == '.' }) {
		var ok bool
		if m, ok = s.Child(r, m, name); !ok {
			return "", Missing
		}
	}
	return m, Found
}
