package install

import (
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"graphside/internal/harness/guidance"
)

// A host is a harness that we can register with. Its name is also its command.
type host struct {
	name string
	// user finds the directory of the user's settings.
	user func(home string) (site, error)
	// local is the directory of a project's settings.
	local string
	// trust says what the host demands before it loads a project's settings.
	trust string
	// reapprove says what the host demands after its registration changed.
	reapprove string
	setup     setup
}

// A setup is one way of registering.
type setup interface {
	items(*job, site) ([]item, error)
	inspect(site) State
}

// A site is where one host keeps the settings of the user or of one project.
type site struct {
	dir string
	// plugins and agents are OMP's directories for those, which need not be in dir.
	plugins, agents string
	// project is empty for the user's settings.
	project string
}

var hosts = []host{
	{name: ompName, user: ompSite, local: ".omp", setup: omp{}},
	{
		name: "pi", user: dirFrom("PI_CODING_AGENT_DIR", "", ".pi/agent"), local: ".pi",
		trust: "Pi loads a project's extensions once you trust the project",
		setup: shim{host: "pi", dir: "extensions", entry: pluginName + "/index.ts", exports: `{ default } from "./pi.ts"`},
	},
	{
		name: "claude", user: claudeSite, local: ".claude",
		setup: hooks{
			host: "claude", file: "settings.json", timeout: hookSeconds, agents: true, check: checkClaude,
			tolerates: leniency{bom: true},
			events:    []event{{"PostToolUse", "Bash|Grep|Glob|Read"}, {"SessionStart", ""}},
		},
	},
	{
		name: "codex", user: codexSite, local: ".codex",
		trust:     "Codex loads a project's hooks once you trust the project",
		reapprove: "Codex skips a new or changed hook until you approve it with /hooks",
		setup: hooks{
			host: "codex", file: "hooks.json", timeout: hookSeconds, powerShell: true, check: checkCodex,
			events: []event{{"PostToolUse", "Bash"}, {"SessionStart", ""}},
		},
	},
	{
		name: "gemini", user: dirFrom("GEMINI_CLI_HOME", ".gemini", ".gemini"), local: ".gemini",
		trust: "Gemini CLI loads a project's settings once you trust the folder",
		setup: hooks{
			host: "gemini", file: "settings.json", timeout: hookSeconds * 1000, powerShell: true, check: checkGemini,
			tolerates: leniency{comments: true},
			// An automatic PreCompress precedes every request, so only /compress tells of lost context.
			events: []event{{"AfterTool", "^(run_shell_command|grep_search|glob|read_file)$"}, {"SessionStart", ""}, {"PreCompress", "manual"}},
		},
	},
	{
		name: "opencode", user: opencodeSite, local: ".opencode",
		// OpenCode runs every file directly in plugins/, so the modules go one level down.
		setup: shim{host: "opencode", dir: "plugins", entry: pluginName + ".ts", exports: `* from "./` + pluginName + `/opencode.ts"`},
	},
}

var (
	claudeSite = dirFrom("CLAUDE_CONFIG_DIR", "", ".claude")
	codexSite  = dirFrom("CODEX_HOME", "", ".codex")
)

func opencodeSite(home string) (site, error) {
	if os.Getenv("OPENCODE_CONFIG_DIR") != "" {
		return dirFrom("OPENCODE_CONFIG_DIR", "", "")(home)
	}
	return dirFrom("XDG_CONFIG_HOME", "opencode", ".config/opencode")(home)
}

// dirFrom finds a site at below in the variable's directory, or else at usual in the home directory.
func dirFrom(variable, below, usual string) func(string) (site, error) {
	return func(home string) (site, error) {
		value := os.Getenv(variable)
		if value == "" {
			return site{dir: filepath.Join(home, usual)}, nil
		}
		if rest, ok := strings.CutPrefix(value, "~/"); ok {
			value = filepath.Join(home, rest)
		}
		dir, err := filepath.Abs(filepath.Join(value, below))
		return site{dir: dir}, err
	}
}

// Hosts lists the names that Install takes.
func Hosts() []string {
	var names []string
	for _, h := range hosts {
		names = append(names, h.name)
	}
	return names
}

// choose returns the named hosts, or all if there is no name.
func choose(names []string) ([]host, error) {
	wanted := map[string]bool{}
	for _, name := range names {
		if !slices.Contains(Hosts(), strings.ToLower(name)) {
			return nil, fmt.Errorf("unknown host %q; choose from %s", name, strings.Join(Hosts(), ", "))
		}
		wanted[strings.ToLower(name)] = true
	}
	return slices.DeleteFunc(slices.Clone(hosts), func(h host) bool { return len(names) > 0 && !wanted[h.name] }), nil
}

func (h host) site(project string) (site, error) {
	if project != "" {
		dir := filepath.Join(project, h.local)
		return site{dir: dir, plugins: filepath.Join(dir, "plugins"), project: project}, nil
	}
	return userSite(h.user)
}

func userSite(find func(home string) (site, error)) (site, error) {
	home, err := os.UserHomeDir()
	if err != nil {
		return site{}, err
	}
	return find(home)
}

func (h host) detected(project string) bool {
	for _, scope := range []string{"", project} {
		if at, err := h.site(scope); err == nil && (exists(at.dir) || exists(at.plugins)) {
			return true
		}
	}
	return runnable(h.name)
}

// skill is our skill with the rule beside it, where no host loads it unasked.
func (j *job) skill(at site) []item {
	dir := filepath.Join(at.dir, "skills", guidance.Name)
	return []item{
		document{filepath.Join(dir, "SKILL.md"), j.Guidance.Skill},
		document{filepath.Join(dir, "rule.md"), j.Guidance.Rule},
	}
}
