// Package marked tests a language's resolver on small repositories whose comments state the facts.
package marked

import (
	"maps"
	"os"
	"path"
	"path/filepath"
	"slices"
	"strings"
	"sync"
	"testing"

	"golang.org/x/tools/txtar"

	"graphside/internal/backend/tree"
	"graphside/internal/base/language"
	"graphside/internal/testenv/fixture"
)

// A Language is a resolver under test.
type Language struct {
	// Name is that of language.Builtin, and Comment begins a comment.
	Name, Comment string
	Open          func(root string, manifests []tree.Source) tree.Resolver
}

// A Project is a resolver with the facts that a build process would keep.
type Project struct {
	Resolver tree.Resolver
	Facts    map[string]tree.File

	language Language
	root     string
}

// isSource takes the files below node_modules for installed packages, which are only on disk.
func (l Language) isSource(file string) bool {
	return language.Builtin(file) == l.Name && !strings.Contains(file, "node_modules/")
}

// Build writes files to a directory named shop, and resolves them.
func (l Language) Build(t testing.TB, files map[string]string) *Project {
	t.Helper()
	root := filepath.Join(fixture.New(t, ""), "shop")
	for name, text := range files {
		fixture.Write(t, filepath.Join(root, name), text)
	}
	return l.buildAt(t, root, files)
}

func (l Language) buildAt(t testing.TB, root string, files map[string]string) *Project {
	var manifests, sources []tree.Source
	for _, name := range slices.Sorted(maps.Keys(files)) {
		source := tree.Source{Path: name, Text: files[name]}
		if language.IsManifest(l.Name, path.Base(name)) && !strings.Contains(name, "node_modules/") {
			manifests = append(manifests, source)
		}
		if l.isSource(name) {
			sources = append(sources, source)
		}
	}
	p := &Project{l.Open(root, manifests), map[string]tree.File{}, l, root}
	p.resolve(t, sources)
	return p
}

// Change changes files, resolves them and their dependents, and returns the dependents in order.
func (p *Project) Change(t testing.TB, sources ...tree.Source) []string {
	t.Helper()
	for _, s := range sources {
		file := filepath.Join(p.root, s.Path)
		if fixture.Write(t, file, s.Text); s.Gone {
			os.Remove(file)
		}
	}
	return slices.Sorted(slices.Values(p.resolve(t, sources)))
}

func (p *Project) resolve(t testing.TB, sources []tree.Source) (dependents []string) {
	t.Helper()
	dependents, err := p.Resolver.Change(t.Context(), sources)
	if err != nil {
		t.Fatal(err)
	}
	paths := slices.Clone(dependents)
	for _, s := range sources {
		if delete(p.Facts, s.Path); !s.Gone {
			paths = append(paths, s.Path)
		}
	}
	p.update(t, paths)
	return dependents
}

// Confirm resolves the files that a resolver has doubts about, as happens when work pauses.
func (p *Project) Confirm(t testing.TB) {
	t.Helper()
	p.update(t, p.Resolver.(tree.WithDoubts).TakeDoubts())
}

func (p *Project) update(t testing.TB, paths []string) {
	t.Helper()
	var mu sync.Mutex
	err := p.Resolver.Resolve(t.Context(), paths, func(f tree.File) {
		mu.Lock()
		defer mu.Unlock()
		p.Facts[f.Path] = f
	})
	if err != nil {
		t.Fatal(err)
	}
}

// eachArchive runs a test on the files of each repository in testdata.
func eachArchive(t *testing.T, test func(t *testing.T, files map[string]string)) {
	names, _ := filepath.Glob("testdata/*.txtar")
	if len(names) == 0 {
		t.Fatal("no archives in testdata")
	}
	for _, name := range names {
		archive, err := txtar.ParseFile(name)
		if err != nil {
			t.Fatal(err)
		}
		files := map[string]string{}
		for _, file := range archive.Files {
			files[file.Name] = string(file.Data)
		}
		t.Run(filepath.Base(name), func(t *testing.T) { test(t, files) })
	}
}
