package main

import (
	"context"
	"encoding/json"
	"fmt"
	"go/ast"
	"go/parser"
	"go/token"
	"os"
	"os/exec"
	"regexp"
	"slices"
	"strconv"
	"time"

	"graphside/bench/internal/machine"
)

// A place is a position in a file, whose path is absolute.
type place struct {
	file         string
	line, column int
}

func (p place) String() string { return fmt.Sprintf("%s:%d:%d", p.file, p.line, p.column) }

// An oracle is one gopls server, and a parser that puts its positions into declarations.
// It shares no code with the graph that it judges.
type oracle struct {
	command func(args ...string) *exec.Cmd
	server  *exec.Cmd
	fset    *token.FileSet
	files   map[string]*ast.File
	targets map[place]place
}

func (b *bench) startOracle(ctx context.Context, gopls string) (*oracle, error) {
	socket := b.Path("gopls")
	command := func(args ...string) *exec.Cmd {
		cmd := exec.CommandContext(ctx, gopls, args...)
		cmd.Dir, cmd.Env = b.corpus, append(slices.Clip(b.Env), "CGO_ENABLED=0")
		return cmd
	}
	o := &oracle{
		command: func(args ...string) *exec.Cmd { return command(append([]string{"-remote=unix;" + socket}, args...)...) },
		server:  command("serve", "-listen=unix;"+socket),
		fset:    token.NewFileSet(), files: map[string]*ast.File{}, targets: map[place]place{},
	}
	if err := o.server.Start(); err != nil {
		return nil, fmt.Errorf("%w (go install golang.org/x/tools/gopls@latest)", err)
	}
	for range 300 {
		if _, err := os.Stat(socket); err == nil {
			return o, nil
		}
		time.Sleep(100 * time.Millisecond)
	}
	o.close()
	return nil, fmt.Errorf("gopls does not listen at %s", socket)
}

func (o *oracle) close() {
	_ = o.server.Process.Kill()
	_ = o.server.Wait()
}

var span = regexp.MustCompile(`(?m)^(.+):(\d+):(\d+)-\d+$`)

func (o *oracle) references(of place) ([]place, error) {
	out, err := machine.Output(o.command("references", of.String()))
	var places []place
	for _, m := range span.FindAllStringSubmatch(out, -1) {
		line, _ := strconv.Atoi(m[2])
		column, _ := strconv.Atoi(m[3])
		places = append(places, place{m[1], line, column})
	}
	return places, err
}

// definition says which declaration the name at p really denotes.
func (o *oracle) definition(p place) (place, error) {
	if target, ok := o.targets[p]; ok {
		return target, nil
	}
	out, err := machine.Output(o.command("definition", "-json", p.String()))
	if err != nil {
		return place{}, err
	}
	var reply struct {
		Span struct {
			URI   string
			Start struct{ Line, Column int }
		}
	}
	err = json.Unmarshal([]byte(out), &reply)
	o.targets[p] = place{reply.Span.URI[min(len("file://"), len(reply.Span.URI)):], reply.Span.Start.Line, reply.Span.Start.Column}
	return o.targets[p], err
}

func (o *oracle) parse(file string) *ast.File {
	if o.files[file] == nil {
		o.files[file], _ = parser.ParseFile(o.fset, file, nil, parser.SkipObjectResolution)
	}
	return o.files[file]
}

// locate finds the name that a declaration starting on this line declares.
func (o *oracle) locate(file, name string, line int) (found place) {
	for n := range ast.Preorder(o.parse(file)) {
		for _, id := range declared(n) {
			if at := o.fset.Position(id.Pos()); id.Name == name && o.fset.Position(n.Pos()).Line == line && found.line == 0 {
				found = place{file, at.Line, at.Column}
			}
		}
	}
	return found
}

func declared(n ast.Node) []*ast.Ident {
	switch n := n.(type) {
	case *ast.FuncDecl:
		return []*ast.Ident{n.Name}
	case *ast.TypeSpec:
		return []*ast.Ident{n.Name}
	case *ast.ValueSpec:
		return n.Names
	case *ast.Field:
		return n.Names
	}
	return nil
}

// enclosing returns the first line of the definition around p, or 0 if that has no
// name, and whether the name at p is being called.
func (o *oracle) enclosing(p place) (line int, called bool) {
	file := o.parse(p.file)
	pos := o.fset.File(file.Pos()).LineStart(p.line) + token.Pos(p.column-1)
	var owner ast.Node
	ast.Inspect(file, func(n ast.Node) bool {
		if n == nil || pos < n.Pos() || pos >= n.End() {
			return false
		}
		if call, ok := n.(*ast.CallExpr); ok && calleeAt(call.Fun) == pos {
			called = true
		}
		if len(declared(n)) > 0 && (owner == nil || isInterface(owner)) {
			owner = n
		}
		return true
	})
	if owner == nil || declared(owner)[0].Name == "_" {
		return 0, called
	}
	return o.fset.Position(owner.Pos()).Line, called
}

func calleeAt(fun ast.Expr) token.Pos {
	switch fun := ast.Unparen(fun).(type) {
	case *ast.Ident:
		return fun.Pos()
	case *ast.SelectorExpr:
		return fun.Sel.Pos()
	case *ast.IndexExpr:
		return calleeAt(fun.X)
	case *ast.IndexListExpr:
		return calleeAt(fun.X)
	}
	return token.NoPos
}

func isInterface(n ast.Node) (is bool) {
	if spec, ok := n.(*ast.TypeSpec); ok {
		_, is = spec.Type.(*ast.InterfaceType)
	}
	return is
}

// abstract reports whether the method declared at p is an interface's.
func (o *oracle) abstract(p place) bool {
	file := o.parse(p.file)
	for _, decl := range file.Decls {
		if fn, ok := decl.(*ast.FuncDecl); ok && o.fset.Position(fn.Name.Pos()).Line == p.line {
			return false
		}
	}
	return true
}
