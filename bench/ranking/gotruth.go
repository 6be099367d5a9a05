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

// file adds the references of each function, method, type, variable and constant at the top of a file.
func (c *goChecker) file(f *ast.File, info *types.Info) {
	file, _ := c.at(f.Pos())
	if file == "" || c.seen[file] {
		return
	}
	c.seen[file], c.Files = true, append(c.Files, file)
	for _, decl := range f.Decls {
		switch decl := decl.(type) {
		case *ast.FuncDecl:
			c.definition(decl, info)
		case *ast.GenDecl:
			for _, spec := range decl.Specs {
				c.definition(spec, info)
			}
		}
	}
}

func (c *goChecker) definition(def ast.Node, info *types.Info) {
	file, start := c.at(def.Pos())
	called := map[*ast.Ident]bool{}
	ast.Inspect(def, func(n ast.Node) bool {
		if call, ok := n.(*ast.CallExpr); ok && !info.Types[call.Fun].IsType() {
			called[calleeName(call.Fun)] = true
		}
		id, ok := n.(*ast.Ident)
		if !ok || info.Uses[id] == nil {
			return true
		}
		obj := info.Uses[id]
		if v, ok := obj.(*types.Var); ok && v.IsField() {
			return true
		}
		// What a definition declares itself is local to it, or is the definition.
		if to, toLine := c.at(obj.Pos()); to != "" && (obj.Pos() < def.Pos() || obj.Pos() >= def.End()) {
			_, line := c.at(id.Pos())
			c.References = append(c.References, reference{
				From: fmt.Sprint(file, ":", start), File: file, Line: line, Call: called[id], To: place{to, toLine, obj.Name()},
			})
		}
		return true
	})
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
