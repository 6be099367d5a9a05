package edits

import (
	"math/rand/v2"
	"strings"
	"testing"

	"graphside/internal/graph"
)

// The lines that a step expects are counted as it goes, so here they are checked against the text.
func TestScriptEditorCountsLines(t *testing.T) {
	for file, text := range map[string]string{
		"a.py":  "class A:\n    def firstMethod(self):\n        x = 1\n        return x\ndef secondFunction():\n    x = 2\n    return x",
		"a.tsx": "export class A {\n\tasync firstMethod(a: number): Promise<void> {\n\t\treturn;\n\t} }\nfunction secondFunction() {\n\treturn;\n}\n",
	} {
		e := newScriptEditor(testTree(t, file, text))
		if err := e.plantProbes(); err != nil || len(e.functions[file]) != 2 {
			t.Fatalf("%s has %d functions to edit, want 2: %v", file, len(e.functions[file]), err)
		}
		before := strings.Split(text, "\n")
		for i := range 40 {
			s, err := next(e, e.kinds()[i%len(e.kinds())])
			if err != nil || e.write(file, s.texts[file]) != nil {
				t.Fatalf("step %d in %s failed: %v", i, file, err)
			}
		}
		after := strings.Split(e.read(file), "\n")
		for i, fn := range e.functions[file] {
			if was := e.defs[file][i]; after[fn.start-1] != before[was.Start-1] || after[fn.end-1] != before[was.End-1] {
				t.Errorf("%s is not at %d-%d of\n%s", fn.name, fn.start, fn.end, e.read(file))
			}
		}
	}
}

func TestScriptEditorLeavesComponentsAlone(t *testing.T) {
	const text = "<script>\nfunction firstMethod() {\n\treturn;\n}\nfunction secondFunction() {\n\treturn;\n}\n</script>\n"
	for file, want := range map[string]int{"a.vue": 0, "a.mts": 2} {
		if got := len(newScriptEditor(testTree(t, file, text)).functions[file]); got != want {
			t.Errorf("%s has %d functions to edit, want %d", file, got, want)
		}
	}
}

func testTree(t *testing.T, file, text string) *tree {
	tr := &tree{
		Rand: rand.New(rand.NewPCG(1, 0)), root: t.TempDir(), files: []string{file},
		defined: func(string) int { return 1 }, callers: map[string]map[string]bool{},
		defs: map[string][]graph.Def{file: {
			{Name: "firstMethod", Label: graph.LabelMethod, Start: 2, End: 4},
			{Name: "secondFunction", Label: graph.LabelFunction, Start: 5, End: 7},
		}},
	}
	if err := tr.write(file, text); err != nil {
		t.Fatal(err)
	}
	return tr
}
