package main

import (
	"fmt"
	"go/ast"
	"go/parser"
	"go/token"
	"hash/crc32"
	"maps"
	"math/rand/v2"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
)

// A step is an edit, a search, and what a true block says. That is worked out from the syntax alone.
type step struct {
	kind string
	// texts holds the new content of each file.
	texts map[string]string
	// The search is for names, in dir.
	dir   string
	names []string
	rows  []*regexp.Regexp
}

// The kinds of edit, each as often as its share of a run.
var allKinds = strings.Fields("body body body body body body function function method signature rename")

// An editor makes up steps in a tree. Each package has a probe, a function that only the
// edits call, so that its in-degree is known.
type editor struct {
	*rand.Rand
	root  string
	files []string
	// callers holds the functions that call each probe.
	callers map[string]map[string]bool
	// defined counts the definitions of a name. One with many may get no row.
	defined func(name string) int
	serial  int
}

func (e *editor) read(file string) string {
	text, _ := os.ReadFile(filepath.Join(e.root, file)) // an empty text has no function to pick
	return string(text)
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

// next picks a function that the kind of edit suits.
func (e *editor) next(kind string) step {
	for {
		file := e.files[e.IntN(len(e.files))]
		text := e.read(file)
		all, tokens, pkg := functions(text)
		if len(all) == 0 {
			continue
		}
		fn := all[e.IntN(len(all))]
		if isMethod := fn.Recv != nil; e.defined(fn.Name.Name) > 3 || kind == "method" && !isMethod || kind == "rename" && isMethod ||
			kind == "signature" && (isMethod || strings.Contains(text[tokens.Offset(fn.Pos()):tokens.Offset(fn.Body.Pos())], "...")) {
			continue
		}
		return e.edit(step{kind: kind, texts: map[string]string{}, dir: filepath.Dir(file)}, file, text, pkg, fn, tokens)
	}
}

func (e *editor) edit(s step, file, text, pkg string, fn *ast.FuncDecl, tokens *token.File) step {
	e.serial++
	name, fresh := fn.Name.Name, fmt.Sprint("BenchAdded", e.serial)
	insert := func(pos token.Pos, more string) {
		s.texts[file] = text[:tokens.Offset(pos)] + more + text[tokens.Offset(pos):]
	}
	switch s.kind {
	case "body":
		insert(fn.Body.Lbrace+1, "\n\t"+probeOf(file, pkg)+"()\n")
		s.rows = append(s.rows, e.callProbe(&s, file, pkg, name))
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
	place := fmt.Sprintf("%s:%d-%d", filepath.ToSlash(file), tokens.PositionFor(fn.Pos(), false).Line, tokens.PositionFor(fn.End(), false).Line)
	s.names, s.rows = append(s.names, name), append(s.rows, regexp.MustCompile(name+`  \w+  `+regexp.QuoteMeta(place)+" "))
	return s
}

// probeOf returns a name that no other package has.
func probeOf(file, pkg string) string {
	return fmt.Sprintf("benchProbe%x", crc32.ChecksumIEEE([]byte(filepath.Join(filepath.Dir(file), pkg))))
}

// plantProbes gives each package its probe.
func (e *editor) plantProbes() error {
	for _, file := range e.files {
		_, _, pkg := functions(e.read(file))
		probe, name := probeOf(file, pkg), "probe.go"
		if e.callers[probe] != nil {
			continue
		}
		if e.callers[probe] = map[string]bool{}; strings.HasSuffix(pkg, "_test") {
			name = "probe_test.go"
		}
		if err := os.WriteFile(filepath.Join(e.root, filepath.Dir(file), "bench"+name), []byte("package "+pkg+"\n\nfunc "+probe+"() {}\n"), 0o600); err != nil {
			return err
		}
	}
	return nil
}

// callProbe notes a new caller of a package's probe, and returns the probe's row.
func (e *editor) callProbe(s *step, file, pkg, caller string) *regexp.Regexp {
	probe := probeOf(file, pkg)
	e.callers[probe][file+" "+caller] = true
	s.names = append(s.names, probe)
	return regexp.MustCompile(fmt.Sprintf(`%s  func  \S+  in %d,`, probe, len(e.callers[probe])))
}
