package lookup

import "testing"

func TestDeclares(t *testing.T) {
	for pattern, want := range map[string]bool{
		"def save": true, `^\s*(async )?def\s+save\(`: true, "class Req|def new_req": true, `^func \(tx \*Tx\)`: true, "def ": true,
		"export async function load": true, "(class|interface) Req": true,
		"save": false, "type": false, `def save|save\(`: false, `type\(x\)`: false, "class.name": false, "the class Req": false, "": false,
	} {
		if got := (Lookup{Kind: Grep, Patterns: []string{pattern}}).Declares(); got != want {
			t.Errorf("%q: got %v", pattern, got)
		}
	}
}
