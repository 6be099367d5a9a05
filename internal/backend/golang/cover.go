package golang

import (
	"context"
	"path/filepath"
	"slices"

	"graphside/internal/backend/survey"
	"graphside/internal/base/checkout"
	"graphside/internal/base/language"
	"graphside/internal/base/paths"
	"graphside/internal/graph"
)

// Cover gives all the modules of a checkout one project, at the deepest directory that holds
// them, so that calls between them count wherever a search began. Outside git each outermost
// module is a project. So is a module that those leave out, as under testdata, but only for
// a search that names a path in it.
func (b *Backend) Cover(ctx context.Context, area graph.Area) ([]graph.Project, error) {
	c := &coverage{Backend: b, ctx: ctx, area: area}
	c.addArea()
	switch {
	case len(c.projects) > 0 || c.glance:
		return c.projects, nil
	case c.scanning:
		return nil, graph.NotYet("looking for Go modules")
	case c.crowded != "":
		return nil, survey.Crowded(c.crowded, language.Go)
	}
	return nil, survey.NoProject(area)
}

// Rescan looks again for the area's modules.
func (b *Backend) Rescan(ctx context.Context, area graph.Area) {
	for _, root := range b.oversizedRoots() {
		if slices.ContainsFunc(area.Paths, func(path string) bool { return checkout.Holds(root, path) || checkout.Holds(path, root) }) {
			_, _ = b.prepare(ctx, root) // which notices if it has shrunk
		}
	}
	c := &coverage{Backend: b, ctx: ctx, area: area, fresh: map[string]bool{}}
	c.addArea()
}

// Has reports whether the project's directory is still there.
func (b *Backend) Has(p graph.Project) bool {
	if graph.StampOf(p.Root).Exists() {
		return true
	}
	b.mu.Lock()
	defer b.mu.Unlock()
	delete(b.toolchains, p.Root)
	delete(b.oversized, p.Root)
	return false
}

// A coverage works out the projects of one area.
type coverage struct {
	*Backend
	ctx  context.Context
	area graph.Area
	// nearest holds the module of each directory seen, and placed the modules that were added.
	nearest map[string]string
	placed  map[string]bool
	// fresh is set when scans must be made anew, and holds those that have been.
	fresh map[string]bool

	projects []graph.Project
	// scanning says that a scan which was needed has not ended.
	scanning bool
	// crowded is a directory whose modules are too many to take.
	crowded string
	// split says that modules have been taken apart for their size.
	split bool
	// glance says that a dependency was passed over.
	glance bool
}

func (c *coverage) addArea() {
	c.nearest, c.placed = map[string]string{}, map[string]bool{}
	for _, path := range c.area.Paths {
		c.addModule(c.moduleOf(path), true)
	}
	for _, dir := range c.area.HitDirs {
		// A project takes in or leaves out every module of its checkout below it, so that looking is needless.
		settles := func(p graph.Project) bool {
			return checkout.Holds(p.Root, dir) && c.area.Checkouts.Of(p.Root) == c.area.Checkouts.Of(dir)
		}
		if c.split || !slices.ContainsFunc(c.projects, settles) {
			c.addModule(c.moduleOf(dir), false)
		}
	}
	for _, tree := range c.area.Trees {
		c.addTree(tree)
	}
}

// moduleOf returns the nearest directory with a go.mod or go.work, or "".
func (c *coverage) moduleOf(dir string) string {
	module, known := c.nearest[dir]
	switch {
	case known:
	case hasManifest(dir):
		module = dir
	// A stray go.mod above a repository does not make that a Go module.
	case dir != filepath.Dir(dir) && c.area.Checkouts.Of(dir).Root != dir:
		module = c.moduleOf(filepath.Dir(dir))
	}
	c.nearest[dir] = module
	return module
}

// topOf returns the directory whose modules may share a graph with this one.
func (c *coverage) topOf(module string) string {
	if root := c.area.Checkouts.Of(module).Root; root != "" {
		return root
	}
	for module != filepath.Dir(module) {
		outer := c.moduleOf(filepath.Dir(module))
		if outer == "" || checkout.IsShared(outer) {
			break
		}
		module = outer
	}
	return module
}

// topsOf returns the module's own top, after those of the modules around its clone, which may
// build with it.
func (c *coverage) topsOf(module string) []string {
	top := c.topOf(module)
	if top == filepath.Dir(top) || c.area.Checkouts.Of(top).Worktree {
		return []string{top}
	}
	if outer := c.moduleOf(filepath.Dir(top)); outer != "" && !checkout.IsShared(outer) {
		return append(c.topsOf(outer), top)
	}
	return []string{top}
}

// rootOf returns the root of the graph that takes a module in. It is empty if that is not known
// yet, and the module itself with leftOut if there is none.
func (c *coverage) rootOf(module string) (root string, leftOut bool) {
	for _, top := range c.topsOf(module) {
		if top == module {
			return module, false
		}
		all, ok := c.modulesIn(top)
		if !ok {
			return "", false
		} else if slices.Contains(all, module) {
			return sharedRoot(all, module), false
		}
	}
	return module, true
}

// addModule adds the project of a module. named says that the agent searched it by name.
func (c *coverage) addModule(module string, named bool) {
	if module == "" || c.placed[module] {
		return
	}
	c.placed[module] = true
	root, leftOut := c.rootOf(module)
	if root == "" || leftOut && !named {
		return
	}
	if c.isOversized(root) {
		if c.split, root = true, workspaceOf(module); c.isOversized(root) {
			root = module
		}
	}
	p := graph.Project{Graph: paths.Builtin, Name: filepath.Base(root), Root: root, Language: language.Go}
	if isDependency(root) && !checkout.Holds(root, checkout.Real(c.area.WorkDir)) {
		c.glance = true
	} else if !slices.Contains(c.projects, p) {
		c.projects = append(c.projects, p)
	}
}

// sharedRoot returns the deepest directory that holds all the modules. Go's own source takes
// no part in that, since its import paths work only from its own root.
func sharedRoot(all []string, module string) string {
	root := module
	for _, other := range all {
		if isGoSource(other) && !checkout.Holds(other, module) {
			return module
		} else if isGoSource(other) {
			return other
		}
		root = checkout.Common(root, other)
	}
	return root
}

// addTree adds the projects of the modules below a directory.
func (c *coverage) addTree(tree string) {
	if checkout.IsShared(tree) {
		return
	}
	if module := c.moduleOf(tree); module != "" && !c.isOversized(c.topOf(module)) {
		c.addModule(module, false)
		return
	}
	all, _ := c.modulesIn(tree)
	if c.area.Checkouts.Of(tree).Root == "" && len(all) > graph.MaxLoose {
		c.crowded = tree
		return
	}
	for _, module := range all {
		// Unless their shared graph was refused, the first module of a checkout leads to all.
		if !slices.ContainsFunc(c.projects, func(p graph.Project) bool { return checkout.Holds(p.Root, module) }) || c.split {
			c.addModule(module, false)
		}
	}
}

func (c *coverage) modulesIn(top string) (all []string, ok bool) {
	if c.fresh != nil && !c.fresh[top] {
		c.fresh[top] = true
		c.scans.Rescan(c.ctx, top)
	}
	all, ok = c.scans.Below(c.ctx, top)
	c.scanning = c.scanning || !ok
	return all, ok
}
