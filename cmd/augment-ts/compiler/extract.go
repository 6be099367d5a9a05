package compiler

import (
	"slices"

	"github.com/microsoft/typescript-go/internal/ast"
	"github.com/microsoft/typescript-go/internal/checker"
	"github.com/microsoft/typescript-go/internal/scanner"
)

// An extractor gathers the references of one file.
type extractor struct {
	*binding
	file *file
	// from is the definition that is being walked.
	from       int32
	refs       []Ref
	unresolved []Mention
	literals   []Literal
	// expected holds the contextual types of the objects that were asked about.
	expected map[*ast.Node]*checker.Type
}

func (b *binding) extract(f *file, into *Facts) {
	x := &extractor{binding: b, file: f, expected: map[*ast.Node]*checker.Type{}}
	var visit ast.Visitor
	visit = func(n *ast.Node) bool {
		switch n.Kind {
		case ast.KindIdentifier, ast.KindPrivateIdentifier, ast.KindStringLiteral, ast.KindNoSubstitutionTemplateLiteral:
			// Most names are those of locals and of libraries, and their types cost the most.
			if x.names[n.Text()] > 0 || f.renames[n.Text()] {
				x.key(n)
				x.picked(n)
				x.name(n)
			}
			return false
		case ast.KindObjectLiteralExpression:
			x.literal(n)
		case ast.KindJsxClosingElement:
			if f.lastLine(n) == f.firstLine(n.Parent) {
				return false
			}
		}
		outer := x.from
		if index, declares := f.byNode[n]; declares {
			x.from = index
			// What a field's declaration refers to counts for its type.
			if x.overrides(n); f.defs[index].Label == Field {
				x.from = outer
			}
		}
		n.ForEachChild(visit)
		x.from = outer
		return false
	}
	f.syntax.AsNode().ForEachChild(visit)
	into.Refs, into.Unresolved, into.Literals = slices.Clone(slices.Compact(x.refs)), slices.Compact(x.unresolved), x.literals
}

// name records what a name refers to, unless it only declares something.
func (x *extractor) name(n *ast.Node) {
	symbol, use, isUse := x.symbolOf(n)
	if !isUse {
		return
	}
	m := x.meaningOf(symbol)
	isEntry := x.isEntry(n, symbol)
	if isEntry {
		m.bound = use != AsCallee // a table of functions may hold one of the project's
	}
	if len(m.defs) == 0 && !m.bound && ast.IsInJSFile(n) {
		m.defs = x.byPrototype(n)
	}
	if name := importedName(symbol, n); len(m.defs) == 0 && !m.bound && x.names[name] > 0 && (isEntry || !x.isOfLibrary(n)) {
		x.unresolved = append(x.unresolved, Mention{name, x.file.lastLine(n), isBare(n)})
	}
	for _, d := range x.inScope(m.defs, n) {
		if !d.fits(use, n) {
			continue
		}
		r := Ref{To: d.def().ID, From: x.from, Line: x.file.lastLine(n), Use: use, Sure: d.sure, Virtual: d.sure && use != AsImport && isVirtual(d, n)}
		if use == AsValue && ast.IsAccessor(d.node) {
			r.Use = AsCallee
		}
		if d.sure || use == AsCallee {
			x.refs = append(x.refs, r)
		}
	}
}

// isEntry reports whether a name, whose symbol may be nil, is only the key of an index signature.
func (x *extractor) isEntry(n *ast.Node, symbol *ast.Symbol) bool {
	access := accessOf(n)
	if symbol != nil || access == nil {
		return symbol != nil && symbol.Name == ast.InternalSymbolNameIndex
	}
	object := x.checker.GetNonNullableType(x.checker.GetTypeAtLocation(access.Expression()))
	return object.Flags()&checker.TypeFlagsAny == 0 && x.checker.GetStringIndexType(object) != nil
}

// importedName returns the name under which a symbol, which may be nil, was imported, or else the one written.
func importedName(symbol *ast.Symbol, written *ast.Node) string {
	if symbol != nil && len(symbol.Declarations) == 1 && ast.IsImportSpecifier(symbol.Declarations[0]) {
		return symbol.Declarations[0].PropertyNameOrName().Text()
	}
	return written.Text()
}

// symbolOf returns nil for a use that the checker cannot bind.
func (x *extractor) symbolOf(n *ast.Node) (symbol *ast.Symbol, use Use, isUse bool) {
	parent := n.Parent
	switch parent.Kind {
	case ast.KindImportClause, ast.KindImportSpecifier, ast.KindExportSpecifier:
		return parent.Symbol(), AsImport, parent.Kind == ast.KindImportClause || parent.PropertyNameOrName() == n
	case ast.KindShorthandPropertyAssignment, ast.KindPropertyAssignment:
		if parent.Name() == n && ast.IsAssignmentTarget(parent.Parent) {
			return x.checker.GetPropertySymbolOfDestructuringAssignment(n), AsValue, true
		} else if parent.Name() == n && parent.Kind == ast.KindShorthandPropertyAssignment {
			return x.checker.GetShorthandAssignmentValueSymbol(parent), useOf(n), true
		}
	case ast.KindBindingElement:
		if parent.PropertyNameOrName() == n {
			if use = AsValue; isModuleValue(parent.Parent.Parent.Initializer()) {
				use = AsImport
			}
			return x.destructured(parent), use, isNamedPart(parent)
		}
	case ast.KindVariableDeclaration:
		if parent.Name() == n {
			return parent.Symbol(), AsImport, parent.Initializer() != nil && ast.IsRequireCall(parent.Initializer(), true)
		}
	case ast.KindPropertyAccessExpression:
		if parent.Name() == n && x.isDefinedBy(parent) {
			return nil, 0, false
		}
		return x.checker.GetSymbolAtLocation(n), useOf(n), true
	case ast.KindLabeledStatement, ast.KindBreakStatement, ast.KindContinueStatement, ast.KindMetaProperty, ast.KindTypePredicate,
		ast.KindNamedTupleMember, ast.KindImportAttribute, ast.KindJsxNamespacedName:
		return nil, 0, false
	case ast.KindJsxOpeningElement, ast.KindJsxSelfClosingElement, ast.KindJsxClosingElement:
		if scanner.IsIntrinsicJsxName(n.Text()) { // The project may declare these tags itself.
			if x.names["IntrinsicElements"] > 0 {
				symbol = x.checker.GetSymbolAtLocation(n)
			}
			return symbol, AsValue, len(x.meaningOf(symbol).defs) > 0
		}
	}
	if ast.IsDeclarationName(n) || ast.IsStringLiteralLike(n) && !isKey(n) {
		return nil, 0, false
	}
	return x.checker.GetSymbolAtLocation(n), useOf(n), true
}

// isDefinedBy reports whether a member is the left side of an assignment that defines or exports it.
func (x *extractor) isDefinedBy(member *ast.Node) bool {
	assignment := member.Parent
	if !ast.IsBinaryExpression(assignment) || assignment.AsBinaryExpression().Left != member {
		return false
	}
	return x.file.byNode[assignment] > 0 || isExported(assignment.AsBinaryExpression().Right)
}

// overrides records the members of a member's bases and interfaces that it stands in for.
func (x *extractor) overrides(member *ast.Node) {
	d, holder := &x.file.defs[x.from], member.Parent
	if d.Label != Method && d.Label != Field || ast.IsConstructorDeclaration(member) || ast.IsStatic(member) || x.names[d.Name] < 2 || member.Name() == nil {
		return
	} else if ast.IsParameterDeclaration(member) {
		holder = holder.Parent
	}
	var overridden []*ast.Symbol
	switch {
	case ast.IsObjectLiteralExpression(holder):
		overridden = x.expectedBy(member)
	case ast.IsClassLike(holder), ast.IsInterfaceDeclaration(holder):
		for _, base := range slices.Concat(ast.GetExtendsHeritageClauseElements(holder), ast.GetImplementsHeritageClauseElements(holder)) {
			overridden = append(overridden, x.checker.GetPropertyOfType(x.checker.GetTypeAtLocation(base), d.Name))
		}
	}
	for _, symbol := range overridden {
		for _, base := range x.meaningOf(symbol).defs {
			if base.sure && base.def().ID != d.ID {
				x.refs = append(x.refs, Ref{To: base.def().ID, From: x.from, Line: x.file.lastLine(member.Name()), Use: AsOverridden, Sure: true})
			}
		}
	}
}

// inScope sorts out the globals of scripts. The program merges those of one name, though the
// scripts may never be loaded together, so a script's own hides the others.
func (x *extractor) inScope(defs []definition, n *ast.Node) []definition {
	isScript := func(d definition) bool {
		return d.file != x.file && d.file.isGlobal() && !d.file.syntax.IsDeclarationFile && d.def().Owner == ""
	}
	if !slices.ContainsFunc(defs, isScript) || accessOf(n) != nil {
		return defs
	}
	if own := x.file.syntax.Locals[n.Text()]; own != nil {
		return x.declaredBy(own).defs
	}
	defs = slices.Clone(defs)
	for i := range defs {
		defs[i].sure = defs[i].sure && x.file.isGlobal() && len(defs) == 1
	}
	return defs
}
