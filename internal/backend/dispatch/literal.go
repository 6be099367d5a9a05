package dispatch

import (
	"cmp"
	"maps"
	"slices"
	"strings"

	"graphside/internal/graph"
)

// A Literal is an object of which no type is expected where it is written. It may still be used as
// one of the contracts later, as the results of a map often are.
type Literal struct {
	// From is the index in Defs of the code that holds it.
	From int32
	Keys []Key
}

// A Key is one of a Literal's.
type Key struct {
	Name string
	Line int32
	// Method is the index in Defs of the method that it defines, or zero.
	Method int32
}

// A shape is a contract's members.
type shape struct {
	members  map[string]member
	required []string
}

// shapes finds the contracts that a Literal looks like.
type shapes struct {
	// having holds them by each member, and needing by the rarest that they require.
	having, needing map[string][]*shape
	known           map[string][]*shape
}

func newShapes(classes []*class) *shapes {
	all := &shapes{having: map[string][]*shape{}, needing: map[string][]*shape{}, known: map[string][]*shape{}}
	var contracts []*shape
	for _, c := range classes {
		if !c.isContract {
			continue
		}
		s := &shape{members: c.members()}
		for _, name := range slices.Sorted(maps.Keys(s.members)) {
			if all.having[name] = append(all.having[name], s); !s.members[name].optional {
				s.required = append(s.required, name)
			}
		}
		contracts = append(contracts, s)
	}
	for _, s := range contracts {
		if len(s.required) > 0 {
			name := all.rarest(s.required)
			all.needing[name] = append(all.needing[name], s)
		}
	}
	return all
}

func (all *shapes) rarest(names []string) string {
	return slices.MinFunc(names, func(a, b string) int { return len(all.having[a]) - len(all.having[b]) })
}

// of returns the contracts that have all of several keys, or at least half of the keys and no
// other member that is required. Keys that a great many have in common tell nothing.
func (all *shapes) of(l Literal) []*shape {
	const most = 16
	names := make([]string, len(l.Keys))
	for i, key := range l.Keys {
		names[i] = key.Name
	}
	joined := strings.Join(names, "\x00")
	found, known := all.known[joined]
	if known {
		return found
	}
	shared := func(s *shape) (n int) {
		for _, name := range names {
			if s.members[name].Def != nil {
				n++
			}
		}
		return n
	}
	for _, name := range names {
		for _, s := range all.needing[name] {
			if 2*shared(s) >= len(names) && !slices.ContainsFunc(s.required, func(required string) bool { return !slices.Contains(names, required) }) {
				found = append(found, s)
			}
		}
	}
	var partial []*shape
	for _, s := range all.having[all.rarest(names)] {
		if len(names) > 1 && shared(s) == len(names) && !slices.Contains(found, s) {
			partial = append(partial, s)
		}
	}
	if len(partial) <= most {
		found = append(found, partial...)
	}
	all.known[joined] = found
	return found
}

// eachMember visits each key of a file's literals with the members that it may stand for.
func (all *shapes) eachMember(f *File, visit func(l Literal, key Key, m member)) {
	for _, l := range f.Literals {
		for _, s := range all.of(l) {
			for _, key := range l.Keys {
				if m := s.members[key.Name]; m.Def != nil {
					visit(l, key, m)
				}
			}
		}
	}
}

// ref returns the unsure reference from a key to a member.
func (key Key) ref(l Literal, to member) graph.Ref {
	r := graph.Ref{To: to.ID, From: cmp.Or(key.Method, l.From), Line: key.Line, Kind: graph.Value}
	if to.Label == graph.LabelMethod {
		r.Kind = graph.Implements
	}
	return r
}
