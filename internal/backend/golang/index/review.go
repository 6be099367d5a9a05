package index

import (
	"context"
	"go/token"
	"maps"
	"path/filepath"
	"slices"

	"graphside/internal/backend/golang/modules"
	"graphside/internal/backend/review"
	"graphside/internal/backend/survey"
	"graphside/internal/graph"
)

// A reviewer implements review.Checker. Each side of a review has a plan of its own, which shares
// with the index the packages that the edits do not reach. So the index itself never changes.
type reviewer struct {
	*Index
	sides []*side
	// last and now are the sides of the last two calls of Assume.
	last, now *side
	// reached is found once, and holds for both directions.
	reached map[string]names
}

// A side is the tree with some contents assumed.
type side struct {
	contents map[string]graph.Content
	// sources holds the files that differ from the index's, by their paths on disk. One that is gone is nil.
	sources  map[string]*source
	outlines map[string]graph.Outline
	plan     *plan
}

// Review is as in graph.Session.
func (ix *Index) Review(ctx context.Context, edits []graph.Edit) (graph.Review, error) {
	filter := modules.Filter(ix.tree.Root)
	edits = slices.DeleteFunc(edits, func(e graph.Edit) bool { return !filter.Admits(e.Path) })
	r := &reviewer{Index: ix}
	defer func() {
		for _, s := range r.sides {
			s.release(ix)
		}
	}()
	return review.Of(ctx, r, edits)
}

func (r *reviewer) Assume(ctx context.Context, contents map[string]graph.Content) ([]string, error) {
	i := slices.IndexFunc(r.sides, func(s *side) bool { return maps.Equal(s.contents, contents) })
	if i < 0 {
		i, r.sides = len(r.sides), append(r.sides, r.newSide(contents))
	}
	r.last, r.now = r.now, r.sides[i]
	sameShape := func(a, b graph.Outline) bool { return a.Shape == b.Shape }
	if r.reached == nil && r.last != nil && contents != nil && !maps.EqualFunc(r.last.outlines, r.now.outlines, sameShape) {
		r.reached = reachBetween(r.last.planned(ctx, r.Index), r.now.planned(ctx, r.Index))
	}
	return slices.Collect(maps.Keys(r.reached)), nil
}

func (r *reviewer) newSide(contents map[string]graph.Content) *side {
	side := &side{contents: contents, sources: map[string]*source{}, outlines: map[string]graph.Outline{}}
	for rel, content := range contents {
		path, text := r.tree.Abs(rel), []byte(content.Text)
		s := r.sourceAt(path)
		if !content.Exists {
			if s != nil {
				side.sources[path] = nil
			}
			continue
		}
		if s == nil || s.rel == "" || s.torn || s.sum != graph.SumOf(text) {
			s = &source{path: path, rel: rel, revision: newRevision(r.context, path, text)}
			side.sources[path] = s
		}
		if s.gapKind == "" {
			fset, facts := token.NewFileSet(), graph.Facts{Path: rel}
			p := parse(fset, rel, text, parseMode)
			s.digest(func() ([]byte, parsed) { return text, p })
			(&checker{fset: fset}).declare(&facts, p.syntax)
			side.outlines[rel] = graph.Outline{Defs: facts.Defs, Shape: graph.SumOf([]byte(s.outline)), Damaged: p.err != nil || len(p.mended) > 0}
		}
	}
	return side
}

func (r *reviewer) Outline(path string) (graph.Outline, bool) {
	o, ok := r.now.outlines[path]
	return o, ok
}

func (r *reviewer) Diagnose(ctx context.Context, paths []string) []graph.Diagnostic {
	p := r.now.planned(ctx, r.Index)
	var wanted []*source
	for s := range p.home {
		// What the index has resolved without a flaw has none.
		known := r.linker.files[s.rel]
		clean := p == r.plan && !r.due[s] && known != nil && known.Gap == nil
		if _, asked := slices.BinarySearch(paths, s.rel); asked && !clean {
			wanted = append(wanted, s)
		}
	}
	text := func(s *source) []byte {
		if content, assumed := r.now.contents[s.rel]; assumed {
			return []byte(content.Text)
		}
		text, _ := survey.ReadFile(s.path) // a file that has gone has no errors
		return text
	}
	diagnose := func(u *unit, wanted []*source) []graph.Diagnostic {
		return r.checker.diagnose(u, wanted, text, r.reached)
	}
	return checkAll(ctx, r.checker, p.tasks(wanted), diagnose, func(string) {})
}

func (s *side) planned(ctx context.Context, ix *Index) *plan {
	if len(s.sources) == 0 {
		return ix.plan
	} else if s.plan != nil {
		return s.plan
	}
	given := map[string]*directory{}
	for path, file := range s.sources {
		dir, all := filepath.Dir(path), map[string]*source{}
		if d := given[dir]; d != nil {
			all = d.all
		} else if d := ix.plan.dirs[dir]; d != nil {
			all = maps.Clone(d.all)
		}
		if all[path] = file; file == nil {
			delete(all, path)
		}
		given[dir] = newDirectory(graph.Stamp{}, all)
	}
	s.plan = ix.replan(ctx, nil, given)
	return s.plan
}

// release drops the types that only this side has.
func (s *side) release(ix *Index) {
	if s.plan == nil {
		return
	}
	for key, u := range s.plan.shared {
		if ix.plan.shared[key] != u {
			ix.checker.forget(u)
		}
	}
}
