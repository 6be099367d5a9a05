package compiler

import (
	"path"
	"strings"

	"github.com/microsoft/typescript-go/internal/ast"
)

// declarations are what a source defines.
type declarations struct {
	defs []Def
	// byNode holds the index in defs of each node that declares one.
	byNode map[*ast.Node]int32
	// names are those under which other files can refer to the defs, and renames those that the file gives to its imports.
	names   []string
	renames map[string]bool
}

// A declarer finds a file's definitions.
type declarer struct {
	*file
	// groups holds the definition that overloads, or a getter and its setter, share.
	groups   map[group]int32
	exported map[string]bool
}

type group struct {
	parent   *ast.Node
	name     string
	isStatic bool
}

func (f *file) declare() {
	f.declarations = declarations{defs: []Def{{Name: path.Base(f.path)}}, byNode: map[*ast.Node]int32{}, renames: map[string]bool{}}
	d := &declarer{f, map[group]int32{}, map[string]bool{}}
	for _, statement := range f.syntax.Statements.Nodes {
		if ast.IsExportDeclaration(statement) || ast.IsExportAssignment(statement) || ast.IsExpressionStatement(statement) && mentionsExports(statement) {
			d.noteExports(statement)
		}
	}
	var visit ast.Visitor
	visit = func(n *ast.Node) bool {
		if n.Flags&ast.NodeFlagsReparsed == 0 {
			d.declareNode(n)
			n.ForEachChild(visit)
		}
		return false
	}
	f.syntax.AsNode().ForEachChild(visit)
}

func (d *declarer) declareNode(n *ast.Node) {
	switch n.Kind {
	case ast.KindFunctionDeclaration:
		d.addToGroup(n, nameOr(n, "default"), "", Function)
	case ast.KindClassDeclaration:
		d.add(n, nameOr(n, "default"), "", Class)
	case ast.KindInterfaceDeclaration:
		d.add(n, nameOf(n), "", Interface)
	case ast.KindTypeAliasDeclaration:
		d.add(n, nameOf(n), "", TypeAlias)
	case ast.KindEnumDeclaration:
		d.add(n, nameOf(n), "", Enum)
	case ast.KindConstructor:
		d.addToGroup(n, "constructor", d.ownerOf(n), Method)
	case ast.KindMethodDeclaration, ast.KindMethodSignature, ast.KindGetAccessor, ast.KindSetAccessor:
		if !ast.IsObjectLiteralExpression(n.Parent) || isKept(n.Parent) {
			d.addToGroup(n, nameOf(n), d.ownerOf(n), Method)
		}
	case ast.KindPropertySignature:
		if n.Type() != nil && ast.IsFunctionTypeNode(ast.SkipTypeParentheses(n.Type())) && isInNamedType(n) {
			d.add(n, nameOf(n), d.ownerOf(n), Method)
		} else if isBelowNamedType(n) {
			d.add(n, nameOf(n), d.ownerOf(n), Field)
		}
	case ast.KindEnumMember:
		d.add(n, nameOf(n), d.ownerOf(n), Field)
	case ast.KindParameter:
		if ast.IsParameterPropertyDeclaration(n, n.Parent) {
			d.add(n, nameOf(n), d.ownerOf(n.Parent), Field)
		}
	case ast.KindPropertyDeclaration, ast.KindPropertyAssignment:
		d.declareProperty(n)
	case ast.KindVariableDeclaration, ast.KindBindingElement:
		d.declareVariable(n)
	case ast.KindBinaryExpression:
		d.declareAssignment(n)
	case ast.KindExportAssignment:
		if label := labelOf(n.Expression()); label != Variable {
			d.addHolder(n, n.Expression(), nameOr(valueOf(n.Expression()), "default"), "", label)
		}
	case ast.KindImportClause, ast.KindImportSpecifier, ast.KindImportEqualsDeclaration:
		d.renames[nameOf(n)] = true
	case ast.KindExportSpecifier:
		if n.PropertyName() != nil {
			d.names = append(d.names, nameOf(n))
		}
	}
}

func (d *declarer) declareProperty(n *ast.Node) {
	inLiteral := n.Kind == ast.KindPropertyAssignment
	switch label := labelOf(n.Initializer()); {
	case label == Variable && inLiteral && isExported(n.Parent):
		d.names = append(d.names, nameOf(n))
	case label == Variable && !inLiteral:
		d.add(n, nameOf(n), d.ownerOf(n), Field)
	case label != Variable && (!inLiteral || isKept(n.Parent)):
		d.addHolder(n, n.Initializer(), nameOf(n), d.ownerOf(n), asMember(label))
	}
}

func (d *declarer) declareVariable(n *ast.Node) {
	root := ast.GetRootDeclaration(n)
	if !ast.IsVariableDeclaration(root) || nameOf(n) == "" {
		return
	}
	switch label := labelOf(n.Initializer()); {
	case isModuleValue(root.Initializer()):
		d.renames[nameOf(n)] = true
	case label != Variable && n == root:
		d.addHolder(n, n.Initializer(), nameOf(n), "", label)
	case isAtTop(root):
		d.add(n, nameOf(n), "", Variable)
	}
}

// declareAssignment takes the ways in which JavaScript defines without declaring.
func (d *declarer) declareAssignment(n *ast.Node) {
	if !ast.IsAssignmentExpression(n, true) || !ast.IsPropertyAccessExpression(n.AsBinaryExpression().Left) {
		return
	}
	left, value := n.AsBinaryExpression().Left, n.AsBinaryExpression().Right
	label, holder := labelOf(value), left.Expression()
	switch kind := ast.GetAssignmentDeclarationKind(n); {
	case kind == ast.JSDeclarationKindExportsProperty && ast.IsEntityNameExpression(valueOf(value)):
		d.names = append(d.names, nameOf(left))
	case kind == ast.JSDeclarationKindExportsProperty:
		d.addHolder(n, value, nameOf(left), "", label)
	case label == Variable:
		if kind == ast.JSDeclarationKindThisProperty && n.Symbol() != nil && n.Symbol().Declarations[0] == n {
			d.add(n, nameOf(left), d.ownerOf(ast.GetThisContainer(n, false, false)), Field)
		}
	case kind == ast.JSDeclarationKindModuleExports:
		d.addHolder(n, value, nameOr(valueOf(value), "exports"), "", label)
	case kind == ast.JSDeclarationKindThisProperty && n.Symbol() != nil:
		d.addHolder(n, value, nameOf(left), d.ownerOf(ast.GetThisContainer(n, false, false)), asMember(label))
	case isPrototype(holder):
		d.addHolder(n, value, nameOf(left), lastName(holder.Expression()), asMember(label))
	case n.Symbol() != nil || ast.IsInJSFile(n) && ast.GetContainingFunction(n) == nil:
		d.addHolder(n, value, nameOf(left), lastName(holder), asMember(label))
	}
}

func (d *declarer) add(n *ast.Node, name, owner string, label Label) (index int32) {
	if name == "" {
		return 0
	}
	index = int32(len(d.defs))
	def := Def{Name: name, Owner: owner, Label: label, Start: d.firstLine(n), End: d.lastLine(n)}
	def.Optional, def.Local = ast.IsTypeElement(n) && ast.HasQuestionToken(n), d.isLocal(n, name)
	d.defs, d.names = append(d.defs, def), append(d.names, name)
	d.byNode[n] = index
	return index
}

// isLocal is true for a declaration in a function, and for one that a module neither exports nor names in an export.
func (d *declarer) isLocal(n *ast.Node, name string) bool {
	if ast.IsClassElement(n) || ast.IsTypeElement(n) || ast.IsObjectLiteralElement(n) || ast.IsEnumMember(n) || ast.IsParameterDeclaration(n) || ast.IsBinaryExpression(n) {
		return strings.HasPrefix(name, "#")
	} else if ast.GetContainingFunction(n) != nil {
		return true
	}
	isAmbient := n.Flags&ast.NodeFlagsAmbient != 0
	return d.syntax.ExternalModuleIndicator != nil && !isAmbient && !ast.IsExportAssignment(n) && ast.GetCombinedModifierFlags(n)&ast.ModifierFlagsExport == 0 && !d.exported[name]
}

// noteExports adds the names in a part of a statement that passes some on.
func (d *declarer) noteExports(n *ast.Node) bool {
	if ast.IsIdentifier(n) {
		d.exported[n.Text()] = true
	}
	return !ast.IsFunctionLike(n) && n.ForEachChild(d.noteExports)
}

// addHolder adds what holds a function or a class, and lets that value stand for it too.
func (d *declarer) addHolder(n, value *ast.Node, name, owner string, label Label) {
	if index := d.add(n, name, owner, label); index > 0 && label != Variable {
		d.byNode[valueOf(value)] = index
	}
}

func (d *declarer) addToGroup(n *ast.Node, name, owner string, label Label) {
	key := group{n.Parent, name, ast.IsStatic(n)}
	index := d.groups[key]
	if index == 0 {
		d.groups[key] = d.add(n, name, owner, label)
		return
	}
	// A getter and its setter may have other members between them, which its range should not hold.
	if d.byNode[n] = index; int(index) == len(d.defs)-1 || !ast.IsAccessor(n) {
		d.defs[index].End = d.lastLine(n)
	}
}

// ownerOf names the class, type or object that has a member, or the function that returns that object.
func (d *declarer) ownerOf(member *ast.Node) string {
	for n := member.Parent; n != nil; n = n.Parent {
		if index, ok := d.byNode[n]; ok && d.defs[index].Label != Field {
			return d.defs[index].Name
		}
		switch {
		case ast.IsClassLike(n):
			return nameOf(n)
		case ast.IsAssignmentExpression(n, true) && isPrototype(n.AsBinaryExpression().Left):
			return lastName(n.AsBinaryExpression().Left.Expression())
		case ast.IsFunctionLike(n):
			return ""
		}
	}
	return ""
}
