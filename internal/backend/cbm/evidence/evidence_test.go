package evidence

import (
	"bytes"
	gocmp "cmp"
	"flag"
	"fmt"
	"os"
	"path"
	"path/filepath"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"testing"

	"graphside/internal/graph"

	"github.com/google/go-cmp/cmp"
	"golang.org/x/tools/txtar"
)

var update = flag.Bool("update", false, "rewrite the links in testdata")

// A comment such as "@Method Store.Save 3" gives the graph a node of three lines.
var marker = regexp.MustCompile(`(?://|#) @(\w+) (?:(\w+)\.)?([#\w]+)(?: (\d+))?`)

type project struct {
	sources map[string][]byte
	files   []string
	defs    []Def
}

func newProject(sources map[string][]byte) *project {
	p := &project{sources: sources}
	for file := range sources {
		p.files = append(p.files, file)
	}
	slices.Sort(p.files)
	for f, file := range p.files {
		p.defs = append(p.defs, Def{Name: path.Base(file), Label: "File", File: int32(f)})
		for i, line := range strings.Split(string(sources[file]), "\n") {
			if m := marker.FindStringSubmatch(line); m != nil {
				lines, _ := strconv.Atoi(m[4])
				p.defs = append(p.defs, Def{Label: m[1], Owner: m[2], Name: m[3], File: int32(f), Start: int32(i + 1), End: int32(i + max(lines, 1))})
			}
		}
	}
	return p
}

func (p *project) title(d Def) string {
	return p.files[d.File] + ":" + strings.TrimPrefix(d.Owner+"."+d.Name, ".")
}

// edges reads lines of the form "FROM TO" for a use, or "FROM TO LINE CONFIDENCE [typed]" for a call.
func (p *project) edges(t testing.TB, text string) (edges []Edge) {
	find := func(title string) int32 {
		i := slices.IndexFunc(p.defs, func(d Def) bool { return p.title(d) == title })
		if i < 0 {
			t.Fatalf("no node is %s", title)
		}
		return int32(i)
	}
	for line := range strings.Lines(text) {
		f := strings.Fields(line)
		e := Edge{From: find(f[0]), To: find(f[1]), Typed: len(f) > 4}
		if len(f) > 2 {
			e.Type = Calls
			if _, err := fmt.Sscan(f[2]+" "+f[3], &e.Line, &e.Confidence); err != nil {
				t.Fatal(err)
			}
		}
		edges = append(edges, e)
	}
	return edges
}

// links does not read the files named stale.*.
func (p *project) links(edges []Edge) string {
	r := NewReader(p.files, p.defs)
	readings := make([]Reading, len(p.files))
	for f, file := range p.files {
		if !strings.HasPrefix(path.Base(file), "stale.") {
			readings[f] = r.Read(int32(f), p.sources[file])
		}
	}
	verbs := map[graph.RefKind]string{graph.Call: "calls", graph.Import: "imports", graph.Inherits: "extends", graph.Implements: "overrides"}
	doubts := map[graph.Certainty]string{graph.Likely: "likely ", graph.Possible: "possibly "}
	// An overload is told from the first by its line.
	title := func(id int32) string {
		if d := r.Defs()[id]; r.overloadsOf(id)[0] != id {
			return fmt.Sprint(p.title(d), "@", d.Start)
		}
		return p.title(r.Defs()[id])
	}
	var lines []string
	for f := range p.files {
		own := slices.DeleteFunc(slices.Clone(edges), func(e Edge) bool { return p.defs[e.From].File != int32(f) })
		links, unresolved := r.Weigh(int32(f), readings[f], own)
		for _, m := range unresolved {
			lines = append(lines, fmt.Sprint(p.files[f], " leaves ", m.Name, " open at ", m.Line, "\n"))
		}
		for _, l := range links {
			ref := l.Ref(r.Defs()[l.To].Label)
			line := title(l.From) + " " + doubts[ref.Certainty] + gocmp.Or(verbs[ref.Kind], "uses") + " " + title(l.To)
			if l.Line > 0 {
				line += fmt.Sprint(" at ", l.Line)
			}
			lines = append(lines, line+"\n")
		}
	}
	slices.Sort(lines)
	return strings.Join(slices.Compact(lines), "")
}

// Each case holds sources, then the graph's edges, then the links that are right.
func TestLinks(t *testing.T) {
	cases, _ := filepath.Glob("testdata/*.txtar")
	if len(cases) == 0 {
		t.Fatal("no cases")
	}
	for _, name := range cases {
		t.Run(filepath.Base(name), func(t *testing.T) {
			archive, err := txtar.ParseFile(name)
			if err != nil {
				t.Fatal(err)
			}
			n := len(archive.Files) - 2
			edges, want := string(archive.Files[n].Data), &archive.Files[n+1].Data
			clean, windows := map[string][]byte{}, map[string][]byte{}
			for _, f := range archive.Files[:n] {
				clean[f.Name] = f.Data
				windows[f.Name] = append([]byte("\uFEFF"), bytes.ReplaceAll(f.Data, []byte("\n"), []byte("\r\n"))...)
			}
			for i, sources := range []map[string][]byte{clean, windows} {
				p := newProject(sources)
				got := p.links(p.edges(t, edges))
				if *update && i == 0 {
					*want = []byte(got)
					if err := os.WriteFile(name, txtar.Format(archive), 0o600); err != nil {
						t.Fatal(err)
					}
				}
				if diff := cmp.Diff(string(*want), got); diff != "" {
					t.Errorf("saved %s (-want +got):\n%s", [...]string{"plainly", "with a BOM and CRLF"}[i], diff)
				}
			}
		})
	}
}

// FuzzRead takes any text for a file of any language.
func FuzzRead(f *testing.F) {
	for _, seed := range []string{
		"package a\nimport . \"m\"\ntype T struct{ *T } // @Struct T\nvar v = v.f() // @Variable v\nfunc (t T[X]) f() { for k := range t { switch y := k.(type) { case T: y.f() } } } // @Method T.f",
		"import {a as b} from './a'; export * from './a'\nclass A extends A { // @Class A 3\n f(x: A): this { `${b(/[/]/)}`; const y = x.f(); y?.f!() } // @Method A.f\n}",
		"from . import a as b\nclass A(A): # @Class A 3\n  def f(self, x: A) -> A: # @Method A.f 2\n    f'{self.f()}'",
		"class A { int f(A a) { return $\"{f()}\" + @\"\\\" + r#\"\"# + a.f(); } } // @Method A.f",
		"fn f<'a>(x: &'a A) { A::f::<u8>(x); 'c'; } // @Function f",
	} {
		f.Add(seed)
	}
	f.Fuzz(func(t *testing.T, src string) {
		sources := map[string][]byte{}
		for _, file := range []string{"a.go", "a.ts", "a.py", "a.rs", "a.java", "a.cs", "a.rb"} {
			sources[file] = []byte(src)
		}
		p := newProject(sources)
		r := NewReader(p.files, p.defs)
		for i, file := range p.files {
			links, _ := r.Weigh(int32(i), r.Read(int32(i), sources[file]), nil)
			for _, l := range links {
				if from, to := r.Defs()[l.From], r.Defs()[l.To]; int(from.File) != i || to.File != from.File || l.Line < 1 {
					t.Fatalf("%s: a link from %v to %v at line %d", file, from, to, l.Line)
				}
			}
		}
	})
}
