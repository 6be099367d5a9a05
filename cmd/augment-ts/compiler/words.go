package compiler

import (
	"slices"

	"github.com/microsoft/typescript-go/internal/ast"
)

// A word is a name in one of the spaces where names are looked up.
type word struct {
	space space
	text  string
}

type space uint8

const (
	plain space = iota
	member
	// anyOf is mentioned by each import of a specifier, and allOf by one that takes the module whole.
	anyOf
	allOf
)

// everything is declared by a piece that exports names which it does not spell.
var everything = word{allOf, ""}

type words map[word]bool

func (set words) holdAny(list []word) bool {
	return len(set) > 0 && slices.ContainsFunc(list, func(w word) bool { return set[w] })
}

// addCommon adds the words that two other sets both hold.
func (set words) addCommon(a, b words) {
	if len(b) < len(a) {
		a, b = b, a
	}
	for w := range a {
		if b[w] {
			set[w] = true
		}
	}
}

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
	case ast.IsStringLiteralLike(n):
		// A literal type may pick a member, as in Pick<T, "a">.
		if accessOf(n) != nil || ast.IsLiteralTypeNode(parent) || keys && parent.Name() == n {
			visit(word{member, n.Text()})
		}
	case !ast.IsMemberName(n):
	case accessOf(n) != nil, ast.IsPrivateIdentifier(n), ast.IsQualifiedName(parent) && parent.AsQualifiedName().Right == n:
		visit(word{member, n.Text()})
	case ast.IsBindingElement(parent), ast.IsShorthandPropertyAssignment(parent), ast.IsJsxOpeningLikeElement(parent):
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

// isPlainCall reports whether a statement in a function only makes a call. That bears on a type
// only if it asserts one, or pushes to an array.
func isPlainCall(n *ast.Node) bool {
	if !ast.IsExpressionStatement(n) || ast.IsSourceFile(n.Parent) {
		return false
	}
	call := n.Expression()
	if ast.IsAwaitExpression(call) {
		call = call.Expression()
	}
	return ast.IsCallExpression(call) && lastName(call.Expression()) != "push" && lastName(call.Expression()) != "unshift"
}

// isHiddenBody reports whether a node is the body of a function, and no type outside that can depend on it.
func isHiddenBody(n *ast.Node) bool {
	function := n.Parent
	if function == nil || !ast.IsFunctionLike(function) || function.Body() != n || ast.IsInJSFile(n) && n.SubtreeFacts()&ast.SubtreeContainsLexicalThis != 0 {
		return false
	}
	returnsValue := func(statement *ast.Node) bool { return statement.Expression() != nil }
	return function.Type() != nil || ast.IsBlock(n) && function.BodyData().AsteriskToken == nil && !ast.ForEachReturnStatement(n, returnsValue)
}
