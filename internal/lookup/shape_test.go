package lookup

import (
	"testing"

	"graphside/internal/testenv/fixture"

	"pgregory.net/rapid"
)

func TestAShapesShortcutAgreesWithItsExpression(t *testing.T) {
	shortcuts := 0
	fixture.Check(t, func(t *rapid.T) {
		pattern := rapid.StringMatching(`(\\b)?(\\w[+*]|\[a-z\]\+)?(aB|ab|a\\w\+Ba)(\\w[+*]){0,2}(\\b)?`).Draw(t, "pattern")
		names := rapid.SliceOfN(rapid.StringMatching(`[abAB_1$é]{0,2}(aB|ab|AB)?[abAB_1$é]{0,2}`), 30, 30).Draw(t, "names")
		for _, term := range (Lookup{Patterns: []string{pattern}, IgnoreCase: rapid.Bool().Draw(t, "fold")}).Terms() {
			if term.shape == nil || term.shape.core.Text == "" {
				continue
			}
			shortcuts++
			for _, name := range names {
				if got := term.Match(name); got != term.shape.MatchString(name) {
					t.Fatalf("%s on %q: got %v", term.shape, name, got)
				}
			}
		}
	})
	if shortcuts == 0 {
		t.Error("no pattern took the shortcut")
	}
}
