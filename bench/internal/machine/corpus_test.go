package machine

import (
	"os"
	"path/filepath"
	"slices"
	"testing"
)

func TestGitCorpus(t *testing.T) {
	t.Setenv("GIT_CONFIG_GLOBAL", os.DevNull)
	origin := filepath.Join(t.TempDir(), "shapes.git")
	git := func(args ...string) string {
		t.Helper()
		out, err := run(t.Context(), "", "git", append([]string{"-c", "user.name=bench", "-c", "user.email=bench@example.com"}, args...)...)
		if err != nil {
			t.Fatal(err)
		}
		return out
	}
	git("init", "--initial-branch=release/1", origin)
	for _, file := range []string{"a.py", "b.py"} {
		if err := os.WriteFile(filepath.Join(origin, file), nil, 0o600); err != nil {
			t.Fatal(err)
		}
		git("-C", origin, "add", ".")
		git("-C", origin, "commit", "-m", file)
	}

	m, url := &Machine{Dir: t.TempDir()}, "git:file://"+filepath.ToSlash(origin)
	for revision, want := range map[string][]string{"release/1": {"a.py", "b.py"}, git("-C", origin, "rev-parse", "HEAD~"): {"a.py"}} {
		root, err := m.Corpus(t.Context(), url+"@"+revision)
		if err != nil {
			t.Fatal(err)
		}
		if got, err := SourcesOf(t.Context(), root); err != nil || !slices.Equal(got.Files, want) {
			t.Errorf("at %s the files are %q, %v; want %q", revision, got.Files, err, want)
		}
	}
	if _, err := m.Corpus(t.Context(), url); err == nil {
		t.Error("a repository without a revision was taken")
	}
}
