package edits

import (
	"go/ast"
	"go/parser"
	"go/token"
	"maps"
	"path"
	"regexp"
	"slices"
	"strings"
)

// A goEditor works out what a true block says from the syntax alone.
type goEditor struct{ *tree }

func (goEditor) kinds() []string {
	return strings.Fields("body body body body body body function function method signature rename")
}

// functions returns those of a text that have a body of several lines and a name of their own.
func functions(text string) (found []*ast.FuncDecl, tokens *token.File, pkg string) {
	fset := token.NewFileSet()
	syntax, _ := parser.ParseFile(fset, "", text, parser.SkipObjectResolution)
	tokens = fset.File(syntax.FileStart)
	for _, decl := range syntax.Decls {
		if fn, ok := decl.(*ast.FuncDecl); ok && fn.Body != nil && len(fn.Name.Name) >= 8 && strings.Count(text, " "+fn.Name.Name+"(") == 1 &&
			tokens.PositionFor(fn.Body.Lbrace, false).Line < tokens.PositionFor(fn.Body.Rbrace, false).Line {
			found = append(found, fn)
		}
	}
	return found, tokens, syntax.Name.Name
}

func (e goEditor) try(kind string) (step, bool) {
	file := e.files[e.IntN(len(e.files))]
	text := e.read(file)
	all, tokens, pkg := functions(text)
	if len(all) == 0 {
		return step{}, false
	}
	fn := all[e.IntN(len(all))]
	if isMethod := fn.Recv != nil; e.defined(fn.Name.Name) > maxNamesakes || kind == "method" && !isMethod || kind == "rename" && isMethod ||
		kind == "signature" && (isMethod || strings.Contains(text[tokens.Offset(fn.Pos()):tokens.Offset(fn.Body.Pos())], "...")) {
		return step{}, false
	}
	return e.edit(step{kind: kind, texts: map[string]string{}, dir: path.Dir(file)}, file, text, pkg, fn, tokens), true
}

func (e goEditor) edit(s step, file, text, pkg string, fn *ast.FuncDecl, tokens *token.File) step {
	name, fresh := fn.Name.Name, e.freshName()
	insert := func(pos token.Pos, more string) {
		s.texts[file] = text[:tokens.Offset(pos)] + more + text[tokens.Offset(pos):]
	}
	switch s.kind {
	case "body":
		insert(fn.Body.Lbrace+1, "\n\t"+goProbe(file, pkg)+"()\n")
		e.expectCaller(&s, goProbe(file, pkg), file, name)
	case "function", "method":
		receiver := ""
		if name = fresh; s.kind == "method" {
			receiver = text[tokens.Offset(fn.Recv.Pos()):tokens.Offset(fn.Recv.End())] + " "
		}
		insert(fn.End(), "\n\nfunc "+receiver+name+"() {\n\tprintln()\n}")
	case "signature":
		if params := fn.Type.Params.List; len(params) > 0 {
			insert(params[len(params)-1].End(), ", _ ...int")
		} else {
			insert(fn.Type.Params.Closing, "_ ...int")
		}
	case "rename":
		word := regexp.MustCompile(`\b` + name + `\b`)
		for _, other := range e.files {
			if text := e.read(other); word.MatchString(text) {
				s.texts[other] = word.ReplaceAllString(text, fresh)
			}
		}
		for _, callers := range e.callers {
			for caller := range maps.Clone(callers) {
				delete(callers, caller)
				callers[word.ReplaceAllString(caller, fresh)] = true
			}
		}
		name = fresh
	}
	all, tokens, _ := functions(s.texts[file])
	fn = all[slices.IndexFunc(all, func(fn *ast.FuncDecl) bool { return fn.Name.Name == name })]
	s.expectLines(name, file, tokens.PositionFor(fn.Pos(), false).Line, tokens.PositionFor(fn.End(), false).Line)
	return s
}

func goProbe(file, pkg string) string { return probeNamed(path.Join(path.Dir(file), pkg)) }

// plantProbes gives each package its probe.
func (e goEditor) plantProbes() error {
	for _, file := range e.files {
		_, _, pkg := functions(e.read(file))
		probe, name := goProbe(file, pkg), "benchprobe.go"
		if e.callers[probe] != nil {
			continue
		}
		if e.callers[probe] = map[string]bool{}; strings.HasSuffix(pkg, "_test") {
			name = "benchprobe_test.go"
		}
		if err := e.write(path.Join(path.Dir(file), name), "package "+pkg+"\n\nfunc "+probe+"() {}\n"); err != nil {
			return err
		}
	}
	return nil
}
