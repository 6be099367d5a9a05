package index

import (
	"errors"
	"go/ast"
	"go/parser"
	"go/scanner"
	"go/token"
	"go/types"
	"path"
	"regexp"
	"strings"
	"sync"

	"graphside/internal/backend/golang/survey"
	"graphside/internal/graph"
	"graphside/internal/hook/journal"
)

// A checker turns units into facts. Syntax lives only as long as its unit's check.
type checker struct {
	// fset names an indexed file by its path in the tree, and any other "".
	fset  *token.FileSet
	sizes types.Sizes

	mu    sync.Mutex
	files []*file
}

func (c *checker) check(u *unit) {
	recorded := map[string]*file{}
	for rel := range u.record {
		recorded[rel] = &file{Facts: graph.Facts{Path: rel}}
	}
	defer func() {
		failed := recover() != nil
		if failed {
			journal.Panic("the check of a Go package")
		}
		c.mu.Lock()
		defer c.mu.Unlock()
		for rel, f := range recorded {
			if failed {
				f = &file{Facts: graph.Facts{Path: rel}}
				f.skip("the type checker failed")
			}
			c.files = append(c.files, f)
		}
	}()

	var files []*ast.File
	for _, s := range u.files {
		if syntax := c.parse(s, recorded[s.rel]); syntax != nil {
			files = append(files, syntax)
		}
	}
	config := types.Config{
		Importer: importer(u.imports), Sizes: c.sizes, FakeImportC: true, IgnoreFuncBodies: len(recorded) == 0,
		Error: func(err error) {
			var e types.Error
			// A message that starts with a tab only points at the other half of the last one.
			if errors.As(err, &e) && e.Pos.IsValid() && !strings.HasPrefix(e.Msg, "\t") {
				if at := c.fset.PositionFor(e.Pos, false); recorded[at.Filename] != nil {
					recorded[at.Filename].flaw(at.Line, at.Line, e.Msg)
				}
			}
		},
	}
	var info *types.Info
	if len(recorded) > 0 {
		info = &types.Info{
			Defs: map[*ast.Ident]types.Object{}, Uses: map[*ast.Ident]types.Object{},
			Selections: map[*ast.SelectorExpr]*types.Selection{},
		}
	}
	u.types, _ = config.Check(u.path, c.fset, files, info) // Each error has gone to config.Error.

	x := &extractor{fset: c.fset, info: info, contracts: map[*types.Interface]*methodSet{}}
	for _, syntax := range files {
		if x.tokens = c.fset.File(syntax.FileStart); recorded[x.tokens.Name()] != nil {
			x.facts = recorded[x.tokens.Name()]
			x.extract(syntax)
		}
	}
}

// parse reads a file in full if f is to hold its facts, and otherwise without function bodies.
func (c *checker) parse(s source, f *file) *ast.File {
	data, err := survey.ReadFile(s.path)
	if err != nil {
		if f != nil {
			f.skip("unreadable")
		}
		return nil
	}
	// Without AllErrors the parser gives up on the whole file after ten.
	syntax, err := parser.ParseFile(c.fset, s.rel, data, parser.AllErrors|parser.SkipObjectResolution)
	if f == nil {
		for _, decl := range syntax.Decls {
			if fn, ok := decl.(*ast.FuncDecl); ok {
				fn.Body = nil
			}
		}
		return syntax
	}
	tokens := c.fset.File(syntax.FileStart)
	var list scanner.ErrorList
	if errors.As(err, &list) {
		for _, e := range list {
			line := lineOf(tokens, tokens.Pos(e.Pos.Offset))
			f.flaw(line, line, e.Msg)
		}
		f.unparsed(tokens, syntax)
	}
	return syntax
}

// unparsed marks the lines that the parser passed over while it recovered.
func (f *file) unparsed(tokens *token.File, syntax *ast.File) {
	if syntax.Name.Name == "" {
		f.flaw(1, max(1, tokens.LineCount()), "")
	}
	for n := range ast.Preorder(syntax) {
		switch n.(type) {
		case *ast.BadDecl, *ast.BadStmt, *ast.BadExpr:
			f.flaw(lineOf(tokens, n.Pos()), lineOf(tokens, max(n.Pos(), n.End()-1)), "")
		}
	}
}

// lineOf ignores //line directives, since an agent reads the file that is on disk.
func lineOf(tokens *token.File, pos token.Pos) int {
	return max(1, tokens.PositionFor(pos, false).Line)
}

type importer map[string]*unit

// Import gives a stand-in for a missing package, so that its uses are not each an error too.
func (imports importer) Import(importPath string) (*types.Package, error) {
	if importPath == "unsafe" {
		return types.Unsafe, nil
	}
	if u := imports[importPath]; u != nil && u.types != nil {
		return u.types, nil
	}
	name := packageDecoration.ReplaceAllString(path.Base(majorVersion.ReplaceAllString(importPath, "")), "")
	return types.NewPackage(importPath, name), errors.New("not on disk, or an import cycle")
}

var (
	majorVersion      = regexp.MustCompile(`[/.]v([2-9]|[1-9][0-9]+)$|\.v[01]$`)
	packageDecoration = regexp.MustCompile(`^go-|[-.]go$`)
)
