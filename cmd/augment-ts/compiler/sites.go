package compiler

import (
	"slices"

	"github.com/microsoft/typescript-go/internal/ast"
)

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
	// converting is as mentioning, with the code that passes on the this of a class that has one.
	converting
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
	// horizon is the offset where the last of those scopes, classes and functions ends.
	horizon int
}

func findSites(f *file, seen, everywhere words, wanted interest) []site {
	s := &finder{seen: seen, everywhere: everywhere, wanted: wanted, locals: map[string]int{}, derived: map[*ast.Node]bool{}}
	spellings, isComplete := s.spellingsIn(f)
	var visit ast.Visitor
	visit = func(n *ast.Node) bool {
		if next, _ := slices.BinarySearch(spellings, n.Pos()); isComplete && (next == len(spellings) || spellings[next] >= n.End()) && !s.mayDepend(n) {
			return false
		}
		if s.isSite(n) {
			s.add(n)
		}
		return n.ForEachChild(visit)
	}
	f.syntax.AsNode().ForEachChild(visit)
	return s.sites
}

// mayDepend reports whether a node may hold a site though it has no changed word.
func (s *finder) mayDepend(n *ast.Node) bool { return s.wanted >= converting && n.Pos() < s.horizon }

func (s *finder) isSite(n *ast.Node) (is bool) {
	switch n.Kind {
	case ast.KindSuperKeyword, ast.KindThisKeyword:
		isWanted := s.wanted == depending || ast.IsSuperCall(n.Parent) || s.wanted == converting && !ast.IsAccessExpression(n.Parent)
		return isWanted && len(s.derived) > 0 && s.derived[ast.GetContainingClass(n)]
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
	case isBase, s.wanted == converting && isHeader(root) && root.Name() == n:
		s.derived[root], s.horizon = true, max(s.horizon, root.End())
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
	} else if s.wanted == converting && !isHeader(root) {
		s.addAround(n, root)
	}
}

// addAround adds the code that may break with the use of a class that no longer fits.
func (s *finder) addAround(n, root *ast.Node) {
	// A member's inferred type may no longer fit its own class's bases.
	if class := ast.GetContainingClass(n); class != nil {
		s.sites = append(s.sites, site{node: class})
	}
	// An assignment that fails no longer narrows its target for the code after it.
	if function := ast.GetContainingFunction(root); function != nil && ast.IsExpressionStatement(root) && ast.IsAssignmentExpression(root.Expression(), false) {
		s.sites = append(s.sites, site{function, true})
	}
}

// passOn notes what may take its type from a node, within the root that it is checked with.
func (s *finder) passOn(n, root *ast.Node) {
	for ; n != root.Parent; n = n.Parent {
		switch parent := n.Parent; {
		case ast.IsVariableDeclaration(n) && !isAtTop(n), ast.IsParameterDeclaration(n):
			s.addLocals(n.Name(), ast.GetEnclosingBlockScopeContainer(n))
		case ast.IsFunctionLike(parent) && parent.Type() == n:
			s.derived[parent], s.horizon = true, max(s.horizon, parent.End())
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
		s.locals[pattern.Text()], s.horizon = max(s.locals[pattern.Text()], scope.End()), max(s.horizon, scope.End())
	}
	pattern.ForEachChild(func(part *ast.Node) bool {
		s.addLocals(part, scope)
		return false
	})
}
