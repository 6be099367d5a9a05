package shell

import (
	"strings"
	"testing"

	"graphside/internal/harness/shell/lookuptest"
)

func written(s *Script) []string {
	if s == nil {
		return nil
	}
	return s.Written()
}

func TestWrites(t *testing.T) {
	for _, e := range examples(t, "writes.txt") {
		if got, want := lookuptest.Files("", written(Parse(e.command, lookuptest.Root))), strings.Join(e.want, "\n"); got != want {
			t.Errorf("%s\n got: %q\nwant: %q", e.command, got, want)
		}
	}
}

func TestWritesAreFoundFromWhereTheCommandEnded(t *testing.T) {
	for _, c := range []struct{ command, ended, want string }{
		{"rm a; cd web && rm b", "/repo/web", "a\nweb/b"},
		{"rm a; cd ../web && rm b ../c", "/repo/web", "web/b"},
		{"rm a /srv/b", "", "/srv/b"},
	} {
		s := Parse(c.command, c.ended)
		s.EndedIn(c.ended, false)
		if got := lookuptest.Files("", s.Written()); got != c.want {
			t.Errorf("%s, ending in %q: got %q, want %q", c.command, c.ended, got, c.want)
		}
	}
}

func TestHereDocumentsDoNotCountTowardsTheLimits(t *testing.T) {
	command := "cat > a.go <<'EOF'\n" + strings.Repeat("func f() {}\n", maxCommand) + "EOF"
	if got := lookuptest.Files("", written(Parse(command, lookuptest.Root))); got != "a.go" {
		t.Errorf("got %q, want a.go", got)
	}
}
