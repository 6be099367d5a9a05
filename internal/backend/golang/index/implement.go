package index

import (
	"maps"
	"slices"

	"graphside/internal/graph"
)

// maxDispatch bounds the references from calls through interfaces, which grow as calls
// times implementations. Past it the widest interfaces, which say least, lose theirs.
const maxDispatch = 300_000

// implementations finds the concrete types that satisfy an interface.
type implementations struct {
	byMethod map[string][]concrete
	known    map[*methodSet][]concrete
}

type concrete struct {
	origin
	methods *methodSet
}

func newImplementations() *implementations {
	return &implementations{byMethod: map[string][]concrete{}, known: map[*methodSet][]concrete{}}
}

func (im *implementations) add(c concrete) {
	for _, m := range c.methods.methods {
		im.byMethod[m.id] = append(im.byMethod[m.id], c)
	}
}

// of returns nothing for an interface without methods, which every type satisfies.
func (im *implementations) of(contract *methodSet) []concrete {
	found, ok := im.known[contract]
	if ok {
		return found
	}
	var fewest []concrete
	for i, m := range contract.methods {
		if have := im.byMethod[m.id]; i == 0 || len(have) < len(fewest) {
			fewest = have
		}
	}
	for _, c := range fewest {
		if c.methods.satisfies(contract) {
			found = append(found, c)
		}
	}
	im.known[contract] = found
	return found
}

// dispatch gives calls through interfaces a reference to each implementation, budget of them at most.
func (im *implementations) dispatch(calls []indirectCall, ids map[site]graph.ID, budget int) {
	byWidth := map[int][]indirectCall{}
	for _, call := range calls {
		width := len(im.of(call.through))
		byWidth[width] = append(byWidth[width], call)
	}
	for _, width := range slices.Sorted(maps.Keys(byWidth)) {
		if budget -= width * len(byWidth[width]); budget < 0 {
			break
		}
		for _, call := range byWidth[width] {
			for _, c := range im.of(call.through) {
				if m := c.methods.find(call.method); m != nil {
					if to, ok := ids[m.at]; ok {
						call.refer(graph.Ref{To: to, Line: call.line, Kind: graph.Call, Certainty: graph.Possible})
					}
				}
			}
		}
	}
}
