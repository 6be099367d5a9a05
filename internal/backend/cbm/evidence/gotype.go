package evidence

import "go/ast"

// A goType is as much of a type as it takes to find a member. Pointers are what they point to,
// and nil is a type that could not be worked out.
type goType struct {
	// pkg declares a named type, whose under is set once pkg is loaded.
	pkg   *goPackage
	under *goType
	alias bool

	iface     bool
	members   map[string]*goDecl
	embeds    []*goType
	key, elem *goType
	results   []*goType
}

// foreign is any type from outside the project: none of its members is ours.
var foreign = &goType{}

// A goDecl is what a name stands for.
type goDecl struct {
	def int32
	// typ is, for a type, that of the conversion to it.
	typ *goType
	// named is the type that the declaration names, if it names one.
	named *goType
	// value is a package variable's initial value in file, until its type is worked out.
	value ast.Expr
	file  *goFile
}

// maxDepth ends the search through embedded and underlying types, which broken code can make circular.
const maxDepth = 6

func typeDecl(def int32, t *goType) *goDecl {
	return &goDecl{def: def, typ: conversion(t), named: t}
}

func conversion(t *goType) *goType { return &goType{results: []*goType{t}} }

// named returns a package's type, which need not have been declared yet.
func (pkg *goPackage) named(name string) *goType {
	if pkg.types[name] == nil {
		if pkg.types == nil {
			pkg.types = map[string]*goType{}
		}
		pkg.types[name] = &goType{pkg: pkg}
	}
	return pkg.types[name]
}

// core returns the type below all names, which is empty when it is not known.
func (p *goProgram) core(t *goType) *goType {
	for depth := 0; t != nil && depth < maxDepth; depth++ {
		if t.pkg == nil {
			return t
		}
		p.load(t.pkg)
		t = t.under
	}
	return &goType{}
}

// member finds a field or method, the shallowest first. Without one, open says
// whether a type that is not known might still have it.
func (p *goProgram) member(t *goType, name string) (d *goDecl, dynamic, open bool) {
	const maxWidth = 64
	level := []*goType{t}
	for depth := 0; len(level) > 0 && depth < maxDepth; depth++ {
		var next []*goType
		for _, t := range level[:min(len(level), maxWidth)] {
			if t == nil {
				open = true
				continue
			}
			core := p.core(t)
			if d := t.members[name]; d != nil {
				return d, t.iface, false
			}
			if t.alias {
				next = append(next, t.under)
				continue
			}
			if d := core.members[name]; d != nil {
				return d, core.iface, false
			}
			next = append(next, core.embeds...)
		}
		level = next
	}
	return nil, false, open
}

// typeOf returns the type of what a declaration names.
func (p *goProgram) typeOf(d *goDecl) *goType {
	if value := d.value; value != nil {
		d.value = nil
		d.typ = (&goWalker{p: p, file: d.file, from: unknown}).expr(value)
	}
	return d.typ
}

var predeclared = set(`any bool byte comparable complex64 complex128 error float32 float64 int int8 int16 int32 int64
	rune string uint uint8 uint16 uint32 uint64 uintptr`)

// typ returns the type that e spells, and notes the names in it.
func (w *goWalker) typ(e ast.Expr) *goType {
	switch e := e.(type) {
	case *ast.Ident:
		if d := w.local(e.Name); d != nil {
			w.note(e, d, false)
			return d.named
		}
		if w.from != unknown {
			if d := w.global(e.Name); d != nil {
				w.note(e, d, false)
				return d.named
			}
		}
		if predeclared[e.Name] {
			return foreign
		}
		return w.file.pkg.named(e.Name)
	case *ast.SelectorExpr:
		if pkg, _ := w.qualifier(e); pkg != nil {
			if w.from != unknown {
				w.note(e.Sel, w.p.lookup(pkg, e.Sel.Name), false)
			}
			return pkg.named(e.Sel.Name)
		}
		return foreign
	case *ast.StarExpr:
		return w.typ(e.X)
	case *ast.ParenExpr:
		return w.typ(e.X)
	case *ast.IndexExpr:
		return w.instance(e.X, e.Index)
	case *ast.IndexListExpr:
		return w.instance(e.X, e.Indices...)
	case *ast.Ellipsis:
		return &goType{key: foreign, elem: w.typ(e.Elt)}
	case *ast.ArrayType:
		if w.from != unknown {
			w.expr(e.Len)
		}
		return &goType{key: foreign, elem: w.typ(e.Elt)}
	case *ast.MapType:
		return &goType{key: w.typ(e.Key), elem: w.typ(e.Value)}
	case *ast.ChanType:
		elem := w.typ(e.Value)
		return &goType{key: elem, elem: elem}
	case *ast.FuncType:
		defer w.leave(w.enter())
		return w.signature(e)
	case *ast.StructType:
		return w.fields(e.Fields, false)
	case *ast.InterfaceType:
		return w.fields(e.Methods, true)
	case *ast.BinaryExpr: // a union in a constraint
		w.typ(e.X)
		w.typ(e.Y)
	case *ast.UnaryExpr:
		w.typ(e.X)
	}
	return nil
}

// instance returns a generic type. A foreign one may hand back its arguments, and so is not known.
func (w *goWalker) instance(generic ast.Expr, args ...ast.Expr) *goType {
	for _, arg := range args {
		w.typ(arg)
	}
	if t := w.typ(generic); t != foreign {
		return t
	}
	return nil
}

func (w *goWalker) fields(list *ast.FieldList, iface bool) *goType {
	t := &goType{iface: iface, members: map[string]*goDecl{}}
	for _, field := range fieldsOf(list) {
		ft := w.typ(field.Type)
		for _, name := range field.Names {
			d := &goDecl{def: unknown, typ: ft}
			if iface && w.lines != nil {
				d.def = w.node(name)
			}
			t.members[name.Name] = d
		}
		if len(field.Names) == 0 {
			t.embeds = append(t.embeds, ft)
			if name, _ := baseName(field.Type); !iface {
				t.members[name] = &goDecl{def: unknown, typ: ft}
			}
		}
	}
	return t
}

// signature returns a function's type, and binds its parameters in the current scope.
func (w *goWalker) signature(f *ast.FuncType) *goType {
	w.typeParams(f.TypeParams)
	t := &goType{}
	var names []goLocal
	for _, list := range []*ast.FieldList{f.Params, f.Results} {
		for _, field := range fieldsOf(list) {
			ft := w.typ(field.Type)
			for _, name := range field.Names {
				names = append(names, goLocal{name.Name, &goDecl{def: unknown, typ: ft}})
			}
			for i := 0; list == f.Results && i < max(1, len(field.Names)); i++ {
				t.results = append(t.results, ft)
			}
		}
	}
	w.locals = append(w.locals, names...)
	return t
}

func (w *goWalker) typeParams(list *ast.FieldList) {
	for _, field := range fieldsOf(list) {
		for _, name := range field.Names {
			w.bind(name, nil)
		}
		w.typ(field.Type)
	}
}

func (w *goWalker) underlying(spec *ast.TypeSpec) *goType {
	defer w.leave(w.enter())
	w.typeParams(spec.TypeParams)
	return w.typ(spec.Type)
}

// receiver returns the name of a method's type, and binds that type's parameters.
func (w *goWalker) receiver(f *ast.FuncDecl) (owner string) {
	for _, field := range fieldsOf(f.Recv) {
		var params []ast.Expr
		owner, params = baseName(field.Type)
		for _, param := range params {
			w.bind(param, nil)
		}
	}
	return owner
}

// baseName returns T and the arguments of a type such as *pkg.T[A, B].
func baseName(e ast.Expr) (name string, args []ast.Expr) {
	for {
		switch x := e.(type) {
		case *ast.Ident:
			return x.Name, args
		case *ast.SelectorExpr:
			return x.Sel.Name, args
		case *ast.StarExpr:
			e = x.X
		case *ast.ParenExpr:
			e = x.X
		case *ast.IndexExpr:
			e, args = x.X, []ast.Expr{x.Index}
		case *ast.IndexListExpr:
			e, args = x.X, x.Indices
		default:
			return "", nil
		}
	}
}

func fieldsOf(list *ast.FieldList) []*ast.Field {
	if list == nil {
		return nil
	}
	return list.List
}
