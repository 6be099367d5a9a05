package main

import (
	"strings"
	"testing"

	"graphside/harvest"
	"graphside/internal/backend/cbm/release/releasetest"
)

// This lives beside the commands so that go test's cache forgets it when one of them changes.
func TestCommittedGuidanceMatchesTheCommandTree(t *testing.T) {
	fresh, err := harvest.Collect(t.Context(), "../..", "")
	if err != nil {
		t.Fatal(err)
	}
	drift, err := fresh.Compare()
	if err != nil {
		t.Fatal(err)
	}
	for _, d := range drift {
		t.Error(d)
	}
}

func TestCBMCommands(t *testing.T) {
	server := releasetest.Serve(t)
	for _, version := range []string{"1.0.0", "1.1.0"} {
		server.Publish(version, releasetest.NewCBM(t, version, "").Script, releasetest.Sound)
	}
	t.Setenv("HOME", t.TempDir())
	t.Setenv("XDG_DATA_HOME", "")
	for _, step := range []struct{ args, want string }{
		{"install 1.0.0", "100%"},
		{"update", "Replaced CBM 1.0.0 with 1.1.0"},
		{"pin v1.0.0", "It is pinned"},
		{"update", "Error: CBM is pinned at 1.0.0"},
		{"unpin", "no longer pinned"},
		{"uninstall", "Removed the managed CBM 1.0.0"},
		{"instal", "Error: unknown command"},
	} {
		var out strings.Builder
		c := cbmCommand()
		c.SetOut(&out)
		c.SetErr(&out)
		c.SetArgs(strings.Fields(step.args))
		if err := c.ExecuteContext(t.Context()); !strings.Contains(out.String(), step.want) {
			t.Fatalf("cbm %s: got %v and %q, want %q", step.args, err, out.String(), step.want)
		}
	}
}
