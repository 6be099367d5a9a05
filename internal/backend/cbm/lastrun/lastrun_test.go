package lastrun

import (
	"os"
	"testing"
	"time"

	"graphside/graphclient"
)

func TestGenerationIsATimeThatDiffersForEachState(t *testing.T) {
	const full, edited = "2026-01-02T03:04:05Z", "2026-01-02T04:00:00Z"
	index := graphclient.Coverage{Generation: full, Recorded: edited, Revision: "b"}
	later := index
	later.Revision = "c"
	began := time.Date(2026, 1, 2, 4, 0, 0, 1, time.UTC)
	seen := map[string]bool{}
	for _, got := range []string{
		Generation(index, Run{}), Generation(later, Run{}),
		Generation(index, Run{began, "b", "b"}), Generation(index, Run{began.Add(1), "b", "b"}),
	} {
		at, err := time.Parse(time.RFC3339, got)
		if err != nil || at.Truncate(time.Millisecond).Format(time.RFC3339) != edited || seen[got] {
			t.Errorf("got %s after %v: %v", got, seen, err)
		}
		seen[got] = true
	}
	// Neither is news, so neither may cost a load.
	for _, r := range []Run{{began, "a", "b"}, {began, "a", "a"}} {
		if Generation(index, r) != Generation(index, Run{}) {
			t.Errorf("%+v changes the generation", r)
		}
	}
}

func TestARunIsOfOneDirectoryAndOneCBM(t *testing.T) {
	t.Setenv("AUGMENT_STATE_DIR", t.TempDir())
	if err := os.Mkdir(Dir(), 0o700); err != nil {
		t.Fatal(err)
	}
	for root, began := range map[string]time.Time{"/shop": time.Now(), "/future": time.Now().Add(time.Hour)} {
		if err := Write(root, Run{began, "a", "b"}); err != nil {
			t.Fatal(err)
		}
	}
	if Read("/shop").After != "b" || Read("/bank") != (Run{}) || Read("/future") != (Run{}) {
		t.Errorf("got %+v, %+v and %+v", Read("/shop"), Read("/bank"), Read("/future"))
	}
	if t.Setenv("CBM_CACHE_DIR", t.TempDir()); Read("/shop") != (Run{}) {
		t.Error("another CBM shares the run")
	}
}
