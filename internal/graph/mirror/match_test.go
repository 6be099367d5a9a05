package mirror

import (
	"flag"
	"fmt"
	"maps"
	"slices"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"
	"github.com/google/go-cmp/cmp/cmpopts"
	"pgregory.net/rapid"

	"graphside/internal/backend/cbm/evidence"
	"graphside/internal/graph"
	"graphside/internal/lookup"
)

// check runs a property from a fixed seed, unless -rapid.seed gives another.
func check(t *testing.T, property func(*rapid.T)) {
	t.Helper()
	if seed := flag.Lookup("rapid.seed").Value; seed.String() == "0" {
		if err := seed.Set("1"); err != nil {
			t.Fatal(err)
		}
	}
	rapid.Check(t, property)
}

var (
	someFiles = []string{"a.go", "a_test.go", "a/b.go", "a/b/c.ts", "ab/c.go", "test/d.go", "e.json"}
	// The last ones change their length with their case, or have a third.
	nameParts = []string{"a", "b", "A", "ab", "Get", "get", "_", "ß", "İ", "i", "k", "\u212a", "É", "é"}
)

func drawName(t *rapid.T) string {
	name := strings.Join(rapid.SliceOfN(rapid.SampledFrom(nameParts), 1, 3).Draw(t, "name"), "")
	if rapid.IntRange(0, 30).Draw(t, "long") == 30 {
		name = strings.Repeat("x", maxSuffixed-2) + name
	}
	return name
}

// A naive graph answers by looking at everything. Each of its nodes starts on a line of its own.
type naive struct {
	nodes []serverNode
	edges []evidence.Edge
}

func drawGraph(t *rapid.T) (g naive) {
	for i := range rapid.IntRange(0, 80).Draw(t, "nodes") {
		g.nodes = append(g.nodes, serverNode{id: int64(i), path: rapid.SampledFrom(someFiles).Draw(t, "file"), Def: evidence.Def{
			Name: drawName(t), Label: rapid.SampledFrom([]string{"Function", "Struct", "Variable", "File"}).Draw(t, "label"),
			Start: int32(i + 1), End: int32(i+1) + rapid.Int32Range(0, 30).Draw(t, "lines"),
		}})
	}
	for range rapid.IntRange(0, 3*len(g.nodes)).Draw(t, "edges") {
		end := rapid.Int32Range(0, int32(len(g.nodes)-1))
		g.edges = append(g.edges, evidence.Edge{
			From: end.Draw(t, "from"), To: end.Draw(t, "to"), Line: rapid.Int32Range(1, 9).Draw(t, "line"),
			Type:       rapid.SampledFrom([]evidence.EdgeType{evidence.Calls, evidence.Calls, evidence.Usage}).Draw(t, "type"),
			Confidence: rapid.SampledFrom([]uint8{100, 100, 50}).Draw(t, "confidence"),
		})
	}
	// As in a real graph, only definitions are referred to.
	g.edges = slices.DeleteFunc(g.edges, func(e evidence.Edge) bool { return !graph.IsDefinition(g.nodes[e.To].Label, g.nodes[e.To].path) })
	return g
}

func (g naive) mirror(t *rapid.T) *Mirror {
	l := &loader{about: about{Of: Project{Graph: "builtin"}}}
	l.arrange(slices.Clone(g.nodes), nil)
	for _, e := range g.edges {
		e.From, e.To = l.ids[int64(e.From)], l.ids[int64(e.To)]
		l.edges = append(l.edges, e)
	}
	m, err := l.build(t.Context(), judge{readings: make([]evidence.Reading, len(l.files))})
	if err != nil {
		t.Fatal(err)
	}
	return m
}

// hops returns how far each caller of a node is from it.
func (g naive) hops(to int32, depth int, leastConfidence uint8) map[int32]int {
	hops := map[int32]int{to: 0}
	for hop := 1; hop <= depth; hop++ {
		for _, e := range g.edges {
			_, seen := hops[e.From]
			if at, ok := hops[e.To]; ok && at == hop-1 && !seen && e.Type == evidence.Calls && e.Confidence >= leastConfidence {
				hops[e.From] = hop
			}
		}
	}
	delete(hops, to)
	return hops
}

func (g naive) symbols() (all []graph.Symbol) {
	for i, n := range g.nodes {
		id, in, out := int32(i), map[int32]bool{}, map[int32]bool{}
		for _, e := range g.edges {
			if e.From == e.To || e.Type == evidence.Calls && e.Confidence < 100 {
				continue
			}
			if e.To == id {
				in[e.From] = true
			} else if e.From == id {
				out[e.To] = true
			}
		}
		if graph.IsDefinition(n.Label, n.path) {
			all = append(all, graph.Symbol{
				Name: n.Name, Label: n.Label, File: n.path, Start: int(n.Start), End: int(n.End),
				In: len(in), Out: len(out), Reach: len(g.hops(id, 3, 100)), CallerCount: len(g.hops(id, 1, 0)),
				UnsureCount: len(g.hops(id, 1, 0)) - len(g.hops(id, 1, 100)),
			})
		}
	}
	slices.SortFunc(all, graph.Compare)
	return all
}

func naiveMatch(all []graph.Symbol, f graph.Filter) (m graph.Matches) {
	innermost := func(file string, line int) (best graph.Symbol) {
		for _, s := range all {
			if s.File == file && s.Start <= line && line <= s.End && (best.File == "" || s.End-s.Start < best.End-best.Start) {
				best = s
			}
		}
		return best
	}
	for _, s := range all {
		if len(f.Terms) > 0 && !lookup.MatchAny(f.Terms, s.Name) || f.Names != nil && !slices.Contains(f.Names, s.Name) || !f.Scope.Contains(s.File) ||
			f.Lines != nil && !slices.ContainsFunc(f.Lines[s.File], func(line int) bool { return innermost(s.File, line).Start == s.Start }) {
			continue
		}
		if m.Total++; len(m.Top) < f.Limit {
			m.Top = append(m.Top, s)
		}
		if m.Exact == nil && lookup.ExactAny(f.Terms, s.Name) {
			m.Exact = &s
		}
	}
	return m
}

func drawFilter(t *rapid.T) (f graph.Filter) {
	maybe := func(what string, in int) bool { return rapid.IntRange(1, in).Draw(t, what) == 1 }
	f.Limit = rapid.IntRange(0, 12).Draw(t, "limit")
	for range rapid.IntRange(0, 2).Draw(t, "terms") {
		term := lookup.Term{Text: drawName(t), Fold: maybe("fold", 2), Start: maybe("start", 3), End: maybe("end", 3)}
		if term.Fold {
			term.Text = strings.ToLower(term.Text)
		}
		f.Terms = append(f.Terms, term)
	}
	if maybe("wildcards", 5) {
		pattern := rapid.SampledFrom([]string{`ab\w+`, `\bget\w*a\b`, `\w+Get`}).Draw(t, "pattern")
		f.Terms = append(f.Terms, lookup.Lookup{Patterns: []string{pattern}, IgnoreCase: maybe("fold", 2)}.Terms()...)
	}
	if maybe("names", 6) {
		f.Names = rapid.SliceOfN(rapid.Custom(drawName), 1, 9).Draw(t, "names")
	}
	if maybe("lines", 6) {
		f.Lines = rapid.MapOfN(rapid.SampledFrom(someFiles), rapid.SliceOfN(rapid.IntRange(0, 99), 1, 5), 1, 4).Draw(t, "lines")
	}
	if maybe("scope", 2) {
		paths := rapid.SliceOfN(rapid.SampledFrom([]string{"a", "a.go", "a/b", "**/*.go", "a*/*", ".", "z"}), 1, 2).Draw(t, "paths")
		locate := func(abs string) (string, bool) { return strings.ReplaceAll(abs, `\`, "/"), true }
		f.Scope = lookup.Lookup{Kind: lookup.Glob, Dir: ".", Paths: paths}.Scope(locate)
	}
	return f
}

func TestMatchAgreesWithNaive(t *testing.T) {
	rest := cmp.Options{cmpopts.IgnoreFields(graph.Symbol{}, "Handle", "Callers", "RawIn", "RawOut"), cmpopts.EquateEmpty()}
	check(t, func(t *rapid.T) {
		g := drawGraph(t)
		m, all := g.mirror(t), g.symbols()
		for range 10 {
			f := drawFilter(t)
			got, err := m.Match(t.Context(), f)
			if want := naiveMatch(all, f); err != nil || !cmp.Equal(want, got, rest) {
				t.Fatalf("%+v: %v\n%s", f, err, cmp.Diff(want, got, rest))
			}
		}
	})
}

func TestCallersAgreeWithNaive(t *testing.T) {
	check(t, func(rt *rapid.T) {
		g, depth := drawGraph(rt), rapid.IntRange(1, 4).Draw(rt, "depth")
		m := g.mirror(rt)
		for _, s := range everything(t, m) {
			id := int32(s.Start - 1)
			sure, want, got := g.hops(id, depth, 100), map[string]int{}, map[string]int{}
			for from, hop := range g.hops(id, depth, 0) {
				want[fmt.Sprint(g.nodes[from].Name, g.nodes[from].path, hop, sure[from] == hop)]++
			}
			callers, err := m.Callers(rt.Context(), s, depth)
			for i, c := range callers {
				got[fmt.Sprint(c.Name, c.File, c.Hop, c.Sure)]++
				if before := callers[max(i-1, 0)]; before.Hop > c.Hop || before.Hop == c.Hop && c.Sure && !before.Sure {
					rt.Fatalf("out of order: %+v", callers)
				}
			}
			if err != nil || !maps.Equal(want, got) || !slices.Equal(s.Callers, callers[:min(s.CallerCount, firstCallers)]) {
				rt.Fatalf("%+v: %v\n%s", s, err, cmp.Diff(want, got))
			}
		}
	})
}

func TestCallersRefusesAnotherSourcesSymbol(t *testing.T) {
	m := star("a.lua").mustLoad(t, t.TempDir(), nil)
	for _, handle := range []string{"", "-1", "0", "99", "p.a.f"} {
		if _, err := m.Callers(t.Context(), graph.Symbol{Name: "other", Handle: handle}, 1); err == nil {
			t.Errorf("handle %q: no error", handle)
		}
	}
}
