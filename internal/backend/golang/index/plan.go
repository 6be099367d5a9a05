package index

import (
	"context"
	"fmt"
	"go/build"
	"go/token"
	"go/types"
	"log"
	"maps"
	"path/filepath"
	"slices"

	"graphside/internal/backend/golang/modules"
	"graphside/internal/graph"
)

// A unit is a package as the type checker sees it. A directory may take several: with and
// without its tests, and against each choice of dependencies.
type unit struct {
	id      int
	path    string
	files   []*source
	imports map[string]*unit
	// variant says that only tests need the unit, so that its types are not worth keeping.
	variant bool

	// types is checked from the outlines when another unit first needs it, and tokens are its files.
	types  *types.Package
	tokens []*token.File
}

// A plan holds the units of a tree.
type plan struct {
	// units has each after its imports, and shared has them by what makes two come out the same.
	units  []*unit
	shared map[string]*unit
	lastID int
	// home holds the one unit in which each built file of the tree is resolved.
	home map[*source]*unit
	dirs map[string]*directory
	// inputs are the files and directories outside the tree's own list that the plan depends on.
	inputs map[string]graph.Stamp
}

// A planner makes a plan. It takes over what still holds of the one before.
type planner struct {
	*plan
	before  *plan
	layout  *modules.Layout
	context build.Context
	indexed map[string]string
	// relist holds the directories whose files, or whose files' headers, have changed.
	relist map[string]bool
	given  map[string]*directory
	// resolved is nil for an import that is missing or that closes a cycle.
	resolved map[scopedPath]*unit
}

type scopedPath struct {
	scope *modules.Scope
	path  string
}

// replan returns the plan that follows from the present one. given holds directories that are not to be read.
func (ix *Index) replan(ctx context.Context, relist map[string]bool, given map[string]*directory) *plan {
	p := &planner{
		plan: &plan{
			shared: map[string]*unit{}, lastID: ix.plan.lastID, home: map[*source]*unit{},
			dirs: map[string]*directory{}, inputs: map[string]graph.Stamp{},
		},
		before: ix.plan, layout: ix.layout, context: ix.context, indexed: map[string]string{}, relist: relist, given: given, resolved: map[scopedPath]*unit{},
	}
	for _, rel := range ix.tree.Files {
		abs := ix.tree.Abs(rel)
		p.indexed[abs], p.dirs[filepath.Dir(abs)] = rel, nil
	}
	maps.Copy(p.dirs, given)
	p.planTree(ctx)
	return p.plan
}

func (p *planner) planTree(ctx context.Context) {
	dirs := slices.Sorted(maps.Keys(p.dirs))
	read := make([]*directory, len(dirs))
	inParallel(len(dirs), func(i int) { read[i] = p.read(dirs[i]) })

	wanted := map[*modules.Scope][]*source{}
	for i, d := range read {
		p.dirs[dirs[i]] = d
		p.watchUnindexed(d)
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
}

func (p *planner) read(dir string) *directory {
	d := p.before.dirs[dir]
	switch {
	case p.given[dir] != nil:
		return p.given[dir]
	case d == nil:
		return readDirectory(p.context, dir, p.indexed, nil)
	case p.relist[dir]:
		return readDirectory(p.context, dir, p.indexed, d.all)
	}
	return d
}

func (p *planner) watchUnindexed(d *directory) {
	for path, s := range d.all {
		if s.rel == "" {
			p.inputs[path] = s.stamp
		}
	}
}

func (p *planner) planDirectory(dir string) {
	d := p.dirs[dir]
	scope, path := p.layout.Package(dir)
	var plain, tested *unit
	if len(d.files) > 0 {
		// Recording the very unit that importers get puts an import cycle among the gaps.
		if plain = p.resolve(scope, path); plain == nil || plain.files[0] != d.files[0] {
			plain = p.unit(path, d.files, p.resolveAll(scope, d.files))
		}
		p.settle(plain, d.files)
	}
	if len(d.tests) > 0 {
		all := slices.Concat(d.files, d.tests)
		tested = p.unit(path, all, p.resolveAll(scope, all))
		tested.variant = true
		p.settle(tested, d.tests)
	}
	if len(d.external) > 0 {
		imports := p.resolveAll(scope, d.external)
		if tested != nil {
			imports = p.substitute(imports, map[*unit]*unit{plain: tested})
			imports[path] = tested
		}
		p.settle(p.unit(path+"_test", d.external, imports), d.external)
	}
	for _, name := range slices.Sorted(maps.Keys(d.strays)) {
		p.settle(p.unit(path, d.strays[name], p.resolveAll(scope, d.strays[name])), d.strays[name])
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
				swapped[u].variant = true
			}
		}
		result[path] = swapped[u]
	}
	return result
}

func (p *planner) resolveAll(scope *modules.Scope, sources []*source) map[string]*unit {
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
		p.inputs[place.Dir] = p.dirs[place.Dir].stamp
	}
	return p.resolved[key]
}

// directory reads a dependency on first use.
func (p *planner) directory(dir string) *directory {
	if p.dirs[dir] == nil {
		d := p.read(dir)
		if p.dirs[dir] = d; !p.layout.Immutable(dir) {
			p.inputs[dir] = d.stamp
			p.watchUnindexed(d)
		}
	}
	return p.dirs[dir]
}

func (p *planner) unit(path string, files []*source, imports map[string]*unit) *unit {
	ids := make([]int, 0, len(imports))
	for _, dep := range imports {
		ids = append(ids, dep.id)
	}
	slices.Sort(ids)
	key := fmt.Sprintln(path, files[0].path, len(files), ids)
	if p.shared[key] == nil {
		u := p.before.shared[key]
		if u == nil || !slices.Equal(u.files, files) {
			p.lastID++
			u = &unit{id: p.lastID, path: path, files: files, imports: imports}
		}
		p.shared[key], p.units = u, append(p.units, u)
	}
	return p.shared[key]
}

// settle makes a unit the home of those of the sources that are indexed.
func (p *planner) settle(u *unit, sources []*source) {
	for _, s := range sources {
		if s.rel != "" {
			p.home[s] = u
		}
	}
}
