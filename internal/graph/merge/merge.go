// Package merge makes one Source of several projects, in which each file has one owner.
package merge

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"slices"

	"graphside/internal/base/checkout"
	"graphside/internal/base/language"
	"graphside/internal/graph"
)

// A Source answers from all its parts, with paths from one root. It is for one request.
type Source struct {
	root      string
	parts     []part
	checkouts *checkout.Finder
}

var _ graph.Source = (*Source)(nil)

// New merges projects below root. They come in order of preference: by backend, and within
// one backend the outer before the inner.
func New(root string, parts []Part, checkouts *checkout.Finder) *Source {
	s := &Source{root: root, checkouts: checkouts}
	for _, p := range parts {
		if dir, inside := checkout.Rel(root, p.Root); inside {
			s.parts = append(s.parts, part{Part: p, dir: dir, checkout: checkouts.Of(p.Root).Root})
		}
	}
	return s
}

// Match ranks the matches of all parts together. A part that fails leaves its files to the
// next that covers them, and only if all fail is that an error.
func (s *Source) Match(ctx context.Context, f graph.Filter) (graph.Matches, error) {
	var all graph.Matches
	for i := range s.parts {
		p := &s.parts[i]
		if p.Source == nil || p.muted {
			continue
		}
		m, err := p.Source.Match(ctx, s.filterFor(p, f))
		if err != nil {
			if err := s.drop(p, err); err != nil {
				return graph.Matches{}, err
			}
			continue
		}
		for _, symbol := range m.Top {
			all.Top = append(all.Top, p.lift(symbol))
		}
		if m.Exact != nil {
			if exact := p.lift(*m.Exact); all.Exact == nil || graph.Compare(exact, *all.Exact) < 0 {
				all.Exact = &exact
			}
		}
		all.Total, all.AtLeast, all.Cut = all.Total+m.Total, all.AtLeast || m.AtLeast, all.Cut || m.Cut
	}
	slices.SortStableFunc(all.Top, graph.Compare)
	all.Top = all.Top[:min(len(all.Top), max(f.Limit, 0))]
	return all, nil
}

// drop takes a failed part out of the answer. It returns the error if no other is left.
func (s *Source) drop(p *part, err error) error {
	if !slices.ContainsFunc(s.parts, func(other part) bool { return other.Source != nil && !other.muted && other.Project != p.Project }) {
		return err
	}
	p.Source, p.Holds, p.Err = nil, nil, err
	return nil
}

func (s *Source) filterFor(p *part, f graph.Filter) graph.Filter {
	if s.isContested(p) {
		f.Scope = f.Scope.Where(func(file string) bool { return s.owner(file) == p })
	}
	f.Scope = f.Scope.Below(p.dir)
	f.Lines, f.Shown = below(p, f.Lines), below(p, f.Shown)
	return f
}

// below keeps what belongs to a part's files, under their paths from its root.
func below[M ~map[string]V, V any](p *part, byFile M) M {
	if byFile == nil || p.dir == "." {
		return byFile
	}
	kept := M{}
	for file, value := range byFile {
		if rel, inside := p.rel(file); inside {
			kept[rel] = value
		}
	}
	return kept
}

// UsedBy asks the file's owner.
func (s *Source) UsedBy(ctx context.Context, file string, from, to int) ([]graph.Use, error) {
	p := s.owner(file)
	if p == nil {
		return nil, nil
	}
	rel, _ := p.rel(file)
	uses, err := p.Source.UsedBy(ctx, rel, from, to)
	for i := range uses {
		uses[i].Symbol = p.lift(uses[i].Symbol)
	}
	return uses, err
}

// Callers asks the part that the symbol came from.
func (s *Source) Callers(ctx context.Context, of graph.Symbol, depth int) ([]graph.Caller, error) {
	p, of, err := s.lower(of)
	if err != nil {
		return nil, err
	}
	callers, err := p.Source.Callers(ctx, of, depth)
	return p.lift(graph.Symbol{Callers: callers}).Callers, err
}

// References asks the part that the symbol came from.
func (s *Source) References(ctx context.Context, of graph.Symbol) ([]graph.Reference, error) {
	p, of, err := s.lower(of)
	if err != nil {
		return nil, err
	}
	refs, err := p.Source.References(ctx, of)
	for i := range refs {
		refs[i].File = p.fromRoot(refs[i].File)
	}
	return refs, err
}

// Unresolved asks the part that the symbol came from.
func (s *Source) Unresolved(ctx context.Context, of graph.Symbol) ([]graph.Place, error) {
	p, of, err := s.lower(of)
	if err != nil {
		return nil, err
	}
	places, err := p.Source.Unresolved(ctx, of)
	for i := range places {
		places[i].File = p.fromRoot(places[i].File)
	}
	return places, err
}

// lower returns a symbol's part, and the symbol as that knows it.
func (s *Source) lower(of graph.Symbol) (*part, graph.Symbol, error) {
	p := s.owner(of.File)
	if p == nil {
		return nil, of, fmt.Errorf("%q is no symbol of these graphs", of.Name)
	}
	of.File, _ = p.rel(of.File)
	return p, of, nil
}

// Gaps asks each file's owner, and reports the source files that have none.
func (s *Source) Gaps(ctx context.Context, files []string) ([]graph.Gap, error) {
	var gaps []graph.Gap
	asked := map[*part][]string{}
	for _, file := range files {
		if p, uncovered := s.witness(file); p != nil {
			rel, _ := p.rel(file)
			asked[p] = append(asked[p], rel)
		} else if language.IsSource(file) && checkout.IsDirect(s.root, file) {
			gaps = append(gaps, graph.Gap{File: file, Kind: graph.Uncovered, Detail: uncovered})
		}
	}
	for i := range s.parts {
		p := &s.parts[i]
		if len(asked[p]) == 0 {
			continue
		}
		found, err := p.Source.Gaps(ctx, asked[p])
		if err != nil {
			return nil, err
		}
		for _, gap := range found {
			gaps = append(gaps, gap.Moved(p.fromRoot))
		}
	}
	if len(gaps) > 1 {
		order := make(map[string]int, len(files))
		for i, file := range slices.Backward(files) {
			order[file] = i
		}
		slices.SortStableFunc(gaps, func(a, b graph.Gap) int { return order[a.File] - order[b.File] })
	}
	return gaps, nil
}

// witness returns the part that can tell a file's gaps: its owner, or else one around it that
// holds another language. Without one, it says why the file has no graph, if that is known.
func (s *Source) witness(file string) (p *part, uncovered string) {
	dir := checkout.Parent(checkout.Join(s.root, file))
	if p = s.owner(file); p == nil {
		for i := range s.parts {
			other := &s.parts[i]
			if _, inside := other.rel(file); inside && other.Speaks(file) {
				uncovered = cmp.Or(uncovered, excuse(other.Err))
			} else if inside && other.Source != nil {
				p = other
			}
		}
	}
	switch {
	case uncovered != "":
		return nil, uncovered
	case p != nil && !s.checkouts.Reaches(p.Root, dir):
		return nil, "another git worktree"
	}
	return p, ""
}

func excuse(err error) string {
	switch {
	case err == nil:
		return ""
	case graph.AsProblem(err).Reason == graph.Starting, errors.Is(err, context.DeadlineExceeded):
		return "its graph is not ready yet"
	}
	return "augment status says why"
}
