package index

import (
	"context"
	"fmt"
	"go/build"
	"go/types"
	"log"
	"maps"
	"path/filepath"
	"runtime"
	"slices"
	"sync/atomic"

	"golang.org/x/sync/errgroup"

	"graphside/internal/backend/golang/modules"
	"graphside/internal/backend/golang/survey"
	"graphside/internal/graph"
)

// A unit is one run of the type checker. A package may take several: with and
// without its tests, and against each choice of dependencies.
type unit struct {
	id      int
	path    string
	files   []source
	imports map[string]*unit
	// record holds the files whose facts this unit gathers. Each indexed file is in
	// the record of one unit, and all others are checked without function bodies.
	record map[string]bool

	types     *types.Package
	done      chan struct{}
	importers atomic.Int32
}

// A planner works out the units of a tree, and shares those that would come out the same.
type planner struct {
	layout  *modules.Layout
	context build.Context
	indexed map[string]string
	dirs    map[string]*directory
	// resolved is nil for an import that is missing or that closes a cycle.
	resolved map[scopedPath]*unit
	shared   map[string]*unit
	units    []*unit

	gaps   []graph.Gap
	inputs map[string]graph.Stamp
}

type scopedPath struct {
	scope *modules.Scope
	path  string
}

func newPlanner(tree *survey.Tree, toolchain modules.Toolchain) *planner {
	p := &planner{
		context: toolchain.Context(), indexed: map[string]string{}, dirs: map[string]*directory{},
		resolved: map[scopedPath]*unit{}, shared: map[string]*unit{}, inputs: map[string]graph.Stamp{},
	}
	for _, rel := range tree.Files {
		p.indexed[tree.Abs(rel)] = rel
		p.dirs[filepath.Dir(tree.Abs(rel))] = nil
	}
	p.layout = modules.Load(tree, toolchain, p.watch)
	return p
}

func (p *planner) watch(path string) { p.inputs[path] = graph.StampOf(path) }

// plan returns the units, each after its imports.
func (p *planner) plan(ctx context.Context) []*unit {
	dirs := slices.Sorted(maps.Keys(p.dirs))
	read := make([]*directory, len(dirs))
	var group errgroup.Group
	group.SetLimit(runtime.GOMAXPROCS(0))
	for i, dir := range dirs {
		group.Go(func() error {
			read[i] = readDirectory(p.context, dir, p.indexed)
			return nil
		})
	}
	_ = group.Wait() // None fails.

	wanted := map[*modules.Scope][]source{}
	for i, d := range read {
		p.dirs[dirs[i]] = d
		p.gaps = append(p.gaps, d.gaps...)
		maps.Copy(p.inputs, d.seen)
		scope, _ := p.layout.Package(dirs[i])
		wanted[scope] = append(wanted[scope], slices.Concat(d.files, d.tests, d.external)...)
	}
	for scope, sources := range wanted {
		if err := scope.Settle(ctx, importsOf(sources)); err != nil {
			log.Printf("using the versions in go.mod: %v", err)
		}
	}
	for _, dir := range dirs {
		p.planDirectory(dir)
	}
	return p.units
}

func (p *planner) planDirectory(dir string) {
	d := p.dirs[dir]
	scope, path := p.layout.Package(dir)
	var plain, tested *unit
	if len(d.files) > 0 {
		// Recording the very unit that importers get puts an import cycle among the gaps.
		if plain = p.resolve(scope, path); plain == nil || plain.files[0].path != d.files[0].path {
			plain = p.unit(path, d.files, p.resolveAll(scope, d.files))
		}
		plain.records(d.files)
	}
	if len(d.tests) > 0 {
		all := slices.Concat(d.files, d.tests)
		tested = p.unit(path, all, p.resolveAll(scope, all)).records(d.tests)
	}
	if len(d.external) > 0 {
		imports := p.resolveAll(scope, d.external)
		if tested != nil {
			imports = p.substitute(imports, map[*unit]*unit{plain: tested})
			imports[path] = tested
		}
		p.unit(path+"_test", d.external, imports).records(d.external)
	}
	for _, name := range slices.Sorted(maps.Keys(d.strays)) {
		p.unit(path, d.strays[name], p.resolveAll(scope, d.strays[name])).records(d.strays[name])
	}
}

// substitute returns imports as an external test sees them: whatever depends on
// the package under test is checked again, against the form that has its tests.
func (p *planner) substitute(imports map[string]*unit, swapped map[*unit]*unit) map[string]*unit {
	result := make(map[string]*unit, len(imports))
	for path, u := range imports {
		if _, ok := swapped[u]; !ok {
			swapped[u] = u
			if deps := p.substitute(u.imports, swapped); !maps.Equal(deps, u.imports) {
				swapped[u] = p.unit(u.path, u.files, deps)
			}
		}
		result[path] = swapped[u]
	}
	return result
}

func (p *planner) resolveAll(scope *modules.Scope, sources []source) map[string]*unit {
	imports := map[string]*unit{}
	for _, path := range importsOf(sources) {
		if u := p.resolve(scope, path); u != nil {
			imports[path] = u
		}
	}
	return imports
}

func (p *planner) resolve(scope *modules.Scope, path string) *unit {
	key := scopedPath{scope, path}
	if u, ok := p.resolved[key]; ok || path == "C" || path == "unsafe" {
		return u
	}
	p.resolved[key] = nil
	places := scope.Places(path)
	for i, place := range places {
		d := p.directory(place.Dir)
		if len(d.files) == 0 {
			continue
		}
		if place.Scope != scope {
			p.resolved[key] = p.resolve(place.Scope, path)
		} else {
			p.resolved[key] = p.unit(path, d.files, p.resolveAll(scope, d.files))
		}
		places = places[:i]
		break
	}
	// A download into one of the empty places must heal the graph.
	for _, place := range places {
		p.watch(place.Dir)
	}
	return p.resolved[key]
}

// directory reads a dependency on first use.
func (p *planner) directory(dir string) *directory {
	if p.dirs[dir] == nil {
		stamp := graph.StampOf(dir)
		p.dirs[dir] = readDirectory(p.context, dir, nil)
		if !p.layout.Immutable(dir) {
			p.inputs[dir] = stamp
			maps.Copy(p.inputs, p.dirs[dir].seen)
		}
	}
	return p.dirs[dir]
}

func (p *planner) unit(path string, files []source, imports map[string]*unit) *unit {
	ids := make([]int, 0, len(imports))
	for _, dep := range imports {
		ids = append(ids, dep.id)
	}
	slices.Sort(ids)
	key := fmt.Sprintln(path, files[0].path, len(files), ids)
	if p.shared[key] == nil {
		p.shared[key] = &unit{id: len(p.units), path: path, files: files, imports: imports, record: map[string]bool{}}
		p.units = append(p.units, p.shared[key])
	}
	return p.shared[key]
}

func (u *unit) records(sources []source) *unit {
	for _, s := range sources {
		if s.rel != "" {
			u.record[s.rel] = true
		}
	}
	return u
}
