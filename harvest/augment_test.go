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
	for path, tools := range map[string]string{"agents/_code-graph.md": "read", "agents/code-graph.md": "[read_file]", "plugin/agents/code-graph.md": "Read"} {
		if got := get(root, path); got != "---\nname: code-graph\ndescription: \"d\"\ntools: "+tools+"\n---\nsearch_graph" {
			t.Errorf("%s is %q", path, got)
		}
	}
	const hooks = `{"hooks":{"After":[{"matcher":"m","hooks":[{"type":"command","command":"sh\"${PLUGIN_ROOT}/hooks/forward.sh\"codex;exit0","timeout":7}]}]}}`
	if got := get(root, "plugin/hooks/codex.json"); strings.Join(strings.Fields(got), "") != hooks {
		t.Errorf("Codex's hooks are %s", got)
	}
	if l := must(openTree(root)).lock; l.CBMVersion != "1.0.0" || l.SHA256[constantsPath] != cbmLock.SHA256[constantsPath] || len(l.Generated) != 15 {
		t.Errorf("skipping CBM changed its part of the lock: %+v", l)
	}
	whole := snapshot(t, root)

	editLock(t, root, func(l *lock) { l.SHA256["rules/code-graph.md"] = digest(nil) })
	if drift := must(ours.Compare()); len(drift) != 1 || drift[0].Fix != command {
		t.Errorf("a stale entry of augment's needs no CBM to fix, but got %q", drift)
	}

	must(ours.Write())
	put(t, root, "hooks/hooks.json", "{}")
	wantDrift(t, must(Verify(root)), "hooks/hooks.json", "it was edited")
	must(ours.Write())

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

func TestAnotherProjectsHooksAreNoDrift(t *testing.T) {
	root := harvested(t)
	put(t, root, "hooks/hooks.json", "{}")
	if drift := must(Verify(root)); len(drift) != 0 {
		t.Errorf("got %q", drift)
	}
}
