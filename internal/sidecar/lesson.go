package sidecar

import (
	"slices"

	"graphside/internal/base/checkout"
	"graphside/internal/graph"
	"graphside/internal/graph/answer"
	"graphside/internal/graph/block"
	"graphside/internal/lookup"
)

// A lesson is what a reader learns from a tool's result and its block.
type lesson struct {
	keys []string
	seen sights
}

// A learner is a reader in the course of one event.
type learner struct {
	memory *memory
	who    reader
	// now is all that the event shows, and lasting the part that the harness will keep.
	now, lasting lesson
}

// newLearner starts with all the lines that the event reads, so that no block repeats those of a later command.
func newLearner(m *memory, who reader, lookups []lookup.Lookup) *learner {
	n := &learner{memory: m, who: who, now: lesson{seen: sights{}}}
	for _, l := range lookups {
		n.now.seen.addRead(l)
	}
	if !slices.ContainsFunc(lookups, func(l lookup.Lookup) bool { return l.Replaceable }) {
		n.lasting.seen = n.now.seen
	}
	return n
}

func (n *learner) knowledge(root string) answer.Knowledge {
	return answer.Knowledge{Root: root, Told: n.wasTold, Read: n.linesSeen}
}

func (n *learner) wasTold(key string) bool {
	return slices.Contains(n.now.keys, key) || n.memory.has(n.who, key)
}

func (n *learner) linesSeen(path string) [][2]int {
	earlier, known := n.memory.sight(n.who, path)
	if now, ok := n.now.seen[path]; ok {
		return earlier.with(now).ranges
	} else if !known || earlier.stamp != graph.StampOf(path) {
		return nil
	}
	return earlier.ranges
}

// see takes the lines that a result shows around its hits.
func (n *learner) see(root string, context map[string][][2]int) {
	for file, ranges := range context {
		n.now.seen.add(checkout.Join(root, file), ranges...)
	}
}

// learn takes a lookup's block.
func (n *learner) learn(l lookup.Lookup, root string, b block.Block) {
	if n.now.keys = append(n.now.keys, b.Keys...); !l.Replaceable {
		n.lasting.keys = append(n.lasting.keys, b.Keys...)
	}
	for _, q := range b.Quotes {
		n.now.seen.add(checkout.Join(root, q.File), [2]int{q.From, q.To})
	}
}

// dropCommon removes the gaps whose common cause, such as a language that is not indexed, was already
// reported. Where a read may replace the one that carried that report, it keeps the gap.
func (n *learner) dropCommon(l lookup.Lookup, root string, f *answer.Findings) {
	f.Gaps = slices.DeleteFunc(f.Gaps, func(g graph.Gap) bool {
		cause, carrier := root+g.Detail, root+g.Detail+g.File
		if !g.Common {
			return false
		} else if slices.Contains(n.now.keys, cause) || n.wasTold(cause) && (!l.Replaceable || !n.wasTold(carrier)) {
			return true
		}
		n.now.keys, n.lasting.keys = append(n.now.keys, cause), append(n.lasting.keys, cause, carrier)
		return false
	})
}
