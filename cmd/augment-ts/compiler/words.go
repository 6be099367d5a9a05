package compiler

import "github.com/microsoft/typescript-go/internal/ast"

// eachWord visits the words that one node mentions. With keys, so does the name of a member that
// it declares, since that may override another, or take its type from one.
func eachWord(n *ast.Node, keys bool, visit func(word)) {
	switch parent := n.Parent; {
	case ast.IsImportClause(n):
		visit(word{plain, "default"})
	case ast.IsStringLiteralLike(n) && ast.TryGetImportFromModuleSpecifier(n) != nil, ast.IsStringLiteral(n) && ast.IsModuleDeclaration(parent):
		visit(word{anyOf, n.Text()})
		if !ast.IsImportDeclaration(parent) && !ast.IsExportDeclaration(parent) || takesWhole(parent) {
			visit(word{allOf, n.Text()})
		}
	case ast.IsStringLiteral(n):
		// A literal type may pick a member, as in Pick<T, "a">.
		if accessOf(n) != nil || ast.IsLiteralTypeNode(parent) || keys && parent.Name() == n {
			visit(word{member, n.Text()})
		}
	case !ast.IsMemberName(n):
	case accessOf(n) != nil, ast.IsPrivateIdentifier(n), ast.IsQualifiedName(parent) && parent.AsQualifiedName().Right == n:
		visit(word{member, n.Text()})
	case ast.IsBindingElement(parent), ast.IsShorthandPropertyAssignment(parent):
		visit(word{member, n.Text()})
		visit(word{plain, n.Text()})
	case parent.Name() == n && (ast.IsClassElement(parent) || ast.IsTypeElement(parent) || ast.IsPropertyAssignment(parent) || ast.IsJsxAttribute(parent)):
		if keys {
			visit(word{member, n.Text()})
		}
	default:
		visit(word{plain, n.Text()})
	}
}

func takesWhole(statement *ast.Node) bool { return ast.GetNamespaceDeclarationNode(statement) != nil }

// declaredIn returns the words whose meaning depends on a statement of a file's top level.
func declaredIn(statement *ast.Node) (declares []word) {
	ambient := ast.IsAmbientModule(statement)
	var visit ast.Visitor
	visit = func(n *ast.Node) bool {
		switch {
		case ast.IsAssignmentExpression(n, true) && ast.IsAccessExpression(n.AsBinaryExpression().Left):
			// JavaScript adds members to an object by assigning to them.
			whole := n.AsBinaryExpression().Left
			for ast.IsAccessExpression(whole) {
				whole = whole.Expression()
			}
			declares = append(declares, word{plain, lastName(whole)}, word{member, lastName(n.AsBinaryExpression().Left)})
			visit(n.AsBinaryExpression().Right)
			return false
		case ast.IsDeclaration(n) && !ast.IsExpression(n) && nameOf(n) != "":
			if declares = append(declares, word{plain, nameOf(n)}); ambient {
				declares = append(declares, word{member, nameOf(n)})
			} else if !ast.IsModuleDeclaration(n) {
				return false
			}
		case ast.IsExpression(n):
			return false
		}
		return n.ForEachChild(visit)
	}
	visit(statement)
	return declares
}

// declaredMembers returns the members that code below a node declares: a constructor's
// parameters, and in JavaScript its assignments to this.
func declaredMembers(root *ast.Node, apart func(*ast.Node) bool) (declares []word) {
	var visit ast.Visitor
	visit = func(n *ast.Node) bool {
		switch {
		case apart != nil && apart(n):
			return false
		case ast.IsBinaryExpression(n) && ast.GetAssignmentDeclarationKind(n) == ast.JSDeclarationKindThisProperty:
			declares = append(declares, word{member, lastName(n.AsBinaryExpression().Left)})
		}
		return n.ForEachChild(visit)
	}
	if ast.IsInJSFile(root) {
		visit(root)
	}
	return declares
}

func mentionsExports(n *ast.Node) bool {
	return ast.IsIdentifier(n) && n.Text() == "exports" || !ast.IsFunctionLike(n) && n.ForEachChild(mentionsExports)
}

// isHidden reports whether no type outside a function can depend on a node in it.
func isHidden(n *ast.Node) bool {
	if ast.IsExpressionStatement(n) {
		call := n.Expression()
		if ast.IsAwaitExpression(call) {
			call = call.Expression()
		}
		// An array takes its type from what is pushed.
		return ast.IsCallExpression(call) && !ast.IsSourceFile(n.Parent) && lastName(call.Expression()) != "push" && lastName(call.Expression()) != "unshift"
	}
	function := n.Parent
	if !ast.IsFunctionLike(function) || function.Body() != n || ast.IsInJSFile(n) && n.SubtreeFacts()&ast.SubtreeContainsLexicalThis != 0 {
		return false
	}
	returnsValue := func(statement *ast.Node) bool { return statement.Expression() != nil }
	return function.Type() != nil || ast.IsBlock(n) && function.BodyData().AsteriskToken == nil && !ast.ForEachReturnStatement(n, returnsValue)
}
