package shell

import (
	"strings"
	"testing"
)

func TestMayWrite(t *testing.T) {
	for command, want := range map[string]bool{
		`rg -n 'a|make' . | head -5`:            false,
		`cd a && git status; git -C b diff`:     false,
		`timeout 60 go test ./... 2>/dev/null`:  false,
		`sed -n 1,5p a.go`:                      false,
		`find . -name '*.go' | xargs -0 grep a`: false,
		`A=1`:                                   false,
		`git apply a.patch`:                     true,
		`go generate ./...`:                     true,
		`sed -i s/a/b/ *.go`:                    true,
		`rg -l a | xargs sed -i s/a/b/`:         true,
		`find . -exec sed -i s/a/b/ {} +`:       true,
		`ls $(./rename)`:                        true,
		`for f in *.go; do echo > "$f"; done`:   true,
		"python3 - <<E\nopen('a.py', 'w')\nE\n": true,
		`echo 'not closed`:                      true,
		"echo " + strings.Repeat("(", 1<<20):    true,
	} {
		if got := MayWrite(command); got != want {
			t.Errorf("%.80q: got %v", command, got)
		}
	}
}
