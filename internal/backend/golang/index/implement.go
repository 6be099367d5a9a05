package index

import (
	"graphside/internal/graph"
)

// implementations finds the concrete types that satisfy an interface.
type implementations struct {
	byMethod map[string][]concrete
	known    map[*methodSet][]concrete
}

type concrete struct {
	def     graph.ID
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
