package compiler

import (
	"cmp"
	"iter"
	"maps"
	"runtime"
	"slices"
	"strings"
	"sync"
	"sync/atomic"

	"github.com/microsoft/typescript-go/internal/tspath"
)

// A Project is one tree. Its paths are absolute and slash-separated, unless they are a Source's.
type Project struct {
	root      string
	host      Host
	workspace *workspace
	configs   *configs

	// files holds the sources, and the declarations of the language and of the dependencies.
	files map[string]*file
	// dependencyBytes is the size of those that are no source.
	dependencyBytes int
	// names counts the definitions of each name, and the exports that rename one. No other name needs the checker.
	names map[string]int
	// stems counts the sources by the last name that an import of them would have.
	stems map[string]int
	// doubted holds the files whose types may have changed since the last Doubts, and whether all files see each.
	doubted map[string]bool
	// idle is a binding that has seen the present files, and whose types are worth keeping.
	idle *binding
	// gone holds the names of the sources that were taken away. A review only assumes that, so they may still be on disk.
	gone map[string]bool
	// last is the latest Change but the first.
	last *change
	// thorough and gaveUp are of the latest review.
	thorough, gaveUp bool
}

// Open returns a project without sources. manifests holds the text of each package.json and
// each configuration, by its path from the root.
func Open(root string, manifests map[string]string, host Host) *Project {
	p := &Project{root: strings.TrimSuffix(tspath.NormalizePath(root), "/"), host: host, files: map[string]*file{}, names: map[string]int{}, stems: map[string]int{}, doubted: map[string]bool{}, gone: map[string]bool{}}
	p.workspace = newWorkspace(p, manifests)
	p.configs = newConfigs(p, slices.Sorted(maps.Keys(manifests)))
	return p
}

func (p *Project) abs(path string) string { return p.root + "/" + path }

// source returns the file of a Source, or nil.
func (p *Project) source(path string) *file {
	for _, embedded := range [...]string{"", embeddedMark + ".ts", embeddedMark + ".tsx"} {
		if f := p.files[p.abs(path)+embedded]; f != nil && f.path == path {
			return f
		}
	}
	return nil
}

// Change takes sources that are new, edited or gone, and returns the others whose facts may differ now.
func (p *Project) Change(sources []Source) (dependents []string) {
	r := newReach(p)
	if r.toggled = p.take(sources); p.last == nil {
		return nil
	}
	p.doubt(p.last.edits, p.last.redirected)
	return r.of(p.last.edits, p.last.redirected)
}

// Assume is Change for texts that will be taken back before the next Resolve.
func (p *Project) Assume(sources []Source) { p.take(sources) }

// take returns the names that the project has gained or lost altogether.
func (p *Project) take(sources []Source) (toggled []string) {
	first := len(p.files) == 0
	edits := make([]edit, len(sources))
	inParallel(len(sources), func(i int) {
		if edits[i].before = p.source(sources[i].Path); !sources[i].Gone {
			if edits[i].after = p.last.replaced(sources[i]); edits[i].after == nil {
				edits[i].after = p.parseSource(sources[i])
			}
		}
	})
	var arrived []*file
	for i, e := range edits {
		toggled = append(toggled, p.replace(e)...)
		if e.after != nil {
			arrived = append(arrived, e.after)
			delete(p.gone, e.after.name)
		} else if e.before != nil && !sources[i].IsExcluded {
			p.gone[e.before.name] = true
		}
	}
	p.idle = nil
	if first {
		p.link(append(arrived, p.loadGlobals()...))
		return nil
	}
	redirected := p.redirect(edits)
	p.link(arrived)
	next := &change{edits: edits, redirected: redirected}
	if p.last.isReversedBy(edits) {
		next.undone = p.last.found
	}
	p.last = next
	return toggled
}

// An edit is a source before and after a Change. Either may be nil.
type edit struct{ before, after *file }

// sides yields the file before as 0 and the file after as 1, where there is one.
func (e edit) sides() iter.Seq2[int, *file] {
	return func(yield func(int, *file) bool) {
		_ = (e.before == nil || yield(0, e.before)) && (e.after == nil || yield(1, e.after))
	}
}

// replace returns the names that the project has gained or lost altogether.
func (p *Project) replace(e edit) (toggled []string) {
	if f := e.before; f != nil {
		delete(p.files, f.name)
		p.stems[stemOf(f.name)]--
	}
	if f := e.after; f != nil {
		p.files[f.name] = f
		p.stems[stemOf(f.name)]++
		for _, name := range f.names {
			if p.names[name]++; p.names[name] == 1 {
				toggled = append(toggled, name)
			}
		}
	}
	if f := e.before; f != nil {
		for _, name := range f.names {
			if p.names[name]--; p.names[name] == 0 {
				delete(p.names, name)
				toggled = append(toggled, name)
			}
		}
	}
	return toggled
}

// Resolve yields the facts of some sources, in any order and from any goroutine.
func (p *Project) Resolve(paths []string, yield func(Facts)) {
	// Each checker works out the shared types again, so one pays only for many files, and
	// neighbours go to the same one.
	const maxCheckers, filesPerChecker, run = 4, 64, 16
	if len(paths) == 0 {
		return
	}
	paths = slices.Sorted(slices.Values(paths))
	bindings := make([]*binding, min(runtime.GOMAXPROCS(0), maxCheckers, 1+len(paths)/filesPerChecker))
	bindings[0] = p.idle
	program := p.program()
	var taken atomic.Int64
	inParallel(len(bindings), func(i int) {
		for from := int(taken.Add(run)) - run; from < len(paths); from = int(taken.Add(run)) - run {
			for _, path := range paths[from:min(from+run, len(paths))] {
				var facts Facts
				facts, bindings[i] = p.resolve(p.source(path), bindings[i], program)
				yield(facts)
			}
		}
	})
	if p.idle = nil; len(bindings) == 1 {
		p.idle = bindings[0]
	}
}

// resolve returns the binding to go on with, which is nil if it has failed or grown large.
func (p *Project) resolve(f *file, b *binding, program func() *program) (facts Facts, next *binding) {
	defer p.host.Guard(f.path)()
	facts = Facts{Path: f.path, Defs: f.defs, Flaws: f.flaws}
	defer func() {
		if recover() != nil {
			facts.Flaws = compilerFailed
		}
	}()
	if b == nil {
		b = newBinding(p, program())
	}
	b.extract(f, &facts)
	if b.isLarge() {
		return facts, nil
	}
	return facts, b
}

var compilerFailed = []Flaw{{Message: "the compiler failed on it"}}

// inOrder returns the language's own declarations first, as the checker expects.
func (p *Project) inOrder() []*file {
	return slices.SortedFunc(maps.Values(p.files), func(a, b *file) int { return cmp.Or(cmp.Compare(a.origin, b.origin), cmp.Compare(a.name, b.name)) })
}

func inParallel(n int, do func(i int)) {
	var all sync.WaitGroup
	var taken atomic.Int64
	for range min(n, runtime.GOMAXPROCS(0)) {
		all.Go(func() {
			for i := int(taken.Add(1)) - 1; i < n; i = int(taken.Add(1)) - 1 {
				do(i)
			}
		})
	}
	all.Wait()
}
