package suite

import (
	"fmt"
	"slices"

	"graphside/internal/base/language"
	"graphside/internal/graph"
)

// blindSpots says where a finished walk may have missed tests.
func (w *walk) blindSpots() (blind []string) {
	switch {
	case w.err != nil:
		blind = append(blind, "time ran out, so farther tests may be missing")
	case w.bounded:
		blind = append(blind, fmt.Sprintf("the search stopped after %d definitions, so farther tests may be missing", maxNodes))
	}
	var mentioned, programs, modules []*node
	for _, n := range w.leadingToChange() {
		if len(n.unresolved) > 0 {
			mentioned = append(mentioned, n)
		}
		if n == w.nodes[identity{label: moduleGroup, file: n.Name}] {
			modules = append(modules, n)
		}
		if n.Name == "main" && n.Owner == "" && graph.IsFunction(n.Label) && !language.IsTest(n.File) {
			programs = append(programs, n)
		}
	}
	if len(mentioned) > 0 {
		n := mentioned[0]
		blind = append(blind, fmt.Sprintf("unresolved mentions of %s%s were followed by name alone, as at %s:%d",
			qualified(n.Symbol), andMore(len(mentioned)-1), n.unresolved[0].File, n.unresolved[0].Line))
	}
	if len(programs) > 0 {
		blind = append(blind, fmt.Sprintf("the change reaches main in %s%s, and tests that start a program are not traced", programs[0].File, andMore(len(programs)-1)))
	}
	if len(modules) > 0 {
		blind = append(blind, fmt.Sprintf("the change reaches top-level code in %s%s, and tests that only import such a file are not traced", modules[0].Name, andMore(len(modules)-1)))
	}
	return blind
}

// leadingToChange leaves out the nodes that were explored only for the types that uses need.
func (w *walk) leadingToChange() []*node {
	nodes := slices.DeleteFunc(slices.Clone(w.explored), func(n *node) bool { return !n.changed })
	seen := map[*node]bool{}
	for i := 0; i < len(nodes); i++ {
		for _, u := range nodes[i].users {
			if !u.by.changed && !seen[u.by] {
				seen[u.by], nodes = true, append(nodes, u.by)
			}
		}
	}
	return nodes
}

func andMore(n int) string {
	if n == 0 {
		return ""
	}
	return fmt.Sprintf(" and %d more", n)
}
