package compiler

import (
	"hash/maphash"

	"github.com/microsoft/typescript-go/internal/ast"
)

// An outline is what a file shows to others, and all the words that it uses.
type outline struct {
	pieces []piece
	words  words
	// sum covers all that the types in other files could depend on.
	sum uint64
}

// A piece is a statement, or a member of a class or an interface, without the code that no type depends on.
type piece struct {
	sum                uint64
	declares, mentions []word
	audience           audience
	// passes is the specifier whose exports it all exports again.
	passes string
	// isAlias says that it only imports or exports what is declared elsewhere.
	isAlias bool
	// bases are those of its mentions that a class or an interface extends.
	bases []word
}

// An audience is the files that see what a piece declares.
type audience uint8

const (
	ownFile audience = iota
	importers
	allFiles
)

var seed = maphash.MakeSeed()

func (f *file) outlined() *outline {
	if f.outline != nil {
		return f.outline
	}
	f.outline = &outline{words: words{}}
	var visit ast.Visitor
	visit = func(n *ast.Node) bool {
		eachWord(n, true, func(w word) { f.outline.words[w] = true })
		return n.ForEachChild(visit)
	}
	for _, statement := range f.syntax.Statements.Nodes {
		visit(statement)
		f.outlineStatement(statement)
	}
	f.outline.sum = sumOf(f.syntax.AsNode(), isHiddenBody, func(*ast.Node) {})
	return f.outline
}

func (f *file) outlineStatement(statement *ast.Node) {
	seenBy := ownFile
	switch {
	case f.isGlobal(), ast.IsAmbientModule(statement):
		seenBy = allFiles
	case ast.HasSyntacticModifier(statement, ast.ModifierFlagsExport), ast.IsExportDeclaration(statement), ast.IsExportAssignment(statement):
		seenBy = importers
	}
	declares := declaredIn(statement)
	if ast.HasSyntacticModifier(statement, ast.ModifierFlagsDefault) || ast.IsExportAssignment(statement) {
		declares = append(declares, word{plain, "default"})
	}
	switch {
	case ast.IsClassDeclaration(statement), ast.IsInterfaceDeclaration(statement):
		f.outlineMembers(statement, declares, seenBy)
	case ast.IsExportDeclaration(statement) && statement.AsExportDeclaration().ExportClause == nil && ast.IsStringLiteral(statement.ModuleSpecifier()):
		f.addPiece(statement, piece{declares: []word{everything}, audience: importers, passes: statement.ModuleSpecifier().Text(), isAlias: true}, nil)
	case ast.IsImportDeclaration(statement), ast.IsExportDeclaration(statement):
		f.outlineImports(statement, seenBy)
	case f.syntax.CommonJSModuleIndicator != nil && mentionsExports(statement):
		f.addPiece(statement, piece{declares: append(declares, everything), audience: importers, isAlias: true}, nil)
	case len(declares) > 0:
		f.addPiece(statement, piece{declares: declares, audience: seenBy, isAlias: onlyNames(statement)}, nil)
	}
}

// outlineImports makes a piece of each name, so that a change to one does not reach the users of the others.
func (f *file) outlineImports(statement *ast.Node, seenBy audience) {
	specifier := ""
	if from := statement.ModuleSpecifier(); from != nil && ast.IsStringLiteral(from) {
		specifier = from.Text()
	}
	var visit ast.Visitor
	visit = func(n *ast.Node) bool {
		var taken word
		switch n.Kind {
		case ast.KindImportClause:
			taken = word{plain, "default"}
		case ast.KindImportSpecifier, ast.KindExportSpecifier:
			taken = word{plain, n.PropertyNameOrName().Text()}
		case ast.KindNamespaceImport, ast.KindNamespaceExport:
			taken = word{allOf, specifier}
		}
		if taken.text != "" && nameOf(n) != "" {
			p := piece{declares: []word{{plain, nameOf(n)}}, mentions: []word{taken, {anyOf, specifier}}, audience: seenBy, isAlias: true}
			p.sum = maphash.Comparable(seed, [...]any{p.declares[0], taken, specifier, seenBy})
			f.outline.pieces = append(f.outline.pieces, p)
		}
		return n.ForEachChild(visit)
	}
	statement.ForEachChild(visit)
}

// outlineMembers makes a piece of each member, so that a change to one reaches only the files that name it.
func (f *file) outlineMembers(holder *ast.Node, declares []word, seenBy audience) {
	apart := func(n *ast.Node) bool {
		return n.Parent == holder && (ast.IsClassElement(n) || ast.IsTypeElement(n)) && nameOf(n) != ""
	}
	var bases []word
	for _, base := range ast.GetExtendsHeritageClauseElements(holder) {
		bases = append(bases, word{plain, lastName(base.Expression())})
	}
	f.addPiece(holder, piece{declares: append(declares, declaredMembers(holder, apart)...), audience: seenBy, bases: bases}, apart)
	for _, m := range holder.Members() {
		if apart(m) {
			p := piece{declares: append(declaredMembers(m, nil), word{member, nameOf(m)}), audience: allFiles}
			if ast.IsPrivateIdentifier(m.Name()) || ast.HasSyntacticModifier(m, ast.ModifierFlagsPrivate) {
				p.audience = ownFile
			}
			f.addPiece(m, p, nil)
			f.outline.pieces[len(f.outline.pieces)-1].sum ^= maphash.String(seed, nameOf(holder))
		}
	}
}

// addPiece gives a piece its sum and its mentions, from all below a node that is not apart.
func (f *file) addPiece(root *ast.Node, p piece, apart func(*ast.Node) bool) {
	mentions := words{}
	p.sum = sumOf(root, func(n *ast.Node) bool { return apart != nil && apart(n) || isPlainCall(n) || isHiddenBody(n) }, func(n *ast.Node) {
		eachWord(n, false, func(w word) {
			if !mentions[w] && (p.passes == "" || w.space == anyOf) {
				mentions[w], p.mentions = true, append(p.mentions, w)
			}
		})
	})
	f.outline.pieces = append(f.outline.pieces, p)
}

// sumOf hashes the syntax below a node, without its spacing and comments, and shows each node that it takes.
func sumOf(root *ast.Node, skip func(*ast.Node) bool, show func(*ast.Node)) uint64 {
	var sum maphash.Hash
	sum.SetSeed(seed)
	var visit ast.Visitor
	visit = func(n *ast.Node) bool {
		if skip(n) {
			return false
		}
		maphash.WriteComparable(&sum, [...]uint32{uint32(n.Kind), uint32(n.Flags & (ast.NodeFlagsBlockScoped | ast.NodeFlagsOptionalChain))})
		switch {
		case n.Kind == ast.KindJsxText:
		case ast.IsMemberName(n), ast.IsLiteralKind(n.Kind), ast.IsTemplateLiteralKind(n.Kind):
			sum.WriteString(n.Text())
		case ast.IsPrefixUnaryExpression(n):
			maphash.WriteComparable(&sum, n.AsPrefixUnaryExpression().Operator)
		case ast.IsTypeOperatorNode(n):
			maphash.WriteComparable(&sum, n.AsTypeOperatorNode().Operator)
		case ast.IsHeritageClause(n):
			maphash.WriteComparable(&sum, n.AsHeritageClause().Token)
		}
		show(n)
		n.ForEachChild(visit)
		_ = sum.WriteByte(0)
		return false
	}
	visit(root)
	return sum.Sum64()
}
