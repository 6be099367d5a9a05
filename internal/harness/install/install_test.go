package install

import (
	"io"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"golang.org/x/sync/errgroup"

	"graphside/internal/base/paths"
)

const (
	claudeFile  = ".claude/settings.json"
	droidFile   = ".factory/settings.json"
	copilotFile = ".copilot/hooks/graphside.json"
	claudeDoc   = ".claude/skills/code-graph/SKILL.md"
	otherGroup  = `{"matcher": "Bash", "hooks": [{"type": "command", "command": "lint"}]}`
)

var savedForms = map[string]string{
	"empty":           "",
	"blank":           " \n\n",
	"empty object":    "{}",
	"one line":        `{"model":"m","hooks":{}}`,
	"BOM":             "\ufeff{\n  \"model\": \"m\"\n}\n",
	"CRLF":            "{\r\n  \"model\": \"m\"\r\n}\r\n",
	"comments":        "// mine\n{\n  /* fast */ \"model\": \"m\" // cheap\n}\n// end",
	"trailing commas": "{\n  \"allow\": [\"a\",],\n}\n",
	"tabs":            "{\n\t\"hooks\": {\n\t\t\"SessionStart\": []\n\t}\n}",
	"non-ASCII":       "{\n  \"größe\": \"中文 \\u00e9 <&>\"\n}\n",
	"another hook":    "{\n  \"hooks\": {\n    \"PostToolUse\": [\n      " + otherGroup + "\n    ]\n  }\n}\n",
}

func TestEverySavedFormSurvives(t *testing.T) {
	for name, text := range savedForms {
		t.Run(name, func(t *testing.T) {
			m := newMachine(t)
			m.program(cbmServer, "exit 1")
			files := []string{claudeFile, ".codex/hooks.json", ".gemini/settings.json", ".qwen/settings.json", droidFile, copilotFile, ompMCP, ompLockFile}
			for _, file := range files {
				m.write(file, text)
				m.must(os.Chmod(m.path(file), 0o640))
			}
			restored := m.unchanged()
			m.install()
			for _, file := range files {
				got := m.read(file)
				info, _ := os.Stat(m.path(file))
				if len(got) <= len(text) || info.Mode() != 0o640 {
					t.Errorf("%s has mode %v and holds %q", file, info.Mode(), got)
				}
				if name == "CRLF" && strings.Count(got, "\n") != strings.Count(got, "\r\n") {
					t.Errorf("%s has mixed line ends: %q", file, got)
				}
			}
			idempotent := m.unchanged()
			m.install()
			idempotent()
			m.uninstall()
			restored()
		})
	}
}

func TestEachHostRegistersAndLeavesNothingBehind(t *testing.T) {
	for _, project := range []string{"", "my repo"} {
		for _, host := range Hosts() {
			t.Run(host+"/"+project, func(t *testing.T) {
				m := newMachine(t)
				m.write("my repo/main.go", "")
				if project != "" {
					m.Project = m.path(project)
				}
				defer m.unchanged()()
				m.contains(m.install(host), host+": installed")
				s := m.state(host)
				if !s.Registered || !paths.Within(m.path(project), s.File) || (s.Problem != "") != (host == "codex") {
					t.Errorf("after install: %+v", s)
				}
				m.contains(m.install(host), "already installed")
				m.contains(m.uninstall(host), host+": uninstalled")
				if s := m.state(host); s.Registered || s.Detected {
					t.Errorf("after uninstall: %+v", s)
				}
			})
		}
	}
}

func TestAnotherToolsHookIsUntouched(t *testing.T) {
	m := newMachine(t)
	wrapper := `{"hooks": [{"type": "command", "command": "time augment-hook claude >>log"}]}`
	m.write(claudeFile, `{"hooks": {"PostToolUse": [`+otherGroup+`], "Stop": [`+wrapper+`]}}`)
	defer m.unchanged()()
	m.install("claude")
	m.install("claude")
	m.contains(m.read(claudeFile), otherGroup, wrapper)
	if n := strings.Count(m.read(claudeFile), "Bash|PowerShell|Grep|Glob|Read"); n != 1 {
		t.Errorf("ours is there %d times", n)
	}
	m.uninstall("claude")
}

func TestUninstallKeepsLaterEdits(t *testing.T) {
	m := newMachine(t)
	m.install("claude")
	m.edit(claudeFile, "{\n", "{\n  \"model\": \"m\", // mine\n")
	m.edit(claudeFile, "\"timeout\": 10\n          }", `"timeout": 10}, {"command": "lint"}`)
	m.write(claudeDoc, "my own words")
	m.contains(m.install("claude"), "kept ~/"+claudeDoc)
	m.contains(m.uninstall("claude"), "kept ~/"+claudeDoc)
	m.contains(m.read(claudeDoc), "my own words")
	got := m.read(claudeFile)
	m.contains(got, `"model": "m", // mine`, `"lint"`)
	if strings.Contains(got, "augment-hook") || strings.Contains(got, "SessionStart") {
		t.Errorf("ours remain:\n%s", got)
	}
}

func TestReinstallUpdatesInPlace(t *testing.T) {
	m := newMachine(t)
	old := `{"matcher":"Grep","hooks":[{"command":"/old/augment-hook claude","timeout":3}]}`
	m.write(claudeFile, `{"hooks":{"PostToolUse":[`+old+`,`+otherGroup+`,`+old+`],"Stop":[`+old+`]}}`)
	m.install("claude")
	m.Guidance.Skill = []byte("a newer skill")
	m.install("claude")
	got := m.read(claudeFile)
	m.contains(got, `[{"matcher":"Bash|PowerShell|Grep|Glob|Read"`, `"timeout":3}]},`+otherGroup+`,{"matcher":"Edit|`, m.bin)
	m.contains(m.read(claudeDoc), "a newer skill")
	if strings.Contains(got, "/old/") || strings.Contains(got, "Stop") {
		t.Errorf("old entries remain:\n%s", got)
	}
}

func TestUnreadableSettingsAreLeftAlone(t *testing.T) {
	for text, want := range map[string]string{
		"{\n  \"a\": 1\n  \"b\": 2\n}":         "settings.json: line 3, column 3: invalid character",
		"{\n  \"hooks\": []\n}":                `line 2: "hooks" is not an object`,
		"{\"hooks\": {\n\"SessionStart\": 1}}": `line 2: "hooks.SessionStart" is not an array`,
	} {
		m := newMachine(t)
		m.write(claudeFile, text)
		m.refuses("claude", want)
		if err := Install(t.Context(), []string{"claude", "codex"}, m.Options); err == nil || !m.state("codex").Registered {
			t.Errorf("one host's fault must fail the run, but not stop the next host: %v", err)
		}
	}
}

func TestAFailedWriteIsRolledBack(t *testing.T) {
	m := newMachine(t)
	m.write(claudeFile, "{}")
	p := &plan{record: &record{Files: map[string]fileRecord{}}}
	m.must(document{m.path(claudeDoc), []byte("skill")}.install(p))
	m.must(settings{m.path(claudeFile), claudeEntries("/bin/augment-hook")}.install(p))
	m.write(claudeFile, `{"saved": "by the harness meanwhile"}`)
	defer m.unchanged()()
	if err := p.apply(); err == nil || !strings.Contains(err.Error(), "another program changed it") {
		t.Errorf("apply: %v", err)
	}
}

func TestConcurrentRunsLoseNothing(t *testing.T) {
	m := newMachine(t)
	// Two hosts share a file here, and all share the record.
	m.write(claudeFile, "{}\n")
	m.link(".gemini/settings.json", "../"+claudeFile)
	defer m.unchanged()()
	m.Out = io.Discard
	var g errgroup.Group
	for _, host := range append(Hosts(), Hosts()...) {
		g.Go(func() error { return Install(t.Context(), []string{host}, m.Options) })
	}
	m.must(g.Wait())
	for _, host := range Hosts() {
		if s := m.state(host); !s.Registered {
			t.Errorf("lost: %+v", s)
		}
	}
	m.uninstall()
}

func TestDryRunPrintsADiffAndChangesNothing(t *testing.T) {
	m := newMachine(t)
	m.write(claudeFile, "{\n  \"model\": \"m\"\n}\n")
	m.DryRun = true
	same := m.unchanged()
	m.contains(m.install("claude", "omp"), "--- "+m.path(claudeFile), "-  \"model\": \"m\"\n", "+  \"hooks\": {\n", "--- /dev/null", "+symbolic link to")
	same()

	m.DryRun = false
	m.install("claude")
	m.DryRun = true
	defer m.unchanged()()
	m.contains(m.uninstall(), "-  \"hooks\": {\n", "+++ /dev/null")
}

func TestBadRequestsAreNamed(t *testing.T) {
	m := newMachine(t)
	m.refuses("cursor", `unknown host "cursor"`, "opencode")
	t.Setenv("OMP_PROFILE", "../x")
	m.refuses("omp", "not a valid OMP profile")
	m.Project = m.home
	m.refuses("claude", "not a project")
	m.Project = ""
	m.link(".codex/hooks.json", "hooks.json")
	m.refuses("codex", "hooks.json", "too many links")
	m.write(".local/share/graphside/"+recordFile, `{"version": 2}`)
	m.refuses("claude", "newer augment")
	m.write(".local/share/graphside/"+recordFile, `{"vers`)
	m.refuses("claude", "damaged", "delete it")
	m.must(os.Remove(filepath.Join(m.bin, "augment-hook")))
	m.refuses("claude", "augment-hook", "go install")
}

func TestTheRecordIsVersionedDispensableAndHoldsNoSecret(t *testing.T) {
	m := newMachine(t)
	const text = `{"env": {"TOKEN": "s3cret"}}`
	m.write(claudeFile, text)
	m.install("claude", "pi")
	const file = ".local/share/graphside/" + recordFile
	if rec := m.read(file); !strings.Contains(rec, `"version": 1`) || strings.Contains(rec, "s3cret") {
		t.Errorf("the record:\n%s", rec)
	}
	m.must(os.Remove(m.path(file)))
	m.uninstall()
	if got := m.read(claudeFile); got != text || exists(m.path(claudeDoc)) || m.state("pi").Registered {
		t.Errorf("without the record, ours remain: %q", got)
	}
}

func TestFilesOfAnOlderShimAreRemoved(t *testing.T) {
	m := newMachine(t)
	old := bundle{m.path(".pi/agent/extensions"), m.path(".pi/agent/extensions/graphside"), map[string][]byte{"graphside/old.ts": nil}}
	_, err := (&job{}).carryOut(t.Context(), []item{old}, item.install)
	m.must(err)
	m.read(filepath.Join(old.dir, "old.ts"))
	m.install("pi")
	if exists(filepath.Join(old.dir, "old.ts")) {
		t.Error("old.ts remains")
	}
	m.contains(m.read(filepath.Join(old.dir, binariesFile)), `"version": 1`, filepath.Join(m.bin, "augment-hook"))
	m.read(filepath.Join(old.dir, "hook.ts"))
}
