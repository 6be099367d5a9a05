package suite

import (
	"go/ast"
	"go/parser"
	"go/token"
	"maps"
	"path"
	"slices"
	"strconv"

	"golang.org/x/mod/modfile"

	"graphside/internal/base/language"
)

// initialisers describes the package-level values of a Go file.
type initialisers struct {
	// runs holds the lines with a call that is made when the package is loaded, and those of blank imports.
	runs map[int]bool
	// repeatedBy gives the next constant, if that has no value of its own.
	repeatedBy map[string]string
}

func (g *golang) initialisersOf(file string) initialisers {
	if known, ok := g.initialisers[file]; ok {
		return known
	}
	found, fset := initialisers{map[int]bool{}, map[string]string{}}, token.NewFileSet()
	g.initialisers[file] = found
	mark := func(from, to token.Pos) {
		for line := fset.PositionFor(from, false).Line; line <= fset.PositionFor(to, false).Line; line++ {
			found.runs[line] = true
		}
	}
	for _, decl := range g.parse(fset, file, 0).Decls {
		block, ok := decl.(*ast.GenDecl)
		if !ok {
			continue
		}
		previous := ""
		for _, spec := range block.Specs {
			switch spec := spec.(type) {
			case *ast.ImportSpec:
				if spec.Name != nil && spec.Name.Name == "_" {
					mark(spec.Pos(), spec.End())
				}
			case *ast.ValueSpec:
				if block.Tok == token.VAR {
					markCalls(spec, mark)
				} else if name := spec.Names[0].Name; name != "_" {
					if len(spec.Values) == 0 {
						found.repeatedBy[previous] = name
					}
					previous = name
				}
			}
		}
	}
	return found
}

// markCalls marks the calls that a variable's initialiser makes at once.
func markCalls(spec *ast.ValueSpec, mark func(from, to token.Pos)) {
	blank := spec.Names[0].Name == "_"
	// With a type, a blank variable only asserts that a value has it.
	if blank && spec.Type != nil {
		return
	}
	ast.Inspect(spec, func(n ast.Node) bool {
		if call, ok := n.(*ast.CallExpr); ok && blank {
			// Nothing can refer to the result, so the call must keep its arguments somewhere.
			mark(call.Pos(), call.End())
		} else if ok {
			mark(call.Fun.Pos(), call.Lparen)
		}
		_, later := n.(*ast.FuncLit)
		return !later
	})
}

// parse returns as much of a file as is valid.
func (g *golang) parse(fset *token.FileSet, file string, mode parser.Mode) *ast.File {
	syntax, _ := parser.ParseFile(fset, file, g.file(file).text(), mode|parser.SkipObjectResolution)
	return syntax
}

// An importer is a directory that imports a package.
type importer struct {
	dir       string
	onlyTests bool
}

func (g *golang) importersOf(dir string) []importer {
	if g.importers == nil {
		g.importers = map[string][]importer{}
		for _, from := range slices.Sorted(maps.Keys(g.directories())) {
			for imported, byCode := range g.importsOf(from) {
				g.importers[imported] = append(g.importers[imported], importer{from, !byCode})
			}
		}
	}
	return g.importers[g.importPath(dir)]
}

// importsOf returns what a directory imports, with whether a file that is no test does.
func (g *golang) importsOf(dir string) map[string]bool {
	imports := map[string]bool{}
	for _, file := range g.filesIn(dir, language.Go) {
		for _, spec := range g.parse(token.NewFileSet(), file, parser.ImportsOnly).Imports {
			if imported, err := strconv.Unquote(spec.Path.Value); err == nil {
				imports[imported] = imports[imported] || !isGoTest(file)
			}
		}
	}
	return imports
}

// importPath returns "" for a directory outside any module.
func (g *golang) importPath(dir string) string {
	for below := ""; ; dir, below = path.Dir(dir), path.Join(path.Base(dir), below) {
		if module := modfile.ModulePath(g.file(path.Join(dir, "go.mod")).text()); module != "" {
			return path.Join(module, below)
		} else if dir == path.Dir(dir) {
			return ""
		}
	}
}
