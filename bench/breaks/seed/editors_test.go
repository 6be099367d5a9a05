package seed

import (
	"slices"
	"testing"

	"graphside/internal/base/language"
)

const (
	head = "package p\n\n"
	body = "\treturn\n}\n"
	used = "// Combined joins.\nfunc Combined(a, b int, more ...int) {\n" + body
	tail = "\nfunc caller() { Combined(1, 2) }\n"
)

func corpusOf(t *testing.T, text string) *Corpus {
	t.Helper()
	found, parses := OutlineGo("p.go", text)
	if !parses {
		t.Fatalf("does not parse:\n%s", text)
	}
	return NewCorpus(language.FamilyGo, map[string]string{"p.go": text}, found)
}

func TestEditors(t *testing.T) {
	c := corpusOf(t, head+used+tail)
	for kind, want := range map[string]string{
		Rename:        head + "// Combined joins.\nfunc CombinedSeeded(a, b int, more ...int) {\n" + body + tail,
		Remove:        head + tail,
		AddRequired:   head + "// Combined joins.\nfunc Combined(a, b int, seeded chan int, more ...int) {\n" + body + tail,
		DropRequired:  head + "// Combined joins.\nfunc Combined(b int, more ...int) {\n\tvar a int; _ = a\n" + body + tail,
		Comment:       head + "// Combined joins.\nfunc Combined(a, b int, more ...int) {\n\t// Seeded.\n" + body + tail,
		Move:          head + tail + "\n" + used,
		RenameAllUses: head + "// CombinedSeeded joins.\nfunc CombinedSeeded(a, b int, more ...int) {\n" + body + "\nfunc caller() { CombinedSeeded(1, 2) }\n",
		AddOptional:   "",
		RemoveUnused:  "",
	} {
		if e, _ := c.edit(kind, c.definitions[0], 0); e.Texts["p.go"] != want {
			t.Errorf("%s: got\n%s\nwant\n%s", kind, e.Texts["p.go"], want)
		}
	}
}

func TestDropTakesOneComma(t *testing.T) {
	for _, test := range [][2]string{
		{"(a int)", "()"}, {"(\n\ta int,\n)", "(\n\t)"}, {"(b, c int, a int)", "(b, c int)"},
	} {
		c := corpusOf(t, head+"func f"+test[0]+" {\n"+body+"var _ = f\n")
		e, _ := c.edit(DropRequired, c.definitions[0], 1)
		if want := head + "func f" + test[1] + " {\n\tvar a int; _ = a\n" + body + "var _ = f\n"; e.Texts["p.go"] != want {
			t.Errorf("got\n%s\nwant\n%s", e.Texts["p.go"], want)
		}
	}
}

func TestDrawGoesOnWhenAKindRunsOut(t *testing.T) {
	c := corpusOf(t, head+used+tail)
	var kinds []string
	err := c.Draw(1, []string{RemoveUnused, NewFunction, Rename}, 3, func(e Edit) (bool, error) {
		kinds = append(kinds, e.Kind)
		return e.Kind != Rename, nil
	})
	if want := []string{RemoveUnused, NewFunction, Rename, NewFunction}; err != nil || !slices.Equal(kinds, want) {
		t.Errorf("offered %q (%v), want %q", kinds, err, want)
	}
}
