package compiler

import "github.com/microsoft/typescript-go/internal/ast"

// A site is a node whose statement is to be checked.
type site struct {
	node *ast.Node
	// isWhole asks for all the code below the node too.
	isWhole bool
}

func writtenSites(e edit) (sites []site) {
	for _, b := range e.written() {
		sites = append(sites, site{b.node, !ast.IsClassDeclaration(b.node)})
	}
	return sites
}

// An interest says which code a search is after.
type interest uint8

const (
	// mentioning is the code that has a changed word.
	mentioning interest = iota
	// inheriting is a class or an interface that has one among its bases.
	inheriting
	// depending is as mentioning, with the code that uses a local, a result or a base whose type may follow from that.
	depending
)

// A finder walks a file in order, so it meets a local's declaration before its uses.
type finder struct {
	seen, everywhere words
	wanted           interest
	sites            []site
	// locals holds the names that depend on a changed word, each with the offset where its scope ends.
	locals map[string]int
	// derived holds the classes with a changed base, and the functions with a changed type of result.
	derived map[*ast.Node]bool
}

func findSites(f *file, seen, everywhere words, wanted interest) []site {
	s := &finder{seen: seen, everywhere: everywhere, wanted: wanted, locals: map[string]int{}, derived: map[*ast.Node]bool{}}
	var visit ast.Visitor
	visit = func(n *ast.Node) bool {
		if s.isSite(n) {
			s.add(n)
		}
		return n.ForEachChild(visit)
	}
	f.syntax.AsNode().ForEachChild(visit)
	return s.sites
}

func (s *finder) isSite(n *ast.Node) (is bool) {
	switch n.Kind {
	case ast.KindSuperKeyword, ast.KindThisKeyword:
		return len(s.derived) > 0 && (s.wanted == depending || ast.IsSuperCall(n.Parent)) && s.derived[ast.GetContainingClass(n)]
	case ast.KindReturnStatement:
		return s.wanted == depending && len(s.derived) > 0 && s.derived[ast.GetContainingFunction(n)]
	case ast.KindIdentifier, ast.KindPrivateIdentifier, ast.KindStringLiteral, ast.KindNoSubstitutionTemplateLiteral, ast.KindImportClause:
		eachWord(n, true, func(w word) {
			// An export is a member of its module.
			is = is || s.seen[w] || s.everywhere[w] || w.space == member && s.seen[word{plain, w.text}] || w.space == plain && n.Pos() < s.locals[w.text]
		})
	}
	return is
}

func (s *finder) add(n *ast.Node) {
	root := rootOf(n)
	isBase := isHeader(root) && ast.FindAncestor(n, ast.IsHeritageClause) != nil
	switch {
	case isBase:
		s.derived[root] = true
	case s.wanted == inheriting:
		return
	case isHeader(root) && n.Parent != root && n.Parent.Name() == n:
		// A member's name matters only if the member may stand in for another.
		if len(ast.GetExtendsHeritageClauseElements(root))+len(ast.GetImplementsHeritageClauseElements(root)) == 0 {
			return
		}
	case ast.IsFunctionLike(root) && root.Name() == n:
		return
	}
	if s.sites = append(s.sites, site{node: n}); s.wanted == depending {
		s.passOn(n, root)
	}
}

// passOn notes what may take its type from a node, within the root that it is checked with.
func (s *finder) passOn(n, root *ast.Node) {
	for ; n != root.Parent; n = n.Parent {
		switch parent := n.Parent; {
		case ast.IsVariableDeclaration(n) && !isAtTop(n), ast.IsParameterDeclaration(n):
			s.addLocals(n.Name(), ast.GetEnclosingBlockScopeContainer(n))
		case ast.IsFunctionLike(parent) && parent.Type() == n:
			s.derived[parent] = true
		case ast.IsForOfStatement(parent) && parent.Expression() == n:
			s.addLocals(parent.Initializer(), parent)
		case ast.IsAssignmentExpression(n, true) && ast.IsIdentifier(n.AsBinaryExpression().Left) && ast.GetContainingFunction(n) != nil:
			s.addLocals(n.AsBinaryExpression().Left, ast.GetContainingFunction(n))
		case ast.IsCallExpression(n), ast.IsNewExpression(n):
			s.addCallbacks(n)
		case ast.IsReturnStatement(n):
			if function := ast.GetContainingFunction(n); function != nil && function.Type() == nil && ast.IsFunctionExpressionOrArrowFunction(function) {
				s.add(function)
			}
		}
	}
}

// addCallbacks notes the parameters that take their types from a call.
func (s *finder) addCallbacks(call *ast.Node) {
	for _, argument := range call.Arguments() {
		if ast.IsFunctionExpressionOrArrowFunction(argument) {
			for _, parameter := range argument.Parameters() {
				s.addLocals(parameter.Name(), argument)
			}
		}
	}
}

func (s *finder) addLocals(pattern, scope *ast.Node) {
	if pattern == nil || scope == nil {
		return
	}
	if ast.IsIdentifier(pattern) {
		s.locals[pattern.Text()] = max(s.locals[pattern.Text()], scope.End())
	}
	pattern.ForEachChild(func(part *ast.Node) bool {
		s.addLocals(part, scope)
		return false
	})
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
