package install

import (
	"context"
	"os"
	"path/filepath"
	"strings"
	"testing"
)

func TestAnInstallEndsWithAllThatIsStillNeeded(t *testing.T) {
	m := newMachine(t)
	ending := func(hosts ...string) string {
		m.out.Reset()
		_ = Install(t.Context(), hosts, m.Options) // a host that fails is one of the cases
		_, end, _ := strings.Cut(m.out.String(), "\nOUTLOOK\n")
		return end
	}
	var needs []string
	m.Outlook = func(context.Context, string) (string, []string) { return "OUTLOOK", needs }
	m.contains(ending("claude"), "Still needed:", " on PATH, so that a model")
	m.program("augment", "exit 1")
	m.contains(ending("claude"), "a model would run another augment")

	self, err := os.Executable()
	m.must(err)
	m.must(os.Remove(filepath.Join(m.bin, "augment")))
	m.link(filepath.Join(m.bin, "augment"), self)
	if got := ending("claude"); got != "Nothing else is needed.\n" {
		t.Errorf("it ends with %q", got)
	}

	needs = []string{"an index"}
	m.write("repo/.qwen/settings.json", "{,")
	m.Project = m.path("repo")
	m.contains(ending("codex", "copilot", "qwen"), "- codex: Codex skips a hook", "- copilot: Copilot loads", "- qwen: correct the error", "- an index")
}
