package compiler

import (
	"slices"

	"github.com/microsoft/typescript-go/internal/ast"
)

// A member is also referred to where no object is selected from: by a key, an attribute or a string in a type.

// key records the members that the key of an object or an attribute of an element gives a value to.
func (x *extractor) key(n *ast.Node) {
	element := n.Parent
	isKey := element.Name() == n && (ast.IsJsxAttribute(element) || ast.IsObjectLiteralExpression(element.Parent) && !ast.IsAssignmentTarget(element.Parent))
	if !isKey || x.file.defs[x.file.byNode[element]].Label == Method {
		return
	}
	for _, symbol := range x.expectedBy(element) {
		for _, d := range x.meaningOf(symbol).defs {
			if label := d.def().Label; d.sure && label == Field {
				x.refs = append(x.refs, Ref{To: d.def().ID, From: x.from, Line: x.file.lastLine(n), Use: AsValue, Sure: true})
			} else if d.sure && label == Method {
				x.refs = append(x.refs, Ref{To: d.def().ID, From: x.from, Line: x.file.lastLine(n), Use: AsOverridden, Sure: true})
			}
		}
	}
}

// expectedBy returns the members that an element of an object stands for, in the type that is expected of that.
func (x *extractor) expectedBy(element *ast.Node) []*ast.Symbol {
	expected, known := x.expected[element.Parent]
	if !known {
		expected = x.checker.GetContextualType(element.Parent, 0)
		x.expected[element.Parent] = expected
	}
	if expected == nil {
		return nil
	}
	return x.checker.GetPropertySymbolsFromContextualType(element, expected, true)
}

// literal records an object with keys that the project has members for, unless those are expected of a declared type.
func (x *extractor) literal(object *ast.Node) {
	const mostKeys = 100
	if len(object.Properties()) > mostKeys || ast.IsAssignmentTarget(object) {
		return
	}
	// What a generic function expects may have been inferred from this very object.
	isDeclared := func(member *ast.Symbol) bool {
		return slices.ContainsFunc(member.Declarations, func(d *ast.Node) bool {
			return !ast.IsObjectLiteralElement(d) || !ast.IsObjectLiteralExpression(d.Parent)
		})
	}
	l, named := Literal{From: x.from}, false
	for _, element := range object.Properties() {
		name := nameOf(element)
		if name == "" {
			continue
		} else if x.names[name] > 0 {
			if named = true; slices.ContainsFunc(x.expectedBy(element), isDeclared) {
				return
			}
		}
		key := Key{Name: name, Line: x.file.lastLine(element.Name())}
		if index := x.file.byNode[element]; x.file.defs[index].Label == Method {
			key.Method = index
		}
		l.Keys = append(l.Keys, key)
	}
	if named {
		x.literals = append(x.literals, l)
	}
}

// picked records the member of one type argument that a string in another names, as in Pick<Row, "total">.
func (x *extractor) picked(n *ast.Node) {
	if !ast.IsLiteralTypeNode(n.Parent) {
		return
	}
	argument := n.Parent
	if argument.Parent.Kind == ast.KindUnionType {
		argument = argument.Parent
	}
	if !ast.IsTypeReferenceNode(argument.Parent) || argument.Parent.TypeArguments()[0] == argument {
		return
	}
	whole := x.checker.GetApparentType(x.checker.GetTypeFromTypeNode(argument.Parent.TypeArguments()[0]))
	for _, d := range x.meaningOf(x.checker.GetPropertyOfType(whole, n.Text())).defs {
		// The generic type may mean something else by the string.
		x.refs = append(x.refs, Ref{To: d.def().ID, From: x.from, Line: x.file.lastLine(n), Use: AsType})
	}
}
