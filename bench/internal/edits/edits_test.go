//go:build unix

package edits

import (
	"os"
	"path/filepath"
	"strings"
	"testing"

	"graphside/bench/internal/machine"
	"graphside/internal/testenv"
	"graphside/internal/testenv/fixture"
)

func TestMain(m *testing.M) { testenv.Main(m) }

// A replay reads blocks by their wording, so only a run through the real hook shows that it still can.
func TestReplayRecognisesTrueBlocks(t *testing.T) {
	for name, archive := range map[string]string{
		"go": `
-- go.mod --
module shop
-- shop.go --
package shop

type Store struct{}

func (Store) SaveOrder() {
	validateOrder()
}

func validateOrder() {
	println()
}
`,
		"python": `
-- pyproject.toml --
-- shop/store.py --
def save_order():
    validate_order()

def validate_order():
    print()
`,
	} {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			corpus, err := machine.SourcesOf(t.Context(), fixture.New(t, archive))
			if err != nil {
				t.Fatal(err)
			}
			var report strings.Builder
			if err := Replay(t.Context(), &report, testMachine(t), corpus, 8, ""); err != nil {
				t.Fatal(err)
			}
			for _, kind := range []string{"body", "function"} {
				if !strings.Contains(report.String(), "true answer: "+kind) {
					t.Errorf("no edit of the kind %s was played:\n%s", kind, &report)
				}
			}
		})
	}
}

func testMachine(t *testing.T) *machine.Machine {
	e := testenv.New(t)
	m := &machine.Machine{Dir: e.Root}
	for _, program := range []string{"augment", "augment-hook"} {
		if err := os.Symlink(filepath.Join(testenv.Bin(t), program), m.Path(program)); err != nil {
			t.Fatal(err)
		}
	}
	e.Set("AUGMENT_STATE_DIR", m.Path("AUGMENT_STATE_DIR"))
	e.Set("AUGMENT_GRAPH", "builtin")
	m.Env = e.Vars
	return m
}
