package index_test

import (
	"fmt"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"

	"graphside/internal/graph"
	"graphside/internal/testenv/marked"
)

func outline(defs []graph.Def) (lines []string) {
	for _, d := range defs[1:] {
		lines = append(lines, fmt.Sprintf("%s %s %d-%d", d.Label, marked.Qualified(d), d.Start, d.End))
	}
	return lines
}

func TestDefinitions(t *testing.T) {
	f := python.Build(t, map[string]string{"a.py": `import os
LIMIT = (
    1
)
LIMIT = 2
first, second = 1, 2
type Names = list[str]

@overload
def parse(x: int): ...
@overload
def parse(x: str): ...
def parse(x):
    local = 1
    def nested(): ...

@final
class Shape:
    """Text
    over lines."""
    sides = 0

    @property
    def area(self): ...
    @area.setter
    def area(self, value):
        self.cached = """
        """

    # A comment behind the last statement.
`}).Facts["a.py"]
	want := []string{
		"Variable LIMIT 2-4", "Variable first 6-6", "Variable second 6-6", "Variable Names 7-7",
		"Function parse 9-15", "Function nested 15-15", "Class Shape 17-28", "Method Shape.area 23-28",
		"Field Shape.sides 21-21", "Field Shape.cached 27-27",
	}
	if diff := cmp.Diff(want, outline(f.Defs)); diff != "" {
		t.Error(diff)
	}
	if top := f.Defs[0]; top.Label != graph.LabelFile || top.ID == 0 {
		t.Errorf("the first Def is %+v", top)
	}
}

func TestEncodings(t *testing.T) {
	for name, text := range map[string]string{
		"byte order mark":    "\ufeffdef café(): ...\ncafé()  #: call café\n",
		"latin-1":            "#!/bin/sh\n# -*- coding: latin-1 -*-\ndef caf\xe9(): ...\ncaf\xe9()  #: call café\n",
		"windows-1251":       "# coding=cp1251\ndef \xe4\xe0(): ...\n\xe4\xe0()  #: call да\n",
		"shift-jis":          "# coding: shift_jis\ndef f(): ...\nf('\x95\x5c')  #: call f\n",
		"normal form":        "def ﬁle(): ...\nfile()  #: call file\n",
		"CRLF":               "def f():\r\n    f(\\\r\n)\r\nf()  #: call f\r\n",
		"lone CR":            "def f():\r    pass\rdef g(): ...\nf(), g()  #: call f, call g\n",
		"late cookie":        "x = 1\n# coding: latin-1\ndef café(): ...\ncafé()  #: call café\n",
		"form feed":          "def f(): ...\n\f\nf()  #: call f\n",
		"dedent in brackets": "def f():\n    return (f.\nname,\n  f())  #: call f\n",
	} {
		t.Run(name, func(t *testing.T) {
			files := map[string]string{"a.py": text}
			p := python.Build(t, files)
			if p.CheckMarkers(t, files); p.Facts["a.py"].Gap != nil {
				t.Errorf("gap: %v", *p.Facts["a.py"].Gap)
			}
		})
	}
}

func TestGaps(t *testing.T) {
	const before, after = "def f(): ...\nclass A:\n    def m(self):\n", "    def n(self):\n        self.m(f)  #: call A.m+, value f\n"
	for name, c := range map[string]struct {
		text, detail string
		ranges       [][2]int
	}{
		"open bracket":   {before + "        x = f(1,\n            2\n" + after, "syntax error", [][2]int{{4, 5}}},
		"open string":    {before + "        f('a)\n" + after, "syntax error", [][2]int{{4, 4}}},
		"open docstring": {before + "        '''a\n" + after, "syntax error", [][2]int{{4, 4}}},
		"stray bracket":  {before + "        f())\n" + after, "syntax error", [][2]int{{4, 4}}},
		"half a line":    {before + "        self.\n" + after, "syntax error", [][2]int{{4, 4}}},
		"missing colon":  {before + "        if f\n            f()  #: call f\n" + after, "syntax error", [][2]int{{4, 4}}},
		"broken header":  {"def f(): ...\nclass A:\n    def m(self, :\n        f()  #: call f\n" + after, "syntax error", [][2]int{{3, 3}}},
		"brackets":       {before + "        " + strings.Repeat("(", 100_000) + strings.Repeat(")", 100_000) + "\n" + after, "nested too deeply", [][2]int{{4, 4}}},
		"sum":            {before + "        1" + strings.Repeat("+1", 50_000) + "\n" + after, "nested too deeply", [][2]int{{4, 4}}},
		"calls":          {before + "        f" + strings.Repeat(".a()", 50_000) + "\n" + after, "nested too deeply", [][2]int{{4, 4}}},
		"long line":      {before + "        x = [" + strings.Repeat("1,", 500_000) + "]\n" + after, "statement too long", [][2]int{{4, 4}}},
		"long function":  {"def f():\n" + strings.Repeat("    x = ["+strings.Repeat("'', ", 32)+"]\n", 2100) + "f()  #: call f\n", "statement too long", [][2]int{{2001, 2101}}},
		"prose":          {strings.Repeat("this is no ? code\n", 100_000), "syntax error", [][2]int{{1, 100_000}}},
		"not UTF-8":      {"x = 1\ny = '\xe9'\n", "not valid UTF-8", [][2]int{{1, 2}}},
		"odd encoding":   {"# coding: rot13\n", "unknown encoding rot13", [][2]int{{1, 1}}},
		"null bytes":     {"x\x00", "holds null bytes", [][2]int{{1, 1}}},
	} {
		t.Run(name, func(t *testing.T) {
			files := map[string]string{"a.py": c.text}
			p := python.Build(t, files)
			p.CheckMarkers(t, files)
			want := &graph.Gap{File: "a.py", Kind: graph.Partial, Ranges: c.ranges, Detail: c.detail}
			if diff := cmp.Diff(want, p.Facts["a.py"].Gap); diff != "" {
				t.Error(diff)
			}
		})
	}
}

// numbered repeats a format, whose first operand counts from 1 and whose second from 0.
func numbered(count int, format string) string {
	var text strings.Builder
	for i := range count {
		fmt.Fprintf(&text, format, i+1, i)
	}
	return text.String()
}

// TestTangles gives inference long chains and circles. It has to end, and to bind the code behind them.
func TestTangles(t *testing.T) {
	for name, text := range map[string]string{
		"bases":        "class A(B): ...\nclass B(A, C.D): ...\nclass C(C): ...\nA().x\n",
		"hierarchy":    numbered(500, "class C%d(C%d): ...\n") + "C500().x\n",
		"aliases":      "A = list['B']\nB = dict[A, 'B'] | A\nC = D\nD = C\ndef g(a: A, c: C): a[0][0][0].x, c.x\n",
		"doubling":     numbered(100, "T%d = tuple[T%d, T%[2]d]\n") + "def g(a: T100): a[0].x\n",
		"assignments":  numbered(3000, "x%d = x%d\n") + "def g(): x3000.y\n",
		"results":      numbered(1000, "def g%d(): return g%d(), g%[2]d()\n") + "g1000().x\n",
		"growing loop": "def g(x):\n    while x:\n        x = [x, (x, x)]\n    x.y\n",
		"callable":     "class A:\n    __call__ = __get__ = __getattr__ = A()\nA()().x.y\n",
	} {
		t.Run(name, func(t *testing.T) {
			files := map[string]string{"a.py": text + "class Z:\n    def m(self): ...\nZ().m()  #: call Z, call Z.m+\n"}
			python.Build(t, files).CheckMarkers(t, files)
		})
	}
}
