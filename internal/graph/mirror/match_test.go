package mirror

import (
	"fmt"
	"maps"
	"math"
	"path"
	"slices"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"
	"github.com/google/go-cmp/cmp/cmpopts"
	"pgregory.net/rapid"

	"graphside/internal/graph"
	"graphside/internal/lookup"
	"graphside/internal/testenv/fixture"
)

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
	nodes []naiveNode
	edges []naiveEdge
	// mentions are by file.
	mentions map[string][]graph.Mention
}

type naiveNode struct {
	graph.Def
	path string
}

type naiveEdge struct {
	from, to int32
	graph.Ref
}

var someVias = []string{"Saver", "Loader"}

func drawMentions(t *rapid.T) (mentions []graph.Mention) {
	for range rapid.IntRange(0, 12).Draw(t, "mentions") {
		means := rapid.SampledFrom([]graph.Meaning{graph.Anything, graph.Member, graph.NonMember, graph.Sibling}).Draw(t, "means")
		mentions = append(mentions, graph.Mention{Name: rapid.SampledFrom(nameParts).Draw(t, "name"), Line: rapid.Int32Range(1, 9).Draw(t, "line"), Means: means})
	}
	return mentions
}

func drawRef(t *rapid.T) graph.Ref {
	if via := rapid.IntRange(-12, len(someVias)).Draw(t, "via"); via > 0 {
		return graph.Ref{Line: rapid.Int32Range(1, 9).Draw(t, "line"), Via: uint16(via)}
	}
	return graph.Ref{
		Line:      rapid.Int32Range(1, 9).Draw(t, "line"),
		Kind:      rapid.SampledFrom([]graph.RefKind{graph.Call, graph.Call, graph.Call, graph.Value, graph.Type, graph.Implements, graph.Decorator, graph.Import}).Draw(t, "kind"),
		Certainty: rapid.SampledFrom([]graph.Certainty{graph.Sure, graph.Sure, graph.Likely, graph.Possible}).Draw(t, "certainty"),
	}
}

func drawGraph(t *rapid.T) (g naive) {
	for i := range rapid.IntRange(0, 80).Draw(t, "nodes") {
		label := rapid.SampledFrom([]string{"Function", "Function", "Struct", "Variable", "Field", "File"}).Draw(t, "label")
		g.nodes = append(g.nodes, naiveNode{path: rapid.SampledFrom(someFiles).Draw(t, "file"), Def: graph.Def{
			ID: graph.ID(i), Name: drawName(t), Label: label, Unlisted: label == "File", Audience: graph.Audience(i % 3),
			Start: int32(i + 1), End: int32(i+1) + rapid.Int32Range(0, 30).Draw(t, "lines"),
		}})
	}
	for range rapid.IntRange(0, 4*len(g.nodes)).Draw(t, "edges") {
		end := rapid.Int32Range(0, int32(len(g.nodes)-1))
		g.edges = append(g.edges, naiveEdge{end.Draw(t, "from"), end.Draw(t, "to"), drawRef(t)})
	}
	g.mentions = map[string][]graph.Mention{}
	for _, file := range someFiles {
		g.mentions[file] = drawMentions(t)
	}
	// As in a real graph, only definitions are referred to.
	g.edges = slices.DeleteFunc(g.edges, func(e naiveEdge) bool { return g.nodes[e.to].Unlisted })
	return g
}

func (g naive) mirror(t *rapid.T) *Mirror {
	files := make([]graph.Facts, len(someFiles))
	for i, path := range rapid.Permutation(someFiles).Draw(t, "order") {
		f := &files[i]
		f.Path, f.Vias, f.Unresolved = path, someVias, g.mentions[path]
		for id, n := range g.nodes {
			if n.path != path {
				continue
			}
			for _, e := range g.edges {
				if e.From, e.To = int32(len(f.Defs)), graph.ID(e.to); int(e.from) == id {
					f.Refs = append(f.Refs, e.Ref)
				}
			}
			f.Defs = append(f.Defs, n.Def)
		}
	}
	m, err := built(t.Context(), graph.Project{}, graph.Summary{}, files...)
	if err != nil {
		t.Fatal(err)
	}
	return m
}

func everything(t testing.TB, m *Mirror) []graph.Symbol {
	t.Helper()
	all, err := m.Match(t.Context(), graph.Filter{Limit: math.MaxInt})
	if err != nil {
		t.Fatal(err)
	}
	return all.Top
}

// hops returns how far each caller of a node is from it, along the edges that are followed at each hop.
func (g naive) hops(to int32, depth int, follows func(e naiveEdge, hop int) bool) map[int32]int {
	hops := map[int32]int{to: 0}
	for hop := 1; hop <= depth; hop++ {
		for _, e := range g.edges {
			_, seen := hops[e.from]
			if at, ok := hops[e.to]; ok && at == hop-1 && !seen && follows(e, hop) {
				hops[e.from] = hop
			}
		}
	}
	delete(hops, to)
	return hops
}

func (g naive) calls(e naiveEdge, _ int) bool {
	return e.Kind == graph.Call || e.Kind == graph.Decorator || e.Kind == graph.Value && g.nodes[e.to].Label == "Function"
}

func surelyCalls(e naiveEdge, _ int) bool { return e.Kind == graph.Call && e.Certainty == graph.Sure }

// reaches follows a dispatch at the first hop, unless its caller has a better site.
func (g naive) reaches(e naiveEdge, hop int) bool {
	return surelyCalls(e, hop) || hop == 1 && e.Via != 0 && !slices.ContainsFunc(g.edges, func(other naiveEdge) bool {
		return other.from == e.from && other.to == e.to && other.Kind == graph.Call && other.Via == 0 && (other.Certainty > graph.Possible || other.Line <= e.Line)
	})
}

// lines returns all the lines at which a node calls some others.
func (g naive) lines(from int32, isCallee func(int32) bool) (lines []int) {
	for _, e := range g.edges {
		if e.from == from && isCallee(e.to) && g.calls(e, 0) {
			lines = append(lines, int(e.Line))
		}
	}
	slices.Sort(lines)
	return slices.Compact(lines)
}

// unresolved returns the lines that may mean a node, and that have no reference to it.
func (g naive) unresolved(id int32) (places []graph.Place) {
	n := g.nodes[id]
	for _, file := range someFiles {
		for _, m := range g.mentions[file] {
			fits := map[graph.Meaning]bool{
				graph.Anything: true, graph.Member: n.IsField(), graph.NonMember: !n.IsField(), graph.Sibling: !n.IsField() && path.Dir(file) == path.Dir(n.path),
			}
			listed := slices.ContainsFunc(g.edges, func(e naiveEdge) bool { return e.to == id && g.nodes[e.from].path == file && e.Line == m.Line })
			if m.Name == n.Name && fits[m.Means] && n.Audience.Admits(file, n.path) && !listed {
				places = append(places, graph.Place{File: file, Line: int(m.Line)})
			}
		}
	}
	slices.SortFunc(places, graph.ComparePlaces)
	return slices.Compact(places)
}

func (g naive) symbols() (all []graph.Symbol) {
	for i, n := range g.nodes {
		id, in, out := int32(i), map[int32]bool{}, map[int32]bool{}
		for _, e := range g.edges {
			if e.from == e.to || e.Kind == graph.Implements || e.Kind == graph.Import || e.Certainty == graph.Possible {
				continue
			}
			if e.to == id {
				in[e.from] = true
			} else if e.from == id && !g.nodes[e.to].IsField() {
				out[e.to] = true
			}
		}
		if !n.Unlisted && !n.IsField() {
			all = append(all, graph.Symbol{
				Name: n.Name, Label: n.Label, File: n.path, Start: int(n.Start), End: int(n.End),
				In: len(in), Out: len(out), Reach: len(g.hops(id, 3, g.reaches)), CallerCount: len(g.hops(id, 1, g.calls)),
				UnsureCount: len(g.hops(id, 1, g.calls)) - len(g.hops(id, 1, surelyCalls)), UnresolvedCount: len(g.unresolved(id)), Audience: n.Audience,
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
	fixture.Check(t, func(t *rapid.T) {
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
	fixture.Check(t, func(rt *rapid.T) {
		g, depth := drawGraph(rt), rapid.IntRange(1, 4).Draw(rt, "depth")
		m := g.mirror(rt)
		for _, s := range everything(t, m) {
			if s.Label != "Function" {
				continue
			}
			id := int32(s.Start - 1)
			all, sure, want, got := g.hops(id, depth, g.calls), g.hops(id, depth, surelyCalls), map[string]int{}, map[string]int{}
			for from, hop := range all {
				lines := g.lines(from, func(to int32) bool { return to == id && hop == 1 || hop > 1 && all[to] == hop-1 })
				want[fmt.Sprint(g.nodes[from].Name, g.nodes[from].path, hop, sure[from] == hop, lines)]++
			}
			callers, err := m.Callers(rt.Context(), s, depth)
			if i := slices.IndexFunc(callers, func(c graph.Caller) bool { return c.Handle == s.Handle }); i >= 0 {
				want[fmt.Sprint(callers[i].Lines)]++
				callers = slices.Delete(callers, i, i+1)
			}
			if lines := g.lines(id, func(to int32) bool { return to == id }); lines != nil {
				got[fmt.Sprint(lines)]++
			}
			for i, c := range callers {
				got[fmt.Sprint(c.Name, c.File, c.Hop, c.Sure, c.Lines)]++
				if before := callers[max(i-1, 0)]; before.Hop > c.Hop || before.Hop == c.Hop && c.Sure && !before.Sure {
					rt.Fatalf("out of order: %+v", callers)
				}
			}
			first := min(s.CallerCount, firstCallers-1) // the last place may go to a dispatch
			same := cmp.Equal(s.Callers[:first], callers[:first], cmpopts.EquateEmpty(), cmpopts.IgnoreFields(graph.Caller{}, "Lines", "UnsureLines", "Handle", "Calls"))
			if err != nil || !maps.Equal(want, got) || !same {
				rt.Fatalf("%+v: %v\n%s", s, err, cmp.Diff(want, got))
			}
		}
	})
}

// withFields returns all the symbols of a source that can be referred to.
func withFields(t *rapid.T, src graph.Source) []graph.Symbol {
	listed, err := src.Match(t.Context(), graph.Filter{Limit: math.MaxInt})
	fields, fieldsErr := src.Match(t.Context(), graph.Filter{Limit: math.MaxInt, Names: nameParts, Fields: true})
	if err != nil || fieldsErr != nil {
		t.Fatal(err, fieldsErr)
	}
	return append(listed.Top, fields.Top...)
}

func TestEachLineIsListedOrUnresolved(t *testing.T) {
	fixture.Check(t, func(t *rapid.T) {
		g := drawGraph(t)
		m := g.mirror(t)
		for _, s := range withFields(t, m) {
			id, want := int32(s.Start-1), []graph.Reference(nil)
			for _, e := range g.edges {
				if from := g.nodes[e.from]; e.to == id {
					want = append(want, graph.Reference{
						Name: from.Name, Place: graph.Place{File: from.path, Line: int(e.Line)},
						Kind: e.Kind.String(), Sure: e.Certainty == graph.Sure, Via: append([]string{""}, someVias...)[e.Via],
					})
				}
			}
			refs, err := m.References(t.Context(), s)
			if diff := cmp.Diff(graph.SortReferences(want), refs, cmpopts.EquateEmpty()); diff != "" || err != nil {
				t.Fatalf("the references to %s: %v\n%s", s.Name, err, diff)
			}
			unresolved, err := m.Unresolved(t.Context(), s)
			if diff := cmp.Diff(g.unresolved(id), unresolved); diff != "" || err != nil {
				t.Fatalf("the mentions of %s: %v\n%s", s.Name, err, diff)
			}
		}
	})
}

func TestCallersRefusesAnotherSourcesSymbol(t *testing.T) {
	m := tiny(t, "shop")
	for _, handle := range []string{"", "-1", "0", "99", "p.a.f"} {
		if _, err := m.Callers(t.Context(), graph.Symbol{Name: "other", Handle: handle}, 1); err == nil {
			t.Errorf("handle %q: no error", handle)
		}
	}
}
