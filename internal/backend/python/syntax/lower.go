package syntax

import (
	"cmp"
	"slices"
	"sort"
	"unicode/utf8"

	python "github.com/msuozzo/bonsai/bonsai-python"
	"golang.org/x/text/unicode/norm"
)

// maxDepth bounds the depth of a Tree, so that all who walk one may recurse.
const maxDepth = 1000

// A lowerer builds a Tree from the parser's trees.
type lowerer struct {
	parser *python.Parser
	tree   *Tree
	index  map[string]int32
	depth  int
	faults int
	// text is what the parser was last given, and marks lead from there to the file's lines.
	text  []byte
	marks []mark
	// typed is set where a string may hold a type.
	typed bool
}

// A mark is the offset at which a physical line starts.
type mark struct{ offset, line int32 }

func newLowerer(parser *python.Parser) *lowerer {
	return &lowerer{parser: parser, index: map[string]int32{"": 0}, tree: &Tree{
		nodes: []node{{end: Root}, {kind: Block, line: 1}}, texts: []string{""}, spans: map[Node][2]int32{},
	}}
}

func (l *lowerer) finish() *Tree {
	t := l.tree
	t.nodes[Root].end = Node(len(t.nodes))
	t.nodes, t.texts = slices.Clone(t.nodes), slices.Clone(t.texts) // they are kept, so without the spare room
	slices.SortFunc(t.Damage, func(a, b [2]int) int { return a[0] - b[0] })
	var merged [][2]int
	for _, r := range t.Damage {
		if last := len(merged) - 1; last >= 0 && r[0] <= merged[last][1]+1 {
			merged[last][1] = max(merged[last][1], r[1])
		} else {
			merged = append(merged, r)
		}
	}
	t.Damage = merged
	return t
}

func (l *lowerer) damage(first, last int32, reason string) {
	l.tree.Damage = append(l.tree.Damage, [2]int{int(first), int(max(first, last))})
	l.tree.Reason = cmp.Or(l.tree.Reason, reason)
}

func (l *lowerer) lineAt(offset uint32) int32 {
	after := sort.Search(len(l.marks), func(i int) bool { return l.marks[i].offset > int32(offset) })
	if after == 0 {
		return 1
	}
	return l.marks[after-1].line
}

func (l *lowerer) lastLine(n *python.Node) int32 { return l.lineAt(max(n.EndByte, n.StartByte+1) - 1) }

// open starts a node at the line of another. The nodes up to its close are its children.
func (l *lowerer) open(kind Kind, at *python.Node) Node {
	n := Node(len(l.tree.nodes))
	l.tree.nodes = append(l.tree.nodes, node{kind: kind, end: n + 1})
	if at != nil {
		l.tree.nodes[n].line = l.lineAt(at.StartByte)
	}
	l.depth++
	return n
}

func (l *lowerer) close(n Node) {
	l.tree.nodes[n].end = Node(len(l.tree.nodes))
	l.depth--
}

func (l *lowerer) empty() { l.close(l.open(Empty, nil)) }

// named opens a node whose Text is an identifier.
func (l *lowerer) named(kind Kind, name *python.Node) Node {
	n := l.open(kind, name)
	if name != nil {
		l.setText(n, normal(name.Text(l.text)))
	}
	return n
}

// normal returns an identifier in the form in which Python compares it.
func normal(name []byte) []byte {
	for _, c := range name {
		if c >= utf8.RuneSelf {
			return norm.NFKC.Bytes(name)
		}
	}
	return name
}

func (l *lowerer) setText(n Node, text []byte) {
	i, ok := l.index[string(text)]
	if !ok {
		i = int32(len(l.tree.texts))
		l.tree.texts = append(l.tree.texts, string(text))
		l.index[l.tree.texts[i]] = i
	}
	l.tree.nodes[n].text = i
}

func (l *lowerer) flag(n Node, flag Flag, on bool) {
	if on {
		l.tree.nodes[n].flag |= flag
	}
}

func (l *lowerer) span(n Node, of *python.Node) {
	l.tree.spans[n] = [2]int32{l.lineAt(of.StartByte), l.lastLine(of)}
}

// refuses reports whether a node is absent or lies too deep, and then puts an Empty one in its place.
func (l *lowerer) refuses(n *python.Node) bool {
	if n != nil && !n.IsMissing && !n.IsError && l.depth < maxDepth {
		return false
	}
	if n != nil && l.depth >= maxDepth {
		l.damage(l.lineAt(n.StartByte), l.lastLine(n), tooDeep)
	}
	l.empty()
	return true
}

// parts returns the children of a node that are more than punctuation.
func parts(n *python.Node) []*python.Node {
	if n == nil {
		return nil
	}
	found := make([]*python.Node, 0, len(n.Children))
	for _, child := range n.Children {
		if child.Named && !child.IsError {
			found = append(found, child)
		}
	}
	return found
}

// part returns one of the parts, or nil.
func part(n *python.Node, position int) *python.Node {
	if n != nil {
		for _, child := range n.Children {
			if child.Named && !child.IsError {
				if position--; position < 0 {
					return child
				}
			}
		}
	}
	return nil
}

func childOfKind(n *python.Node, kind string) *python.Node {
	if n != nil {
		for _, child := range n.Children {
			if child.Kind == kind {
				return child
			}
		}
	}
	return nil
}

func isAsync(n *python.Node) bool { return len(n.Children) > 0 && n.Children[0].Kind == "async" }
