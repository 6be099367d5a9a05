package compiler

import (
	"path"
	"slices"
	"strings"

	"github.com/microsoft/typescript-go/internal/ast"
	"github.com/microsoft/typescript-go/internal/binder"
	"github.com/microsoft/typescript-go/internal/core"
	"github.com/microsoft/typescript-go/internal/parser"
	"github.com/microsoft/typescript-go/internal/scanner"
	"github.com/microsoft/typescript-go/internal/tspath"
)

type origin uint8

const (
	fromLanguage origin = iota
	fromDependency
	fromTree
)

// embeddedMark keeps the script in a.svelte apart from the module a.svelte.ts.
const embeddedMark = "#"

var components = []string{".vue", ".svelte", ".astro"}

// A file is one revision of a file of the program.
type file struct {
	// name is the compiler's. That of a component ends in embeddedMark and the extension of its script.
	name   string
	origin origin
	syntax *ast.SourceFile
	// imports holds where each specifier leads.
	imports map[string]target

	// The rest is set for a source.
	path  string
	flaws []Flaw
	// feeds are the offsets of the line feeds.
	feeds []int32
	declarations
	// outline is made when an edit first needs it.
	outline *outline
}

func parse(name, text string, from origin, isModule bool) *file {
	options := ast.SourceFileParseOptions{FileName: name, Path: tspath.Path(name), ExternalModuleIndicatorOptions: ast.ExternalModuleIndicatorOptions{Force: isModule}}
	f := &file{name: name, origin: from, syntax: parser.ParseSourceFile(options, text, core.GetScriptKindFromFileName(strings.ToLower(name)))}
	binder.BindSourceFile(f.syntax)
	return f
}

// parseSource gives a file that the compiler fails on no text.
func (p *Project) parseSource(s Source) (f *file) {
	defer p.host.Guard(s.Path)()
	defer func() {
		if s.Text != "" && recover() != nil {
			f = p.parseSource(Source{Path: s.Path, Embedded: s.Embedded})
			f.flaws = compilerFailed
		}
	}()
	name := p.abs(s.Path)
	if s.Embedded != "" {
		name += embeddedMark + s.Embedded
	}
	f = parse(name, s.Text, fromTree, s.Embedded != "" || tspath.FileExtensionIsOneOf(name, []string{".mjs", ".mts", ".cts"}))
	// A declared module hides the real one from the whole program, though it was meant for one configuration or none.
	for _, declared := range f.syntax.AmbientModuleNames {
		if name, _ := splitPackage(declared); p.workspace.byName[name] != "" {
			delete(f.syntax.Locals, `"`+declared+`"`)
		}
	}
	f.path, f.feeds = s.Path, make([]int32, 0, strings.Count(s.Text, "\n"))
	for at := 0; len(f.feeds) < cap(f.feeds); at++ {
		at += strings.IndexByte(s.Text[at:], '\n')
		f.feeds = append(f.feeds, int32(at))
	}
	for _, d := range f.syntax.Diagnostics() {
		f.flaws = append(f.flaws, Flaw{f.lineAt(min(d.Pos(), len(s.Text)-1)), d.String()})
	}
	f.declare()
	p.host.Identify(f.path, f.defs)
	return f
}

func (f *file) lineAt(offset int) int32 {
	before, _ := slices.BinarySearch(f.feeds, int32(offset))
	return int32(before) + 1
}

func (f *file) firstLine(n *ast.Node) int32 {
	return f.lineAt(scanner.SkipTrivia(f.syntax.Text(), n.Pos()))
}
func (f *file) lastLine(n *ast.Node) int32 { return f.lineAt(n.End() - 1) }

// isGlobal reports whether all files see the file's declarations, without an import.
func (f *file) isGlobal() bool { return !ast.IsExternalOrCommonJSModule(f.syntax) }

func (f *file) isComponent() bool { return slices.Contains(components, path.Ext(f.path)) }
