package compiler

import (
	"slices"

	"github.com/microsoft/typescript-go/internal/ast"
	"github.com/microsoft/typescript-go/internal/scanner"
)

// nameOf returns "" for a node with no name, or a computed one.
func nameOf(n *ast.Node) string {
	if name := n.Name(); name != nil && (ast.IsMemberName(name) || ast.IsStringLiteral(name)) {
		return name.Text()
	}
	return ""
}

func nameOr(n *ast.Node, fallback string) string {
	if name := nameOf(n); name != "" {
		return name
	}
	return fallback
}

// lastName returns the b of an expression a.b or b.
func lastName(expression *ast.Node) string {
	if ast.IsIdentifier(expression) {
		return expression.Text()
	} else if ast.IsPropertyAccessExpression(expression) {
		return nameOf(expression)
	}
	return ""
}

func isWrapper(n *ast.Node) bool { return ast.IsOuterExpression(n, ast.OEKAll) }

// valueOf looks through parentheses, assertions and assignments.
func valueOf(expression *ast.Node) *ast.Node {
	for {
		if expression = ast.SkipOuterExpressions(expression, ast.OEKAll); !ast.IsAssignmentExpression(expression, true) {
			return expression
		}
		expression = expression.AsBinaryExpression().Right
	}
}

// outermost returns an expression with the parentheses and assertions around it.
func outermost(expression *ast.Node) *ast.Node {
	for isWrapper(expression.Parent) && expression.Parent.Expression() == expression {
		expression = expression.Parent
	}
	return expression
}

// labelOf returns the label of what holds a value, which may be nil.
func labelOf(value *ast.Node) Label {
	switch {
	case value == nil:
	case ast.IsFunctionExpressionOrArrowFunction(valueOf(value)):
		return Function
	case ast.IsClassExpression(valueOf(value)):
		return Class
	}
	return Variable
}

func asMember(label Label) Label {
	if label == Function {
		return Method
	}
	return label
}

func isPrototype(n *ast.Node) bool {
	return ast.IsPropertyAccessExpression(n) && nameOf(n) == "prototype"
}

// isAtTop reports whether a variable is one of a module or a namespace.
func isAtTop(variable *ast.Node) bool {
	statement := variable.Parent.Parent
	return ast.IsVariableStatement(statement) && (ast.IsSourceFile(statement.Parent) || ast.IsModuleBlock(statement.Parent))
}

// isInNamedType reports whether a member is one of an interface or a type alias itself, and not of a type inside it.
func isInNamedType(member *ast.Node) bool {
	n := member.Parent
	for ast.IsTypeLiteralNode(n) || n.Kind == ast.KindIntersectionType || n.Kind == ast.KindUnionType || n.Kind == ast.KindParenthesizedType {
		n = n.Parent
	}
	return ast.IsInterfaceDeclaration(n) || ast.IsTypeAliasDeclaration(n)
}

// isBelowNamedType reports whether a member is one of an interface or a type alias, or of a type inside it.
func isBelowNamedType(member *ast.Node) bool {
	return ast.FindAncestor(member, func(n *ast.Node) bool { return ast.IsInterfaceDeclaration(n) || ast.IsTypeAliasDeclaration(n) }) != nil
}

// isReassigned reports whether the file assigns to a variable's name anywhere.
func isReassigned(variable *ast.Node) bool {
	var assigns ast.Visitor
	assigns = func(n *ast.Node) bool {
		return ast.IsIdentifier(n) && n.Text() == nameOf(variable) && ast.IsAssignmentTarget(n) || n.ForEachChild(assigns)
	}
	return ast.GetCombinedNodeFlags(variable)&ast.NodeFlagsConst == 0 && assigns(ast.GetSourceFileOfNode(variable).AsNode())
}

// isModuleValue reports whether a value, which may be nil, is a required or imported module, or a part of one.
func isModuleValue(value *ast.Node) bool {
	for value != nil && (isWrapper(value) || ast.IsPropertyAccessExpression(value) || ast.IsAwaitExpression(value)) {
		value = value.Expression()
	}
	return value != nil && (ast.IsRequireCall(value, true) || ast.IsImportCall(value))
}

// isExported reports whether an expression is all that an export says.
func isExported(expression *ast.Node) bool {
	expression = outermost(expression)
	parent := expression.Parent
	if !ast.IsBinaryExpression(parent) || parent.AsBinaryExpression().Right != expression {
		return ast.IsExportAssignment(parent)
	}
	kind := ast.GetAssignmentDeclarationKind(parent)
	return kind == ast.JSDeclarationKindModuleExports || kind == ast.JSDeclarationKindExportsProperty
}

// isKept reports whether an object literal lives on under a name or as a result, so that its
// methods are definitions. One that is passed as an argument only holds callbacks.
func isKept(literal *ast.Node) bool {
	whole := outermost(literal)
	switch parent := whole.Parent; parent.Kind {
	case ast.KindVariableDeclaration:
		return isAtTop(parent)
	case ast.KindReturnStatement, ast.KindArrowFunction:
		return true
	case ast.KindBinaryExpression:
		return isExported(whole) || isPrototype(parent.AsBinaryExpression().Left)
	}
	return isExported(whole)
}

// onlyNames reports whether a statement gives a new name to a module or to another name.
func onlyNames(statement *ast.Node) bool {
	isName := func(value *ast.Node) bool {
		return value != nil && (isModuleValue(value) || ast.IsEntityNameExpression(valueOf(value)))
	}
	switch statement.Kind {
	case ast.KindVariableStatement:
		variables := statement.AsVariableStatement().DeclarationList.AsVariableDeclarationList().Declarations.Nodes
		return slices.ContainsFunc(variables, func(v *ast.Node) bool { return isName(v.Initializer()) })
	case ast.KindExportAssignment:
		return isName(statement.Expression())
	}
	return ast.IsImportEqualsDeclaration(statement)
}

// nodeAt returns the innermost node around an offset.
func nodeAt(syntax *ast.SourceFile, offset int) *ast.Node {
	inner := syntax.AsNode()
	var descend ast.Visitor
	descend = func(n *ast.Node) bool {
		if offset < n.Pos() || offset >= n.End() {
			return false
		}
		inner = n
		n.ForEachChild(descend)
		return true
	}
	inner.ForEachChild(descend)
	return inner
}

// startOf returns the offset of a node's first token.
func startOf(n *ast.Node) int { return scanner.SkipTrivia(ast.GetSourceFileOfNode(n).Text(), n.Pos()) }

// specifierOf returns the string that names the module which a declaration takes from, or nil.
func specifierOf(n *ast.Node) (specifier *ast.Node) {
	if statement := ast.FindAncestor(n, func(n *ast.Node) bool { return ast.IsImportDeclaration(n) || ast.IsExportDeclaration(n) }); statement != nil {
		specifier = statement.ModuleSpecifier()
	} else if root := ast.GetRootDeclaration(n); ast.IsVariableDeclaration(root) && root.Initializer() != nil && ast.IsRequireCall(root.Initializer(), true) {
		specifier = root.Initializer().Arguments()[0]
	}
	if specifier == nil || !ast.IsStringLiteralLike(specifier) {
		return nil
	}
	return specifier
}
