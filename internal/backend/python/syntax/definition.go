package syntax

import (
	"bytes"
	"slices"

	python "github.com/msuozzo/bonsai/bonsai-python"
)

// definition opens a function or a class. The whole holds its decorators too.
func (l *lowerer) definition(whole, n *python.Node) Node {
	if n == nil {
		return l.open(Other, whole)
	}
	kind := Function
	if n.Kind == "class_definition" {
		kind = Class
	}
	made := l.named(kind, n.ChildByField("name"))
	l.flag(made, Async, isAsync(n))
	l.span(made, whole)
	decorators := l.open(Group, whole)
	for _, child := range whole.Children {
		if child.Kind == "decorator" {
			l.expression(part(child, 0))
		}
	}
	l.close(decorators)
	l.typeParameters(n.ChildByField("type_parameters"))
	if kind == Function {
		l.parameters(n.ChildByField("parameters"))
		l.typedIf(true, n.ChildByField("return_type"))
	} else {
		bases := l.open(Group, n)
		for _, base := range parts(n.ChildByField("superclasses")) {
			l.expression(base)
		}
		l.close(bases)
	}
	l.block(n.ChildByField("body"))
	return made
}

func (l *lowerer) parameters(list *python.Node) {
	made := l.open(Parameters, list)
	starred := false
	listed := parts(list)
	slash := slices.IndexFunc(listed, func(n *python.Node) bool { return n.Kind == "positional_separator" })
	for i, n := range listed {
		name := n
		if n.Kind == "typed_parameter" || n.Kind == "default_parameter" || n.Kind == "typed_default_parameter" {
			name = part(n, 0)
		}
		if name == nil {
			continue
		}
		variadic, keywords := name.Kind == "list_splat_pattern", name.Kind == "dictionary_splat_pattern"
		if variadic || keywords {
			name = part(name, 0)
		}
		if name != nil && name.Kind == "identifier" {
			parameter := l.named(Parameter, name)
			l.flag(parameter, Variadic, variadic)
			l.flag(parameter, Keywords, keywords)
			l.flag(parameter, KeywordOnly, starred && !keywords)
			l.flag(parameter, PositionalOnly, i < slash)
			l.typedIf(true, n.ChildByField("type"))
			l.typedIf(false, n.ChildByField("value"))
			l.close(parameter)
		}
		starred = starred || variadic || n.Kind == "keyword_separator"
	}
	l.close(made)
}

// module sets a node's Text to the name of a module.
func (l *lowerer) module(n Node, name *python.Node) {
	if name != nil {
		l.setText(n, normal(bytes.ReplaceAll(name.Text(l.text), []byte(" "), nil)))
	}
}

// renamed splits an item of an import into its dotted name and the name that it binds.
func renamed(n *python.Node) (dotted, target *python.Node) {
	if n.Kind == "aliased_import" {
		return part(n, 0), part(n, 1)
	}
	return n, part(n, 0)
}

func (l *lowerer) imports(n *python.Node) {
	for _, item := range parts(n) {
		dotted, target := renamed(item)
		made := l.open(Import, item)
		l.module(made, dotted)
		l.flag(made, Renamed, dotted != item)
		l.target(target)
		l.close(made)
	}
}

func (l *lowerer) importFrom(n *python.Node) Node {
	made := l.open(ImportFrom, n)
	l.module(made, n.ChildByField("module_name"))
	for _, item := range n.Children {
		if item.Field == "name" {
			dotted, target := renamed(item)
			imported := l.named(Imported, part(dotted, 0))
			l.target(target)
			l.close(imported)
		}
	}
	return made
}
