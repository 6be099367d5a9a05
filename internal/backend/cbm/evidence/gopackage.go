package evidence

import (
	"bytes"
	"go/ast"
	"go/parser"
	"go/token"
	"path"
	"strconv"
	"strings"

	"golang.org/x/mod/modfile"
)

// A goProgram holds the declarations of the project's Go packages, read as they are needed.
// It stands in for go/types, which needs every dependency and many times the memory.
type goProgram struct {
	r        *Reader
	dirs     map[string]*goDir
	modules  map[string]string // directory by module path
	imported map[string]*goPackage
}

// A goDir may hold a library, its external tests and programs such as generators.
type goDir struct {
	files             []int32
	loaded            bool
	lib, tests, mains goPackage
}

type goPackage struct {
	dir   *goDir
	name  string
	decls map[string]*goDecl
	types map[string]*goType
}

// A goFile is the scope between a package and its functions.
type goFile struct {
	id  int32
	pkg *goPackage
	// imports holds nil for a package outside the project.
	imports map[string]*goPackage
	dots    []*goPackage
}

func newGoProgram(r *Reader) *goProgram {
	p := &goProgram{r: r, dirs: map[string]*goDir{}, modules: map[string]string{}, imported: map[string]*goPackage{}}
	seen := map[string]bool{}
	for i, file := range r.files {
		if languageOf(file) != golang {
			continue
		}
		name := path.Dir(file)
		if p.dirs[name] == nil {
			d := &goDir{}
			d.lib.dir, d.tests.dir, d.mains.dir = d, d, d
			p.dirs[name] = d
		}
		p.dirs[name].files = append(p.dirs[name].files, int32(i))
		for ; !seen[name]; name = path.Dir(name) {
			seen[name] = true
			module := modfile.ModulePath(bytes.TrimPrefix(r.source(path.Join(name, "go.mod")), []byte(byteOrderMark)))
			if old, ok := p.modules[module]; module != "" && (!ok || len(name) < len(old)) {
				p.modules[module] = name
			}
		}
	}
	return p
}

// locate returns the project's package of an import path, or nil.
func (p *goProgram) locate(importPath string) *goPackage {
	pkg, ok := p.imported[importPath]
	if ok {
		return pkg
	}
	if d := p.directory(importPath); d != nil {
		pkg = &d.lib
		for _, id := range d.files {
			file := p.r.files[id]
			f, err := parser.ParseFile(token.NewFileSet(), file, string(p.r.source(file)), parser.PackageClauseOnly)
			if err == nil && d.packageOf(f.Name.Name) == pkg {
				pkg.name = f.Name.Name
				break
			}
		}
	}
	p.imported[importPath] = pkg
	return pkg
}

func (p *goProgram) directory(importPath string) *goDir {
	for module := importPath; module != "." && module != "/"; module = path.Dir(module) {
		if dir, ok := p.modules[module]; ok {
			return p.dirs[path.Join(dir, strings.TrimPrefix(importPath, module))]
		}
	}
	if dir, ok := p.modules["std"]; ok {
		return p.dirs[path.Join(dir, importPath)]
	}
	// Without a go.mod the root lies somewhere inside a module.
	for rest := importPath; len(p.modules) == 0 && strings.Contains(rest, "/"); {
		_, rest, _ = strings.Cut(rest, "/")
		if d := p.dirs[rest]; d != nil && strings.Contains(importPath, ".") {
			return d
		}
	}
	return nil
}

func (d *goDir) packageOf(name string) *goPackage {
	switch {
	case name == "main":
		return &d.mains
	case strings.HasSuffix(name, "_test"):
		return &d.tests
	}
	return &d.lib
}

// parse returns a walker at the top of a file, and as much of its syntax as parses.
func (p *goProgram) parse(id int32, src []byte) (*goWalker, *ast.File) {
	fset := token.NewFileSet()
	f, _ := parser.ParseFile(fset, "", string(src), parser.SkipObjectResolution)
	if f == nil || f.Name == nil || f.Name.Name == "" {
		return nil, nil
	}
	file := &goFile{id: id, pkg: p.dirs[path.Dir(p.r.files[id])].packageOf(f.Name.Name), imports: map[string]*goPackage{}}
	for _, spec := range f.Imports {
		importPath, _ := strconv.Unquote(spec.Path.Value)
		pkg, name := p.locate(importPath), path.Base(importPath)
		if spec.Name != nil {
			name = spec.Name.Name
		} else if pkg != nil {
			name = pkg.name
		}
		if name == "." && pkg != nil {
			file.dots = append(file.dots, pkg)
		}
		file.imports[name] = pkg
	}
	return &goWalker{p: p, file: file, lines: fset.File(f.FileStart), from: unknown}, f
}

// load reads the declarations of a package's directory, once.
func (p *goProgram) load(pkg *goPackage) {
	if pkg.dir.loaded {
		return
	}
	pkg.dir.loaded = true
	for _, id := range pkg.dir.files {
		if w, f := p.parse(id, p.r.source(p.r.files[id])); w != nil {
			for _, decl := range f.Decls {
				w.declare(decl)
			}
		}
	}
}

func (p *goProgram) lookup(pkg *goPackage, name string) *goDecl {
	p.load(pkg)
	return pkg.decls[name]
}

func (p *goProgram) read(id int32, src []byte) Reading {
	w, f := p.parse(id, src)
	if w == nil {
		return Reading{}
	}
	p.load(w.file.pkg)
	for _, decl := range f.Decls {
		w.definition(decl)
	}
	return Reading{read: true, mentions: w.mentions}
}

// declare enters a top-level declaration into its package.
func (w *goWalker) declare(decl ast.Decl) {
	pkg := w.file.pkg
	switch decl := decl.(type) {
	case *ast.FuncDecl:
		defer w.leave(w.enter())
		owner := w.receiver(decl)
		d := &goDecl{def: w.defOf(decl.Name, owner, decl), typ: w.signature(decl.Type)}
		if owner == "" {
			w.p.put(&pkg.decls, decl.Name.Name, d)
		} else {
			w.p.put(&pkg.named(owner).members, decl.Name.Name, d)
		}
	case *ast.GenDecl:
		var last *goType // a constant with no value repeats the one before it
		for _, spec := range decl.Specs {
			switch spec := spec.(type) {
			case *ast.TypeSpec:
				t := pkg.named(spec.Name.Name)
				d := typeDecl(w.defOf(spec.Name, "", spec), t)
				if under := w.underlying(spec); w.p.put(&pkg.decls, spec.Name.Name, d) {
					t.under, t.alias = under, spec.Assign.IsValid()
				}
			case *ast.ValueSpec:
				if spec.Type != nil || len(spec.Values) > 0 {
					last = w.typ(spec.Type)
				}
				for i, name := range spec.Names {
					d := &goDecl{def: w.defOf(name, "", spec), typ: last}
					if last == nil && len(spec.Values) == len(spec.Names) {
						d.value, d.file = head(spec.Values[i]), w.file
					}
					w.p.put(&pkg.decls, name.Name, d)
				}
			}
		}
	}
}

// put adds a declaration. Of those that build constraints choose between, the one in the graph stands for all.
func (p *goProgram) put(scope *map[string]*goDecl, name string, d *goDecl) bool {
	if old := (*scope)[name]; old != nil && (p.r.defs[old.def].Label != "" || p.r.defs[d.def].Label == "") {
		return false
	}
	if *scope == nil {
		*scope = map[string]*goDecl{}
	}
	(*scope)[name] = d
	return true
}

// head returns as much of an initial value as tells its type, so that the rest can be freed.
func head(e ast.Expr) ast.Expr {
	switch e := e.(type) {
	case *ast.Ident:
		return e
	case *ast.SelectorExpr:
		return &ast.SelectorExpr{X: head(e.X), Sel: e.Sel}
	case *ast.UnaryExpr:
		return head(e.X)
	case *ast.CompositeLit:
		return &ast.CompositeLit{Type: e.Type}
	case *ast.CallExpr:
		if id, ok := e.Fun.(*ast.Ident); ok && (id.Name == "new" || id.Name == "make") {
			return e
		}
		return &ast.CallExpr{Fun: head(e.Fun)}
	}
	return nil
}

// defOf returns the Def of a declaration. CBM keeps one node for all the functions and methods
// of a package that share a name, so that the others get hidden Defs.
func (w *goWalker) defOf(name *ast.Ident, owner string, decl ast.Node) int32 {
	if id := w.node(name); id != unknown {
		return id
	}
	r := w.p.r
	for _, id := range r.named[name.Name] {
		// The file has changed since it was indexed.
		if d := r.defs[id]; d.File == w.file.id && d.Owner == owner && name.Name != "init" && name.Name != "_" {
			return id
		}
	}
	return r.hidden(Def{Name: name.Name, Owner: owner, File: w.file.id, Start: w.line(name.Pos()), End: w.line(decl.End())})
}

// node returns the graph's Def of the name that is declared here, or unknown.
func (w *goWalker) node(name *ast.Ident) int32 {
	line := w.line(name.Pos())
	for _, id := range w.p.r.named[name.Name] {
		if d := &w.p.r.defs[id]; d.File == w.file.id && d.Start <= line && line <= d.End {
			return id
		}
	}
	return unknown
}
