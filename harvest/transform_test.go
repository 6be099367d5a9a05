package harvest

import (
	"strings"
	"testing"
)

func apply(transform func(document) ([]byte, error), text string) (string, error) {
	doc, err := parseDocument(text)
	if err != nil {
		return "", err
	}
	out, err := transform(doc)
	return string(out), err
}

const marked = ruleStart + "\nBody.\n" + ruleEnd + "\n"

func TestTransforms(t *testing.T) {
	for _, c := range []struct {
		name      string
		transform func(document) ([]byte, error)
		in, want  string
	}{
		{"skill", skill("s"), "---\nname: other\ndescription: >\n  Ask: \"why\"\n  first\nextra: 1\n---\n\n# Title  \n---\nend",
			"---\nname: s\ndescription: \"Ask: \\\"why\\\" first\"\n---\n\n# Title  \n---\nend"},
		{"marked rule", markedRule("d"), "Before.\n" + marked + "After.\n", "---\ndescription: \"d\"\n---\nBody.\n"},
		{"handoff agent", handoffAgent("a"), "---\nname: a\ndescription: Handoff\ntools: [Write]\nmodel: big\n---\nAsk the parent.\n",
			"---\nname: a\ndescription: \"Handoff\"\ntools: read, grep, glob\n---\nAsk the parent.\n"},
		{"claude agent", agent("a", ompTools), "---\nname: a\ndescription: d\ntools: Read,Grep\n---\nLook.\n",
			"---\nname: a\ndescription: \"d\"\ntools: read, grep\n---\nLook.\n"},
	} {
		for _, in := range []string{c.in, bom + strings.ReplaceAll(c.in, "\n", "\r\n")} {
			if got, err := apply(c.transform, in); got != c.want {
				t.Errorf("%s of %q:\ngot  %q, %v\nwant %q", c.name, in, got, err, c.want)
			}
		}
	}
}

func TestWrongShapes(t *testing.T) {
	const head = "---\nname: a\ndescription: A handoff from the parent\n"
	for _, c := range []struct {
		transform func(document) ([]byte, error)
		in, want  string
	}{
		{skill("s"), "Only a body.\n", "no description"},
		{skill("s"), "---\ndescription: d\n---\n \n", "no body"},
		{skill("s"), "---\ndescription: d\n", "never closed"},
		{skill("s"), "---\nname: s\ndescription: a: b\n---\nx", "line 3"},
		{markedRule("d"), ruleStart + "\nBody.\n", "no text between"},
		{markedRule("d"), "Body.\n" + ruleEnd, "no text between"},
		{handoffAgent("b"), head + "---\nx", `its name is "a"`},
		{handoffAgent("a"), head + "tools:\n  - Read\n  - mcp__graph__search\n---\nx", "MCP tool"},
		{handoffAgent("a"), head + "mcpServers: [graph]\n---\nx", "MCP server"},
		{handoffAgent("a"), "---\nname: a\ndescription: d\n---\nQuery the graph.\n", "not a parent-handoff"},
		{agent("a", ompTools), head + "---\nx", "no tools"},
		{agent("a", ompTools), head + "tools: Edit\n---\nx", "no known counterpart"},
	} {
		_, err := apply(c.transform, c.in)
		wantError(t, err, c.want)
	}
}

var alwaysApplySpellings = []string{
	"alwaysApply: true", "alwaysApply: !!bool true", `"alwaysApply": yes`, `"always\x41pply": true`,
	"always-apply: True", "ALWAYS_APPLY: on", "? alwaysApply\n: true", "base: &b {alwaysApply: true}\n<<: *b",
}

func TestNoSpellingOfAlwaysApplyGetsThrough(t *testing.T) {
	const want = "---\ndescription: \"d\"\n---\nBody.\n"
	for _, spelling := range alwaysApplySpellings {
		front := "---\ndescription: d\n" + spelling + "\n---\n"
		if !alwaysApplies([]byte(front)) {
			t.Errorf("the gate misses %q", spelling)
		}
		for _, got := range []string{
			must(apply(rule, front+"Body.\n")),
			must(apply(markedRule("d"), front+marked)),
			must(apply(markedRule("d"), ruleStart+"\n"+front+"Body.\n"+ruleEnd)),
		} {
			if got != want {
				t.Errorf("%q gave %q", spelling, got)
			}
		}
	}
}

// Whatever goes in, a rule comes out as valid YAML with its description alone, above the same body.
func FuzzFrontmatter(f *testing.F) {
	f.Add("---\ndescription: \"a\\n---\\nalwaysApply: true\"\n---\nBody.\n")
	f.Add(bom + "---\r\n{description: d, alwaysApply: !!bool true}\r\n--- \r\n---\r\n")
	f.Fuzz(func(t *testing.T, text string) {
		out, err := apply(rule, text)
		if err != nil {
			return
		}
		in := must(parseDocument(text))
		got, err := parseDocument(out)
		if err != nil || len(got.fields) != 1 || got.body != in.body || got.text("description") != strings.ToValidUTF8(in.text("description"), "\ufffd") {
			t.Fatalf("%q became %q (%v)", text, out, err)
		}
	})
}

func TestConstants(t *testing.T) {
	src := string(must(vocabulary{"1.0.0", map[string][]string{"find_it": {"qn_pattern", "at"}, "ping": nil}, []string{"open-pad"}}.constants()))
	flat := strings.Join(strings.Fields(src), " ")
	for _, want := range []string{"DO NOT EDIT.", `CBMVersion = "1.0.0"`, `ToolFindIt = "find_it" ToolPing = "ping"`,
		`FindItAt = "at" FindItQnPattern = "qn_pattern"`, `ClientOpenPad = "open-pad"`} {
		if !strings.Contains(flat, want) {
			t.Errorf("no %s in:\n%s", want, src)
		}
	}
	_, err := vocabulary{tools: map[string][]string{"a": {"b_c"}, "a_b": {"c"}}}.constants()
	wantError(t, err, "both be the constant ABC")
	_, err = vocabulary{tools: map[string][]string{"3d": {"x"}}}.constants()
	wantError(t, err, "no exported Go identifier")
}
