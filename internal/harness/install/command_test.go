package install

import (
	"errors"
	"io"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"runtime"
	"strings"
	"testing"

	"graphside/internal/testenv"
)

var awkwardNames = []string{"plain", "with space", `it's "q"`, "$HOME `id` \\ ; & *", "中文’", "a' ] && exec 'b"}

func TestTheCommandRunsFromAnyPathAndSurvivesRemoval(t *testing.T) {
	if runtime.GOOS == "windows" {
		t.Skip("needs a script to stand for the hook, and names that Windows forbids")
	}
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
		command := hookCommand(hook, "gemini", inPOSIX)
		run(command, "gemini\n")
		m.must(os.Remove(hook))
		run(command, "")
		if regexp.MustCompile(`\$[\w{]`).MatchString(command) {
			t.Errorf("Gemini would expand a variable in %s", command)
		}
	}
}

func TestTheCommandsForWindowsRunInTheirShells(t *testing.T) {
	var sh, bash, pwsh string
	for name, path := range map[string]*string{"sh": &sh, "bash": &bash, "pwsh": &pwsh} {
		if *path, _ = exec.LookPath(name); *path == "" || runtime.GOOS == "windows" {
			t.Skipf("needs %s on PATH, and a script to stand for the hook", name)
		}
	}
	m := newMachine(t)
	event := "é中" + strings.Repeat("x", 1<<17) + "\n" // more than a pipe holds
	for _, c := range []struct {
		shell hookShell
		argv  []string
	}{
		{shellOf("windows", false), []string{sh, "-c"}},
		{shellOf("windows", false), []string{bash, "-c"}},
		{shellOf("windows", false), []string{pwsh, "-NoProfile", "-NonInteractive", "-Command"}},
		{shellOf("windows", true), []string{pwsh, "-NoProfile", "-NonInteractive", "-Command"}},
	} {
		hook := m.program(filepath.Join("it's \"q\" $HOME `id` ; & # 中文’", "augment-hook"), `echo "$1"; cat; exit 0`)
		for _, want := range []string{"claude\n" + event, ""} {
			cmd := exec.Command(c.argv[0], append(c.argv[1:], hookCommand(hook, "claude", c.shell))...)
			cmd.Env = []string{"PATH=/usr/bin:/bin", "HOME=" + m.home, "LANG=C.UTF-8", "POWERSHELL_TELEMETRY_OPTOUT=1"}
			input := strings.NewReader(event)
			cmd.Stdin = input
			if out, err := cmd.CombinedOutput(); err != nil || string(out) != want || c.shell == inEither && input.Len() > 0 {
				t.Errorf("%q: %.200q, %v, with %d bytes unread; want %.20q", cmd.Args, out, err, input.Len(), want)
			}
			m.must(os.RemoveAll(hook))
		}
	}
}

func TestALargeEventIsReadWhenTheBinaryIsGone(t *testing.T) {
	cmd := exec.Command("sh", "-c", hookCommand("/gone/augment-hook", "claude", inPOSIX))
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
		for _, shell := range []hookShell{inPOSIX, inPowerShell, inEither} {
			hook := "/" + dir + "/augment-hook"
			if got, runs := readLine(hookCommand(hook, "codex", shell), "codex"); !runs || !got.ours || got.hook != hook || got.movedTo != nil {
				t.Errorf("%s came back as %+v, %v", hook, got, runs)
			}
		}
	}
	for command, want := range map[string]bool{
		"augment-hook codex":                                       true,
		`"/usr/bin/augment-hook" codex`:                            true,
		"augment-hook claude":                                      false,
		hookCommand("/augment-hook", "codex", inEither) + "; lint": false,
		"my-augment-hook codex":                                    false,
		"lint && augment-hook codex":                               false,
		"codebase-memory-mcp hook-augment":                         false,
		hookCommand("/bin/other", "codex", inPOSIX):                false,
		hookCommand("/augment-hook", "codex", inPOSIX) + "; lint":  false,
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
	for _, line := range [][2]string{{"bare", "exec '" + hook + "' claude"}, {"registered", hookCommand(hook, "claude", inPOSIX)}} {
		b.Run(line[0], func(b *testing.B) {
			for b.Loop() {
				if err := exec.Command("sh", "-c", line[1]).Run(); err != nil {
					b.Fatal(err)
				}
			}
		})
	}
}
