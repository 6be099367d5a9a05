package evidence

import (
	"go/ast"
	"go/token"
	"slices"
)

// A goWalker goes through one file, keeping track of scopes and of the types of expressions.
type goWalker struct {
	p     *goProgram
	file  *goFile
	lines *token.File
	// from is the definition being walked. While it is unknown, no mention is noted.
	from     int32
	locals   []goLocal
	mentions []mention
}

type goLocal struct {
	name string
	decl *goDecl
}

func (w *goWalker) enter() int     { return len(w.locals) }
func (w *goWalker) leave(mark int) { w.locals = w.locals[:mark] }

func (w *goWalker) bind(name ast.Expr, t *goType) {
	if id, ok := name.(*ast.Ident); ok {
		w.locals = append(w.locals, goLocal{id.Name, &goDecl{def: unknown, typ: t}})
	}
}

func (w *goWalker) local(name string) *goDecl {
	for _, l := range slices.Backward(w.locals) {
		if l.name == name {
			return l.decl
		}
	}
	return nil
}

func (w *goWalker) global(name string) *goDecl {
	d := w.p.lookup(w.file.pkg, name)
	for _, pkg := range w.file.dots {
		if d == nil && token.IsExported(name) {
			d = w.p.lookup(pkg, name)
		}
	}
	return d
}

// qualifier says whether e is a name from an imported package, and returns it if it is the project's.
func (w *goWalker) qualifier(e *ast.SelectorExpr) (*goPackage, bool) {
	id, ok := e.X.(*ast.Ident)
	if !ok || w.local(id.Name) != nil {
		return nil, false
	}
	pkg, ok := w.file.imports[id.Name]
	return pkg, ok
}

// line ignores //line directives, as the graph does.
func (w *goWalker) line(pos token.Pos) int32 {
	return int32(w.lines.PositionFor(pos, false).Line)
}

// note records that a name stands for d. A conversion is no call.
func (w *goWalker) note(name *ast.Ident, d *goDecl, call bool) {
	if w.from != unknown && d != nil && d.def != unknown {
		w.mentions = append(w.mentions, mention{from: w.from, to: d.def, name: unknown, line: w.line(name.Pos()), call: call && d.named == nil})
	}
}

// definition notes the mentions in a top-level declaration.
func (w *goWalker) definition(decl ast.Decl) {
	switch decl := decl.(type) {
	case *ast.FuncDecl:
		defer w.leave(w.enter())
		w.from = w.defOf(decl.Name, w.receiver(decl), decl)
		var recv *goType
		for _, field := range fieldsOf(decl.Recv) {
			recv = w.typ(field.Type)
		}
		w.signature(decl.Type)
		for _, field := range fieldsOf(decl.Recv) {
			for _, name := range field.Names {
				w.bind(name, recv)
			}
		}
		if decl.Body != nil {
			w.block(decl.Body.List)
		}
	case *ast.GenDecl:
		for _, spec := range decl.Specs {
			switch spec := spec.(type) {
			case *ast.TypeSpec:
				w.from = w.defOf(spec.Name, "", spec)
				w.underlying(spec)
			case *ast.ValueSpec:
				w.from = w.defOf(spec.Names[0], "", spec)
				w.typ(spec.Type)
				w.values(spec.Values)
			}
		}
	}
}

func (w *goWalker) block(list []ast.Stmt) {
	defer w.leave(w.enter())
	for _, s := range list {
		w.stmt(s)
	}
}

func (w *goWalker) stmt(s ast.Stmt) {
	switch s := s.(type) {
	case nil, *ast.BranchStmt:
	case *ast.AssignStmt:
		if types := w.values(s.Rhs); s.Tok == token.DEFINE {
			for i, name := range s.Lhs {
				w.bind(name, nth(types, i))
			}
		} else {
			w.values(s.Lhs)
		}
	case *ast.DeclStmt:
		if decl, ok := s.Decl.(*ast.GenDecl); ok {
			for _, spec := range decl.Specs {
				w.localSpec(spec)
			}
		}
	case *ast.LabeledStmt:
		w.stmt(s.Stmt)
	case *ast.RangeStmt:
		defer w.leave(w.enter())
		if t := w.p.core(w.expr(s.X)); s.Tok != token.DEFINE {
			w.values([]ast.Expr{s.Key, s.Value})
		} else if t == foreign {
			w.bind(s.Key, foreign)
			w.bind(s.Value, foreign)
		} else {
			w.bind(s.Key, t.key)
			w.bind(s.Value, t.elem)
		}
		w.stmt(s.Body)
	case *ast.TypeSwitchStmt:
		w.typeSwitch(s)
	default:
		// The rest have their parts in order of scope, and bind nothing outside themselves.
		defer w.leave(w.enter())
		ast.Inspect(s, func(n ast.Node) bool {
			if part, ok := n.(ast.Stmt); ok && part != s {
				w.stmt(part)
			} else if e, ok := n.(ast.Expr); ok {
				w.expr(e)
			}
			return n == s
		})
	}
}

func (w *goWalker) localSpec(spec ast.Spec) {
	switch spec := spec.(type) {
	case *ast.TypeSpec:
		t := &goType{pkg: w.file.pkg, alias: spec.Assign.IsValid()}
		w.locals = append(w.locals, goLocal{spec.Name.Name, typeDecl(w.node(spec.Name), t)})
		t.under = w.underlying(spec)
	case *ast.ValueSpec:
		declared, types := w.typ(spec.Type), w.values(spec.Values)
		for i, name := range spec.Names {
			if spec.Type == nil {
				declared = nth(types, i)
			}
			w.bind(name, declared)
		}
	}
}

func (w *goWalker) typeSwitch(s *ast.TypeSwitchStmt) {
	defer w.leave(w.enter())
	w.stmt(s.Init)
	w.stmt(s.Assign)
	for _, clause := range s.Body.List {
		clause, ok := clause.(*ast.CaseClause)
		if !ok {
			continue
		}
		mark := w.enter()
		for _, e := range clause.List {
			t := w.typ(e)
			if assign, ok := s.Assign.(*ast.AssignStmt); ok && len(clause.List) == 1 {
				w.bind(assign.Lhs[0], t)
			}
		}
		w.block(clause.Body)
		w.leave(mark)
	}
}

func nth(types []*goType, i int) *goType {
	if i < len(types) {
		return types[i]
	}
	if len(types) == 1 && types[0] == foreign {
		return foreign
	}
	return nil
}
