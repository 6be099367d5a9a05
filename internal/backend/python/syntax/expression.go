package syntax

import (
	"bytes"
	"strings"
	"unicode"

	python "github.com/msuozzo/bonsai/bonsai-python"
)

// plain holds the constructs whose children are just their parts, in order.
var plain = map[string]Kind{
	"tuple": Tuple, "expression_list": Tuple, "list": List, "set": Set, "dictionary": Dict, "pair": Pair,
	"list_splat": Star, "splat_type": Star, "dictionary_splat": DoubleStar, "slice": Slice, "await": Await,
	"not_operator": Not, "return_statement": Return, "raise_statement": Raise, "assert_statement": Assert,
	"break_statement": Break, "continue_statement": Continue, "global_statement": Global, "nonlocal_statement": Nonlocal,
}

var comprehensions = map[string]string{
	"list_comprehension": "list", "set_comprehension": "set", "dictionary_comprehension": "dict", "generator_expression": "Generator",
}

// expression adds exactly one node, with all below it.
func (l *lowerer) expression(n *python.Node) {
	if l.refuses(n) {
		return
	}
	if l.hoistStar(n) {
		return
	}
	var made Node
	switch n.Kind {
	case "identifier":
		made = l.named(Name, n)
	case "attribute", "member_type":
		made = l.named(Attribute, part(n, 1))
		l.expression(part(n, 0))
	case "call":
		made = l.call(n)
	case "keyword_argument":
		made = l.named(Keyword, part(n, 0))
		l.expression(part(n, 1))
	case "subscript":
		made = l.subscript(n, parts(n)[1:])
	case "generic_type":
		made = l.subscript(n, parts(part(n, 1)))
	case "type", "parenthesized_expression", "parenthesized_list_splat", "as_pattern":
		l.expression(part(n, 0))
		return
	case "string", "concatenated_string":
		made = l.literal(n)
	case "integer", "float":
		made = l.named(Number, n)
	case "none", "true", "false", "ellipsis":
		made = l.named(Constant, n)
	case "binary_operator", "union_type":
		made = l.operation(Binary, n, n.Children[1])
	case "unary_operator":
		made = l.operation(Unary, n, n.Children[0])
	case "comparison_operator":
		made = l.operation(Compare, n, n.Children[1])
	case "boolean_operator":
		if n.Children[1].Kind == "and" {
			made = l.all(And, n)
		} else {
			made = l.all(Or, n)
		}
	case "conditional_expression":
		made = l.open(Conditional, n)
		l.expression(part(n, 1))
		l.expression(part(n, 0))
		l.expression(part(n, 2))
	case "named_expression":
		made = l.open(Walrus, n)
		l.target(part(n, 0))
		l.expression(part(n, 1))
	case "lambda":
		made = l.open(Lambda, n)
		l.parameters(n.ChildByField("parameters"))
		l.expression(n.ChildByField("body"))
	case "yield":
		if childOfKind(n, "from") != nil {
			made = l.all(YieldFrom, n)
		} else {
			made = l.all(Yield, n)
		}
	default:
		if kind, ok := plain[n.Kind]; ok {
			made = l.all(kind, n)
		} else if class, ok := comprehensions[n.Kind]; ok {
			made = l.comprehension(n, class)
		} else {
			made = l.all(Other, n)
		}
	}
	l.close(made)
}

// hoistStar mends the grammar's reading of [*a.b()] as [(*a).b()], and reports whether it added the node.
func (l *lowerer) hoistStar(n *python.Node) bool {
	if !bytes.HasPrefix(l.text[n.StartByte:], []byte("*")) || n.Kind == "expression_list" || n.Kind == "list_splat" {
		return false
	}
	for inner := n; len(inner.Children) > 0; inner = inner.Children[0] {
		if star := inner.Children[0]; star.Kind == "list_splat" && len(star.Children) == 2 {
			inner.Children[0] = star.Children[1]
			made := l.open(Star, n)
			l.expression(n)
			l.close(made)
			return true
		}
	}
	return false
}

// all opens a node, and adds all the parts to it.
func (l *lowerer) all(kind Kind, n *python.Node) Node {
	made := l.open(kind, n)
	for _, child := range n.Children {
		if child.Named && !child.IsError {
			l.expression(child)
		}
	}
	return made
}

func (l *lowerer) operation(kind Kind, n, operator *python.Node) Node {
	made := l.all(kind, n)
	l.setText(made, operator.Text(l.text))
	return made
}

// typedIf lowers an expression, in which strings are types or are not.
func (l *lowerer) typedIf(typed bool, n *python.Node) {
	before := l.typed
	l.typed = typed
	l.expression(n)
	l.typed = before
}

func (l *lowerer) call(n *python.Node) Node {
	made := l.open(Call, n)
	l.typedIf(false, part(n, 0))
	arguments := n.ChildByField("arguments")
	if arguments != nil && arguments.Kind != "argument_list" {
		l.typedIf(false, arguments)
		return made
	}
	callee := l.tree.Tail(made + 1)
	for i, argument := range parts(arguments) {
		l.typedIf(callee == "cast" && i == 0 || (callee == "TypeVar" || callee == "NewType" || callee == "assert_type") && i > 0, argument)
	}
	return made
}

func (l *lowerer) subscript(n *python.Node, indexes []*python.Node) Node {
	made := l.open(Subscript, n)
	l.expression(part(n, 0))
	name := l.tree.Tail(made + 1)
	for i, index := range indexes {
		l.typedIf((l.typed || looksGeneric(name)) && name != "Literal" && (name != "Annotated" || i == 0), index)
	}
	return made
}

// looksGeneric reports whether a name is written like that of a class. Inference has the last word.
func looksGeneric(name string) bool {
	switch name {
	case "list", "dict", "set", "frozenset", "tuple", "type":
		return true
	}
	return name != "" && unicode.IsUpper(rune(name[0])) && strings.ToUpper(name) != name
}

func (l *lowerer) comprehension(n *python.Node, class string) Node {
	made := l.open(Comprehension, n)
	l.setText(made, []byte(class))
	for _, clause := range n.Children {
		switch clause.Kind {
		case "for_in_clause":
			loop := l.open(Clause, clause)
			l.flag(loop, Async, isAsync(clause))
			l.target(part(clause, 0))
			l.expression(part(clause, 1))
			l.close(loop)
		case "if_clause":
			l.expression(part(clause, 0))
		}
	}
	l.expression(part(n, 0))
	return made
}

func (l *lowerer) literal(n *python.Node) Node {
	pieces := []*python.Node{n}
	if n.Kind == "concatenated_string" {
		pieces = parts(n)
	}
	var content []byte
	if only := childOfKind(n, "string_content"); only != nil && len(n.Children) == 3 {
		content = bytes.TrimSpace(only.Text(l.text))
	}
	if l.typed && len(content) > 0 {
		return l.quoted(n, content)
	}
	made := l.open(String, n)
	l.flag(made, Bytes, l.text[n.StartByte]|0x20 == 'b')
	if len(firstWord(string(content))) == len(content) {
		l.setText(made, normal(content))
	}
	for _, piece := range pieces {
		for _, child := range piece.Children {
			if child.Kind == "interpolation" {
				l.typedIf(false, part(child, 0))
			}
		}
	}
	return made
}

// quoted parses the content of a string.
func (l *lowerer) quoted(n *python.Node, content []byte) Node {
	text, marks := l.text, l.marks
	defer func() { l.text, l.marks = text, marks }()
	inner := append(bytes.Clone(content), '\n')
	root, err := l.parser.Parse(inner)
	statement := part(root, 0)
	if err != nil || root.HasError() || statement == nil || statement.Kind != "expression_statement" {
		return l.open(String, n)
	}
	made := l.open(Quoted, n)
	l.text, l.marks = inner, []mark{{0, l.tree.Line(made)}}
	l.expression(part(statement, 0))
	return made
}

// target adds what is assigned to.
func (l *lowerer) target(n *python.Node) {
	if l.refuses(n) {
		return
	}
	kind := Tuple
	switch n.Kind {
	case "as_pattern_target", "parenthesized_expression", "type":
		l.target(part(n, 0))
		return
	case "tuple_pattern":
		if len(n.Children) == 3 { // brackets without a comma
			l.target(part(n, 0))
			return
		}
	case "list_splat_pattern", "list_splat":
		kind = Star
	case "pattern_list", "list_pattern", "tuple", "list", "expression_list":
	default:
		made := Node(l.tree.Len())
		l.expression(n)
		l.flag(made, Store, l.tree.Tail(made) != "")
		return
	}
	made := l.open(kind, n)
	for _, child := range parts(n) {
		l.target(child)
	}
	l.close(made)
}
