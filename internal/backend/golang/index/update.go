package index

import (
	"context"
	"errors"
	"maps"
	"os"
	"path/filepath"
	"slices"

	"graphside/internal/backend/golang/modules"
	"graphside/internal/backend/golang/outline"
	"graphside/internal/backend/survey"
	"graphside/internal/graph"
)

// Besides the edited files, an Update resolves no more bytes of their dependents than the first
// of these, so that the edit shows at once. One without edits goes on with the second.
const (
	promptBytes = 300 << 10
	laterBytes  = 3 << 20
)

// ErrRebuild says that the modules have changed, and so perhaps the meaning of every import.
var ErrRebuild = errors.New("a manifest has changed")

// An edit is what one Update has found.
type edit struct {
	changes map[*source]change
	// relist holds the directories whose part in the plan may have changed.
	relist map[string]bool
	// reread are the files that have a new revision.
	reread []*source
}

// Update takes the paths of files that have changed, and hands over the facts that differ now.
// Given none, it looks at the tree and the inputs itself. After an error the index is of no use.
func (ix *Index) Update(ctx context.Context, changed []string, to graph.Receiver) error {
	if ix.bindings == nil {
		ix.bindings = ix.plan.bind()
	}
	e := &edit{changes: map[*source]change{}, relist: map[string]bool{}}
	paths, surveyed := make([]string, len(changed)), len(changed) == 0
	for i, rel := range changed {
		paths[i] = ix.tree.Abs(rel)
		surveyed = surveyed || !ix.isStillIndexed(paths[i])
	}
	if surveyed {
		found, err := ix.resurvey(e)
		if err != nil {
			return err
		}
		paths = append(paths, found...)
	}
	slices.Sort(paths)
	ix.reread(e, slices.Compact(paths))
	replanned := surveyed || len(e.relist) > 0
	if len(e.relist) > 0 {
		ix.replanFor(ctx, e)
	}
	ix.forgetTypes(e)
	for s := range ix.plan.reach(e.changes, outline.Differing, nil) {
		ix.due[s] = true
	}

	resolve := func(u *unit, wanted []*source) []*file {
		if to.IsHurried() && !slices.ContainsFunc(wanted, e.wrote) {
			return nil
		}
		return ix.checker.resolve(u, wanted)
	}
	files := checkAll(ctx, ix.checker, ix.plan.tasks(ix.chooseDue(e, len(changed) > 0)), resolve, func(string) {})
	for _, f := range files {
		delete(ix.due, ix.sourceAt(ix.tree.Abs(f.Path)))
	}
	if err := context.Cause(ctx); err != nil {
		return err
	}
	var gone []string
	if replanned {
		files, gone = ix.reconcile(files)
	}
	return ix.linker.link(files, gone, to.Add)
}

// Pending reports whether some dependents await another Update.
func (ix *Index) Pending() bool { return len(ix.due) > 0 }

func (ix *Index) sourceAt(path string) *source {
	if d := ix.plan.dirs[filepath.Dir(path)]; d != nil {
		return d.all[path]
	}
	return nil
}

// isStillIndexed reports whether a survey would only confirm that the file is one of the tree's.
func (ix *Index) isStillIndexed(path string) bool {
	s := ix.sourceAt(path)
	info, err := os.Lstat(path)
	return s != nil && s.rel != "" && err == nil && info.Mode().IsRegular() && info.Size() <= survey.MaxFileSize
}

// resurvey notes the directories that have gained or lost files, and returns the inputs that have changed.
func (ix *Index) resurvey(e *edit) (changed []string, err error) {
	tree, err := survey.Walk(modules.Filter(ix.tree.Root), modules.Limits)
	if err != nil {
		return nil, err
	}
	if tree.Setup != ix.tree.Setup || survey.Inputs(ix.setup).Changed() {
		return nil, ErrRebuild
	}
	listings := map[string]int{}
	for i, t := range []*survey.Tree{ix.tree, tree} {
		for _, rel := range t.Files {
			listings[rel] |= 1 << i
		}
		for _, gap := range t.Gaps {
			listings[gap.File] |= 4 << i
		}
	}
	for rel, in := range listings {
		if in != 1|2 && in != 4|8 {
			e.relist[filepath.Dir(tree.Abs(rel))] = true
		}
	}
	for path, stamp := range ix.plan.inputs {
		switch {
		case graph.StampOf(path) == stamp:
		case ix.plan.dirs[path] != nil:
			e.relist[path] = true
		default:
			e.relist[filepath.Dir(path)], changed = true, append(changed, path)
		}
	}
	ix.tree = tree
	return changed, nil
}

// reread gives the known files among paths their present revisions. New ones are read as they are planned.
func (ix *Index) reread(e *edit, paths []string) {
	for _, path := range paths {
		if s := ix.sourceAt(path); s != nil {
			e.reread = append(e.reread, s)
		}
	}
	before := make([]*revision, len(e.reread))
	inParallel(len(e.reread), func(i int) {
		s := e.reread[i]
		before[i], s.revision = s.revision, readRevision(ix.context, s.path)
		s.outlined()
	})
	for i, s := range e.reread {
		if ix.bindings[s] != nil {
			e.changes[s] = change{before: &before[i].outline}
		}
		if s.gapKind != "" || !s.equal(before[i].header) {
			e.relist[filepath.Dir(s.path)] = true
		}
	}
}

// replanFor makes a new plan, and notes the files whose package or imports mean something else in it.
func (ix *Index) replanFor(ctx context.Context, e *edit) {
	old, was := ix.plan, ix.bindings
	ix.plan = ix.replan(ctx, e.relist, nil)
	ix.bindings = ix.plan.bind()
	for _, bindings := range []map[*source][]binding{was, ix.bindings} {
		for s := range bindings {
			// A dependency that only comes into use, or goes out of it, has not changed.
			justUse := s.rel == "" && (was[s] == nil || ix.bindings[s] == nil) && !e.relist[filepath.Dir(s.path)]
			if !justUse && !slices.Equal(was[s], ix.bindings[s]) {
				e.changes[s] = change{e.changes[s].before, was[s], ix.bindings[s]}
			}
		}
	}
	for key, u := range old.shared {
		if ix.plan.shared[key] != u {
			ix.checker.forget(u)
		}
	}
}

// forgetTypes drops the types that were checked from an outline that has changed, and those built on them.
func (ix *Index) forgetTypes(e *edit) {
	reshaped := func(s *source) bool {
		c := e.changes[s]
		return c.before != nil && *c.before != s.outline
	}
	if !slices.ContainsFunc(e.reread, reshaped) {
		return
	}
	forgotten := map[*unit]bool{}
	for _, u := range ix.plan.units {
		forgotten[u] = slices.ContainsFunc(u.files, reshaped)
		for _, dep := range u.imports {
			forgotten[u] = forgotten[u] || forgotten[dep]
		}
		if forgotten[u] {
			ix.checker.forget(u)
		}
	}
}

// wrote reports whether a file is new or edited.
func (e *edit) wrote(s *source) bool {
	c, changed := e.changes[s]
	return changed && (c.before != nil || c.was == nil)
}

// chooseDue returns the files to resolve now: all that are new or edited, and then the dependents
// in the order of the plan, so that each step builds on the types of the last.
func (ix *Index) chooseDue(e *edit, prompt bool) (wanted []*source) {
	maps.DeleteFunc(ix.due, func(s *source, _ bool) bool { return ix.plan.home[s] == nil })
	var dependents []*source
	var bytes int64
	for _, u := range ix.plan.units {
		for _, s := range u.files {
			switch {
			case !ix.due[s] || ix.plan.home[s] != u:
			case e.wrote(s):
				wanted = append(wanted, s)
			case bytes < laterBytes:
				dependents, bytes = append(dependents, s), bytes+s.stamp.Size
			}
		}
	}
	if !prompt || bytes <= promptBytes {
		wanted = append(wanted, dependents...)
	}
	return wanted
}

// reconcile adds the files that are all gap, and finds the files that have gone.
func (ix *Index) reconcile(resolved []*file) (files []*file, gone []string) {
	present := map[string]bool{}
	for s := range ix.plan.home {
		present[s.rel] = true
	}
	for _, f := range ix.unbuilt() {
		present[f.Path], resolved = true, append(resolved, f)
	}
	for path := range ix.linker.files {
		if !present[path] {
			gone = append(gone, path)
		}
	}
	return resolved, gone
}
