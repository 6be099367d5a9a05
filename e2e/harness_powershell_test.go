package e2e_test

import (
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"strings"
	"testing"
)

// providePowerShell puts pwsh on the rig's PATH, and returns its path there.
func (r *rig) providePowerShell() string {
	r.Helper()
	pwsh, err := exec.LookPath("pwsh")
	if err != nil {
		r.Skip("needs pwsh on PATH")
	}
	// A link would mislead a launcher that looks for its program beside itself.
	path := filepath.Join(r.tools, "pwsh")
	r.write(path, "#!/bin/sh\nexec '"+pwsh+"' \"$@\"\n")
	r.env.Set("POWERSHELL_TELEMETRY_OPTOUT", "1")
	return path
}

func powerShellSteps(run func(string) move) []step {
	return []step{
		{run("Get-ChildItem -Recurse -Filter *.go | Select-String SaveOrder"), "records an order", []string{"store/store.go:13-19", "checkout"}},
		{run(`gci billing -Recurse`), "invoice.go", []string{"IssueInvoice"}},
		{run(`Get-Content draft\draft.go | select -Skip 3`), "func Unfinished(", []string{"gap", "draft/draft.go:5"}},
		{
			run(`(gc store\store.go) -replace 'func validateOrder', 'func checkOrder' | Set-Content store\store.go; echo done`), "done",
			[]string{"renamed validateOrder to checkOrder", "store/store.go:14"},
		},
		{
			run(`$f = Convert-Path store\store.go; [IO.File]::WriteAllText($f, (gc -Raw $f).Replace('func NewStore', 'func Open')); echo renamed; exit 3`), "renamed",
			[]string{"renamed NewStore to Open", "cmd/shop/main.go:"},
		},
	}
}

func TestHarnessGetsBlockAfterClaudesPowerShell(t *testing.T) {
	t.Parallel()
	r := newRig(t)
	r.providePowerShell()
	r.env.Set("CLAUDE_CODE_USE_POWERSHELL_TOOL", "1")
	argv := append(r.install(claude), "PowerShell")
	r.warmSample()
	r.converse(argv, powerShellSteps(tool("PowerShell", "command"))...)
}

// Pi looks for PowerShell only on Windows, so an extension gives its own tool the path.
func TestHarnessGetsBlockAfterPisPowerShell(t *testing.T) {
	t.Parallel()
	r := newRig(t)
	r.write(".pi/agent/extensions/pwsh.ts", `import { createLocalBashOperations, createPowerShellToolDefinition } from "@earendil-works/pi-coding-agent";
export default (api) => api.registerTool(createPowerShellToolDefinition(process.cwd(), {
	operations: createLocalBashOperations({ shellPath: `+jsonText(r.providePowerShell())+` }),
}));`)
	argv := append(r.install(pi), "--tools", "powershell")
	r.warmSample()
	r.converse(argv, powerShellSteps(tool("powershell", "command"))...)
}

// The registration is rewritten to what install writes on Windows, and uninstall must then know it as ours.
func TestHarnessRunsClaudesWindowsRegistrationInEitherShell(t *testing.T) {
	for _, shell := range []string{"bash", "powershell"} {
		t.Run(shell, func(t *testing.T) {
			t.Parallel()
			r := newRig(t)
			r.providePowerShell()
			argv := r.install(claude)
			hook, settings := "'"+filepath.Join(r.bin, "augment-hook")+"'", filepath.Join(r.env.Home, ".claude", "settings.json")
			line := `echo \'' <#' >/dev/null; [ -x ` + hook + ` ] && exec ` + hook + ` claude; cat >/dev/null; exit 0 #> >$null; ` +
				`if (Test-Path -LiteralPath ` + hook + `) { & ` + hook + ` claude } else { $null = [Console]::In.ReadToEnd() }; exit 0`
			read := func() string {
				text, err := os.ReadFile(settings)
				r.must(err)
				return string(text)
			}
			r.write(settings, regexp.MustCompile(`"command": ".*"`).ReplaceAllLiteralString(read(), `"shell": "`+shell+`", "command": `+jsonText(line)))
			if !strings.Contains(read(), "Test-Path") {
				t.Fatalf("the registration was not rewritten:\n%s", read())
			}
			r.warmSample()
			r.converse(argv, searchThenBreak(r, claude)...)

			path := strings.Trim(hook, "'")
			r.must(os.Rename(path, path+".gone"))
			r.converse(argv, silent(shellSearch(claude))...)
			r.lacks("the model's context", r.context(), path, "hook error")
			r.must(os.Rename(path+".gone", path))

			r.augment("uninstall", "claude")
			r.lacks("the settings after uninstall", read(), "augment-hook")
		})
	}
}
