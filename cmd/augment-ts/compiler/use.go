package compiler

import "github.com/microsoft/typescript-go/internal/ast"

// isKey reports whether a string names a member, as in a["b"].
func isKey(n *ast.Node) bool {
	return accessOf(n) != nil || ast.IsLiteralTypeNode(n.Parent) && ast.IsIndexedAccessTypeNode(n.Parent.Parent)
}

// accessOf returns the a.b or a["b"] whose b a node is, or nil.
func accessOf(n *ast.Node) *ast.Node {
	parent := n.Parent
	if ast.IsPropertyAccessExpression(parent) && parent.Name() == n ||
		ast.IsElementAccessExpression(parent) && parent.Expression() != n && ast.IsStringLiteralLike(n) {
		return parent
	}
	return nil
}

// isBare reports whether a name is looked up in a scope, and not among the members of something.
func isBare(n *ast.Node) bool {
	parent := n.Parent
	return ast.IsIdentifier(n) && accessOf(n) == nil && !ast.IsQualifiedName(parent) && !ast.IsBindingElement(parent) && !ast.IsObjectLiteralElement(parent)
}

// isNamedPart reports whether an element of a pattern takes a member by its name.
func isNamedPart(element *ast.Node) bool {
	return ast.IsObjectBindingPattern(element.Parent) && element.AsBindingElement().DotDotDotToken == nil
}

// useOf tells from the syntax around a name how it is used.
func useOf(name *ast.Node) Use {
	n := name
	if access := accessOf(n); access != nil {
		n = access
	}
	if ast.IsExpressionWithTypeArguments(n.Parent) && ast.IsHeritageClause(n.Parent.Parent) {
		return AsBase
	}
	n = outermost(n)
	switch parent := n.Parent; parent.Kind {
	case ast.KindCallExpression, ast.KindNewExpression:
		if parent.Expression() == n {
			return AsCallee
		}
	case ast.KindTaggedTemplateExpression, ast.KindJsxOpeningElement, ast.KindJsxSelfClosingElement, ast.KindJsxClosingElement:
		return AsCallee
	case ast.KindPropertyAccessExpression:
		if method := nameOf(parent); (method == "call" || method == "apply") && useOf(parent.Name()) == AsCallee {
			return AsCallee
		}
	case ast.KindDecorator:
		return AsDecorator
	case ast.KindTypeReference, ast.KindTypeQuery, ast.KindQualifiedName, ast.KindImportType, ast.KindLiteralType:
		return AsType
	case ast.KindShorthandPropertyAssignment, ast.KindPropertyAssignment:
		if isExported(parent.Parent) {
			return AsExport
		}
	case ast.KindVariableDeclaration:
		if isModuleValue(n) {
			return AsImport
		}
	}
	if isExported(n) {
		return AsExport
	}
	return AsValue
}

// fits tells apart a type and a value that share their name.
func (d definition) fits(use Use, name *ast.Node) bool {
	label := d.def().Label
	isType := label == Interface || label == TypeAlias
	switch {
	case !d.twofold, use == AsImport, use == AsExport && ast.IsExportAssignment(name.Parent):
		return true
	case (use == AsType || use == AsBase) && !ast.IsPartOfTypeQuery(name) && !isExtended(name):
		return isType || label == Class || label == Enum
	}
	return !isType
}

// isExtended reports whether a name is what a class extends, which is a value.
func isExtended(name *ast.Node) bool {
	if access := accessOf(name); access != nil {
		name = access
	}
	return ast.IsExpressionWithTypeArgumentsInClassExtendsClause(name.Parent)
}

// isVirtual reports whether the use of a member goes through an object whose class may override it.
func isVirtual(d definition, name *ast.Node) bool {
	access, label := accessOf(name), d.def().Label
	selected := access != nil && access.Expression().Kind != ast.KindSuperKeyword || ast.IsBindingElement(name.Parent)
	return (label == Method || label == Field) && selected && !ast.IsStatic(d.node)
}
