package compiler

import (
	"maps"
	"slices"
)

// A type can depend on a member that nobody names, as through keyof or await. A reach misses
// those, so the files that import an edited one, however indirectly, stay in doubt.

func (p *Project) doubt(edits []edit, redirected map[*file][]string) {
	for _, e := range edits {
		if e.before != nil && e.after != nil && e.before.outlined().sum == e.after.outlined().sum {
			continue
		}
		for _, f := range e.sides() {
			p.doubted[f.name] = p.doubted[f.name] || f.isSeenByAll()
		}
	}
	for f := range redirected {
		p.doubted[f.name] = p.doubted[f.name] || f.isSeenByAll()
	}
}

func (f *file) isSeenByAll() bool { return f.isGlobal() || len(f.syntax.ModuleAugmentations) > 0 }

// HasDoubts reports whether any type may have changed since the last Doubts.
func (p *Project) HasDoubts() bool { return len(p.doubted) > 0 }

// Doubts returns all the sources whose facts could depend on the changes since its last call.
func (p *Project) Doubts() (paths []string) {
	importers, reached := p.allImporters(), map[*file]bool{}
	all := slices.Contains(slices.Collect(maps.Values(p.doubted)), true)
	for queue := slices.Collect(maps.Keys(p.doubted)); len(queue) > 0 && !all; queue = queue[1:] {
		for _, f := range importers[queue[0]] {
			if !reached[f] {
				queue, reached[f], all = append(queue, f.name), true, all || f.isSeenByAll()
			}
		}
	}
	clear(p.doubted)
	for _, f := range p.inOrder() {
		if f.origin == fromTree && (all || reached[f]) {
			paths = append(paths, f.path)
		}
	}
	return paths
}

// allImporters returns the sources that import each file, by its name.
func (p *Project) allImporters() map[string][]*file {
	importers := map[string][]*file{}
	for _, f := range p.files {
		for _, to := range f.imports {
			if f.origin == fromTree {
				importers[to.name] = append(importers[to.name], f)
			}
		}
	}
	return importers
}
