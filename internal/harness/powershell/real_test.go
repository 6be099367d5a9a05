package powershell

import (
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"graphside/internal/harness/shell"
	"graphside/internal/harness/shell/lookuptest"
	"graphside/internal/lookup"
)

var sample = map[string]string{
	"store/a.go":  "package store\n\n// Save it\nfunc Save() {\n\tx := 1\n}\n",
	"web/ui/b.ts": "save()\n",
	"web/c d.ts":  "it's \"x\"\n",
	"long.txt":    "Keep" + strings.Repeat(" long", 60) + " Keep\nshort\nKeep\n",
}

// inPowerShell runs a command in a new copy of the sample, and returns that directory and the output.
func inPowerShell(t *testing.T, command string, env ...string) (string, shell.Output) {
	t.Helper()
	pwsh, err := exec.LookPath("pwsh")
	if err != nil {
		t.Skip("needs pwsh on PATH")
	}
	// A short name, since PowerShell wraps a long one.
	dir, err := os.MkdirTemp("", "ps")
	if err == nil {
		t.Cleanup(func() { os.RemoveAll(dir) })
		dir, err = filepath.EvalSymlinks(dir)
	}
	for name, text := range sample {
		if file := filepath.Join(dir, name); err == nil {
			if err = os.MkdirAll(filepath.Dir(file), 0o700); err == nil {
				err = os.WriteFile(file, []byte(text), 0o600)
			}
		}
	}
	if err != nil {
		t.Fatal(err)
	}
	cmd := exec.Command(pwsh, "-NoProfile", "-NonInteractive", "-Command", command)
	cmd.Dir = dir
	cmd.Env = append([]string{"HOME=" + t.TempDir(), "PATH=" + os.Getenv("PATH"), "SystemRoot=" + os.Getenv("SystemRoot"), "POWERSHELL_TELEMETRY_OPTOUT=1"}, env...)
	text, err := cmd.CombinedOutput()
	if cmd.ProcessState == nil {
		t.Fatal(err)
	}
	return dir, shell.Output{Text: string(text), Exit: cmd.ProcessState.ExitCode()}
}

func TestRealOutput(t *testing.T) {
	const saves = "[store/a.go|3|// Save it][store/a.go|4|func Save() {]"
	for command, want := range map[string]string{
		`sls Save store\*.go`:                              "grep i «Save» in store/*.go -> " + saves,
		`sls 'func save' .\store\a.go -Context 2,1`:        "grep i «func save» in store/a.go -> [store/a.go|4|func Save() {]-2+1",
		"sls -Path 'web\\c d.ts' \"it's `\"x`\"\" -Simple": `grep fixed i «it's "x"» in web/c d.ts -> [web/c d.ts|1|it's "x"]`,
		`sls save store/a.go -CaseSensitive`:               "grep «save» in store/a.go -> nothing",
		`gci -r -Include *.go,*.ts | sls Save`:             "grep i «Save» in **/* +*.go +*.ts -> " + saves + "[web/ui/b.ts|1|save()]",
		`cd store; dir | sls func`:                         "grep i «func» in * @/repo/store -> [a.go|4|func Save() {]",
		`gc store\a.go | sls func -Context 1`:              "grep i «func» in store/a.go -> [|0|func Save() {]-1+1",
		`gci -Recurse -Filter *.ts`:                        "glob **/*.ts -> [/repo/web/c d.ts][/repo/web/ui/b.ts]",
		`gci web -Recurse -Name`:                           "glob web/**/* -> [web/c d.ts][web/ui/b.ts]",
		`gci web\*.ts -Recurse | select FullName`:          "glob web/**/*.ts -> [/repo/web/c d.ts][/repo/web/ui/b.ts]",
		`gci web *.ts | % FullName`:                        "glob web/*.ts -> [/repo/web/c d.ts]",
		`gc nope.go; gc store\a.go`:                        "",
		"gc nope.go\ngc store\\a.go":                       "",
		`sls Save nope.go -ErrorAction SilentlyContinue`:   "",
		`sls Save store\a.go -Recurse`:                     "",
	} {
		for _, colour := range []string{"NO_COLOR=1", "TERM=xterm"} {
			dir, out := inPowerShell(t, command, colour)
			var lookups []lookup.Lookup
			if script, _ := Parse(command, dir); script != nil {
				lookups = script.Lookups(out)
			}
			for _, l := range lookups {
				if l.Result != nil {
					slices.SortStableFunc(l.Result.Hits, func(a, b lookup.Hit) int { return strings.Compare(a.File, b.File) })
				}
			}
			got := strings.NewReplacer(" @"+filepath.ToSlash(dir)+" ", " ", filepath.ToSlash(dir), lookuptest.Root).Replace(lookuptest.All(lookups))
			if got != want {
				t.Errorf("%s, with %s\n got: %s\nwant: %s\n%s", command, colour, got, want, out.Text)
			}
		}
	}
}

// Whether a line is wrapped depends on the console, but a hit never has a part of one as its text.
func TestRealLongLine(t *testing.T) {
	lines := strings.Split(sample["long.txt"], "\n")
	for _, command := range []string{"sls Keep long.txt", "sls Keep long.txt -Context 1", "gc long.txt | sls Keep"} {
		for _, colour := range []string{"NO_COLOR=1", "TERM=xterm"} {
			dir, out := inPowerShell(t, command, colour)
			script, _ := Parse(command, dir)
			found := script.Lookups(out)[0].Result
			if found == nil || slices.ContainsFunc(found.Hits, func(hit lookup.Hit) bool { return !slices.Contains(lines, hit.Text) }) {
				t.Errorf("%s, with %s: got %s from\n%s", command, colour, lookuptest.Result(found), out.Text)
			}
		}
	}
}

func TestRealReadShowsItsRange(t *testing.T) {
	lines := strings.SplitAfter(sample["store/a.go"], "\n")
	for _, command := range []string{
		`gc store\a.go -TotalCount 3`, `gc store\a.go | select -Skip 2 -First 2`, `(gc store\a.go)[3..4]`, `type store\a.go -First 5 | select -Last 2`,
	} {
		dir, out := inPowerShell(t, command)
		script, _ := Parse(command, dir)
		l := script.Lookups(out)[0]
		if want := strings.Join(lines[l.From-1:l.To], ""); l.Inexact || strings.ReplaceAll(out.Text, "\r", "") != want {
			t.Errorf("%s: got %s, but it showed\n%s", command, lookuptest.Describe(l), out.Text)
		}
	}
}

func TestRealWritesAreNamed(t *testing.T) {
	const command = `(gc store\a.go) -replace 'Save','Keep' | Set-Content store\a.go; 'x' > new.go; cd web; ren ui\b.ts e.ts; Copy-Item 'c d.ts' ..\store\`
	dir, out := inPowerShell(t, command)
	var changed []string
	for _, name := range []string{"long.txt", "new.go", "store/a.go", "store/c d.ts", "web/c d.ts", "web/ui/b.ts", "web/ui/e.ts"} {
		if text, _ := os.ReadFile(filepath.Join(dir, name)); string(text) != sample[name] {
			changed = append(changed, filepath.Join(dir, name))
		}
	}
	script, _ := Parse(command, dir)
	if got := slices.Sorted(slices.Values(script.Written())); !slices.Equal(got, changed) {
		t.Errorf("got %q, but %q changed\n%s", got, changed, out.Text)
	}
}
