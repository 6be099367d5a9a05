package compiler

import (
	"context"
	"slices"
	_ "unsafe" // for go:linkname

	"github.com/microsoft/typescript-go/internal/ast"
	"github.com/microsoft/typescript-go/internal/checker"
)

// The checker exports no way to check less than a file, and one large file takes seconds. So it is
// handed a stand-in, which has the file's name and only the chosen statements. Two steps cannot
// be had in that way, and are called by their private names. A new version of the compiler must
// keep their signatures.

//go:linkname checkClassHeader github.com/microsoft/typescript-go/internal/checker.(*Checker).checkClassLikeDeclaration
func checkClassHeader(c *checker.Checker, class *ast.Node)

//go:linkname checkDeferred github.com/microsoft/typescript-go/internal/checker.(*Checker).checkDeferredNode
func checkDeferred(c *checker.Checker, n *ast.Node)

// A partialChecker checks parts of files, each once.
type partialChecker struct {
	*binding
	// checked holds the roots that have been checked, and completed the nodes whose deferred part has.
	checked, completed map[*ast.Node]bool
}

func newPartialChecker(p *Project, all *program) *partialChecker {
	return &partialChecker{newBinding(p, all), map[*ast.Node]bool{}, map[*ast.Node]bool{}}
}

// check checks some sites of a file, and returns all the errors that the checker has met in that file so far.
func (c *partialChecker) check(ctx context.Context, f *file, sites []site) []*ast.Diagnostic {
	var statements, deferred []*ast.Node
	for _, s := range sites {
		root := rootOf(s.node)
		switch {
		case c.checked[root]:
		case ast.IsClassLike(root):
			checkClassHeader(c.checker, root)
		default:
			statements = append(statements, root)
		}
		c.checked[root] = true
		from := len(deferred)
		for n := s.node; n != root; n = n.Parent {
			deferred = append(deferred, n)
		}
		if slices.Reverse(deferred[from:]); s.isWhole {
			deferred = appendBelow(deferred, s.node)
		}
	}
	c.checkStatements(ctx, f, statements)
	for _, n := range deferred {
		if isDeferred(n) && !c.completed[n] {
			c.completed[n] = true
			checkDeferred(c.checker, n)
		}
	}
	return c.checkStatements(ctx, f, nil)
}

func (c *partialChecker) checkStatements(ctx context.Context, f *file, statements []*ast.Node) []*ast.Diagnostic {
	factory := ast.NewNodeFactory(ast.NodeFactoryHooks{})
	standIn := factory.NewSourceFile(f.syntax.ParseOptions(), "", factory.NewNodeList(statements), factory.NewToken(ast.KindEndOfFile))
	// A checker that has seen its context end can never be used again.
	return c.checker.GetDiagnostics(context.WithoutCancel(ctx), standIn.AsSourceFile())
}

func appendBelow(nodes []*ast.Node, root *ast.Node) []*ast.Node {
	var visit ast.Visitor
	visit = func(n *ast.Node) bool {
		if isDeferred(n) {
			nodes = append(nodes, n)
		}
		return n.ForEachChild(visit)
	}
	root.ForEachChild(visit)
	return nodes
}

// isDeferred reports whether the checker may leave a part of a node until the end of its file. For
// a call that part is the arguments, if they fit no signature.
func isDeferred(n *ast.Node) bool {
	switch n.Kind {
	case ast.KindCallExpression, ast.KindNewExpression, ast.KindTaggedTemplateExpression, ast.KindJsxOpeningElement, ast.KindJsxSelfClosingElement, ast.KindJsxElement,
		ast.KindFunctionExpression, ast.KindArrowFunction, ast.KindClassExpression, ast.KindVoidExpression:
		return true
	case ast.KindAsExpression, ast.KindTypeAssertionExpression:
		return !ast.IsConstTypeReference(n.Type())
	case ast.KindMethodDeclaration, ast.KindGetAccessor, ast.KindSetAccessor:
		return ast.IsObjectLiteralExpression(n.Parent)
	}
	return false
}

// isHeader reports whether a root is checked without its members.
func isHeader(root *ast.Node) bool { return ast.IsClassLike(root) || ast.IsInterfaceDeclaration(root) }

// rootOf returns the least code around a node that the checker can take by itself: a statement, a
// member, a part of a signature, or the header of a class.
func rootOf(n *ast.Node) *ast.Node {
	for ; n.Parent != nil; n = n.Parent {
		parent := n.Parent
		isMember := parent.Parent != nil && isHeader(parent.Parent) && (ast.IsClassElement(parent) || ast.IsTypeElement(parent))
		switch {
		case isMember && parent.Name() == n:
			return parent.Parent
		case ast.IsFunctionLike(parent) && (isMember || ast.IsFunctionDeclaration(parent)) && (ast.IsParameterDeclaration(n) || ast.IsTypeParameterDeclaration(n) || parent.Type() == n):
			return n
		case ast.IsClassLike(n), isHeader(parent) && (ast.IsClassElement(n) || ast.IsTypeElement(n)):
			return n
		case ast.IsSourceFile(parent), ast.IsBlock(parent), ast.IsModuleBlock(parent), ast.IsStatement(n) && !ast.IsBlock(n):
			return n
		}
	}
	return n
}
