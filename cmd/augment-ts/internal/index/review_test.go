package index_test

import (
	"fmt"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"

	"graphside/internal/backend/tree"
	"graphside/internal/graph"
	"graphside/internal/graph/impact"
	"graphside/internal/testenv/marked"
)

func TestBreaks(t *testing.T) { marked.CheckBreaks(t, typeScript.Reviewer) }

func replacing(path, text, from, to string) []graph.Edit {
	return []graph.Edit{{Path: path, Before: graph.Content{Text: text, Exists: true}, After: graph.Content{Text: strings.Replace(text, from, to, 1), Exists: true}}}
}

func TestShape(t *testing.T) {
	const text = `import { a } from "./a";
export function declared(): number { function inner() {} return 1; }
export function inferred() { return 2; }
class Box { open() { console.log(3); } }
`
	review := typeScript.Reviewer(t, map[string]string{"lib.ts": text})
	for _, c := range []struct {
		from, to         string
		differs, damaged bool
	}{
		{from: "export function declared", to: "// A comment.\nexport function declared"},
		{from: "return 1", to: "return 4"},
		{from: "log(3)", to: "warn(3)"},
		{from: "return 2", to: "return '2'", differs: true},
		{from: "inner()", to: "inner(n: number)", differs: true},
		{from: "{ a }", to: "{ b }", differs: true},
		{from: "open()", to: "private open()", differs: true},
		{from: "class Box", to: "export class Box", differs: true},
		{from: "Box {", to: "Box { (", differs: true, damaged: true},
	} {
		r := review(t, replacing("lib.ts", text, c.from, c.to))
		if before, after := r.Before.Outlines["lib.ts"], r.After.Outlines["lib.ts"]; (before.Shape != after.Shape) != c.differs || after.Damaged != c.damaged {
			t.Errorf("%+v: the shape went from %x to %x, and Damaged is %v", c, before.Shape, after.Shape, after.Damaged)
		}
	}
}

func TestDiagnosticsNameTheirCause(t *testing.T) {
	const text = "export function save(a: number) { return a; }\nexport class Box { open(a: number) {} }\n"
	review := typeScript.Reviewer(t, map[string]string{"lib.ts": text, "use.ts": `import { save as keep, Box } from "./lib";
class Crate extends Box {
  open(a: number) { console.log(keep(a)); }
}
function unpack(box: Box) { box.open(Math.abs(1)); }
`})
	for _, c := range []struct{ from, to, want string }{
		{"function save", "function saved", "1 : TS2305 save is not exported;"},
		{"save(a: number)", "save(a: number, b: number)", "3 Crate.open: TS2554 save takes 2 arguments;"},
		{"open(a: number)", "open()", "3 Crate.open: TS2416 open does not fit the one in Box;5 unpack: TS2554 open takes 0 arguments;"},
		{"open(", "opens(", "5 unpack: TS2339 open is not a member;"},
		{"open(", "protected open(", "5 unpack: TS2445 open is protected;"},
	} {
		edits, got := replacing("lib.ts", text, c.from, c.to), ""
		for _, d := range impact.CausedBy(edits, review(t, edits)) {
			got += fmt.Sprintf("%d %s: %s %s %s;", d.Line, d.In, d.Code, d.Name, d.Why)
		}
		if got != c.want {
			t.Errorf("%s: got %q, want %q", c.to, got, c.want)
		}
	}
}

func TestAReviewLeavesNoTrace(t *testing.T) {
	files := map[string]string{"lib.ts": "export function save() {}\n", "use.ts": "import { save } from './lib';\nsave(); //: call save\n"}
	p, held := typeScript.Build(t, files), func(path string) graph.Content { return graph.Content{Text: files[path], Exists: files[path] != ""} }
	inputs := p.Resolver.(tree.WithInputs).Inputs()
	move := []graph.Edit{{Path: "lib.ts", Before: held("lib.ts")}, {Path: "moved.ts", After: held("lib.ts")}}
	for range 2 {
		if r, err := tree.Review(t.Context(), p.Resolver, held, move); err != nil || len(impact.CausedBy(move, r)) != 2 {
			t.Fatalf("got %+v, %v", r, err)
		}
	}
	p.Confirm(t)
	p.CheckMarkers(t, files)
	if diff := cmp.Diff(inputs, p.Resolver.(tree.WithInputs).Inputs()); diff != "" {
		t.Error(diff)
	}
}
