package e2e_test

import (
	"errors"
	"os"
	"path/filepath"
	"regexp"
	"runtime"
	"strings"
	"testing"

	"graphside/internal/testenv"
)

const testCommand = "go test -timeout 30m work"

var (
	fenced     = regexp.MustCompile("(?s)```(sh|console)\n(.*?)```")
	readmeEdit = regexp.MustCompile("(?s)```diff\n--- (.*?)\n-(.*?)\n\\+(.*?)\n```.*?```text\n(.*?)\n```")
	digits     = regexp.MustCompile(`\d+`)
	link       = regexp.MustCompile(`\]\(([^):#]+)(#[^)]*)?\)`)
)

func readFile(t *testing.T, name string) string {
	t.Helper()
	data, err := os.ReadFile(filepath.Join(testenv.Module(), name))
	if err != nil {
		t.Fatal(err)
	}
	return strings.ReplaceAll(string(data), "\r\n", "\n")
}

// Output is compared without its numbers, which most changes to this repository move.
func TestReadmeCommands(t *testing.T) {
	if runtime.GOOS == "windows" {
		t.Skip("the README's commands are for a POSIX shell")
	}
	env := testenv.New(t)
	for _, name := range []string{"GOCACHE", "GOMODCACHE", "GOENV", "GOPROXY"} {
		env.Set(name, os.Getenv(name))
	}
	env.Set("GOFLAGS", "-buildvcs=false")
	env.Set("CGO_ENABLED", "0")
	env.Set("AUGMENT_GRAPH", "builtin")
	env.Set("PATH", strings.TrimPrefix(env.Get("PATH"), testenv.Bin(t)+":")) // the README must say how they get there
	run := func(script string) string { return env.Run("sh", "-ec", `cd "$0"; `+script, testenv.Module()) }

	var printed string
	for _, m := range fenced.FindAllStringSubmatch(readFile(t, "README.md"), -1) {
		command, want, _ := strings.Cut(strings.TrimPrefix(m[2], "$ "), "\n")
		switch {
		case command == testCommand:
			if !strings.Contains(readFile(t, ".ci/run"), testCommand) {
				t.Error("CI does not run the README's test command")
			}
		case m[1] == "sh":
			// On a slow machine, status would report that the first build is still under way.
			printed += run(strings.Replace(m[2], "\naugment status", "\naugment warm\naugment status", 1))
		default:
			run(`go run ./cmd/augment warm`) // on a slow machine, a query would settle for a live answer
			if got := run(command); digits.ReplaceAllString(got, "N") != digits.ReplaceAllString(want, "N") {
				t.Errorf("%s printed:\n%s\nThe README shows:\n%s", command, got, want)
			}
		}
	}
	if !regexp.MustCompile(`claude +registered`).MatchString(printed) || strings.Contains(printed, "\nproblem") {
		t.Errorf("the installation printed:\n%s", printed)
	}
}

func TestReadmeEdit(t *testing.T) {
	m := readmeEdit.FindStringSubmatch(readFile(t, "README.md"))
	if m == nil {
		t.Fatal("the README shows no edit")
	}
	file, line, with, want := m[1], m[2], m[3], m[4]
	env := testenv.New(t)
	for _, name := range []string{"GOMODCACHE", "GOENV"} {
		env.Set(name, os.Getenv(name))
	}
	env.Set("AUGMENT_GRAPH", "builtin")
	env.Set("AUGMENT_DEADLINE", "1m")
	clone := filepath.Join(env.Root, "clone")
	err := os.CopyFS(filepath.Join(clone, "internal"), os.DirFS(filepath.Join(testenv.Module(), "internal")))
	if err = errors.Join(err, os.WriteFile(filepath.Join(clone, "go.mod"), []byte(readFile(t, "go.mod")), 0o600)); err != nil {
		t.Fatal(err)
	}
	env.Run("augment", "warm", "-C", filepath.Join(clone, filepath.Dir(file)))
	before, path := readFile(t, file), filepath.Join(clone, file)
	if err := os.WriteFile(path, []byte(strings.Replace(before, line, with, 1)), 0o600); err != nil {
		t.Fatal(err)
	}
	hook := env.Command("augment-hook", "claude")
	hook.Stdin = strings.NewReader(jsonText(object{
		"hook_event_name": "PostToolUse", "session_id": "s", "cwd": clone, "tool_name": "Edit",
		"tool_input": object{"file_path": path, "old_string": line, "new_string": with}, "tool_response": object{"originalFile": before},
	}))
	out, err := hook.Output()
	if err != nil || !strings.Contains(digits.ReplaceAllString(string(out), "N"), digits.ReplaceAllString(jsonText(want), "N")) {
		t.Errorf("the hook said %s (%v). The README shows:\n%s", out, err, want)
	}
}

func TestLinksOfTheDocsLeadSomewhere(t *testing.T) {
	pages, err := filepath.Glob(filepath.Join(testenv.Module(), "docs", "*.md"))
	if err != nil || len(pages) == 0 {
		t.Fatalf("no docs: %v", err)
	}
	for i, page := range pages {
		pages[i] = filepath.Join("docs", filepath.Base(page))
	}
	for _, page := range append(pages, "README.md", "CONTRIBUTING.md") {
		for _, m := range link.FindAllStringSubmatch(readFile(t, page), -1) {
			if _, err := os.Stat(filepath.Join(testenv.Module(), filepath.Dir(page), m[1])); err != nil {
				t.Errorf("%s: %v", page, err)
			}
		}
	}
}
