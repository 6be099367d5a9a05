package mend

import (
	"bytes"
	"go/ast"
	"go/parser"
	"go/token"
	"strings"
	"testing"
)

const after = "\n// last is intact.\nfunc last() {\n\tkept()\n}\n"

func TestABrokenDeclarationCostsNoOther(t *testing.T) {
	for broken, kept := range map[string]string{
		"func f() {\n\tone()\n":                          "f one",
		"func f() {\n\tif one() {\n\t\ttwo(three,\n":     "f one two three",
		"func f() {\n\tone()\n\tx :=\n}\n":               "f one",
		"func f() {\n\tone(\"open)\n\ttwo()\n}\n":        "f two",
		"func f(a int,\n":                                "f",
		"type T struct {\n\tField int // in mid-edit\n":  "T Field",
		"import (\n\t\"os\"\n":                           "",
		"var text = `\nfunc quoted() {\n`\nfunc f() {\n": "text f",
	} {
		text := []byte("package p\n" + broken + after)
		mended, flaws := Source(text)
		fset := token.NewFileSet()
		syntax, _ := parser.ParseFile(fset, "", mended, parser.AllErrors)
		names := " "
		for n := range ast.Preorder(syntax) {
			if id, ok := n.(*ast.Ident); ok {
				names += id.Name + " "
			}
		}
		lastLine := 1 + strings.Count(broken, "\n")
		fn, ok := syntax.Decls[len(syntax.Decls)-1].(*ast.FuncDecl)
		if !ok || fn.Name.Name != "last" || fset.Position(fn.Pos()).Line != lastLine+3 || strings.Contains(names, "quoted") {
			t.Errorf("%q became %q", broken, mended)
		}
		for name := range strings.FieldsSeq(kept) {
			if !strings.Contains(names, " "+name+" ") {
				t.Errorf("%q lost %s: %q", broken, name, mended)
			}
		}
		for _, f := range flaws {
			if f.From < 2 || f.To > lastLine {
				t.Errorf("%q has a flaw outside it: %+v", broken, f)
			}
		}
		if len(flaws) == 0 && !bytes.Equal(text, mended) {
			t.Errorf("%q was mended without a word", broken)
		}
	}
}

func FuzzSource(f *testing.F) {
	f.Add([]byte("package p\nfunc f() {\n\tone(`a\r\n`,\n//line x.go:90\n" + after))
	f.Fuzz(func(t *testing.T, text []byte) {
		if mended, _ := Source(text); bytes.Count(mended, newline) != bytes.Count(text, newline) {
			t.Errorf("%q has other lines than %q", mended, text)
		}
	})
}
