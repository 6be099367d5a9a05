package answer

import (
	"fmt"
	"path/filepath"
	"strings"
	"testing"

	"graphside/internal/base/checkout"
	"graphside/internal/graph"
	"graphside/internal/graph/merge"
	"graphside/internal/graph/mirror"
	"graphside/internal/lookup/filesearch"
	"graphside/internal/testenv/fakefacts"
	"graphside/internal/testenv/fixture"
)

// uses describes an answer as its callers, then its unresolved lines, then its gaps.
func uses(t *testing.T, root, name string, parts ...merge.Part) string {
	t.Helper()
	f, err := FindUses(t.Context(), merge.New(root, parts, &checkout.Finder{}), UsesQuestion{
		Name: name, Depth: 2, Text: question(root, "").text, Place: strings.NewReplacer("here.go", "store/store.go").Replace,
		Holding: func(name string) ([]string, bool) { return filesearch.Holding(t.Context(), root, name) },
	})
	if err != nil {
		t.Fatal(err)
	}
	var got []string
	for _, s := range f.Symbols {
		for _, c := range s.Callers {
			got = append(got, fmt.Sprint(c.Hop, " ", c.Name))
		}
	}
	for _, p := range f.Unresolved {
		got = append(got, fmt.Sprint(p.File, ":", p.Line))
	}
	for _, g := range f.Gaps {
		got = append(got, g.Kind+" "+g.File)
	}
	return strings.Join(got, ", ")
}

func mirrored(m *mirror.Mirror) merge.Part {
	return merge.Part{Project: m.Project(), Source: m, Holds: m.Over(mirror.Layer{}).Holds}
}

func TestTheWaysToNameADefinition(t *testing.T) {
	root, src := shop(t)
	const callers = "1 buy, 1 sell, 2 main"
	for name, want := range map[string]string{
		"SaveAll": callers, "store.SaveAll": callers, "here.go:12:SaveAll": callers, "nobody": "",
		"cmd.SaveAll": "cmd/main.go:1, store/store.go:1", "store.go:1:SaveAll": "cmd/main.go:1, store/store.go:1",
	} {
		if got := uses(t, root, name, mirrored(src.(*mirror.Mirror))); got != want {
			t.Errorf("%s: got %q, want %q", name, got, want)
		}
	}
}

func TestAnUnresolvedEditPutsAFilesNamesakesInDoubt(t *testing.T) {
	root := t.TempDir()
	fixture.Write(t, filepath.Join(root, "c.rb"), "x = B.new\nx.hit")
	p := graph.Project{Root: root}
	m := fakefacts.Mirror(t, p, "a.rb: hit", "c.rb: use>hit")
	layer := m.FactsOf([]string{"c.rb"})
	layer["c.rb"].Gap = &graph.Gap{Kind: graph.Stale, Checked: true, Ranges: [][2]int{{1, 1}}}
	layer["b.rb"] = &fakefacts.Facts(t, root, "b.rb: other other2 hit")[0]
	layer["b.rb"].Defs = layer["b.rb"].Defs[2:]
	o := m.Over(mirror.Layer{Files: layer})
	src := merge.New(root, []merge.Part{{Project: p, Source: o, Holds: o.Holds}}, &checkout.Finder{})
	ask := func(name string) Findings {
		f, err := FindUses(t.Context(), src, UsesQuestion{
			Name: name, Text: question(root, "").text, Place: func(file string) string { return file },
			Holding: func(string) ([]string, bool) { return []string{"c.rb"}, true },
		})
		if err != nil {
			t.Fatal(err)
		}
		return f
	}
	if was, is := ask("a.rb:hit"), ask("b.rb:hit"); len(was.References) != 1 || was.References[0].Sure || len(is.Unresolved) != 1 {
		t.Errorf("got %+v and %+v", was.Uses, is.Uses)
	}
}

func TestLinesThatNoGraphHasReadAreUnresolved(t *testing.T) {
	root := t.TempDir()
	for file, text := range map[string]string{
		"lib/a.ts": "function save() {}", "lib/b.ts": "\nsave()", "app/c.ts": "\nsave()\nsave()", "app/d.ts": "function save() {}",
		"new.ts": "// save\nsave()\nsaved()", "page.html": "<p>save</p>\n<a onclick=\"save()\">", "notes.md": "save", "Other.java": "save()",
		"vendor/copy.ts": "save()", "app.min.js": "save()",
	} {
		fixture.Write(t, filepath.Join(root, file), text)
	}
	project := func(dir string, files ...string) *mirror.Mirror {
		return fakefacts.Mirror(t, graph.Project{Root: filepath.Join(root, dir)}, files...)
	}
	lib, app := project("lib", "a.ts: save", "b.ts: use>save"), project("app", "c.ts: own>save", "d.ts: save")
	const gaps = "separate app/c.ts, separate app/d.ts, uncovered app.min.js, uncovered new.ts, uncovered vendor/copy.ts"
	if got, want := uses(t, root, "lib/a.ts:save", mirrored(lib), mirrored(app)), "1 use, app/c.ts:3, new.ts:2, page.html:2, "+gaps; got != want {
		t.Errorf("got  %s\nwant %s", got, want)
	}

	// A live graph does not know what it left unresolved.
	if got, want := uses(t, filepath.Join(root, "app"), "save", merge.Part{Project: app.Project(), Source: app}), "1 own, c.ts:3"; got != want {
		t.Errorf("live: got %s, want %s", got, want)
	}
}
