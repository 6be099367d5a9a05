package main

import (
	"context"
	"fmt"
	"go/ast"
	"go/token"
	"go/types"
	"io/fs"
	"os"
	"path/filepath"
	"slices"

	"golang.org/x/tools/go/packages"
)

// goTruth type-checks each module below root, with its tests, for this platform.
func goTruth(ctx context.Context, root string) (truth, error) {
	c := &goChecker{root: root, seen: map[string]bool{}}
	err := filepath.WalkDir(root, func(name string, d fs.DirEntry, err error) error {
		if err != nil || d.Name() != "go.mod" {
			return err
		}
		c.fset = token.NewFileSet()
		pkgs, err := packages.Load(&packages.Config{
			Context: ctx, Dir: filepath.Dir(name), Tests: true, Fset: c.fset, Mode: packages.LoadAllSyntax,
			Env: append(os.Environ(), "GOWORK=off", "CGO_ENABLED=0"),
		}, "./...")
		if err != nil {
			fmt.Fprintf(os.Stderr, "not judging the module %s: %v\n", name, err)
		}
		for _, pkg := range pkgs {
			if len(pkg.Errors) > 0 {
				fmt.Fprintf(os.Stderr, "not judging the package %s: %v\n", pkg.ID, pkg.Errors[0])
				continue
			}
			for _, f := range pkg.Syntax {
				c.file(f, pkg.TypesInfo)
			}
		}
		return ctx.Err()
	})
	if err == nil && len(c.Files) == 0 {
		err = fmt.Errorf("no Go package below %s type-checks", root)
	}
	defined := map[place]bool{}
	for _, d := range c.Definitions {
		defined[d.place] = true
	}
	c.References = slices.DeleteFunc(c.References, func(r reference) bool { return !defined[r.To] })
	return c.truth, err
}

type goChecker struct {
	truth
	root string
	fset *token.FileSet
	seen map[string]bool
}

// at returns a position in the corpus, or no file for one outside it.
func (c *goChecker) at(pos token.Pos) (file string, line int) {
	p := c.fset.PositionFor(pos, false)
	if rel, err := filepath.Rel(c.root, p.Filename); err == nil && filepath.IsLocal(rel) {
		return filepath.ToSlash(rel), p.Line
	}
	return "", 0
}

// file adds each function, method, type, variable and constant at the top of a file, with its references.
func (c *goChecker) file(f *ast.File, info *types.Info) {
	file, _ := c.at(f.Pos())
	if file == "" || c.seen[file] {
		return
	}
	c.seen[file], c.Files = true, append(c.Files, file)
	for _, decl := range f.Decls {
		switch decl := decl.(type) {
		case *ast.FuncDecl:
			c.definition(decl.Name, decl, info)
		case *ast.GenDecl:
			for _, spec := range decl.Specs {
				switch spec := spec.(type) {
				case *ast.TypeSpec:
					c.definition(spec.Name, spec, info)
				case *ast.ValueSpec:
					c.definition(spec.Names[0], spec, info)
				}
			}
		}
	}
}

// placeOf returns no file unless an object is a method or a named field, or is declared at the top of one of the corpus's packages.
func (c *goChecker) placeOf(obj types.Object) place {
	_, isFunc := obj.(*types.Func)
	if obj == nil || obj.Pkg() == nil || !isFunc && !isField(obj) && obj.Parent() != obj.Pkg().Scope() {
		return place{}
	}
	file, line := c.at(obj.Pos())
	return place{file, line, obj.Name()}
}

func isField(obj types.Object) bool {
	v, ok := obj.(*types.Var)
	return ok && v.IsField() && !v.Embedded()
}

// definition leaves out the fields of types that are local or have no name.
func (c *goChecker) definition(name *ast.Ident, def ast.Node, info *types.Info) {
	_, isType := def.(*ast.TypeSpec)
	file, start := c.at(name.Pos())
	from := place{file, start, name.Name}
	if name.Name == "_" {
		from = place{File: file}
	}
	called := map[*ast.Ident]bool{}
	for n := range ast.Preorder(def) {
		switch n := n.(type) {
		case *ast.CallExpr:
			called[calleeName(n.Fun)] = !info.Types[n.Fun].IsType()
		case *ast.Ident:
			if at := c.placeOf(info.Defs[n]); at.File != "" && (isType || !isField(info.Defs[n])) {
				c.Definitions = append(c.Definitions, definition{at, []int{at.Line}, isField(info.Defs[n])})
			}
			if to := c.placeOf(info.Uses[n]); to.File != "" {
				_, line := c.at(n.Pos())
				c.References = append(c.References, reference{File: file, Line: line, Call: called[n], From: from, To: to})
			}
		}
	}
}

func calleeName(e ast.Expr) *ast.Ident {
	switch e := ast.Unparen(e).(type) {
	case *ast.Ident:
		return e
	case *ast.SelectorExpr:
		return e.Sel
	case *ast.IndexExpr:
		return calleeName(e.X)
	case *ast.IndexListExpr:
		return calleeName(e.X)
	}
	return nil
}
