package compiler

import (
	"slices"

	"github.com/microsoft/typescript-go/internal/ast"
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
}

func (b *binding) extract(f *file) ([]Ref, []Mention) {
	x := &extractor{binding: b, file: f}
	var visit ast.Visitor
	visit = func(n *ast.Node) bool {
		switch n.Kind {
		case ast.KindIdentifier, ast.KindPrivateIdentifier, ast.KindStringLiteral, ast.KindNoSubstitutionTemplateLiteral:
			// Most names are those of locals and of libraries, and their types cost the most.
			if x.names[n.Text()] > 0 || f.renames[n.Text()] {
				x.name(n)
			}
			return false
		case ast.KindJsxClosingElement:
			return false
		}
		outer := x.from
		if index, declares := f.byNode[n]; declares {
			x.from = index
			x.overrides(n)
		}
		n.ForEachChild(visit)
		x.from = outer
		return false
	}
	f.syntax.AsNode().ForEachChild(visit)
	return slices.Clone(slices.Compact(x.refs)), slices.Compact(x.unresolved)
}

// name records what a name refers to, unless it only declares something.
func (x *extractor) name(n *ast.Node) {
	symbol, use, isUse := x.symbolOf(n)
	if !isUse {
		return
	}
	m := x.meaningOf(symbol)
	if len(m.defs) == 0 && !m.bound && ast.IsInJSFile(n) {
		m.defs = x.byPrototype(n)
	}
	if name := importedName(symbol, n); len(m.defs) == 0 && !m.bound && x.names[name] > 0 && !x.isOfLibrary(n) {
		x.unresolved = append(x.unresolved, Mention{name, x.file.lastLine(n)})
	}
	for _, d := range x.inScope(m.defs, n) {
		if !d.fits(use, n) {
			continue
		}
		r := Ref{To: d.def().ID, From: x.from, Line: x.file.lastLine(n), Use: use, Sure: d.sure, Virtual: d.sure && isVirtual(d, n)}
		if use == AsValue && ast.IsAccessor(d.node) {
			r.Use = AsCallee
		}
		if d.sure || use == AsCallee {
			x.refs = append(x.refs, r)
		}
	}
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
	case ast.KindJsxOpeningElement, ast.KindJsxSelfClosingElement:
		if scanner.IsIntrinsicJsxName(n.Text()) {
			return nil, 0, false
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

// overrides records the members of a method's bases and interfaces that it stands in for.
func (x *extractor) overrides(member *ast.Node) {
	d, holder := &x.file.defs[x.from], member.Parent
	if d.Label != Method || ast.IsConstructorDeclaration(member) || ast.IsStatic(member) || x.names[d.Name] < 2 || member.Name() == nil {
		return
	}
	var overridden []*ast.Symbol
	switch {
	case ast.IsObjectLiteralExpression(holder):
		if expected := x.checker.GetContextualType(holder, 0); expected != nil {
			overridden = x.checker.GetPropertySymbolsFromContextualType(member, expected, true)
		}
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
