package syntax

import python "github.com/msuozzo/bonsai/bonsai-python"

func (l *lowerer) match(n *python.Node) Node {
	made := l.open(Match, n)
	if second := part(n, 1); second != nil && second.Field == "subject" {
		subjects := l.open(Tuple, n)
		for _, child := range parts(n) {
			if child.Field == "subject" {
				l.expression(child)
			}
		}
		l.close(subjects)
	} else {
		l.expression(part(n, 0))
	}
	for _, clause := range parts(n.ChildByField("body")) {
		if clause.Kind != "case_clause" {
			continue
		}
		one := l.open(Case, clause)
		if childOfKind(clause, ",") == nil {
			l.pattern(part(clause, 0))
		} else {
			sequence := l.open(Tuple, clause)
			for _, child := range clause.Children {
				if child.Kind == "case_pattern" {
					l.pattern(child)
				}
			}
			l.close(sequence)
		}
		l.expression(part(clause.ChildByField("guard"), 0))
		l.block(clause.ChildByField("consequence"))
		l.close(one)
	}
	return made
}

// pattern adds one node. A capture is a Name that is stored, a sequence is a Tuple, and a mapping is Other.
func (l *lowerer) pattern(n *python.Node) {
	if l.refuses(n) {
		return
	}
	var made Node
	rest := parts(n)
	switch n.Kind {
	case "case_pattern":
		l.pattern(part(n, 0))
		return
	case "identifier":
		l.target(n)
		return
	case "dotted_name":
		if len(rest) == 1 {
			l.target(rest[0])
		} else {
			l.dotted(rest)
		}
		return
	case "class_pattern":
		made, rest = l.open(ClassPattern, n), rest[1:]
		l.dotted(parts(part(n, 0)))
	case "keyword_pattern":
		made, rest = l.named(Keyword, rest[0]), rest[1:]
	case "as_pattern":
		made = l.open(AsPattern, n)
	case "union_pattern":
		made = l.open(OrPattern, n)
	case "list_pattern", "tuple_pattern":
		made = l.open(Tuple, n)
	case "splat_pattern":
		made = l.open(Star, n)
	case "dict_pattern":
		made = l.open(Other, n)
	default:
		l.expression(n)
		return
	}
	for _, child := range rest {
		l.pattern(child)
	}
	l.close(made)
}

// dotted adds a chain of attributes.
func (l *lowerer) dotted(names []*python.Node) {
	last := len(names) - 1
	switch {
	case last < 0:
		l.empty()
	case last == 0:
		l.expression(names[0])
	case !l.refuses(names[last]):
		made := l.named(Attribute, names[last])
		l.dotted(names[:last])
		l.close(made)
	}
}
