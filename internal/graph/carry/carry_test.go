package carry

import (
	"fmt"
	"slices"
	"strings"
	"testing"

	"graphside/internal/graph"
)

// known are the project's names. An ID is a place among them.
type known []string

func (k known) NameOf(id graph.ID) string { return k[id] }
func (k known) CountNamed(name string) int {
	return len(slices.DeleteFunc(slices.Clone(k), func(other string) bool { return other != name }))
}

var project = known{"Cart", "add", "total", "save", "log", "log"}

const python = `class Cart:
    @cached
    def add(self, item):
        save(item)
        log(item)

    def total(self):
        return 1
`

const java = `class Cart {
  void add(Item item)
  {
    save(item);
    log(item);
  }

  int total() { return 1; }
}
`

// factsOf gives both texts their facts. Each has its calls on lines 4 and 5.
func factsOf(text string) *graph.Facts {
	f := &graph.Facts{
		Path: "cart",
		Defs: []graph.Def{{Name: "Cart", Start: 1, End: 8}, {Name: "add", Owner: "Cart", Start: 2, End: 5}, {Name: "total", Owner: "Cart", Start: 7, End: 8}},
		Refs: []graph.Ref{{From: 1, To: 3, Line: 4, Certainty: graph.Sure}, {From: 1, To: 4, Line: 5, Certainty: graph.Sure}},
	}
	if text == java {
		f.Defs[0].End, f.Defs[1].End, f.Defs[2].Start = 9, 6, 8
	}
	f.Fingerprint([]byte(text))
	return f
}

// describe marks what is in doubt with "?", and what is unresolved with "+".
func describe(f *graph.Facts) string {
	var words []string
	for _, d := range f.Defs {
		if d.Doubted {
			words = append(words, d.Name+"?")
		} else {
			words = append(words, fmt.Sprintf("%s:%d-%d", d.Name, d.Start, d.End))
		}
	}
	for _, r := range f.Refs {
		if word := fmt.Sprint(">", project[r.To], ":", r.Line); r.Certainty == graph.Sure && !f.Defs[r.From].Doubted {
			words = append(words, word)
		} else {
			words = append(words, word+"?")
		}
	}
	for _, m := range f.Unseen {
		words = append(words, fmt.Sprint("+", m.Name, ":", m.Line))
	}
	if f.Gap != nil {
		words = append(words, fmt.Sprint(f.Gap.Kind, f.Gap.Ranges))
	}
	return strings.Join(words, " ")
}

func TestWhatStillHolds(t *testing.T) {
	const total = "    def total(self):\n        return 1\n"
	for _, c := range []struct {
		name, text string
		edit       []string
		want       string
	}{
		{"lines that only shift", python, []string{"class", "# save it\n\nclass"}, "Cart:3-10 add:4-7 total:9-10 >save:6 >log:7"},
		{"as Windows saves it", python, []string{"class", "\ufeffclass", "\n", "\r\n"}, "Cart:1-8 add:2-5 total:7-8 >save:4 >log:5"},
		{"a body that grows at its end", python, []string{"return 1\n", "return 1\n        save()\n"}, "Cart:1-9 add:2-5 total:7-9 >save:4 >log:5 +save:9 stale[[9 9]]"},
		{"a new signature", python, []string{"add(self, item)", "add(\n        self, item, n\n    )"}, "Cart:1-10 add:2-7 total:9-10 >save:6 >log:7? stale[[3 4]]"},
		{"a rewritten call", python, []string{"save(item)", "save(item, 2)"}, "Cart:1-8 add:2-5 total:7-8 >save:4? >log:5? stale[[4 4]]"},
		{"a call in a comment", python, []string{"save(item)", "# save(item)"}, "Cart:1-8 add:2-5 total:7-8 >log:5?"},
		{"a renamed caller", python, []string{"def add", "def put"}, "Cart:1-8 total:7-8 +save:4 +log:5 stale[[3 3]]"},
		{"a renamed owner", python, []string{"Cart", "Basket"}, "add? total? >save:4? >log:5? stale[[1 1]]"},
		{"another kind of definition", python, []string{"def total", "async def total"}, "Cart:1-8 add:2-5 total? >save:4 >log:5 +total:7 stale[[7 7]]"},
		{"a moved method", python, []string{total, "", "Cart:\n", "Cart:\n" + total}, "Cart:1-7 add:4-7 total:2-3 >save:6 >log:7"},
		{"a method in another class", python, []string{total, "class Sum:\n" + total}, "Cart? add? total? >save:4? >log:5? stale[[7 7]]"},
		{"a method after an edited one", java, []string{"    log(item);\n  }\n", "    item.done();\n  }\n\n  void more()\n  {\n  }\n"}, "Cart:1-13 add:2-6 total:12-12 >save:4 stale[[5 8]]"},
		{"a method in a comment", java, []string{"  int total() { return 1; }\n", "  /*\n  int total() { return 1; }\n  */\n"}, "Cart:1-11 add:2-6 total? >save:4 >log:5"},
		{"a comment after the parameters", python, []string{"add(self, item):", "add(\n        self, item\n    ):  # noqa"}, "Cart:1-10 add:2-7 total:9-10 >save:6 >log:7? stale[[3 5]]"},
		{"a clause after the parameters", java, []string{"add(Item item)", "add(\n    Item item\n  ) throws Full"}, "Cart:1-11 add:2-8 total:10-10 >save:6 >log:7? stale[[2 4]]"},
		{"a comment after the bracket", java, []string{"add(Item item)\n  {", "add(\n    Item item\n  ) { // once"}, "Cart:1-10 add:2-7 total:9-9 >save:5 >log:6? stale[[2 4]]"},
		{"a string at the margin", python, []string{"return 1\n", "return '''\none\n'''\n"}, "Cart? add? total? >save:4? >log:5? stale[[8 8]]"},
		{"a call in a string", python, []string{"save(item)", "old = r'''\n        save(item)\n        '''"}, "Cart:1-10 add:2-7 total:9-10 >save:5? >log:7? stale[[4 4]]"},
		{"a call in a template", java, []string{"save(item);", "x = `\n    save(item);\n    `;"}, "Cart:1-11 add:2-8 total:10-10 >save:5? >log:7? stale[[4 4]]"},
		{"a comment that opens in mid-line", java, []string{"save(item);", "x(); /* old\n    save(item);\n    */"}, "Cart:1-11 add:2-8 total:10-10 >save:5? >log:7? stale[[4 4]]"},
		{"marks that open nothing", java, []string{"save(item);", "x(\"src/*\", '`');\n    save(item);"}, "Cart:1-10 add:2-7 total:9-9 >save:5 >log:6? stale[[4 4]]"},
		{"an emptied file", java, []string{java, ""}, ""},
	} {
		edited := strings.NewReplacer(c.edit...).Replace(c.text)
		if got := describe(Over(factsOf(c.text), []byte(edited), project)); got != c.want {
			t.Errorf("%s:\n got %s\nwant %s", c.name, got, c.want)
		}
	}
}

func TestWithoutTheOldTextOnlyWhatIsInPlaceHolds(t *testing.T) {
	old := factsOf(java)
	old.Text = graph.Text{}
	for text, want := range map[string]string{
		java:        "Cart:1-9 add:2-6 total:8-8 >save:4 >log:5? stale[]",
		"\n" + java: "Cart? add? total? >save:4? >log:5? stale[]",
		strings.NewReplacer("save", "keep", "total", "sum").Replace(java): "Cart:1-9 add:2-6 >log:5? stale[]",
	} {
		if got := describe(Over(old, []byte(text), project)); got != want {
			t.Errorf("\n got %s\nwant %s", got, want)
		}
	}
}

func TestAFileThatCannotBeReadIsAllInDoubt(t *testing.T) {
	if got := describe(Unread(factsOf(java))); got != "Cart? add? total? >save:4? >log:5? stale[]" {
		t.Error(got)
	}
}
