package ignore

import (
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"graphside/internal/testenv/fixture"

	"pgregory.net/rapid"
)

var files = []string{
	"a.log", "b.log", "keep.log", "ab", "#x", "!y", "sp ace", "x$py.class", "c++/a.go", "cc/a.go", "app/(auth)/p.ts", "app/auth/p.ts",
	"doc/gen/a.md", "src/doc/gen/a.md", "src/a.log", "src/keep.log", "src/gen", "build/keep.log", "build/x/y/a.go", "é/ü.go",
}

var patterns = []string{
	"*.log", "!keep.log", "doc/gen/", "/a.log", "?.log", "[!a].log", "[a-b].log", "[[:alpha:]]b", "c++/", "app/(auth)/", "*$py.class",
	"build/", "!build/", "build/*", "build/**", "!build/keep.log", "**/gen", "gen/", "build/**/a.go", "/*", "!/src", "*", "!*/",
	`\#x`, `\!y`, "#x", "sp ace ", "src/*.log", "a**", "**", "é/", "[", "*/a.go", "/", "",
}

func write(t interface{ Fatal(...any) }, root, name, content string) {
	path := filepath.Join(root, name)
	if err := os.MkdirAll(filepath.Dir(path), 0o700); err != nil {
		t.Fatal(err)
	}
	if err := os.WriteFile(path, []byte(content), 0o600); err != nil {
		t.Fatal(err)
	}
}

func TestAgreesWithGit(t *testing.T) {
	root := t.TempDir()
	git := func(args ...string) *exec.Cmd {
		cmd := exec.Command("git", args...)
		cmd.Dir, cmd.Env = root, []string{"HOME=" + root, "GIT_CONFIG_NOSYSTEM=1"}
		return cmd
	}
	if out, err := git("init", "-q").CombinedOutput(); err != nil {
		t.Fatalf("git init: %v\n%s", err, out)
	}
	for _, file := range files {
		write(t, root, file, "")
	}
	fixture.Check(t, func(t *rapid.T) {
		for _, name := range []string{".gitignore", "src/.gitignore"} {
			lines := rapid.SliceOfN(rapid.SampledFrom(patterns), 0, 4).Draw(t, name)
			bom, end := rapid.SampledFrom([]string{"", "\ufeff"}).Draw(t, "bom"), rapid.SampledFrom([]string{"\n", "\r\n"}).Draw(t, "end")
			write(t, root, name, bom+strings.Join(lines, end)+end)
		}
		check := git("check-ignore", "-z", "--stdin")
		check.Stdin = strings.NewReader(strings.Join(files, "\x00"))
		out, err := check.Output()
		if err != nil && check.ProcessState.ExitCode() != 1 {
			t.Fatal(err)
		}
		rules := New(root)
		for _, file := range files {
			want := slices.Contains(strings.Split(string(out), "\x00"), file)
			if rule, got := rules.Match(file, false); got != want {
				t.Fatalf("%s: got %v (%s), and git says %v", file, got, rule, want)
			}
		}
	})
}

func TestNamesTheRule(t *testing.T) {
	root := t.TempDir()
	write(t, root, "jobs/.cbmignore", "\ufeff# drafts\r\n\r\nscratch/\r\n")
	if rule, _ := New(root).Match("jobs/scratch/a.py", false); rule != "jobs/.cbmignore:3 scratch/" {
		t.Errorf("got %q", rule)
	}
}

func FuzzRule(f *testing.F) {
	for i, pattern := range patterns {
		f.Add(pattern, files[i%len(files)])
	}
	f.Fuzz(func(t *testing.T, line, file string) {
		for _, r := range parse("f", line) {
			if r.matches(file, false) && !r.matches(file, true) {
				t.Errorf("%q matches the file %q and no such directory", r.text, file)
			}
		}
	})
}
