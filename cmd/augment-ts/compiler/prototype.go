package compiler

import "github.com/microsoft/typescript-go/internal/ast"

// This compiler no longer knows the classes that JavaScript made of a function and its prototype.
// Their methods are found here, where the syntax leaves no doubt about the object.

// byPrototype returns the method that a name means, if it is such a one.
func (b *binding) byPrototype(name *ast.Node) []definition {
	access := accessOf(name)
	if access == nil {
		return nil
	}
	const maxSteps = 4
	f, owner := b.classOf(access.Expression(), maxSteps)
	if owner == "" {
		return nil
	}
	found := f.find(owner, name.Text())
	for i, d := range found {
		// A plain object's functions are often mixed into others, where this is something else.
		found[i].sure = isOnPrototype(d.node)
	}
	return found
}

func isOnPrototype(method *ast.Node) bool {
	if ast.IsBinaryExpression(method) {
		return isPrototype(method.AsBinaryExpression().Left.Expression())
	}
	assignment := outermost(method.Parent).Parent
	return ast.IsBinaryExpression(assignment) && isPrototype(assignment.AsBinaryExpression().Left)
}

// classOf returns the Owner of an object's methods and their file, or "".
func (b *binding) classOf(object *ast.Node, steps int) (*file, string) {
	switch object = valueOf(object); {
	case steps == 0:
	case object.Kind == ast.KindThisKeyword:
		f := b.fileOf(object)
		if d := f.defs[f.byNode[ast.GetThisContainer(object, false, false)]]; d.Label == Function {
			return f, d.Name
		} else if d.Label == Method {
			return f, d.Owner
		}
	case ast.IsNewExpression(object), isPrototype(object):
		return b.named(object.Expression())
	case ast.IsIdentifier(object):
		symbol := b.checker.GetSymbolAtLocation(object)
		if symbol == nil {
			break
		}
		if variable := symbol.ValueDeclaration; variable != nil && ast.IsVariableDeclaration(variable) && variable.Initializer() != nil && len(symbol.Declarations) == 1 {
			if f, owner := b.classOf(variable.Initializer(), steps-1); owner != "" {
				return f, owner
			}
		}
		return b.named(object)
	}
	return nil, ""
}

// named returns the file and the name of the one definition that an expression means, or "".
func (b *binding) named(expression *ast.Node) (*file, string) {
	if defs := b.meaningOf(b.symbolOfValue(expression)).defs; len(defs) == 1 && defs[0].sure {
		return defs[0].file, defs[0].def().Name
	}
	return nil, ""
}
