package compiler

import (
	"path"
	"slices"
	"strings"

	"github.com/microsoft/typescript-go/internal/ast"
	"github.com/microsoft/typescript-go/internal/checker"
)

// checkerSize returns the number of types and symbols past which a new checker takes over, since
// one keeps all that it has made. The syntax of a large project leaves less room for them.
func checkerSize(all *program) uint32 {
	const most, least, bytesPerType = 400_000, 100_000, 50
	bytes := 0
	for _, f := range all.files {
		if f.origin == fromTree {
			bytes += len(f.syntax.Text())
		}
	}
	return uint32(max(most-bytes/bytesPerType, least))
}

// A binding is one checker, with the definitions that it has found for its symbols.
type binding struct {
	*Project
	checker  *checker.Checker
	meanings map[*ast.Symbol]meaning
	maxSize  uint32
}

func newBinding(p *Project, all *program) *binding {
	c, _ := checker.NewChecker(all, nil)
	return &binding{p, c, map[*ast.Symbol]meaning{}, checkerSize(all)}
}

func (b *binding) isLarge() bool { return b.checker.TypeCount+b.checker.SymbolCount > b.maxSize }

// A meaning is what a symbol stands for.
type meaning struct {
	defs []definition
	// bound says that it is known to mean nothing else of the tree's, as a local or a library's symbol is.
	bound bool
}

// A definition is a Def, reached through one of its declarations.
type definition struct {
	file *file
	node *ast.Node
	sure bool
	// twofold says that its symbol is both a type and a value.
	twofold bool
}

func (d definition) def() *Def { return &d.file.defs[d.file.byNode[d.node]] }

func (b *binding) fileOf(n *ast.Node) *file { return b.files[ast.GetSourceFileOfNode(n).FileName()] }

// meaningOf takes nil for a name that has no symbol.
func (b *binding) meaningOf(symbol *ast.Symbol) meaning {
	m, known := b.meanings[symbol]
	if known || symbol == nil {
		return m
	}
	b.meanings[symbol] = meaning{bound: true} // values may lead in a circle
	if target := b.checker.SkipAlias(symbol); b.checker.IsUnknownSymbol(target) {
		m.bound = b.isForeign(symbol)
	} else if target != symbol {
		m = b.meaningOf(target)
	} else {
		m = b.declaredBy(symbol)
	}
	b.meanings[symbol] = m
	return m
}

func (b *binding) declaredBy(symbol *ast.Symbol) (m meaning) {
	twofold := symbol.Flags&ast.SymbolFlagsValue != 0 && symbol.Flags&(ast.SymbolFlagsInterface|ast.SymbolFlagsTypeAlias) != 0
	// A missing type gets a symbol without declarations.
	m.bound = symbol.CheckFlags&ast.CheckFlagsUnresolved == 0
	for _, declaration := range symbol.Declarations {
		f := b.fileOf(declaration)
		// An ignored file may have been built from source, and Object.defineProperty may hand out anything.
		if f.origin == fromDependency && b.isInTree(f.name) || ast.IsCallExpression(declaration) {
			m.bound = false
		}
		if f.origin != fromTree {
			continue
		}
		found := []definition{{file: f, node: declaration, sure: true, twofold: twofold}}
		switch {
		case f.byNode[declaration] == 0:
			found = b.passedOn(declaration)
		case found[0].def().Label == Field:
			found = append(found, b.passedOn(declaration)...)
		case f.syntax.IsDeclarationFile:
			found = append(found, b.implementationOf(found[0])...)
		}
		for _, d := range found {
			if !slices.ContainsFunc(m.defs, func(other definition) bool { return other.def() == d.def() }) {
				m.defs = append(m.defs, d)
			}
		}
	}
	return m
}

// passedOn returns the definitions whose value a declaration takes. They are sure where it is an
// import or an export in all but syntax, and elsewhere the value may have been replaced.
func (b *binding) passedOn(declaration *ast.Node) []definition {
	var value *ast.Symbol
	var sure bool
	switch declaration.Kind {
	case ast.KindShorthandPropertyAssignment:
		value, sure = b.checker.GetShorthandAssignmentValueSymbol(declaration), isExported(declaration.Parent)
	case ast.KindPropertyAssignment:
		value, sure = b.symbolOfValue(declaration.Initializer()), isExported(declaration.Parent)
	case ast.KindBindingElement:
		value, sure = b.destructured(declaration), isModuleValue(ast.GetRootDeclaration(declaration).Initializer())
	case ast.KindVariableDeclaration:
		value, sure = b.symbolOfValue(declaration.Initializer()), isModuleValue(declaration.Initializer())
	case ast.KindBinaryExpression:
		right := declaration.AsBinaryExpression().Right
		value, sure = b.symbolOfValue(right), isExported(right)
	case ast.KindExportAssignment:
		// A component is often exported inside wrappers, as in memo(Button).
		wrapped := valueOf(declaration.Expression())
		for ast.IsCallExpression(wrapped) && len(wrapped.Arguments()) > 0 {
			wrapped = valueOf(wrapped.Arguments()[0])
		}
		value = b.symbolOfValue(wrapped)
	}
	defs := slices.Clone(b.meaningOf(value).defs)
	if len(defs) > 0 && (ast.IsVariableDeclaration(declaration) || ast.IsBindingElement(declaration)) {
		sure = sure && !isReassigned(declaration)
	}
	for i := range defs {
		defs[i].sure = defs[i].sure && sure
	}
	return defs
}

// symbolOfValue returns nil unless a value is a name, a member or a required module.
func (b *binding) symbolOfValue(value *ast.Node) *ast.Symbol {
	if value == nil {
		return nil
	}
	if value = valueOf(value); ast.IsIdentifier(value) || b.names[lastName(value)] > 0 {
		return b.checker.GetSymbolAtLocation(value)
	} else if ast.IsInJSFile(value) && ast.IsRequireCall(value, true) {
		return b.checker.ResolveExternalModuleSymbol(b.checker.ResolveExternalModuleName(value.Arguments()[0]))
	}
	return nil
}

// destructured returns the member that an element of a pattern takes, or nil.
func (b *binding) destructured(element *ast.Node) *ast.Symbol {
	name := element.PropertyNameOrName()
	if !isNamedPart(element) || name == nil || !ast.IsIdentifier(name) || b.names[name.Text()] == 0 && name.Text() != "default" {
		return nil
	} else if symbol := element.Symbol(); symbol != nil && symbol.Flags&ast.SymbolFlagsAlias != 0 {
		return symbol
	}
	whole := b.checker.GetNonNullableType(b.checker.GetTypeAtLocation(element.Parent))
	return b.checker.GetPropertyOfType(b.checker.GetApparentType(whole), name.Text())
}

// implementationOf finds a declared definition in the JavaScript beside its declaration file, which imports never lead to.
func (b *binding) implementationOf(declared definition) []definition {
	extension := path.Ext(declared.file.name)
	script := b.files[strings.TrimSuffix(declared.file.name, ".d"+extension)+strings.Replace(extension, "ts", "js", 1)]
	if script == nil || script.origin != fromTree {
		return nil
	}
	return script.find(declared.def().Owner, declared.def().Name)
}

// declarationsOf returns the name that the declaration file of a script would have, or "".
func declarationsOf(script string) string {
	if extension := path.Ext(script); strings.HasSuffix(extension, "js") {
		return strings.TrimSuffix(script, extension) + ".d" + strings.Replace(extension, "js", "ts", 1)
	}
	return ""
}

// find returns the file's first definition with an owner and a name, if it has one. It is not sure.
func (f *file) find(owner, name string) []definition {
	var first *ast.Node
	for node, index := range f.byNode {
		if d := &f.defs[index]; d.Name == name && d.Owner == owner && (first == nil || node.Pos() < first.Pos()) {
			first = node
		}
	}
	if first == nil {
		return nil
	}
	return []definition{{file: f, node: first}}
}

// isForeign reports whether a symbol is imported from a module that is not the tree's, perhaps through its re-exports.
func (b *binding) isForeign(symbol *ast.Symbol) bool {
	const longestChain = 20
	for range longestChain {
		if symbol == nil || symbol.Flags&ast.SymbolFlagsAlias == 0 || len(symbol.Declarations) == 0 {
			break
		} else if b.importsForeign(symbol.Declarations[0]) {
			return true
		}
		symbol = b.checker.GetImmediateAliasedSymbol(symbol)
	}
	return false
}

func (b *binding) importsForeign(n *ast.Node) bool {
	specifier := specifierOf(n)
	return specifier != nil && b.fileOf(n).imports[specifier.Text()].foreign
}
