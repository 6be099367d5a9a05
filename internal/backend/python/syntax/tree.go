// Package syntax turns Python source into a compact tree. It is the only package that knows the
// parser, whose own trees are some ten times larger and are dropped as soon as they are lowered.
package syntax

import "iter"

// A Node is a place in a Tree. The zero Node is Empty, and stands for a part that is absent.
type Node int32

// Root is the Block that holds a file's statements.
const Root Node = 1

// A Kind says what a Node is, and which children it has.
type Kind uint8

// The kinds of Node. Each comment lists the children, and "Text" if the node has one.
const (
	Empty Kind = iota
	Other      // any number, which are evaluated for no result that matters

	Name          // Text
	Attribute     // Text; object
	Call          // callee, arguments
	Keyword       // Text; value
	Star          // value
	DoubleStar    // value
	Subscript     // object, indexes
	Slice         // bounds
	String        // Text if it is short and plain; interpolations
	Quoted        // the expression in a string that may be a type
	Number        // Text
	Constant      // Text, which is None, True, False or ...
	Tuple         // items
	List          // items
	Set           // items
	Dict          // Pairs and DoubleStars
	Pair          // key, value
	Comprehension // Text, the class of the result; Clauses and conditions, element
	Clause        // target, iterable
	Lambda        // Parameters, body
	Conditional   // condition, value if true, value if false
	And           // left, right
	Or            // left, right
	Not           // operand
	Binary        // Text; left, right
	Unary         // Text; operand
	Compare       // Text, the first operator; operands
	Await         // operand
	Yield         // value
	YieldFrom     // iterable
	Walrus        // target, value

	Block         // statements
	Assign        // value, targets
	Annotated     // target, annotation, value
	Augmented     // Text; target, value
	Alias         // target, Group of TypeParameters, value
	Return        // value
	Raise         // operands
	Assert        // condition, message
	Break         // none
	Continue      // none
	If            // condition, Block, Block or If
	While         // condition, Block, Block
	For           // target, iterable, Block, Block
	Try           // Block, Group of Handlers, Block for else, Block for finally
	Handler       // classes, target, Block
	With          // Items, Block
	Item          // manager, target
	Match         // subject, Cases
	Case          // pattern, guard, Block
	ClassPattern  // class, patterns, of which some may be Keywords
	AsPattern     // pattern, target
	OrPattern     // patterns
	Import        // Text, the dotted module; target
	ImportFrom    // Text, the module with its leading dots; Imported names, or none for a star
	Imported      // Text; target
	Global        // Names
	Nonlocal      // Names
	Function      // Text; Group of decorators, Group of TypeParameters, Parameters, result, Block
	Class         // Text; Group of decorators, Group of TypeParameters, Group of bases, Block
	Parameters    // Parameter nodes
	Parameter     // Text; annotation, default
	TypeParameter // Text; bound, default
	Group         // any number
)

// A Flag qualifies a Node.
type Flag uint8

// The flags.
const (
	Store          Flag = 1 << iota // a Name or an Attribute that is assigned to
	Async                           // a Function, For, Clause or Item
	Renamed                         // an Import with "as"
	Variadic                        // the Parameter *args
	Keywords                        // the Parameter **kwargs
	KeywordOnly                     // a Parameter after a star
	PositionalOnly                  // a Parameter before a slash
	Bytes                           // a String
)

// The nodes are kept in preorder, so a node's first child follows it, and end leads to its sibling.
type node struct {
	kind Kind
	flag Flag
	line int32
	text int32
	end  Node
}

// A Tree is the syntax of one file.
type Tree struct {
	nodes []node
	texts []string
	spans map[Node][2]int32
	// Damage holds the inclusive ranges of lines that are not in the tree, and Reason says why.
	Damage [][2]int
	Reason string
}

// Len returns the number of nodes.
func (t *Tree) Len() int { return len(t.nodes) }

// Kind returns what a node is.
func (t *Tree) Kind(n Node) Kind { return t.nodes[n].kind }

// Flags returns all the flags of a node.
func (t *Tree) Flags(n Node) Flag { return t.nodes[n].flag }

// Has reports whether a node has any of some flags.
func (t *Tree) Has(n Node, flags Flag) bool { return t.nodes[n].flag&flags != 0 }

// Line returns the line of a node's name, or else that of its start.
func (t *Tree) Line(n Node) int32 { return t.nodes[n].line }

// FirstLine returns the line on which an expression starts.
func (t *Tree) FirstLine(n Node) int32 {
	line := t.Line(n)
	for below := n + 1; below < t.End(n) && t.Line(below) != 0; below++ {
		line = min(line, t.Line(below))
	}
	return line
}

// Text returns a node's name, operator or content.
func (t *Tree) Text(n Node) string { return t.texts[t.nodes[n].text] }

// End returns the first node after n that does not lie below it.
func (t *Tree) End(n Node) Node { return t.nodes[n].end }

// Span returns the first and last line of a Function, a Class or an assignment.
func (t *Tree) Span(n Node) (start, end int32) { return t.spans[n][0], t.spans[n][1] }

// Child returns a node's child by its position, or zero if that is absent or Empty.
func (t *Tree) Child(n Node, position int) Node {
	child, end := n+1, t.nodes[n].end
	for ; child < end && position > 0; position-- {
		child = t.nodes[child].end
	}
	if child >= end || t.nodes[child].kind == Empty {
		return 0
	}
	return child
}

// Children yields a node's children, less the first few.
func (t *Tree) Children(n Node, skip int) iter.Seq[Node] {
	return func(yield func(Node) bool) {
		for i, child := 0, n+1; child < t.nodes[n].end; i, child = i+1, t.nodes[child].end {
			if i >= skip && !yield(child) {
				return
			}
		}
	}
}

// Last returns a node's last child, or zero if it has none.
func (t *Tree) Last(n Node) (last Node) {
	for child := range t.Children(n, 0) {
		last = child
	}
	return last
}

// Tail returns the last name of a Name or an Attribute, such as "cast" for typing.cast.
func (t *Tree) Tail(n Node) string {
	if kind := t.Kind(n); kind == Name || kind == Attribute {
		return t.Text(n)
	}
	return ""
}
