package index

import (
	"go/ast"
	"go/parser"
	"go/token"
	"path"
	"slices"
	"strconv"
	"unique"

	"graphside/internal/backend/survey"
	"graphside/internal/graph"
)

// scanUnbuilt returns the names that a file for another platform may share with the built ones.
// Without its types, only the syntax narrows them. It is false if the file does not parse.
func scanUnbuilt(file string) (names []looseName, ok bool) {
	text, err := survey.ReadFile(file)
	if err != nil {
		return nil, false
	}
	fset := token.NewFileSet()
	syntax, err := parser.ParseFile(fset, "", text, 0) // the parser then tells the locals
	if err != nil {
		return nil, false
	}
	s := &scan{syntax: syntax, tokens: fset.File(syntax.FileStart), imports: map[string]string{}, bare: graph.Sibling, member: graph.Member}
	for _, spec := range syntax.Imports {
		path, _ := strconv.Unquote(spec.Path.Value) // the parser has checked it
		name := guessName(path)
		if spec.Name != nil {
			name = spec.Name.Name
		}
		switch s.imports[name] = path; {
		case name == ".":
			s.bare = graph.NonMember
		case name != "_" && !slices.ContainsFunc(syntax.Unresolved, func(use *ast.Ident) bool { return use.Name == name }):
			s.member = graph.Anything // the package has another name than its path suggests
		}
	}
	for _, decl := range syntax.Decls {
		ast.Inspect(decl, s.visit)
	}
	return slices.Clone(slices.Compact(s.names)), true
}

type scan struct {
	syntax *ast.File
	tokens *token.File
	// imports holds the paths by the names that the file gives them.
	imports map[string]string
	// bare is what a name can mean alone, and member what it can mean after a dot.
	bare, member graph.Meaning
	// method is the name of the last one to be declared.
	method *ast.Ident
	names  []looseName
}

func (s *scan) visit(n ast.Node) bool {
	switch n := n.(type) {
	case *ast.ImportSpec:
		return false
	case *ast.FuncDecl:
		if n.Recv != nil {
			s.method = n.Name
			s.add(n.Name, graph.Member, "")
		}
	case *ast.SelectorExpr:
		if qualifier, ok := n.X.(*ast.Ident); ok && qualifier.Obj == nil && s.imports[qualifier.Name] != "" {
			s.add(n.Sel, graph.NonMember, s.imports[qualifier.Name])
		} else {
			ast.Inspect(n.X, s.visit)
			s.add(n.Sel, s.member, "")
		}
		return false
	case *ast.KeyValueExpr:
		if key, ok := n.Key.(*ast.Ident); ok { // a field, or else a constant
			s.add(key, graph.Member, "")
		}
	case *ast.Ident:
		if n != s.method && (n.Obj == nil || n.Obj == s.syntax.Scope.Lookup(n.Name)) {
			s.add(n, s.bare, "")
		}
	}
	return true
}

func (s *scan) add(name *ast.Ident, means graph.Meaning, pkg string) {
	s.names = append(s.names, looseName{graph.Mention{Name: unique.Make(name.Name).Value(), Line: int32(lineOf(s.tokens, name.Pos())), Means: means}, pkg})
}

// definedNames counts the definitions under each key that a looseName could find them by.
type definedNames map[nameKey]int

// A nameKey has a directory as the place of a Sibling, and may have an import path as that of a NonMember.
type nameKey struct {
	name, place string
	means       graph.Meaning
}

// replace takes a file before and after a change, either of which may be nil. It reports whether a key came or went.
func (names definedNames) replace(before, after *file) (changed bool) {
	count := func(f *file, by int) {
		if f == nil {
			return
		}
		dir := path.Dir(f.Path)
		for _, d := range f.Defs {
			keys := []nameKey{{d.Name, dir, graph.Sibling}, {d.Name, f.pkg, graph.NonMember}, {d.Name, "", graph.NonMember}}
			if d.Owner != "" {
				keys = []nameKey{{d.Name, "", graph.Member}}
			}
			for _, key := range keys {
				if names[key] += by; names[key] == max(by, 0) {
					changed = true
				}
				if names[key] == 0 {
					delete(names, key)
				}
			}
		}
	}
	count(after, 1)
	count(before, -1)
	return changed
}

func (names definedNames) mayMean(file string, loose looseName) bool {
	has := func(place string, means graph.Meaning) bool { return names[nameKey{loose.Name, place, means}] > 0 }
	switch loose.Means {
	case graph.Member:
		return has("", graph.Member)
	case graph.Sibling:
		return has(path.Dir(file), graph.Sibling)
	case graph.NonMember:
		return has(loose.pkg, graph.NonMember)
	}
	return has("", graph.Member) || has("", graph.NonMember)
}
