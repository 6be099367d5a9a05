package install

import (
	"encoding/json"
	"os"
	"path/filepath"
	"strconv"
	"strings"
	"testing"
)

func inJSON(text string) string {
	var out strings.Builder
	e := json.NewEncoder(&out)
	e.SetEscapeHTML(false)
	_ = e.Encode(text)
	return strings.TrimSuffix(out.String(), "\n")
}

func TestALineThatTheUserAddedToStaysOurs(t *testing.T) {
	for i, line := range []string{
		`[ -x HOOK ] && AUGMENT_DEADLINE=1s exec HOOK claude; cat >/dev/null; exit 0`,
		`[ -x HOOK ] && exec env AUGMENT_DEADLINE=1s AUGMENT_LIMIT="3" HOOK claude; cat >/dev/null; exit 0`,
		`export AUGMENT_DEADLINE=1s; [ -x HOOK ] && exec HOOK claude; cat >/dev/null; exit 0`,
		`AUGMENT_DEADLINE=1s [ -x HOOK ] && exec HOOK claude; cat >/dev/null; exit 0`,
		`[ -x HOOK ] && exec nice -n 5 HOOK claude 2>>"$HOME/log"; cat >/dev/null; exit 0 # mine`,
		`AUGMENT_DEADLINE=1s HOOK claude`,
		`PATH="$HOME/go/bin:$PATH" HOOK claude || true`,
		`$env:AUGMENT_DEADLINE = '1s'; if (Test-Path -LiteralPath HOOK) { & HOOK claude }; exit 0`,
	} {
		t.Run(strconv.Itoa(i), func(t *testing.T) {
			m := newMachine(t)
			with := func(dir string) string {
				return inJSON(strings.ReplaceAll(line, "HOOK", "'"+filepath.Join(dir, "augment-hook")+"'"))
			}
			m.write(claudeFile, "{}\n")
			restored := m.unchanged()
			m.install("claude")
			m.write(claudeFile, strings.ReplaceAll(m.read(claudeFile), inJSON(hookCommand(filepath.Join(m.bin, "augment-hook"), "claude", inPOSIX)), with(m.bin)))
			m.contains(m.read(claudeFile), with(m.bin))
			edited := m.read(claudeFile)

			s := m.state("claude")
			if lost := strings.HasPrefix(line, "AUGMENT_DEADLINE=1s ["); !s.Registered || s.Problem != "" || strings.Contains(s.Note, "just before exec") != lost {
				t.Errorf("%+v", s)
			}
			m.contains(m.install("claude"), "already installed")

			moved := filepath.Join(tempDir(t), "moved")
			m.must(os.Rename(m.bin, moved))
			t.Setenv("PATH", moved)
			m.install("claude")
			if got, want := m.read(claudeFile), strings.ReplaceAll(edited, with(m.bin), with(moved)); got != want {
				t.Errorf("after a move the settings are\n%s\nwant\n%s", got, want)
			}
			m.uninstall("claude")
			restored()
		})
	}
}

func TestACommandOfTheUsersThatRunsTheHookGetsNoSecond(t *testing.T) {
	for _, line := range []string{
		`tee -a log | augment-hook claude`, `"$TOOLS/augment-hook" claude`, `ionice -c3 augment-hook claude`, `bash -lc 'augment-hook claude'`,
		`augment-hook claude; cat ~/team-rules.md`, `augment-hook claude; cat >>log`, `augment-hook claude; : >log`,
	} {
		m := newMachine(t)
		group := `{"matcher": "Grep", "hooks": [{"command": ` + inJSON(line) + `}]}`
		m.write(claudeFile, `{"hooks": {"PostToolUse": [`+group+`]}}`)
		restored := m.unchanged()
		m.contains(m.install("claude"), "does not run after Bash, PowerShell, Glob, Read: add that to its matcher")
		if got := m.read(claudeFile); !strings.Contains(got, group) || strings.Contains(got, "Glob|Read") || m.state("claude").Problem != "" {
			t.Errorf("%+v in %s", m.state("claude"), got)
		}
		m.contains(m.uninstall("claude"), "kept a command")
		restored()
	}
}

func FuzzRegisteredLine(f *testing.F) {
	f.Add(hookCommand("/it's/augment-hook", "claude", inPOSIX))
	f.Add(`A=1 env B=$(/x/augment-hook) "/a b"/augment-hook claude <<E` + "\n$(augment-hook)\nE")
	f.Fuzz(func(t *testing.T, command string) {
		line, runs := readLine(command, "claude")
		if !runs || !line.ours || line.movedTo == nil || len(command) > maxLine/20 {
			return
		}
		moved := line.movedTo("/new/augment-hook")
		if got, runs := readLine(moved, "claude"); !runs || got.hook != "/new/augment-hook" {
			t.Errorf("%q became %q, which reads as %+v", command, moved, got)
		}
	})
}
