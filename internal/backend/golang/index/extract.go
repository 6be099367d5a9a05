package index

import (
	"go/ast"
	"go/token"
	"go/types"
)

// A site is where a name is declared. Unlike a types.Object, it is the same in
// every unit that holds the file.
type site struct {
	file   string
	offset int32
}

// facts are all that is kept of one file.
type facts struct {
	file string
	// defs starts with the file itself, which owns the references of blank declarations.
	defs []definition
	refs []reference
	// external says that the file is in a _test package.
	external bool

	skipped string
	flaws   [][2]int
	// reason is the message of the first flaw.
	reason string
}

type definition struct {
	Node
	offset int32
	// methods is the method set of a type that has one.
	methods *methodSet
}

type reference struct {
	from, line int32 // from is an index of defs
	kind       Kind
	to         site
	// For a Dispatch, the interface and the id of the method that is called.
	through *methodSet
	method  string
}

func (f *facts) flaw(from, to int, reason string) {
	f.flaws = append(f.flaws, [2]int{from, to})
	if f.reason == "" {
		f.reason = reason
	}
}

// An extractor gathers the facts of a unit's files, one after the other.
type extractor struct {
	fset      *token.FileSet
	info      *types.Info
	contracts map[*types.Interface]*methodSet

	tokens *token.File
	facts  *facts
}

const wholeFile = 0

func (x *extractor) file(file *ast.File) {
	x.facts.defs = []definition{{Node: Node{Label: File}, offset: -1}}
	x.facts.external = isExternalTest(x.facts.file, file.Name.Name)
	for _, decl := range file.Decls {
		switch decl := decl.(type) {
		case *ast.FuncDecl:
			label, receiver := Function, ""
			if decl.Recv.NumFields() > 0 {
				label, receiver = Method, baseName(decl.Recv.List[0].Type)
			}
			x.references(x.define(decl.Name, label, receiver, decl), decl)
		case *ast.GenDecl:
			for _, spec := range decl.Specs {
				switch spec := spec.(type) {
				case *ast.TypeSpec:
					x.typeSpec(spec)
				case *ast.ValueSpec:
					x.valueSpec(spec)
				}
			}
		}
	}
}

func (x *extractor) define(name *ast.Ident, label, receiver string, extent ast.Node) int32 {
	if name.Name == "_" {
		return wholeFile
	}
	start := lineOf(x.tokens, extent.Pos())
	x.facts.defs = append(x.facts.defs, definition{
		Node: Node{
			Name: name.Name, Label: label, Receiver: receiver,
			Start: int32(start), End: int32(max(start, lineOf(x.tokens, extent.End()-1))),
		},
		offset: int32(x.tokens.Offset(name.Pos())),
	})
	return int32(len(x.facts.defs) - 1)
}

func (x *extractor) typeSpec(spec *ast.TypeSpec) {
	label := Type
	literal, _ := spec.Type.(*ast.InterfaceType)
	if literal != nil {
		label = Interface
	} else if _, ok := spec.Type.(*ast.StructType); ok {
		label = Struct
	}
	self := x.define(spec.Name, label, "", spec)
	if obj := x.info.Defs[spec.Name]; obj != nil && self != wholeFile && !spec.Assign.IsValid() {
		x.facts.defs[self].methods = x.methodsOf(obj.Type())
	}
	if literal == nil || self == wholeFile {
		x.references(self, spec)
		return
	}
	if spec.TypeParams != nil {
		x.references(self, spec.TypeParams)
	}
	for _, field := range literal.Methods.List {
		if len(field.Names) == 0 {
			x.references(self, field)
		} else {
			x.references(x.define(field.Names[0], Method, spec.Name.Name, field), field)
		}
	}
}

func (x *extractor) valueSpec(spec *ast.ValueSpec) {
	for i, name := range spec.Names {
		self := x.define(name, Variable, "", spec)
		if spec.Type != nil {
			x.references(self, spec.Type)
		}
		if len(spec.Values) == len(spec.Names) {
			x.references(self, spec.Values[i])
		} else if len(spec.Values) > 0 {
			x.references(self, spec.Values[0])
		}
	}
}

// references records what the syntax under root refers to.
func (x *extractor) references(from int32, root ast.Node) {
	var called map[*ast.Ident]bool
	for n := range ast.Preorder(root) {
		switch n := n.(type) {
		case *ast.CallExpr:
			if name, selector := callee(n.Fun); name != nil {
				if called == nil {
					called = map[*ast.Ident]bool{}
				}
				called[name] = true
				x.dispatch(from, selector)
			}
		case *ast.Ident:
			obj := x.info.Uses[n]
			to, ok := x.siteOf(obj)
			if !ok {
				continue
			}
			kind := Use
			if _, conversion := obj.(*types.TypeName); called[n] && !conversion && !isTable(obj) {
				kind = Call
			}
			x.facts.refs = append(x.facts.refs, reference{from: from, line: int32(lineOf(x.tokens, n.Pos())), kind: kind, to: to})
		}
	}
}

// dispatch records the call of a selector, if that is a method of an interface.
func (x *extractor) dispatch(from int32, selector *ast.SelectorExpr) {
	selection := x.info.Selections[selector]
	if selection == nil {
		return
	}
	method, ok := selection.Obj().(*types.Func)
	if !ok || method.Signature().Recv() == nil {
		return
	}
	// The operand's interface admits fewer types than the one that it got the method from.
	contract, ok := selection.Recv().Underlying().(*types.Interface)
	if !ok {
		contract, ok = method.Signature().Recv().Type().Underlying().(*types.Interface)
	}
	if ok {
		x.facts.refs = append(x.facts.refs, reference{
			from: from, line: int32(lineOf(x.tokens, selector.Sel.Pos())), kind: Dispatch,
			through: x.contract(contract), method: method.Id(),
		})
	}
}

// siteOf places an object that may be a definition of the tree. The members of a
// generic's instance have the position of their origin.
func (x *extractor) siteOf(obj types.Object) (site, bool) {
	if obj == nil || obj.Pkg() == nil {
		return site{}, false
	}
	if _, isFunc := obj.(*types.Func); !isFunc && obj.Parent() != obj.Pkg().Scope() {
		return site{}, false
	}
	tokens := x.fset.File(obj.Pos())
	if tokens == nil || tokens.Name() == "" {
		return site{}, false
	}
	return site{tokens.Name(), int32(tokens.Offset(obj.Pos()))}, true
}

// callee finds the name that a call applies, behind parentheses and type arguments.
func callee(fun ast.Expr) (*ast.Ident, *ast.SelectorExpr) {
	switch fun := ast.Unparen(fun).(type) {
	case *ast.Ident:
		return fun, nil
	case *ast.SelectorExpr:
		return fun.Sel, fun
	case *ast.IndexExpr:
		return callee(fun.X)
	case *ast.IndexListExpr:
		return callee(fun.X)
	}
	return nil, nil
}

// isTable tells handlers[i](), which only reads handlers, from a call of a function variable.
func isTable(obj types.Object) bool {
	if _, isFunc := obj.(*types.Func); isFunc {
		return false
	}
	_, callable := obj.Type().Underlying().(*types.Signature)
	return !callable
}

// baseName is the name of a receiver's type.
func baseName(receiver ast.Expr) string {
	if star, ok := ast.Unparen(receiver).(*ast.StarExpr); ok {
		receiver = star.X
	}
	if name, _ := callee(receiver); name != nil {
		return name.Name
	}
	return ""
}
