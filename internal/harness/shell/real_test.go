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
		around = "[app/[id]/page.tsx|2|Save(id)]-1+0[docs/2024-01-02.md|1|Save 9-1-1]-0+1[docs/my notes.md|2|Save: often]-1+0" +
			"[odd/a:b.txt|1|Save][store/store.go|3|func Save() {}]-1+1"
		docs = "[docs/2024-01-02.md][docs/my notes.md]"
	)
	cases := map[string]string{
		"rg --vimgrep Save":                                           lines,
		"rg -p -C1 Save":                                              around,
		"rg -n --path-separator / Save":                               lines,
		"pwd && rg --files docs | head":                               docs,
		"git grep -l Save -- ':(glob)**/*.md'":                        docs,
		"git grep -l Save -- ':(glob)*.md'":                           "nothing",
		"git -C docs grep -l Save -- :/store":                         "[../store/store.go]",
		"find docs gone -type f":                                      docs,
		"find docs gone -type f -print0 | xargs -0 grep -l Save gone": docs,
		"fdfind -e md --search-path docs":                             docs,
		"fdfind -e md --base-directory docs":                          "[2024-01-02.md][my notes.md]",
		"rg -n --heading Save":                                        lines,
		"rg -l0 Save":                                                 files,
		"rg --column -o Save":                                         places,
		"rg -n -t go Save":                                            "[store/store.go|3|func Save() {}]",
		"rg -n Save app/[id]/page.tsx":                                "[|2|Save(id)]",
		"rg Save gone":                                                "",
		"rg 'Save('":                                                  "",
		"rg --files -g '*.md'":                                        docs,
		"grep -n Save store/*.go":                                     "[|3|func Save() {}]",
		"grep Save store":                                             "",
		"git grep -n --heading --break Save":                          lines,
		"git grep -n -p Save -- '*.go'":                               "[store/store.go|3|func Save() {}]",
		"git ls-files '*.md'":                                         docs,
		"find . -name '*.md'":                                         docs,
		"find . -path ./web -prune -o -type f -print":                 files,
		"find . -type f -print0 | xargs -0 grep -n Save":              lines,
		"find . -name '*.go' -exec grep -n Save {} \\;":               "[|3|func Save() {}]",
		"find . -name '*.md' -exec grep -l Save {} + | sort":          docs,
		"fdfind -e md":                                                docs,
		"fdfind NOTES --ignore-case docs":                             "[docs/my notes.md]",
	}
	for _, grep := range []string{"rg", "grep -r --exclude-dir=.git", "git grep"} {
		for args, want := range map[string]string{
			"-n Save": lines, "-n -C1 Save": around, "-n --color=always -C1 Save": around, "-niw save | sort": lines,
			"-no Save": places, "-l Save": files, "-c Save": files, "Nope": "nothing", "-q Save": "unknown",
			"-B1 Save store": "[store/store.go|0|func Save() {}]-1+0", "-n Save store gone": "[store/store.go|3|func Save() {}]",
		} {
			cases[grep+" "+args] = want
		}
	}
	delete(cases, "git grep -n Save store gone") // git refuses a missing path
	home := t.TempDir()
	// The repository lies outside the tree, where find does not see it.
	const git = `export GIT_DIR="$HOME/git" GIT_WORK_TREE="$PWD"; `
	if out := execute(dir, home, git+"git init -q && git add ."); out.Exit != 0 {
		t.Skipf("git cannot make a repository: %s", out.Text)
	}
	for command, want := range cases {
		t.Run(command, func(t *testing.T) {
			skipWithoutTools(t, command)
			out := execute(dir, home, git+command)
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

func execute(dir, home, command string) Output {
	cmd := exec.Command("sh", "-c", command)
	cmd.Dir, cmd.Env = dir, []string{"PATH=" + os.Getenv("PATH"), "HOME=" + home, "GIT_CONFIG_NOSYSTEM=1", "LC_ALL=C"}
	text, _ := cmd.CombinedOutput()
	return Output{Text: string(text), Exit: cmd.ProcessState.ExitCode()}
}

func skipWithoutTools(t *testing.T, command string) {
	for name := range strings.FieldsSeq(command) {
		if _, err := exec.LookPath(name); err != nil && tool(name) != nil {
			t.Skip(err)
		}
	}
}

// TestRealLines pipes a file through the real tools, and expects the lines that it is known to hold.
func TestRealLines(t *testing.T) {
	dir := t.TempDir()
	const text = "import os\n\ndef load():\n    pass\n\ndef save():\n    one()\n\n    two()\nend = 1\n"
	if err := os.WriteFile(filepath.Join(dir, "a.py"), []byte(text), 0o644); err != nil {
		t.Fatal(err)
	}
	const placed, unplaced = "[|6|def save():]", "[|0|def save():]"
	for command, want := range map[string]string{
		`grep -A3 "def save" a.py`:                             unplaced + "-0+3",
		`rg -B2 -A3 'def s\w+' a.py`:                           unplaced + "-2+3",
		`grep -A9 save a.py | head -2`:                         unplaced + "-0+1",
		`grep -A1 def a.py`:                                    "[|0|def load():]-0+1" + unplaced + "-0+1",
		`cat a.py | grep save`:                                 unplaced,
		`cat a.py | rg -n -B1 save`:                            placed + "-1+0",
		`cat a.py a.py | grep -n save`:                         unplaced + unplaced,
		`cat -n a.py | grep save`:                              placed,
		`cat -b a.py | grep -A3 save`:                          unplaced + "-0+3",
		`cat -s a.py | grep -n save`:                           unplaced,
		`nl a.py | grep -C2 save`:                              unplaced + "-2+2",
		`nl a.py | grep -n save`:                               placed,
		`nl -ba a.py | grep -A 20 "def save"`:                  placed + "-0+4",
		`nl -ba a.py | sed -n 5,7p | grep -n -C3 save`:         placed + "-1+1",
		`nl -ba a.py | tail -n 6 | grep -n save`:               placed,
		`nl -ba a.py | sed -n '4p;6,7p' | grep -C1 save`:       placed + "-0+1",
		`sed -n 3,9p a.py | grep -n save`:                      placed,
		`sed -n 3,9p a.py | cat -n | grep save`:                placed,
		`sed -n 3,9p a.py | nl -ba -v3 | grep save`:            placed,
		`sed -n '4p;6,7p' a.py | grep -n -B1 save`:             unplaced,
		`sed -n '/load/,$p' a.py | grep -n save`:               unplaced,
		`tail -n +4 a.py | grep -n save`:                       placed,
		`tail -n 6 a.py | grep -n save`:                        unplaced,
		`head -12 a.py | tail -8 | grep -n save`:               unplaced,
		`grep -n -A1 load a.py; grep -n -A1 save a.py`:         "[|3|def load():]-0+1" + placed + "-0+1",
		`nl -ba a.py | grep -A1 load; nl -ba a.py | grep save`: "[|3|def load():]-0+1" + placed,
		`cat -n a.py | tail -3`:                                "read a.py 8..10",
		`nl -ba a.py | sed -n '/def/,/^.*  [a-z]/p'`:           "read a.py 3..4read a.py 6..7",
		`nl a.py | tail -3`:                                    "read a.py inexact",
		`tail -3 a.py | cat -n`:                                "read a.py inexact",
		`cat -n a.py | tail -c 20`:                             "read a.py inexact",
	} {
		t.Run(command, func(t *testing.T) {
			skipWithoutTools(t, command)
			out, got := execute(dir, dir, command), ""
			for _, l := range run(command, lookuptest.Root, out) {
				if l.Kind == lookup.Read {
					got += lookuptest.Describe(l)
				} else {
					got += lookuptest.Result(l.Result)
				}
			}
			if got != want {
				t.Errorf(" got: %s\nwant: %s\nfrom: %q", got, want, out.Text)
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
