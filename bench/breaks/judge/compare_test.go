package judge

import (
	"fmt"
	"testing"
)

func TestOldFaultsFollowTheirLines(t *testing.T) {
	fault := func(line int, code string) Fault { return Fault{Place: Place{"f", line}, Code: code} }
	before := map[string][]Fault{"f": {fault(2, "old"), fault(4, "old")}}
	for after, faults := range map[string][]Fault{
		"a\nb\nnew\nc\nd": {fault(2, "old"), fault(5, "old")},
		"a\nc\nd\nb":      {fault(4, "old"), fault(3, "old")},
		"a\nB\nc\nd":      {fault(2, "old"), fault(4, "old")},
	} {
		added := newFaults(before, append(faults, fault(1, "old")), map[string]string{"f": "a\nb\nc\nd"}, map[string]string{"f": after})
		if got := fmt.Sprint(added); got != "[f:1]" {
			t.Errorf("%q: got %s, want only f:1", after, got)
		}
	}
}
