package index

import (
	"go/build"
	"maps"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"graphside/internal/graph"
)

// A directory is the Go files of one directory, by the part that they play.
type directory struct {
	// stamp is the directory's own, from before it was listed.
	stamp graph.Stamp
	// all holds its Go files by path, built or not.
	all  map[string]*source
	name string
	// files make up the package, tests join it, and external are its _test package.
	files, tests, external []*source
	// strays name another package, as happens in the middle of a rename.
	strays map[string][]*source
}

// readDirectory lists dir's Go files, and reads the headers of those that known lacks. indexed
// maps a path on disk to its path in the tree; tests that are not in it are passed over.
func readDirectory(ctxt build.Context, dir string, indexed map[string]string, known map[string]*source) *directory {
	stamp, all := graph.StampOf(dir), map[string]*source{}
	entries, _ := os.ReadDir(dir) // A directory that cannot be read holds no package.
	for _, entry := range entries {
		path := filepath.Join(dir, entry.Name())
		s := &source{path: path, rel: indexed[path]}
		if !strings.HasSuffix(path, ".go") || s.isTest() && s.rel == "" {
			continue
		}
		if old := known[path]; old != nil && old.rel == s.rel {
			s = old
		} else {
			s.revision = readRevision(ctxt, path)
		}
		all[path] = s
	}
	return newDirectory(stamp, all)
}

func newDirectory(stamp graph.Stamp, all map[string]*source) *directory {
	d := &directory{stamp: stamp, all: all, strays: map[string][]*source{}}
	var built []*source
	for _, path := range slices.Sorted(maps.Keys(all)) {
		if s := all[path]; s.gapKind == "" {
			built = append(built, s)
		}
	}
	d.name = commonestName(built)
	for _, s := range built {
		switch {
		case s.pkg == d.name && !s.isTest():
			d.files = append(d.files, s)
		case s.pkg == d.name:
			d.tests = append(d.tests, s)
		case s.pkg == d.name+"_test" && s.isTest():
			d.external = append(d.external, s)
		default:
			d.strays[s.pkg] = append(d.strays[s.pkg], s)
		}
	}
	return d
}

// commonestName chooses the directory's package. Tests only break ties.
func commonestName(sources []*source) string {
	votes := map[string]int{}
	for _, s := range sources {
		if s.isTest() {
			votes[strings.TrimSuffix(s.pkg, "_test")]++
		} else {
			votes[s.pkg] += len(sources)
		}
	}
	delete(votes, "")
	var best string
	for _, name := range slices.Sorted(maps.Keys(votes)) {
		if votes[name] > votes[best] {
			best = name
		}
	}
	return best
}

func importsOf(sources []*source) []string {
	var paths []string
	for _, s := range sources {
		for _, spec := range s.imports {
			paths = append(paths, spec.path)
		}
	}
	slices.Sort(paths)
	return slices.Compact(paths)
}
