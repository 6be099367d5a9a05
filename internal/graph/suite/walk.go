package suite

import (
	"cmp"
	"context"
	"slices"

	"graphside/internal/base/language"
	"graphside/internal/graph"
)

// maxNodes bounds the time and the memory of a walk.
const maxNodes = 100_000

// A node is a definition, a test, or a group such as all the tests of a package.
type node struct {
	// Symbol has only a Name in a node that is no definition.
	graph.Symbol
	test *Test
	// findUsers is called once, when the walk gets here.
	findUsers func(*node)
	users     []use

	changed, explored bool
	// unresolved are the lines that may refer to it.
	unresolved []graph.Place
	marks
}

// A use leads from a node to one that may run it.
type use struct {
	by *node
	// needs, if set, is a type that a test must reach as well. A call through an interface runs a
	// method only in a test that can have made a value of its type.
	needs *node
}

func (n *node) usedBy(users ...*node) { n.usedWith(nil, users...) }

func (n *node) usedWith(needs *node, users ...*node) {
	for _, user := range users {
		// References come in the order of their lines, so repeats are next to each other.
		if u := (use{user, needs}); user != nil && user != n && (len(n.users) == 0 || n.users[len(n.users)-1] != u) {
			n.users = append(n.users, u)
		}
	}
}

// A dialect knows how the tests and the hidden calls of one language work.
type dialect interface {
	// test returns the test that a definition is, or nil.
	test(s graph.Symbol) *Test
	// addHiddenUsers adds those of a definition that no reference shows.
	addHiddenUsers(n *node)
	// around returns what runs when a line does, given the definition that holds it, which may be nil.
	around(at graph.Place, holder *node) []*node
}

// A walk holds the part of the graph from which a change can be reached.
type walk struct {
	ctx  context.Context
	src  graph.Source
	read func(file string) []byte
	// err is the first failure, after which the source is asked nothing more.
	err error

	dialects map[string]dialect
	nodes    map[identity]*node
	files    map[string]*file
	byDir    map[string][]string
	// explored is in the order of the walk.
	explored []*node
	bounded  bool
}

// An identity tells nodes apart. A Handle would not, since it is unique only within one of several graphs.
type identity struct {
	label, file, owner, name string
	line                     int
}

func newWalk(ctx context.Context, src graph.Source, read func(string) []byte) *walk {
	w := &walk{ctx: ctx, src: src, read: read, nodes: map[identity]*node{}, files: map[string]*file{}}
	w.dialects = map[string]dialect{language.Go: newGolang(w), language.Python: python{w}, language.TypeScript: newScript(w), "": generic{w}}
	return w
}

func (w *walk) dialect(file string) dialect { return w.file(file).dialect }

func (w *walk) definition(s graph.Symbol) *node {
	id := identity{s.Label, s.File, s.Owner, s.Name, s.Start}
	n := w.nodes[id]
	if n == nil {
		s.Callers = nil
		n = &node{Symbol: s, findUsers: w.findUsers}
		w.nodes[id] = n
	}
	return n
}

// group returns the node of some kind for a file or a directory.
func (w *walk) group(kind, path string, findUsers func(*node)) *node {
	id := identity{label: kind, file: path}
	if w.nodes[id] == nil {
		w.nodes[id] = &node{Symbol: graph.Symbol{Name: path}, findUsers: findUsers}
	}
	return w.nodes[id]
}

// anonymous returns the node of a test that is no definition.
func (w *walk) anonymous(t Test) *node {
	id := identity{label: "test", file: t.File, name: t.Name, line: t.Line}
	if w.nodes[id] == nil {
		w.nodes[id] = &node{Symbol: graph.Symbol{Name: t.Name}, test: &t, findUsers: func(*node) {}}
	}
	return w.nodes[id]
}

// explore finds the users of all that leads to the origins, nearest first, and then those of the
// types that the uses need.
func (w *walk) explore(origins []*node) {
	var needed []*node
	for queue := origins; len(queue) > 0; queue, needed = needed, nil {
		for queue = slices.Clone(queue); len(queue) > 0; queue = queue[1:] {
			n := queue[0]
			if n.explored {
				continue
			}
			if w.bounded = len(w.explored) >= maxNodes; w.bounded || !w.ok(w.ctx.Err()) {
				return
			}
			n.explored, w.explored = true, append(w.explored, n)
			n.findUsers(n)
			for _, u := range n.users {
				if !u.by.explored {
					queue = append(queue, u.by)
				}
				if u.needs != nil && !u.needs.explored {
					needed = append(needed, u.needs)
				}
			}
		}
	}
}

// ok records a failure, and reports whether there has been none.
func (w *walk) ok(err error) bool {
	w.err = cmp.Or(w.err, err)
	return w.err == nil
}
