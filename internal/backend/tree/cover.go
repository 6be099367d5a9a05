package tree

import (
	"cmp"
	"context"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"graphside/internal/backend/survey"
	"graphside/internal/base/checkout"
	"graphside/internal/base/language"
	"graphside/internal/base/paths"
	"graphside/internal/graph"
)

// Cover makes a project of each checkout that holds the language. Outside git a project is the
// outermost directory with a marker, or else the one that the agent works in.
func (b *Backend) Cover(ctx context.Context, area graph.Area) ([]graph.Project, error) {
	c := &coverage{Backend: b, area: area}
	c.addArea(ctx)
	switch {
	case len(c.projects) > 0:
		if _, err := b.findProgram(false); err != nil {
			return nil, err
		}
		return c.projects, nil
	case c.scanning:
		return nil, graph.NotYet("looking for " + b.language.Name + " files")
	case c.crowded != "":
		return nil, survey.Crowded(c.crowded, b.language.Name)
	}
	return nil, survey.NoProject(area)
}

// Rescan looks again for the area's projects.
func (b *Backend) Rescan(ctx context.Context, area graph.Area) {
	(&coverage{Backend: b, area: area, fresh: true}).addArea(ctx)
}

// A coverage works out the projects of one area.
type coverage struct {
	*Backend
	area graph.Area
	// fresh says that scans must be made anew.
	fresh bool

	projects []graph.Project
	// scanning says that a scan which was needed has not ended.
	scanning bool
	// crowded is a directory whose projects are too many to take.
	crowded string
}

func (c *coverage) addArea(ctx context.Context) {
	// A file of the language proves its project, and a result with none has no use for one.
	lastDir := ""
	for _, file := range c.area.Sources {
		if dir := checkout.Parent(file); dir != lastDir && language.Builtin(file) == c.language.Name {
			if lastDir = dir; slices.Contains(c.area.Paths, file) || slices.Contains(c.area.HitDirs, dir) {
				c.addAround(dir)
			}
		}
	}
	if len(c.area.Sources) > 0 {
		return
	}
	var tops []string
	for _, path := range c.area.Paths {
		if top := c.rootOf(directoryOf(path)); top != "" && !slices.Contains(tops, top) {
			tops = append(tops, top)
			c.addBelow(ctx, top)
		}
	}
}

// addAround adds the project of a directory with source.
func (c *coverage) addAround(dir string) {
	if root := c.rootOf(dir); root != "" {
		c.add(root)
	}
}

func (c *coverage) addBelow(ctx context.Context, top string) {
	if c.fresh {
		c.scans.Rescan(ctx, top)
	}
	roots, known := c.scans.Below(ctx, top)
	if c.scanning = c.scanning || !known; len(roots) > graph.MaxLoose {
		c.crowded = top
		return
	}
	for _, root := range roots {
		c.add(root)
	}
}

func (c *coverage) add(root string) {
	p := graph.Project{Graph: paths.Builtin, Name: filepath.Base(root), Root: root, Language: c.language.Name}
	if !slices.Contains(c.projects, p) {
		c.projects = append(c.projects, p)
	}
}

// rootOf returns the root of the project that a directory would be in. It is "" if that has
// been added, or is not worth a graph.
func (c *coverage) rootOf(dir string) string {
	root := c.area.Checkouts.Of(dir).Root
	if slices.ContainsFunc(c.projects, func(p graph.Project) bool { return p.Root == root || root == "" && checkout.Holds(p.Root, dir) }) {
		return ""
	}
	if root == "" || checkout.IsShared(root) {
		root = c.looseRoot(dir)
	}
	if slices.ContainsFunc(strings.Split(filepath.ToSlash(root), "/"), holdsPackages) && !checkout.Holds(root, checkout.Real(c.area.WorkDir)) {
		return "" // a glance at a dependency
	}
	return root
}

// holdsPackages knows the directories of installed packages, and those of Go's module cache.
func holdsPackages(name string) bool {
	return slices.Contains(packageDirs, name) || strings.Contains(name, "@v")
}

func (c *coverage) looseRoot(dir string) string {
	if root := outermost(dir, c.language.isMarked); root != "" {
		return root
	}
	for _, work := range []string{c.area.Dir, c.area.WorkDir} {
		work = directoryOf(checkout.Real(work))
		root := cmp.Or(outermost(work, isProject), work)
		if !checkout.IsShared(root) && checkout.Holds(root, dir) {
			return root
		}
	}
	return ""
}

// isProject reports whether a directory is the top of some work, in whatever language.
func isProject(dir string) bool {
	return holdsAny(dir, "go.mod", "package.json", "pyproject.toml", "__init__.py")
}

func outermost(dir string, is func(dir string) bool) (found string) {
	for ; !checkout.IsShared(dir); dir = filepath.Dir(dir) {
		if is(dir) {
			found = dir
		}
	}
	return found
}

func directoryOf(path string) string {
	if info, err := os.Stat(path); err != nil || !info.IsDir() {
		return filepath.Dir(path)
	}
	return path
}
