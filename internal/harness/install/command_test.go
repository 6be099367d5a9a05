package install

import (
	"errors"
	"io"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"strings"
	"testing"

	"graphside/internal/testenv"
)

var awkwardNames = []string{"plain", "with space", `it's "q"`, "$HOME `id` \\ ; & *", "中文’", "a' ] && exec 'b"}

func TestTheCommandRunsFromAnyPathAndSurvivesRemoval(t *testing.T) {
	var shells []string
	for _, name := range []string{"sh", "bash", "zsh", "fish"} {
		if path, err := exec.LookPath(name); err == nil {
			shells = append(shells, path)
		}
	}
	m := newMachine(t)
	run := func(command, want string) {
		for _, shell := range shells {
			cmd := exec.Command(shell, "-c", command)
			cmd.Env = []string{"PATH=/usr/bin:/bin", "HOME=" + m.home}
			if out, err := cmd.CombinedOutput(); err != nil || string(out) != want {
				t.Errorf("%s -c %s: %q, %v; want %q", shell, command, out, err, want)
			}
		}
	}
	for _, dir := range awkwardNames {
		hook := m.program(filepath.Join(dir, "augment-hook"), `echo "$1"`)
		command := hookCommand(hook, "gemini", false)
		run(command, "gemini\n")
		m.must(os.Remove(hook))
		run(command, "")
		if regexp.MustCompile(`\$[\w{]`).MatchString(command) {
			t.Errorf("Gemini would expand a variable in %s", command)
		}
	}
}

func TestALargeEventIsReadWhenTheBinaryIsGone(t *testing.T) {
	cmd := exec.Command("sh", "-c", hookCommand("/gone/augment-hook", "claude", false))
	stdin, err := cmd.StdinPipe()
	if err != nil || cmd.Start() != nil {
		t.Skip("needs sh")
	}
	_, writeErr := io.WriteString(stdin, strings.Repeat("x", 1<<20))
	stdin.Close()
	if err := cmd.Wait(); err != nil || writeErr != nil {
		t.Errorf("write: %v; exit: %v", writeErr, err)
	}
}

func TestOnlyOurCommandIsRecognised(t *testing.T) {
	for _, dir := range awkwardNames {
		for _, powerShell := range []bool{false, true} {
			hook := "/" + dir + "/augment-hook"
			if got, runs := readLine(hookCommand(hook, "codex", powerShell), "codex"); !runs || !got.ours || got.hook != hook || got.movedTo != nil {
				t.Errorf("%s came back as %+v, %v", hook, got, runs)
			}
		}
	}
	for command, want := range map[string]bool{
		"augment-hook codex":                                    true,
		`"/usr/bin/augment-hook" codex`:                         true,
		"augment-hook claude":                                   false,
		"my-augment-hook codex":                                 false,
		"lint && augment-hook codex":                            false,
		"codebase-memory-mcp hook-augment":                      false,
		hookCommand("/bin/other", "codex", false):               false,
		hookCommand("/augment-hook", "codex", false) + "; lint": false,
	} {
		if line, runs := readLine(command, "codex"); (runs && line.ours) != want {
			t.Errorf("%s: got %+v, %v", command, line, runs)
		}
	}
}

func TestGoRunIsRefusedAndABuiltBinaryIsNot(t *testing.T) {
	env := testenv.New(t)
	// These are the two places that `go run` executes from.
	for _, dir := range []string{"go-build123/b001/exe", "cache/ab/" + strings.Repeat("ab", 32) + "-d"} {
		built := testenv.Build(t, "./cmd/augment")
		copied := filepath.Join(env.Root, dir, filepath.Base(built))
		if err := errors.Join(os.MkdirAll(filepath.Dir(copied), 0o755), os.Link(built, copied)); err != nil {
			t.Fatal(err)
		}
		out, err := env.Command(copied, "install", "claude").CombinedOutput()
		if err == nil || !strings.Contains(string(out), "go install ./cmd/augment") || exists(filepath.Join(env.Home, ".claude")) {
			t.Errorf("from %s: %v\n%s", dir, err, out)
		}
	}
	env.Run("augment", "install", "claude")
	skill := string(readThrough(filepath.Join(env.Home, claudeDoc)))
	if !strings.Contains(skill, "`augment callers NAME [") || !strings.Contains(skill, "--depth") || strings.Contains(skill, env.Root) {
		t.Errorf("the skill lacks the real commands, or names this machine:\n%s", skill)
	}
}

// The registered line should cost what a bare exec costs.
func BenchmarkRegisteredCommand(b *testing.B) {
	hook := testenv.Build(b, "./cmd/augment-hook")
	b.Setenv("AUGMENT_MODE", "off")
	for _, line := range [][2]string{{"bare", "exec '" + hook + "' claude"}, {"registered", hookCommand(hook, "claude", false)}} {
		b.Run(line[0], func(b *testing.B) {
			for b.Loop() {
				if err := exec.Command("sh", "-c", line[1]).Run(); err != nil {
					b.Fatal(err)
				}
			}
		})
	}
}
