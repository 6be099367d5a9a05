package mention

import (
	"slices"
	"strings"
	"testing"

	"graphside/internal/graph"
)

func TestOnlyWhatIsPlainlyNoCodeIsLeftOut(t *testing.T) {
	for file, c := range map[string]struct {
		text string
		want []int
	}{
		"a.go":   {"// save\nsave() // x\n/* save\n * save\n */ save()\n*save = 1\nsaved()\n\"save\"", []int{2, 5, 6, 8}},
		"a.rb":   {"# save\n#{save}\nsave", []int{2, 3}},
		"a.pyx":  {"# save\n// save", []int{2}},
		"a.php":  {"$save", []int{1}},
		"a.html": {"<p>save</p>\n<script src=save.js>\nsave()\n</script>\n{{ .save }}\n<a title=\"save\">\n<a @click='save'>\n<% save %>", []int{3, 5, 7, 8}},
	} {
		wide := "\xff\xfe" + strings.Join(strings.Split(c.text, ""), "\x00") + "\x00"
		for _, text := range []string{c.text, "\ufeff" + strings.ReplaceAll(c.text, "\n", "\r\n"), wide} {
			var all []int
			for _, m := range All(file, []byte(text), func(m graph.Mention) bool { return m.Name == "save" }) {
				all = append(all, int(m.Line))
			}
			if got := Of(file, []byte(text), "save"); !slices.Equal(got, c.want) || !slices.Equal(all, c.want) {
				t.Errorf("%s: got %v and %v, want %v", file, got, all, c.want)
			}
		}
	}
}
