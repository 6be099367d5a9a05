// Package view arranges facts as the nodes and edges that CBM's tools speak of.
package view

import (
	"cmp"
	"slices"

	"graphside/internal/graph"
)

// File is the label of the node for a file itself.
const File = "File"

// A Node is a definition or a file. Its id is its place in Graph.Nodes.
type Node struct {
	Name, Label, Receiver, File string
	// Prefix, a dot and Name make up a name that is unique in the graph.
	Prefix     string
	Start, End int32
	// In and Out count the distinct other nodes that refer to it, and that it refers to.
	In, Out int32
}

// QualifiedName is unique in the graph.
func (n *Node) QualifiedName() string { return n.Prefix + "." + n.Name }

// A Kind is a way in which one node depends on another.
type Kind uint8

// Between two nodes only the first that applies of Call, Use and Dispatch is kept, but
// a Dispatch stays beside a Use.
const (
	Call       Kind = iota // a call that the compiler resolves
	Use                    // any other reference
	Dispatch               // a call through an interface, which may reach this implementation
	Implements             // from a type to an interface that it satisfies
)

// An Edge leads from the node that depends to the one that it depends on.
type Edge struct {
	From, To int32
	// Line is the first such site in From, or zero for Implements.
	Line int32
	Kind Kind
}

// A Graph is immutable once built.
type Graph struct {
	// Nodes are in the order of file and position.
	Nodes []Node
	// ByName lists the ids in the order of name.
	ByName []int32
	// Gaps are in the order of path, one for each file at most.
	Gaps []graph.Gap
	// Stamps are those of the Go files before they were read.
	Stamps map[string]graph.Stamp

	out, in []Edge // in the order of From, and of To
}

// New arranges the facts of a project's files, which are in order. externalTests holds the
// files that are in a _test package.
func New(project string, files []graph.Facts, externalTests map[string]bool) *Graph {
	g := &Graph{Stamps: map[string]graph.Stamp{}}
	names, ids := namer{project: project, taken: map[string]int{}}, map[graph.ID]int32{}
	for _, f := range files {
		if f.Gap != nil {
			g.Gaps = append(g.Gaps, *f.Gap)
		}
		if f.Stamp.Exists() {
			g.Stamps[f.Path] = f.Stamp
		}
		for _, d := range f.Defs {
			if d.IsField() {
				continue
			}
			ids[d.ID] = int32(len(g.Nodes))
			n := Node{Name: d.Name, Label: d.Label, Receiver: d.Owner, File: f.Path, Start: d.Start, End: d.End}
			g.Nodes, g.ByName = append(g.Nodes, names.name(n, externalTests[f.Path])), append(g.ByName, ids[d.ID])
		}
	}
	var edges []Edge
	for _, f := range files {
		for _, r := range f.Refs {
			// The tools know no fields, no implementation but a type's, and nothing unsure but a call.
			from := &f.Defs[r.From]
			if to, known := ids[r.To]; known && (r.Kind != graph.Implements || from.Owner == "") && (r.Kind == graph.Call || r.Certainty == graph.Sure) {
				edges = append(edges, edgeOf(ids[from.ID], to, r))
			}
		}
	}
	g.link(edges)
	slices.SortFunc(g.ByName, func(a, b int32) int { return cmp.Or(cmp.Compare(g.Nodes[a].Name, g.Nodes[b].Name), int(a-b)) })
	return g
}

func edgeOf(from, to int32, r graph.Ref) Edge {
	switch {
	case r.Kind == graph.Implements:
		return Edge{from, to, 0, Implements}
	case r.Kind != graph.Call:
		return Edge{from, to, r.Line, Use}
	case r.Certainty != graph.Sure:
		return Edge{from, to, r.Line, Dispatch}
	}
	return Edge{from, to, r.Line, Call}
}

// From returns the edges that leave a node.
func (g *Graph) From(id int32) []Edge { return run(g.out, id, func(e Edge) int32 { return e.From }) }

// To returns the edges that arrive at a node.
func (g *Graph) To(id int32) []Edge { return run(g.in, id, func(e Edge) int32 { return e.To }) }

func run(edges []Edge, id int32, end func(Edge) int32) []Edge {
	compare := func(e Edge, id int32) int { return cmp.Compare(end(e), id) }
	from, _ := slices.BinarySearchFunc(edges, id, compare)
	to, _ := slices.BinarySearchFunc(edges, id+1, compare)
	return edges[from:to]
}

// Gap returns the gap that is recorded for exactly this path.
func (g *Graph) Gap(path string) (graph.Gap, bool) {
	i, ok := slices.BinarySearchFunc(g.Gaps, path, func(gap graph.Gap, path string) int { return cmp.Compare(gap.File, path) })
	if !ok {
		return graph.Gap{}, false
	}
	return g.Gaps[i], true
}

// link stores edges without repeats, and derives the degrees.
func (g *Graph) link(edges []Edge) {
	slices.SortFunc(edges, func(a, b Edge) int {
		return cmp.Or(int(a.From-b.From), int(a.To-b.To), int(a.Kind)-int(b.Kind), int(a.Line-b.Line))
	})
	kept := edges[:0]
	for _, e := range edges {
		if n := len(kept); n > 0 {
			if last := kept[n-1]; last.From == e.From && last.To == e.To && (last.Kind == e.Kind || last.Kind == Call) {
				continue
			}
		}
		kept = append(kept, e)
		if e.Kind <= Use && e.From != e.To {
			g.Nodes[e.From].Out++
			g.Nodes[e.To].In++
		}
	}
	g.out, g.in = slices.Clone(kept), slices.Clone(kept)
	slices.SortFunc(g.in, func(a, b Edge) int { return cmp.Or(int(a.To-b.To), int(a.From-b.From), int(a.Kind)-int(b.Kind)) })
}
