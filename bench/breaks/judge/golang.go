package judge

import (
	"context"
	"errors"
	"go/ast"
	"go/parser"
	"go/token"
	"go/types"
	"path/filepath"
	"regexp"
	"slices"

	"golang.org/x/tools/go/packages"

	"graphside/bench/breaks/seed"
)

// goTypes judges every package of a module, with its tests. Unlike `go build`, it goes on after a broken package.
type goTypes struct {
	ctx  context.Context
	root string
	fset *token.FileSet
	// roots and texts are what was on disk at the first question.
	roots []*packages.Package
	texts map[string]string
}

func (g *goTypes) load() (err error) {
	if g.roots != nil {
		return nil
	}
	g.fset, g.texts = token.NewFileSet(), map[string]string{}
	mode := packages.NeedName | packages.NeedCompiledGoFiles | packages.NeedImports | packages.NeedDeps | packages.NeedTypes | packages.NeedSyntax | packages.NeedModule
	g.roots, err = packages.Load(&packages.Config{Context: g.ctx, Dir: g.root, Mode: mode, Tests: true, Fset: g.fset}, "./...")
	for _, p := range g.roots {
		for _, path := range p.CompiledGoFiles {
			if file := g.relative(path); err == nil && filepath.IsLocal(file) {
				g.texts[file], err = read(g.root, file)
			}
		}
	}
	return err
}

func (g *goTypes) relative(path string) string {
	file, _ := filepath.Rel(g.root, path) // both are absolute
	return filepath.ToSlash(file)
}

func (g *goTypes) files() (files []string, err error) {
	err = g.load()
	for file := range g.texts {
		files = append(files, file)
	}
	return files, err
}

func (g *goTypes) outline(file string) ([]seed.Definition, bool, error) {
	text, err := read(g.root, file)
	found, parses := seed.OutlineGo(file, text)
	return found, parses, err
}

// references has none to give, since Go flags every use of a name that is gone.
func (g *goTypes) references(seed.Definition) ([]Place, error) { return nil, nil }

func (g *goTypes) close() {}

var unusedInGo = regexp.MustCompile(`imported (as \w+ )?and not used|declared and not used`)

// faults checks again the packages that hold a changed file, and those that depend on them.
func (g *goTypes) faults([]string) (faults []Fault, err error) {
	if err := g.load(); err != nil {
		return nil, err
	}
	changed := map[string]*ast.File{}
	for file, loaded := range g.texts {
		text, err := read(g.root, file)
		if path := filepath.Join(g.root, file); err == nil && text != loaded {
			changed[path], err = parser.ParseFile(g.fset, path, text, parser.ParseComments|parser.SkipObjectResolution)
		}
		if err != nil {
			return nil, err
		}
	}
	current, seen := map[*packages.Package]*types.Package{}, map[Fault]bool{}
	packages.Visit(g.roots, nil, func(p *packages.Package) {
		var found []types.Error
		current[p], found = g.check(p, changed, current)
		for _, e := range found {
			at := g.fset.PositionFor(e.Pos, false)
			f := Fault{Place{g.relative(at.Filename), at.Line}, e.Msg, e.Msg, unusedInGo.MatchString(e.Msg)}
			if _, own := g.texts[f.File]; own && !seen[f] { // a package is checked both with and without its tests
				faults, seen[f] = append(faults, f), true
			}
		}
	})
	return faults, nil
}

func (g *goTypes) check(p *packages.Package, changed map[string]*ast.File, current map[*packages.Package]*types.Package) (*types.Package, []types.Error) {
	syntax, stale := slices.Clone(p.Syntax), false
	for i, file := range syntax {
		if edited := changed[g.fset.File(file.FileStart).Name()]; edited != nil {
			syntax[i], stale = edited, true
		}
	}
	imports := importer{}
	for path, imported := range p.Imports {
		imports[path], stale = current[imported], stale || current[imported] != imported.Types
	}
	if !stale {
		return p.Types, p.TypeErrors
	}
	var found []types.Error
	config := types.Config{Importer: imports, Error: func(err error) {
		if e, ok := errors.AsType[types.Error](err); ok {
			found = append(found, e)
		}
	}}
	if p.Module != nil && p.Module.GoVersion != "" {
		config.GoVersion = "go" + p.Module.GoVersion
	}
	checked, _ := config.Check(p.PkgPath, g.fset, syntax, nil) // its error is the first of those found
	return checked, found
}

type importer map[string]*types.Package

func (i importer) Import(path string) (*types.Package, error) {
	if i[path] == nil {
		return nil, errors.New("not loaded")
	}
	return i[path], nil
}
