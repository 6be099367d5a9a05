package syntax

import (
	"bytes"
	"slices"

	python "github.com/msuozzo/bonsai/bonsai-python"
)

func (l *lowerer) statements(block *python.Node) {
	for _, n := range block.Children {
		if n.Named {
			l.statement(n)
		}
	}
}

func (l *lowerer) block(n *python.Node) {
	if !l.refuses(n) {
		made := l.open(Block, n)
		l.statements(n)
		l.close(made)
	}
}

// statement adds any number of nodes.
func (l *lowerer) statement(n *python.Node) {
	var made Node
	switch n.Kind {
	case "pass_statement", "future_import_statement":
		return
	case "ERROR", "block":
		l.salvage(n)
		return
	case "expression_statement":
		for _, child := range parts(n) {
			l.statement(child)
		}
		return
	case "import_statement":
		l.imports(n)
		return
	case "import_from_statement":
		made = l.importFrom(n)
	case "assignment":
		made = l.assignment(n)
	case "augmented_assignment":
		made = l.open(Augmented, n)
		l.setText(made, bytes.TrimSuffix(n.Children[1].Text(l.text), []byte("=")))
		l.span(made, n)
		l.target(part(n, 0))
		l.expression(part(n, 1))
	case "type_alias_statement":
		made = l.alias(n)
	case "function_definition", "class_definition":
		made = l.definition(n, n)
	case "decorated_definition":
		made = l.definition(n, n.ChildByField("definition"))
	case "if_statement":
		l.branches(n, parts(n)[min(2, len(parts(n))):])
		return
	case "while_statement":
		made = l.open(While, n)
		l.expression(part(n, 0))
		l.loopBodies(n)
	case "for_statement":
		made = l.open(For, n)
		l.flag(made, Async, isAsync(n))
		l.target(part(n, 0))
		l.expression(part(n, 1))
		l.loopBodies(n)
	case "try_statement":
		made = l.try(n)
	case "with_statement":
		made = l.with(n)
	case "match_statement":
		made = l.match(n)
	default:
		l.expression(n)
		return
	}
	l.close(made)
}

// salvage adds the whole statements among the pieces of an error.
func (l *lowerer) salvage(n *python.Node) {
	for _, child := range n.Children {
		if kind := []byte(child.Kind); child.Kind == "block" || bytes.HasSuffix(kind, []byte("_statement")) || bytes.HasSuffix(kind, []byte("_definition")) {
			l.statement(child)
		}
	}
}

func (l *lowerer) loopBodies(n *python.Node) {
	l.block(n.ChildByField("body"))
	l.block(childOfKind(n.ChildByField("alternative"), "block"))
}

func (l *lowerer) branches(n *python.Node, rest []*python.Node) {
	if l.depth >= maxDepth-100 { // the last branches need room for their bodies
		l.damage(l.lineAt(n.StartByte), l.lastLine(n.Parent), tooDeep)
		return
	}
	made := l.open(If, n)
	l.expression(part(n, 0))
	l.block(n.ChildByField("consequence"))
	if len(rest) > 0 && rest[0].Kind == "elif_clause" {
		l.branches(rest[0], rest[1:])
	} else if len(rest) > 0 {
		l.block(childOfKind(rest[0], "block"))
	}
	l.close(made)
}

func (l *lowerer) assignment(n *python.Node) (made Node) {
	defer func() { l.span(made, n) }()
	if annotation := n.ChildByField("type"); annotation != nil {
		made = l.open(Annotated, n)
		l.target(part(n, 0))
		declared := Node(l.tree.Len())
		l.typedIf(true, annotation)
		l.typedIf(l.tree.Tail(declared) == "TypeAlias", n.ChildByField("right"))
		return made
	}
	made = l.open(Assign, n)
	var targets []*python.Node
	value := n
	for ; value != nil && value.Kind == "assignment"; value = value.ChildByField("right") {
		targets = append(targets, part(value, 0))
	}
	l.expression(value)
	for _, target := range targets {
		l.target(target)
	}
	return made
}

func (l *lowerer) alias(n *python.Node) Node {
	name, parameters := part(part(n, 0), 0), (*python.Node)(nil)
	if name != nil && name.Kind == "generic_type" {
		name, parameters = part(name, 0), part(name, 1)
	}
	if name == nil || name.Kind != "identifier" {
		// The grammar takes "type(x).y = z" for an alias.
		return l.all(Other, n)
	}
	made := l.open(Alias, n)
	l.span(made, n)
	l.target(name)
	l.typeParameters(parameters)
	l.typedIf(true, part(n, 1))
	return made
}

// aliased splits "value as target".
func aliased(n *python.Node) (value, target *python.Node) {
	for n != nil && n.Kind == "parenthesized_expression" {
		n = part(n, 0)
	}
	if n != nil && n.Kind == "as_pattern" {
		return part(n, 0), part(n, 1)
	}
	// The grammar binds "as" tighter than a conditional. Lowering skips it there.
	if n != nil && n.Kind == "conditional_expression" {
		_, target = aliased(part(n, 2))
	}
	return n, target
}

func (l *lowerer) try(n *python.Node) Node {
	made := l.open(Try, n)
	l.block(n.ChildByField("body"))
	handlers := l.open(Group, n)
	for _, clause := range n.Children {
		if clause.Kind == "except_clause" {
			l.handler(clause)
		}
	}
	l.close(handlers)
	l.block(childOfKind(childOfKind(n, "else_clause"), "block"))
	l.block(childOfKind(childOfKind(n, "finally_clause"), "block"))
	return made
}

func (l *lowerer) handler(clause *python.Node) {
	made := l.open(Handler, clause)
	l.flag(made, Variadic, childOfKind(clause, "*") != nil)
	listed := slices.DeleteFunc(parts(clause), func(n *python.Node) bool { return n.Kind == "block" })
	classes, target := aliased(clause.ChildByField("value"))
	if len(listed) > 1 {
		// Since Python 3.14, several classes need no parentheses.
		tuple := l.open(Tuple, clause)
		for _, class := range listed {
			l.expression(class)
		}
		l.close(tuple)
	} else {
		l.expression(classes)
	}
	l.target(target)
	l.block(childOfKind(clause, "block"))
	l.close(made)
}

func (l *lowerer) with(n *python.Node) Node {
	made := l.open(With, n)
	for _, child := range parts(childOfKind(n, "with_clause")) {
		items := []*python.Node{part(child, 0)}
		if items[0] != nil && items[0].Kind == "tuple" {
			items = parts(items[0])
		}
		for _, one := range items {
			item := l.open(Item, one)
			l.flag(item, Async, isAsync(n))
			manager, target := aliased(one)
			l.expression(manager)
			l.target(target)
			l.close(item)
		}
	}
	l.block(n.ChildByField("body"))
	return made
}
