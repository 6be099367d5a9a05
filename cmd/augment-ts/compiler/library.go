package compiler

import (
	"slices"
	"strings"

	"github.com/microsoft/typescript-go/internal/ast"
	"github.com/microsoft/typescript-go/internal/checker"
)

// Whatever comes from a package that is not installed has no type, so none of its members can be
// bound. They are the library's all the same, unless one of the project's types went in and may
// have come out again. A trace follows a value back to tell which.

// maxTrace bounds the nodes and types that one trace looks at.
const maxTrace = 300

type trace struct {
	*binding
	fuel int
	// entered holds the declarations that are being followed, or that have been found to be foreign.
	entered []*ast.Node
}

// isOfLibrary reports whether an unbound name is a member of something that cannot be the project's.
func (b *binding) isOfLibrary(name *ast.Node) bool {
	t, parent := &trace{binding: b, fuel: maxTrace}, name.Parent
	switch access := accessOf(name); {
	case access != nil:
		return t.member(access.Expression())
	case ast.IsQualifiedName(parent) && parent.AsQualifiedName().Right == name:
		return t.name(ast.GetFirstIdentifier(parent))
	case ast.IsBindingElement(parent) && parent.Initializer() != name:
		return t.declaration(parent)
	}
	return slices.Contains(commonGlobals, name.Text()) && b.checker.ResolveName(name.Text(), name, ast.SymbolFlagsAll, false) == nil
}

// commonGlobals are those of Node and of test runners. Any other undeclared name may only lack its import.
var commonGlobals = strings.Fields(`__dirname __filename Buffer global module process require
	afterAll afterEach beforeAll beforeEach describe expect it jest suite test vi`)

// member is asked of an object whose type lacks some member. It is true if a missing library has that.
func (t *trace) member(object *ast.Node) bool {
	typ := t.checker.GetApparentType(t.checker.GetNonNullableType(t.checker.GetTypeAtLocation(object)))
	if symbol := typ.Symbol(); symbol != nil && symbol.Flags&(ast.SymbolFlagsClass|ast.SymbolFlagsInterface) != 0 {
		// JavaScript adds members to its own objects at will.
		return !ast.IsInJSFile(object) && t.hasOnlyKnownBases(symbol) || t.value(object)
	}
	return t.value(object)
}

// hasOnlyKnownBases is false if a type may extend one of the project's that could not be found.
func (t *trace) hasOnlyKnownBases(symbol *ast.Symbol) bool {
	return all(symbol.Declarations, func(d *ast.Node) bool {
		return !ast.IsClassLike(d) && !ast.IsInterfaceDeclaration(d) || all(ast.GetExtendsHeritageClauseElements(d), func(base *ast.Node) bool {
			if found := t.checker.GetTypeAtLocation(base).Symbol(); found != nil {
				return t.spend() && t.hasOnlyKnownBases(found)
			}
			return t.value(base.Expression()) && (ast.IsClassLike(d) || all(base.TypeArguments(), t.written))
		})
	})
}

func (t *trace) spend() bool {
	t.fuel--
	return t.fuel > 0
}

func all[T any](items []T, holds func(T) bool) bool {
	return !slices.ContainsFunc(items, func(item T) bool { return !holds(item) })
}

// value reports whether an expression, which may be nil, is sure to hold nothing with a member of the project's.
func (t *trace) value(n *ast.Node) bool {
	if n == nil || !t.spend() {
		return false
	} else if isPlain(t.checker.GetTypeAtLocation(n)) {
		return true
	}
	switch n.Kind {
	case ast.KindIdentifier:
		return t.name(n)
	case ast.KindPropertyAccessExpression:
		symbol := t.checker.GetSymbolAtLocation(n)
		if symbol == nil {
			return t.member(n.Expression())
		} else if t.isInSource(symbol) {
			return t.symbol(symbol)
		}
		return t.value(n.Expression()) && !t.givesAnything(symbol)
	case ast.KindCallExpression, ast.KindNewExpression:
		return t.call(n)
	case ast.KindAsExpression, ast.KindTypeAssertionExpression:
		return ast.IsConstTypeReference(n.Type()) && t.value(n.Expression()) || t.written(n.Type())
	case ast.KindElementAccessExpression, ast.KindParenthesizedExpression, ast.KindNonNullExpression, ast.KindAwaitExpression,
		ast.KindSatisfiesExpression, ast.KindSpreadElement, ast.KindSpreadAssignment:
		return t.value(n.Expression())
	case ast.KindSuperKeyword:
		return t.member(n)
	case ast.KindConditionalExpression:
		return t.value(n.AsConditionalExpression().WhenTrue) && t.value(n.AsConditionalExpression().WhenFalse)
	case ast.KindBinaryExpression:
		both := n.AsBinaryExpression()
		return (both.OperatorToken.Kind == ast.KindAmpersandAmpersandToken || t.value(both.Left)) && t.value(both.Right)
	case ast.KindArrayLiteralExpression:
		return all(n.Elements(), t.value)
	case ast.KindObjectLiteralExpression:
		return all(n.Properties(), func(p *ast.Node) bool {
			return ast.IsSpreadAssignment(p) && t.value(p.Expression()) || t.declaration(p)
		})
	case ast.KindArrowFunction, ast.KindFunctionExpression:
		return t.result(n)
	}
	return false
}

func isPlain(typ *checker.Type) bool {
	if typ.Flags()&checker.TypeFlagsUnion != 0 {
		return all(typ.Types(), isPlain)
	}
	return typ.Flags()&(checker.TypeFlagsPrimitive|checker.TypeFlagsNever) != 0
}

// call takes the project's own functions by what they return, and any other by what it is given.
func (t *trace) call(n *ast.Node) bool {
	callee := n.Expression()
	if ast.IsImportCall(n) || ast.IsRequireCall(n, true) {
		return len(n.Arguments()) > 0 && ast.IsStringLiteralLike(n.Arguments()[0]) && t.fileOf(n).imports[n.Arguments()[0].Text()].foreign
	}
	if symbol := t.checker.GetSymbolAtLocation(callee); symbol != nil && t.isInSource(symbol) && all(t.checker.SkipAlias(symbol).Declarations, ast.IsFunctionLike) {
		return t.symbol(symbol)
	}
	// What a class is constructed with is seldom what its members give, and a test's expect gives only matchers.
	keepsArguments := ast.IsNewExpression(n) || lastName(callee) == "expect"
	return t.value(callee) && all(n.TypeArguments(), t.written) && (keepsArguments || all(n.Arguments(), t.value))
}

// givesAnything reports whether an installed declaration says any or unknown, as that of JSON.parse does.
func (t *trace) givesAnything(symbol *ast.Symbol) bool {
	var says ast.Visitor
	says = func(n *ast.Node) bool {
		return n.Kind == ast.KindAnyKeyword || n.Kind == ast.KindUnknownKeyword || n.ForEachChild(says)
	}
	return slices.ContainsFunc(symbol.Declarations, func(d *ast.Node) bool { return d.Type() != nil && says(d.Type()) })
}

func (t *trace) isInSource(symbol *ast.Symbol) bool {
	return slices.ContainsFunc(t.checker.SkipAlias(symbol).Declarations, func(d *ast.Node) bool { return t.fileOf(d).origin == fromTree })
}

// name takes an undeclared global for one of the platform's, unless the project defines that name.
func (t *trace) name(n *ast.Node) bool {
	symbol := t.checker.ResolveName(n.Text(), n, ast.SymbolFlagsAll, false)
	if symbol == nil {
		return !ast.IsInJSFile(n) || t.names[n.Text()] == 0
	}
	return t.symbol(symbol)
}

func (t *trace) symbol(symbol *ast.Symbol) bool {
	if symbol == nil || !t.spend() {
		return false
	} else if target := t.checker.SkipAlias(symbol); !t.checker.IsUnknownSymbol(target) {
		return all(t.checker.GetExportSymbolOfSymbol(target).Declarations, t.declaration)
	}
	return t.isForeign(symbol)
}

func (t *trace) declaration(d *ast.Node) bool {
	if f := t.fileOf(d); f.origin != fromTree || slices.Contains(t.entered, d) {
		return f.origin != fromDependency || !t.isInTree(f.name)
	}
	t.entered = append(t.entered, d)
	switch d.Kind {
	case ast.KindVariableDeclaration, ast.KindParameter, ast.KindPropertyDeclaration, ast.KindPropertySignature, ast.KindTypeAliasDeclaration:
		switch {
		case d.Type() != nil:
			return t.written(d.Type())
		case ast.IsVariableDeclaration(d) && ast.IsForOfStatement(d.Parent.Parent):
			return t.value(d.Parent.Parent.Expression())
		case ast.IsParameterDeclaration(d) && d.Initializer() == nil:
			return t.passed(d.Parent)
		}
		// What starts empty takes its type from what is put in it later.
		value := d.Initializer()
		isEmpty := value != nil && (ast.IsArrayLiteralExpression(value) && len(value.Elements()) == 0 || ast.IsObjectLiteralExpression(value) && len(value.Properties()) == 0)
		return t.value(value) && !isEmpty && !isPlain(t.checker.GetTypeAtLocation(value))
	case ast.KindBindingElement:
		if member := t.destructured(d); member != nil && t.isInSource(member) {
			return t.symbol(member)
		}
		return t.declaration(d.Parent.Parent)
	case ast.KindPropertyAssignment:
		return t.fileOf(d).byNode[d] == 0 && t.value(d.Initializer())
	case ast.KindShorthandPropertyAssignment:
		return isPlain(t.checker.GetTypeAtLocation(d.Name())) || t.symbol(t.checker.GetShorthandAssignmentValueSymbol(d))
	}
	return ast.IsFunctionLike(d) && t.result(d)
}

// passed reports whether a function is an argument of a call that has nothing of the project's to pass to it.
func (t *trace) passed(function *ast.Node) bool {
	call := outermost(function).Parent
	if !ast.IsCallExpression(call) || !all(call.TypeArguments(), t.written) {
		return false
	}
	if symbol := t.checker.GetSymbolAtLocation(call.Expression()); symbol != nil && t.isInSource(symbol) {
		return false
	}
	return t.value(call.Expression()) && all(call.Arguments(), func(argument *ast.Node) bool { return argument == outermost(function) || t.value(argument) })
}

func (t *trace) result(function *ast.Node) bool {
	switch body := function.Body(); {
	case function.Type() != nil:
		return t.written(function.Type())
	case body == nil || function.BodyData().AsteriskToken != nil:
		return false
	case !ast.IsBlock(body):
		return t.value(body)
	default:
		return !ast.ForEachReturnStatement(body, func(r *ast.Node) bool { return r.Expression() != nil && !t.value(r.Expression()) })
	}
}

// written is as value, for the syntax of a type.
func (t *trace) written(n *ast.Node) bool {
	if !t.spend() {
		return false
	}
	switch n.Kind {
	case ast.KindAnyKeyword, ast.KindUnknownKeyword, ast.KindObjectKeyword, ast.KindThisType:
		return false
	case ast.KindTypeReference:
		name := n.AsTypeReferenceNode().TypeName
		return (isPlain(t.checker.GetTypeFromTypeNode(n)) || t.name(ast.GetFirstIdentifier(name))) && all(n.TypeArguments(), t.written)
	case ast.KindTypeQuery:
		return t.name(ast.GetFirstIdentifier(n.AsTypeQueryNode().ExprName))
	case ast.KindImportType:
		specifier := n.AsImportTypeNode().Argument
		return ast.IsLiteralImportTypeNode(n) && t.fileOf(n).imports[specifier.AsLiteralTypeNode().Literal.Text()].foreign && all(n.TypeArguments(), t.written)
	case ast.KindFunctionType, ast.KindTypePredicate:
		return n.Type() == nil || t.written(n.Type())
	}
	return t.fileOf(n).byNode[n] == 0 && !n.ForEachChild(func(part *ast.Node) bool { return !t.written(part) })
}
