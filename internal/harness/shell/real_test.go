//go:build unix

package shell

import (
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/bmatcuk/doublestar/v4"

	"graphside/internal/harness/shell/lookuptest"
	"graphside/internal/lookup"
)

var tree = map[string]string{
	"store/store.go":      "package store\nvar x = m[1:2:3]\nfunc Save() {}\n// at 10:30: done\n",
	"docs/my notes.md":    "intro\r\nSave: often\r\n",
	"docs/2024-01-02.md":  "Save 9-1-1\nafter:4:this\n",
	"app/[id]/page.tsx":   "\nSave(id)\n",
	"odd/a:b.txt":         "Save\n",
	"web/nothing/here.ts": "empty\n",
}

// TestRealTools runs each command and expects the hits that the tree is known to hold.
func TestRealTools(t *testing.T) {
	dir := t.TempDir()
	for name, text := range tree {
		file := filepath.Join(dir, name)
		if err := os.MkdirAll(filepath.Dir(file), 0o755); err != nil {
			t.Fatal(err)
		}
		if err := os.WriteFile(file, []byte(text), 0o644); err != nil {
			t.Fatal(err)
		}
	}
	const (
		lines = "[app/[id]/page.tsx|2|Save(id)][docs/2024-01-02.md|1|Save 9-1-1][docs/my notes.md|2|Save: often]" +
			"[odd/a:b.txt|1|Save][store/store.go|3|func Save() {}]"
		places = "[app/[id]/page.tsx|2|][docs/2024-01-02.md|1|][docs/my notes.md|2|][odd/a:b.txt|1|][store/store.go|3|]"
		files  = "[app/[id]/page.tsx][docs/2024-01-02.md][docs/my notes.md][odd/a:b.txt][store/store.go]"
		docs   = "[docs/2024-01-02.md][docs/my notes.md]"
	)
	cases := map[string]string{
		"rg --vimgrep Save":                                  lines,
		"rg -p -C1 Save":                                     lines,
		"rg -n --heading Save":                               lines,
		"rg -l0 Save":                                        files,
		"rg --column -o Save":                                places,
		"rg -n -t go Save":                                   "[store/store.go|3|func Save() {}]",
		"rg -n Save app/[id]/page.tsx":                       "[|2|Save(id)]",
		"rg Save gone":                                       "",
		"rg 'Save('":                                         "",
		"rg --files -g '*.md'":                               docs,
		"grep -n Save store/*.go":                            "[|3|func Save() {}]",
		"grep Save store":                                    "",
		"git grep -n --heading --break Save":                 lines,
		"git grep -n -p Save -- '*.go'":                      "[store/store.go|3|func Save() {}]",
		"git ls-files '*.md'":                                docs,
		"find . -name '*.md'":                                docs,
		"find . -path ./web -prune -o -type f -print":        files,
		"find . -type f -print0 | xargs -0 grep -n Save":     lines,
		"find . -name '*.go' -exec grep -n Save {} \\;":      "[|3|func Save() {}]",
		"find . -name '*.md' -exec grep -l Save {} + | sort": docs,
		"fdfind -e md":                                       docs,
		"fdfind NOTES --ignore-case docs":                    "[docs/my notes.md]",
	}
	for _, grep := range []string{"rg", "grep -r --exclude-dir=.git", "git grep"} {
		for args, want := range map[string]string{
			"-n Save": lines, "-n -C2 Save": lines, "-n --color=always -A1 Save": lines, "-niw save | sort": lines,
			"-no Save": places, "-l Save": files, "-c Save": files, "Nope": "nothing", "-q Save": "unknown",
			"-B1 Save store": "[store/store.go|0|func Save() {}]",
		} {
			cases[grep+" "+args] = want
		}
	}
	home := t.TempDir()
	execute := func(command string) Output {
		cmd := exec.Command("sh", "-c", command)
		cmd.Dir, cmd.Env = dir, []string{"PATH=" + os.Getenv("PATH"), "HOME=" + home, "GIT_CONFIG_NOSYSTEM=1", "LC_ALL=C"}
		text, _ := cmd.CombinedOutput()
		return Output{Text: string(text), Exit: cmd.ProcessState.ExitCode()}
	}
	// The repository lies outside the tree, where find does not see it.
	const git = `export GIT_DIR="$HOME/git" GIT_WORK_TREE=.; `
	if out := execute(git + "git init -q && git add ."); out.Exit != 0 {
		t.Skipf("git cannot make a repository: %s", out.Text)
	}
	for command, want := range cases {
		t.Run(command, func(t *testing.T) {
			if _, err := exec.LookPath(strings.Fields(command)[0]); err != nil {
				t.Skip(err)
			}
			out := execute(git + command)
			for _, exit := range []int{out.Exit, ExitUnknown} {
				got := ""
				for _, l := range run(command, dir, Output{Text: out.Text, Exit: exit}) {
					got += sortedHits(t, l)
				}
				if got != want {
					t.Errorf("with exit status %d\n got: %s\nwant: %s\nfrom: %q", exit, got, want, out.Text)
				}
			}
		})
	}
}

// sortedHits also checks that each file the tool showed is inside the lookup's paths.
func sortedHits(t *testing.T, l lookup.Lookup) string {
	if l.Result != nil {
		slices.SortFunc(l.Result.Hits, func(a, b lookup.Hit) int { return strings.Compare(a.File, b.File) })
		for _, hit := range l.Result.Hits {
			covers := func(p string) bool { return p == "." || doublestar.MatchUnvalidated(p+"{,/**}", hit.File) }
			if hit.File != "" && len(l.Paths) > 0 && !slices.ContainsFunc(l.Paths, covers) {
				t.Errorf("%s is outside %q", hit.File, l.Paths)
			}
		}
	}
	return lookuptest.Result(l.Result)
}
