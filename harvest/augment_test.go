package harvest

import (
	"os"
	"strings"
	"testing"
)

func TestAugmentSource(t *testing.T) {
	root := harvested(t)
	cbmLock := must(openTree(root)).lock
	if err := os.CopyFS(root, os.DirFS("testdata/checkout")); err != nil {
		t.Fatal(err)
	}

	// With no CBM, and although the embedded rule does not exist.
	ours := must(Collect(t.Context(), root, ""))
	must(ours.Write())
	wantClean(t, root, ours)
	if got := get(root, "agents/code-graph.md"); got != "---\nname: code-graph\ndescription: \"d\"\ntools: read\n---\nsearch_graph" {
		t.Errorf("the agent is %q", got)
	}
	if l := must(openTree(root)).lock; l.CBMVersion != "1.0.0" || l.SHA256[constantsPath] != cbmLock.SHA256[constantsPath] || len(l.Generated) != 9 {
		t.Errorf("skipping CBM changed its part of the lock: %+v", l)
	}
	whole := snapshot(t, root)

	editLock(t, root, func(l *lock) { l.SHA256["rules/code-graph.md"] = digest(nil) })
	if drift := must(ours.Compare()); len(drift) != 1 || drift[0].Fix != command {
		t.Errorf("a stale entry of augment's needs no CBM to fix, but got %q", drift)
	}

	drop(t, root, "rules/code-graph.md")
	wantDrift(t, must(Verify(root)), "rules/code-graph.md", "missing\nfix: go run ./cmd/harvest")

	// Constants that no longer compile are repaired too, given a CBM.
	put(t, root, constantsPath, strings.ReplaceAll(get(root, constantsPath), "ToolSearchGraph", "ToolOld"))
	must(collect(t, root, "1.0.0").Write())
	wantTree(t, root, whole)
}

func TestNothingToHarvest(t *testing.T) {
	_, err := Collect(t.Context(), t.TempDir(), "")
	wantError(t, err, "nothing to harvest")
}
