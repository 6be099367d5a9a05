package compiler

import "github.com/microsoft/typescript-go/internal/ast"

// followsFailure is the Code of a use of a name whose import fails. The compiler has none for that.
const followsFailure = 0

// follows reports whether a name leads, through imports and re-exports that keep it, to one that
// fails. The compiler reports only that last one, though a rename must change them all.
func (c *partialChecker) follows(f *file, name *ast.Node) (Diagnostic, bool) {
	alias := c.aliasOf(name)
	if alias == nil || alias.Flags&ast.SymbolFlagsAlias == 0 || !c.checker.IsUnknownSymbol(c.checker.SkipAlias(alias)) {
		return Diagnostic{}, false
	}
	const maxHops = 100 // re-exports may lead in a circle
	for range maxHops {
		if len(alias.Declarations) == 0 || !keepsName(alias.Declarations[0], name) {
			break
		}
		next := c.checker.GetImmediateAliasedSymbol(alias)
		if next == nil || next.Flags&ast.SymbolFlagsAlias == 0 {
			found := Diagnostic{Path: f.path, Line: f.lastLine(name), Code: followsFailure, Name: name.Text(), Why: "its import fails", Follows: true}
			return found, alias.Declarations[0] != name.Parent && c.isOfTree(alias.Declarations[0])
		}
		alias = next
	}
	return Diagnostic{}, false
}

// aliasOf returns the symbol of a name without following an import, or nil.
func (c *partialChecker) aliasOf(name *ast.Node) *ast.Symbol {
	switch parent := name.Parent; {
	case ast.IsImportSpecifier(parent), ast.IsExportSpecifier(parent), ast.IsBindingElement(parent) && parent.Initializer() != name:
		if parent.PropertyNameOrName() == name {
			return parent.Symbol()
		}
	case ast.IsPropertyAccessExpression(parent) && parent.Name() == name:
		return c.exportOf(parent.Expression(), name)
	case ast.IsQualifiedName(parent) && parent.AsQualifiedName().Right == name:
		return c.exportOf(parent.AsQualifiedName().Left, name)
	case ast.IsShorthandPropertyAssignment(parent), !ast.IsDeclarationName(name) && !ast.IsJsxAttribute(parent):
		return c.checker.ResolveName(name.Text(), name, ast.SymbolFlagsValue|ast.SymbolFlagsType|ast.SymbolFlagsNamespace|ast.SymbolFlagsAlias, true)
	}
	return nil
}

// exportOf returns nil unless the holder is the name of an imported module.
func (c *partialChecker) exportOf(holder, name *ast.Node) *ast.Symbol {
	if !ast.IsIdentifier(holder) {
		return nil
	}
	if alias := c.aliasOf(holder); alias != nil && alias.Flags&ast.SymbolFlagsAlias != 0 {
		if module := c.checker.SkipAlias(alias); module.Flags&ast.SymbolFlagsValueModule != 0 {
			return c.checker.TryGetMemberInModuleExports(name.Text(), module)
		}
	}
	return nil
}

// keepsName reports whether a declaration takes what it imports or exports by a name.
func keepsName(declaration, name *ast.Node) bool {
	return (ast.IsImportSpecifier(declaration) || ast.IsExportSpecifier(declaration) || ast.IsBindingElement(declaration)) &&
		textOf(declaration.PropertyNameOrName()) == name.Text()
}

// isOfTree reports whether an import or an export is from one of the tree's modules, or from one that should be.
func (c *partialChecker) isOfTree(declaration *ast.Node) bool {
	specifier, f := specifierOf(declaration), c.fileOf(declaration)
	return specifier == nil || c.isSource(f.imports[specifier.Text()].name) || c.last.lacksModule(f, specifier.Text())
}
