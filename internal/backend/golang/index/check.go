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
	"strconv"
	"sync"

	"graphside/internal/backend/survey"
	"graphside/internal/graph"
	"graphside/internal/graph/mention"
	"graphside/internal/hook/journal"
)

// A checker runs the type checker. Syntax and function bodies live only as long as one run.
type checker struct {
	// fset names an indexed file by its path in the tree, and any other "".
	fset  *token.FileSet
	sizes types.Sizes
	// declared holds the declarations of each *token.File of an indexed file.
	declared sync.Map
	sets     methodSets
}

func newChecker(arch string) *checker {
	return &checker{fset: token.NewFileSet(), sizes: types.SizesFor("gc", arch)}
}

func (c *checker) config(u *unit) types.Config {
	return types.Config{Importer: importer(u.imports), Sizes: c.sizes, FakeImportC: true, Error: func(error) {}}
}

// checkOutlines gives a unit the types that its importers need.
func (c *checker) checkOutlines(u *unit) {
	defer func() {
		if recover() != nil {
			journal.Panic("the check of a Go package")
		}
	}()
	files := make([]*ast.File, len(u.files))
	for i, s := range u.files {
		files[i] = c.parseOutline(s)
		u.tokens = append(u.tokens, c.fset.File(files[i].FileStart))
	}
	config := c.config(u)
	config.IgnoreFuncBodies = true
	u.types, _ = config.Check(u.path, c.fset, files, nil) // Each file's errors are found when it is resolved.
}

// forget drops a unit's types.
func (c *checker) forget(u *unit) {
	for _, tokens := range u.tokens {
		c.remove(tokens)
	}
	u.types, u.tokens = nil, nil
}

func (c *checker) remove(tokens *token.File) {
	c.declared.Delete(tokens)
	c.fset.RemoveFile(tokens)
}

func (c *checker) parseOutline(s *source) *ast.File {
	syntax, _ := parser.ParseFile(c.fset, s.rel, s.outlined(), parseMode)
	if s.rel != "" {
		c.declare(&graph.Facts{Path: s.rel}, syntax)
	}
	return syntax
}

// resolve returns the facts of some of a unit's files. It checks those in full, and the outlines of the rest.
func (c *checker) resolve(u *unit, wanted []*source) (resolved []*file) {
	byPath := map[string]*file{}
	for _, s := range wanted {
		byPath[s.rel] = &file{Facts: graph.Facts{Path: s.rel, Stamp: s.stamp}, pkg: u.path}
		resolved = append(resolved, byPath[s.rel])
	}
	defer func() {
		if recover() != nil {
			journal.Panic("the check of a Go package")
			for _, f := range resolved {
				*f = file{Facts: graph.Facts{Path: f.Path, Stamp: f.Stamp, Gap: &graph.Gap{File: f.Path, Kind: graph.Skipped, Detail: "the type checker failed"}}}
			}
		}
	}()

	files := make([]*ast.File, len(u.files))
	for i, s := range u.files {
		if f := byPath[s.rel]; f != nil {
			files[i] = c.parseInFull(s, f)
		} else {
			files[i] = c.parseOutline(s)
		}
		defer c.remove(c.fset.File(files[i].FileStart))
	}
	config := c.config(u)
	config.Error = func(err error) {
		if e, ok := errors.AsType[types.Error](err); ok && e.Pos.IsValid() && !incidental.MatchString(e.Msg) {
			if at := c.fset.PositionFor(e.Pos, false); byPath[at.Filename] != nil {
				byPath[at.Filename].mistyped(at.Line, e.Msg)
			}
		}
	}
	info := &types.Info{Defs: map[*ast.Ident]types.Object{}, Uses: map[*ast.Ident]types.Object{}, Selections: map[*ast.SelectorExpr]*types.Selection{}}
	pkg, _ := config.Check(u.path, c.fset, files, info) // Each error has gone to config.Error.

	x := &extractor{checker: c, pkg: pkg, info: info, contracts: map[*types.Interface]*methodSet{}}
	for i, s := range u.files {
		if f := byPath[s.rel]; f != nil {
			x.extract(f, files[i])
			x.noteMissingImports(u, files[i])
			f.recordGap()
		}
	}
	return resolved
}

// incidental matches the second half of an error, and the errors that depend on which other files
// are checked in full: those that only follow from another, cycles through function bodies,
// and what one file's imports cause in another.
var incidental = regexp.MustCompile(`^\t|.invalid (operand|type)|^could not import|already declared through|^initialization cycle|^infinite recursion|^instantiation cycle`)

// parseInFull reads a file, and gives f its definitions and its errors of syntax.
func (c *checker) parseInFull(s *source, f *file) *ast.File {
	text, _ := survey.ReadFile(s.path) // a file that cannot be read any more has changed, which is seen below
	p := parse(c.fset, s.rel, text, parseMode)
	s.digest(func() ([]byte, parsed) { return text, p })
	c.declare(&f.Facts, p.syntax)
	if f.Fingerprint(text); s.torn || f.Text.Sum != s.sum {
		// Other files see another revision, so these facts must not pass for the file's.
		f.Stamp, f.Text.Sum = graph.Outdated, 0
	}
	for _, flaw := range p.mended {
		f.unparsable(flaw.From, flaw.To, flaw.Reason)
	}
	if list, ok := errors.AsType[scanner.ErrorList](p.err); ok {
		tokens := c.fset.File(p.syntax.FileStart)
		for _, e := range list {
			line := lineOf(tokens, tokens.Pos(e.Pos.Offset))
			f.unparsable(line, line, e.Msg)
		}
		f.unparsed(tokens, p.syntax)
	}
	if len(f.flaws) > 0 {
		for _, m := range mention.InRanges(s.rel, text, f.flaws) {
			f.loose = append(f.loose, looseName{Mention: m})
		}
	}
	return p.syntax
}

// unparsed marks the lines that the parser passed over while it recovered.
func (f *file) unparsed(tokens *token.File, syntax *ast.File) {
	if syntax.Name.Name == "" {
		f.unparsable(1, max(1, tokens.LineCount()), "")
	}
	for n := range ast.Preorder(syntax) {
		switch n.(type) {
		case *ast.BadDecl, *ast.BadStmt, *ast.BadExpr:
			f.unparsable(lineOf(tokens, n.Pos()), lineOf(tokens, max(n.Pos(), n.End()-1)), "")
		}
	}
}

// lineOf ignores //line directives, since an agent reads the file that is on disk.
func lineOf(tokens *token.File, pos token.Pos) int {
	return max(1, tokens.PositionFor(pos, false).Line)
}

var errMissing = errors.New("not on disk, or an import cycle")

func (x *extractor) noteMissingImports(u *unit, syntax *ast.File) {
	for _, spec := range syntax.Imports {
		if path, err := strconv.Unquote(spec.Path.Value); err == nil && path != "C" {
			if _, err := importer(u.imports).Import(path); err != nil {
				x.facts.mistyped(lineOf(x.tokens, spec.Path.Pos()), "could not import "+path+" ("+err.Error()+")")
			}
		}
	}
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
	return types.NewPackage(importPath, guessName(importPath)), errMissing
}

// guessName returns the likely name of a package that is missing.
func guessName(importPath string) string {
	return packageDecoration.ReplaceAllString(path.Base(majorVersion.ReplaceAllString(importPath, "")), "")
}

var (
	majorVersion      = regexp.MustCompile(`[/.]v([2-9]|[1-9][0-9]+)$|\.v[01]$`)
	packageDecoration = regexp.MustCompile(`^go-|[-.]go$`)
)
