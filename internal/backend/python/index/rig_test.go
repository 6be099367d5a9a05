package index_test

import (
	"maps"
	"path"
	"path/filepath"
	"slices"
	"sync"
	"testing"

	"golang.org/x/tools/txtar"

	"graphside/internal/backend/python/index"
	"graphside/internal/backend/tree"
)

// A project is a resolver with the facts that a driver would keep.
type project struct {
	resolver tree.Resolver
	facts    map[string]tree.File
}

func build(t testing.TB, files map[string]string) *project {
	var manifests, sources []tree.Source
	for _, name := range slices.Sorted(maps.Keys(files)) {
		source := tree.Source{Path: name, Text: files[name]}
		if base := path.Base(name); base == "pyproject.toml" || base == "setup.cfg" || base == "setup.py" {
			manifests = append(manifests, source)
		}
		if ext := path.Ext(name); ext == ".py" || ext == ".pyi" {
			sources = append(sources, source)
		}
	}
	p := &project{index.New("/projects/shop", manifests), map[string]tree.File{}}
	p.change(t, sources...)
	return p
}

// change resolves the changed files and their dependents, and returns the dependents.
func (p *project) change(t testing.TB, sources ...tree.Source) []string {
	t.Helper()
	dependents, err := p.resolver.Change(t.Context(), sources)
	if err != nil {
		t.Fatal(err)
	}
	paths := slices.Clone(dependents)
	for _, s := range sources {
		if delete(p.facts, s.Path); !s.Gone {
			paths = append(paths, s.Path)
		}
	}
	var mu sync.Mutex
	err = p.resolver.Resolve(t.Context(), paths, func(f tree.File) {
		mu.Lock()
		defer mu.Unlock()
		p.facts[f.Path] = f
	})
	if err != nil {
		t.Fatal(err)
	}
	return dependents
}

// archives returns the files of each repository in testdata.
func archives(t testing.TB) map[string]map[string]string {
	names, _ := filepath.Glob("testdata/*.txtar")
	if len(names) == 0 {
		t.Fatal("no archives in testdata")
	}
	all := map[string]map[string]string{}
	for _, name := range names {
		archive, err := txtar.ParseFile(name)
		if err != nil {
			t.Fatal(err)
		}
		files := map[string]string{}
		for _, file := range archive.Files {
			files[file.Name] = string(file.Data)
		}
		all[filepath.Base(name)] = files
	}
	return all
}
