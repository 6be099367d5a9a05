package index_test

import (
	"encoding/binary"
	"fmt"
	"regexp"
	"slices"
	"strings"
	"testing"
	"unicode/utf16"

	"github.com/google/go-cmp/cmp"

	"graphside/cmd/augment-ts/internal/index"
	"graphside/internal/backend/tree"
	"graphside/internal/base/language"
	"graphside/internal/graph"
	"graphside/internal/testenv/marked"
)

var typeScript = marked.Language{Name: language.TypeScript, Comment: "//", Open: index.New}

func TestMarkers(t *testing.T)              { typeScript.TestMarkers(t) }
func TestEditsMatchFreshBuild(t *testing.T) { typeScript.TestEdits(t) }

func TestDefinitions(t *testing.T) {
	p := typeScript.Build(t, map[string]string{"a.ts": `/** A comment is no part of it. */
export function twice(n: number): number;
export function twice(n: any) {
  const local = 1, helper = () => local;
  run({ callback() {} });
  return { close() {} };
}
@sealed
class Box {
  size = 1;
  constructor() {}
  get full() { return true; }
  set full(value) {}
  [Symbol.iterator]() {}
}
namespace Units { export const metre = 1; }
type Hooks = { before: () => void; nested: { after: () => void } };
enum Colour { Red }
const { lazy } = await import("lazy");
`})
	var got []string
	for _, d := range p.Facts["a.ts"].Defs[1:] {
		got = append(got, fmt.Sprintf("%s %s %d-%d", d.Label, marked.Qualified(d), d.Start, d.End))
	}
	want := []string{
		"Function twice 2-7", "Function helper 4-4", "Method twice.close 6-6", "Class Box 8-15", "Field Box.size 10-10", "Method Box.constructor 11-11",
		"Method Box.full 12-13", "Variable metre 16-16", "Type Hooks 17-17", "Method Hooks.before 17-17", "Field Hooks.nested 17-17",
		"Field Hooks.after 17-17", "Enum Colour 18-18", "Field Colour.Red 18-18",
	}
	if diff := cmp.Diff(want, got); diff != "" {
		t.Error(diff)
	}
}

func TestDependents(t *testing.T) {
	const library = `
export class A { m() {} }
export class B { m() {} }
export function declared(): A { const value = new A(); return value; }
export function inferred() { const made = new A(); console.log(1); return made; }
`
	files := map[string]string{
		"lib.ts":      library,
		"declared.ts": "import { declared } from './lib';\ndeclared().m();\n",
		"inferred.ts": "import { inferred } from './lib';\ninferred().m();\n",
		"relay.ts":    "export * from './lib';\n",
		"far.ts":      "import { inferred as made } from './relay';\nmade().m();\n",
		"hopeful.ts":  "export const use = (x: any) => x.later();\n",
	}
	for name, c := range map[string]struct {
		old, new string
		want     []string
	}{
		"lines move":      {"export class A", "// A comment.\n\nexport class A", nil},
		"unused function": {"export class B", "export function unused() {}\nexport class B", nil},
		"unused method":   {"class A {", "class A { unused() {}", nil},
		"annotated body":  {"value = new A", "value = new B", nil},
		"call in a body":  {"log(1)", "log(2, new B())", nil},
		"annotation":      {"(): A", "(): B", []string{"declared.ts"}},
		"inferred result": {"made = new A", "made = new B", []string{"far.ts", "inferred.ts"}},
		"new name":        {"class B {", "class B { later() {}", []string{"hopeful.ts"}},
	} {
		t.Run(name, func(t *testing.T) {
			got := typeScript.Build(t, files).Change(t, tree.Source{Path: "lib.ts", Text: strings.Replace(library, c.old, c.new, 1)})
			if !slices.Equal(got, c.want) {
				t.Errorf("dependents are %v, want %v", got, c.want)
			}
		})
	}
}

func TestAFileReadsTheSameHoweverItIsSaved(t *testing.T) {
	const text = "// a\u2028\nimport { f } from '@/f';\nf();\n"
	wide, _ := binary.Append(nil, binary.LittleEndian, utf16.Encode([]rune("\ufeff"+text)))
	config := "\ufeff{\r\n/* aliases */ \"compilerOptions\": {\"paths\": {\"@/*\": [\"./*\"]}}}\r\n"
	for name, saved := range map[string]string{
		"plain.ts": text, "marked.ts": "\ufeff" + text, "crlf.ts": strings.ReplaceAll(text, "\n", "\r\n"), "wide.ts": string(wide), "UPPER.TS": text,
	} {
		f := typeScript.Build(t, map[string]string{"tsconfig.json": config, "f.ts": "export function f() {}", name: saved}).Facts[name]
		if len(f.Refs) != 2 || f.Refs[1].Line != 3 || f.Gap != nil {
			t.Errorf("%s: got %+v", name, f)
		}
	}
}

func TestGaps(t *testing.T) {
	p := typeScript.Build(t, map[string]string{
		"broken.ts": "export function whole() {}\nconst a = ;\nexport function after() { whole(); }\n",
		"built.js":  "function f() {}\n//# sourceMappingURL=built.js.map\n",
		"packed.js": strings.Repeat("function f(a){return g(a)};", 100),
		"icon.ts":   "export const path = '" + strings.Repeat("M1 2L3 4", 1000) + "';\n",
	})
	got := map[string]*graph.Gap{}
	for path, f := range p.Facts {
		got[path] = f.Gap
	}
	want := map[string]*graph.Gap{
		"broken.ts": {File: "broken.ts", Kind: graph.Partial, Ranges: [][2]int{{2, 2}}, Detail: "Expression expected."},
		"built.js":  {File: "built.js", Kind: graph.Excluded, Detail: "built output"},
		"packed.js": {File: "packed.js", Kind: graph.Excluded, Detail: "minified"},
		"icon.ts":   nil,
	}
	if diff := cmp.Diff(want, got); diff != "" || len(p.Facts["broken.ts"].Refs) != 1 {
		t.Errorf("%s%+v", diff, p.Facts["broken.ts"])
	}
}

func TestGeneratedCodeIsOneReferrer(t *testing.T) {
	const code = "export function base() {}\nexport function a() { base(); }\nexport function b() { base(); }\n"
	p := typeScript.Build(t, map[string]string{"made.ts": "// Code generated by protoc. DO NOT EDIT.\n" + code, "written.ts": code})
	for file, want := range map[string]bool{"made.ts": true, "written.ts": false} {
		if refs := p.Facts[file].Refs; len(refs) != 2 || (refs[0].From == refs[1].From) != want {
			t.Errorf("%s: got %+v", file, refs)
		}
	}
}

func TestMarkupIsMentioned(t *testing.T) {
	f := typeScript.Build(t, map[string]string{"A.vue": `<script>
import { formatDay as day } from "./day"
let shown = $clock
</script>
<style>
.plain { color: v-bind(tint) }
</style>
<my-card v-focus>{{ day(shown) }}</my-card>
`}).Facts["A.vue"]
	for name, line := range map[string]int32{"clock": 3, "tint": 6, "MyCard": 8, "vFocus": 8, "formatDay": 8, "shown": 8, "plain": 0, "let": 0} {
		if at := slices.IndexFunc(f.Unresolved, func(m graph.Mention) bool { return m.Name == name }); (at < 0) != (line == 0) || at >= 0 && f.Unresolved[at].Line != line {
			t.Errorf("%s should be on line %d: %v", name, line, f.Unresolved)
		}
	}
}

// Each edit changes what the last line of use.ts calls, though that file spells nothing that has changed.
func TestDoubtsFindWhatNamesCannot(t *testing.T) {
	const imports = "import { A, B } from './kinds';\n"
	for name, c := range map[string]struct{ file, text, use string }{
		"keyof":     {"lib.ts", "interface All { one: A }\nexport declare function get<K extends keyof All>(k: K): All[K];", "get('one').run()"},
		"await":     {"lib.ts", "export declare function get(): Later;\ninterface Later { then(f: (a: A) => void): void }", "(await get()).run()"},
		"assertion": {"lib.ts", "declare function is<T>(x: unknown): asserts x is T;\nexport function get(x?: unknown) { is<A>(x); return x; }", "get().run()"},
		"typedef":   {"lib.js", "/** @typedef {A} T */\n/** @returns {T} */\nexport function get() {}", "get().run()"},
	} {
		t.Run(name, func(t *testing.T) {
			files := map[string]string{
				"kinds.ts": "export class A { run() {} }\nexport class B { run() {} }\n", c.file: imports + c.text,
				"use.ts": "import { get } from './lib';\n" + c.use + " //: call B.run+, call get\n",
			}
			p := typeScript.Build(t, files)
			p.Change(t, tree.Source{Path: c.file, Text: imports + regexp.MustCompile(`\bA\b`).ReplaceAllString(c.text, "B")})
			p.Confirm(t)
			p.CheckMarkers(t, files)
		})
	}
}

func TestOneBadFileCostsOnlyItself(t *testing.T) {
	deep := strings.Repeat("[", 1_000_000)
	files := map[string]string{
		"tsconfig.json": deep, "node_modules/deep/index.d.ts": "export type T = " + deep, `odd\name.ts`: "export {}",
		"a.ts": "import 'deep';\nfunction f() {}\nf(); //: call f\n",
	}
	typeScript.Build(t, files).CheckMarkers(t, files)
}
