package merge

import (
	"context"
	"path"
	"slices"
	"strings"

	"graphside/internal/base/language"
	"graphside/internal/graph"
)

// A Part is one project, as it stands for this request.
type Part struct {
	graph.Project
	// Source is nil while the project cannot answer, and Err then says why.
	Source graph.Source
	Err    error
	// Holds reports whether the project has indexed a file. It is nil for a live Source.
	Holds func(file string) bool
}

// IsLive reports whether the part answers without a mirror.
func (p Part) IsLive() bool { return p.Source != nil && p.Holds == nil }

type part struct {
	Part
	// dir is the project's root, from the merged root.
	dir      string
	checkout string
	// muted says that it gives no rows to this answer.
	muted bool
}

// rel turns a path from the merged root into one from the part's.
func (p *part) rel(file string) (rel string, inside bool) {
	switch {
	case p.dir == ".":
		return file, true
	case file == p.dir:
		return ".", true
	}
	rest, ok := strings.CutPrefix(file, p.dir)
	if !ok || rest[0] != '/' {
		return "", false
	}
	return rest[1:], true
}

func (p *part) contains(file string) bool {
	_, inside := p.rel(file)
	return inside
}

// mayHold is true for each file inside a live part, since only asking would tell.
func (p *part) mayHold(file string) bool {
	rel, inside := p.rel(file)
	return inside && (p.Holds == nil || p.Holds(rel))
}

func (p *part) fromRoot(file string) string {
	if p.dir == "." {
		return file
	}
	return path.Join(p.dir, file)
}

// lift gives a symbol and its callers their paths from the merged root.
func (p *part) lift(s graph.Symbol) graph.Symbol {
	if p.dir != "." {
		s.File, s.Callers = p.fromRoot(s.File), slices.Clone(s.Callers)
		for i := range s.Callers {
			s.Callers[i].File = p.fromRoot(s.Callers[i].File)
		}
		for i, gap := range s.Unseen {
			s.Unseen[i] = gap.Moved(p.fromRoot)
		}
		if s.Trace != nil {
			trace := *s.Trace
			s.Trace, trace.Hits = &trace, slices.Clone(trace.Hits)
			for i := range trace.Hits {
				trace.Hits[i].File = p.fromRoot(trace.Hits[i].File)
			}
		}
	}
	return s
}

// owner returns the first part that can answer for a file, or nil. It depends on the file and
// not on the search, so that a degree is the same wherever a search began.
func (s *Source) owner(file string) *part {
	for i := range s.parts {
		if p := &s.parts[i]; p.Source != nil && p.contains(file) && p.Speaks(file) && !s.leavesToInner(i, file) && !s.leavesToNext(i, file) {
			return p
		}
	}
	return nil
}

// leavesToInner decides between nested projects of one backend. The outer one knows more of
// the callers, so it keeps each file of its own checkout that its mirror holds.
func (s *Source) leavesToInner(i int, file string) bool {
	outer := &s.parts[i]
	for j := i + 1; j < len(s.parts); j++ {
		if inner := &s.parts[j]; inner.SharesBackend(outer.Project) && inner.contains(file) {
			if outer.Holds == nil || !outer.mayHold(file) || inner.checkout != outer.checkout {
				return true
			}
		}
	}
	return false
}

// leavesToNext lets a later backend have a file that this one left out, such as one for another platform.
func (s *Source) leavesToNext(i int, file string) bool {
	p := &s.parts[i]
	return i+1 < len(s.parts) && !p.mayHold(file) && slices.ContainsFunc(s.parts[i+1:], func(next part) bool {
		return next.Graph != p.Graph && next.Source != nil && next.mayHold(file)
	})
}

// Apart reports whether two files have different owners, so that neither knows of calls in the other.
func (s *Source) Apart(a, b string) bool {
	x, y := s.owner(a), s.owner(b)
	return x != nil && y != nil && x != y
}

// Accounts reports whether the graph of the file home has recorded the unresolved mentions of another, outside its gaps.
func (s *Source) Accounts(ctx context.Context, home, file string) bool {
	p := s.owner(home)
	if p == nil || p.IsLive() {
		return false
	} else if s.owner(file) == p {
		return true
	}
	// It may have scanned a file that it leaves to another backend.
	rel, inside := p.rel(file)
	if !inside {
		return false
	}
	gaps, _ := p.Source.Gaps(ctx, []string{rel}) // without them, the file is read again
	return len(gaps) == 1 && gaps[0].Scanned
}

// isContested reports whether another part may own some of p's files.
func (s *Source) isContested(p *part) bool {
	before := true
	for i := range s.parts {
		other := &s.parts[i]
		if other == p {
			before = false
		} else if (before && other.Graph != p.Graph || other.SharesBackend(p.Project)) && (p.contains(other.dir) || other.contains(p.dir)) {
			return true
		}
	}
	return false
}

// Narrow mutes the parts that a result's files are not about: one that holds another language
// than all the source among them, and a live one that owns none of them while another part
// does. Asking that would cost a round trip.
func (s *Source) Narrow(files []string) {
	owners, hasSource := s.owners(files), slices.ContainsFunc(files, language.IsSource)
	for i := range s.parts {
		p := &s.parts[i]
		p.muted = hasSource && !slices.ContainsFunc(files, p.Speaks) || p.IsLive() && len(owners) > 0 && !slices.Contains(owners, p)
	}
}

func (s *Source) owners(files []string) (owners []*part) {
	for _, file := range files {
		if p := s.owner(file); p != nil && !slices.Contains(owners, p) {
			if owners = append(owners, p); len(owners) == len(s.parts) {
				break
			}
		}
	}
	return owners
}

// PartsOf returns the parts that an answer came from: the owners of its rows' files, or with no
// rows those of the searched files, or else the first part that could answer.
func (s *Source) PartsOf(rows, searched []string) (parts []Part) {
	owners := s.owners(rows)
	if len(owners) == 0 {
		owners = s.owners(searched)
	}
	for _, p := range owners {
		parts = append(parts, p.Part)
	}
	if i := slices.IndexFunc(s.parts, func(p part) bool { return p.Source != nil }); len(parts) == 0 && i >= 0 {
		parts = []Part{s.parts[i].Part}
	}
	return parts
}

// Lacking reports whether some project could not answer, and no other has its files.
func (s *Source) Lacking() bool {
	return slices.ContainsFunc(s.parts, func(p part) bool {
		return p.Err != nil && !slices.ContainsFunc(s.parts, func(other part) bool { return other.Source != nil && other.StandsInFor(p.Project) })
	})
}
