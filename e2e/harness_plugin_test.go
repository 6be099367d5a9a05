package e2e_test

import (
	"encoding/json"
	"maps"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"graphside/internal/sidecar/status"
)

// A nativeRoute is how a harness's own commands install this repository, where SOURCE stands for it.
type nativeRoute struct {
	harness
	// words is how many of the words that run a prompt name the program.
	words           int
	install, remove []string
}

var nativeRoutes = []nativeRoute{
	{claude, 1, []string{"plugin marketplace add SOURCE", "plugin install graphside@graphside"}, []string{"plugin uninstall graphside@graphside"}},
	{codex, 2, []string{"plugin marketplace add SOURCE", "plugin add graphside@graphside"}, []string{"plugin remove graphside@graphside"}},
	{gemini, 2, []string{"extensions install SOURCE --consent"}, []string{"extensions uninstall graphside"}},
}

// forNativeRoutes runs a test in each harness, once that has installed the plugin from a git URL.
func forNativeRoutes(t *testing.T, test func(r *rig, h harness, argv []string, remove func())) {
	for _, route := range nativeRoutes {
		t.Run(route.name, func(t *testing.T) {
			t.Parallel()
			r := newRig(t)
			argv := route.configure(r)
			source := r.serveGit(r.copyPlugin())
			run := func(commands []string) {
				for _, command := range commands {
					r.run(slices.Concat(argv[:route.words], strings.Fields(strings.Replace(command, "SOURCE", source, 1)))...)
				}
			}
			run(route.install)
			test(r, route.harness, argv, func() { run(route.remove) })
		})
	}
}

func (r *rig) statusOf(h harness) status.Host {
	r.Helper()
	var s status.Status
	var out strings.Builder
	r.must(r.start(nil, &out, nil, filepath.Join(r.bin, "augment"), "status", "--json")())
	r.must(json.Unmarshal([]byte(out.String()), &s))
	return s.Hosts[slices.IndexFunc(s.Hosts, func(host status.Host) bool { return host.Host == h.name })]
}

func TestHarnessGetsBlockFromItsNativePlugin(t *testing.T) {
	forNativeRoutes(t, func(r *rig, h harness, argv []string, remove func()) {
		before := r.homeFiles()
		r.contains("the install", r.augment("install", h.name), "already installed, as the plugin graphside")
		if !maps.Equal(before, r.homeFiles()) {
			r.Error("the install changed HOME, although the plugin is there")
		}
		r.warmSample()
		screen := r.converse(argv, searchThenBreak(r, h)...)
		r.lacks("the user's screen", screen, "Error loading", "Invalid hook", missingHook)
		if r.contains("the model's context", r.context(), "code-graph"); h.name != codex.name { // whose plugins have no agents
			r.checkGuidance()
		}
		// The test passes over Codex's approval, which status must miss.
		if s := r.statusOf(h); s.Plugin == "" || !s.Registered || s.LastEvent.IsZero() || (s.Problem != "") != (h.name == codex.name) {
			r.Errorf("the status is %+v", s)
		}

		remove()
		r.converse(argv, silent(shellSearch(h))...)
		r.lacks("the model's context after the removal", r.context(), "code-graph")
		if s := r.statusOf(h); s.Registered {
			r.Errorf("after the removal, the status is %+v", s)
		}
	})
}

// The user ran augment install first, and added the plugin later.
func TestHarnessWithPluginAndHookGetsEachBlockOnce(t *testing.T) {
	forNativeRoutes(t, func(r *rig, h harness, argv []string, _ func()) {
		other := filepath.Join(r.env.Root, "other")
		home := r.env.Home
		r.must(os.Mkdir(other, 0o700))
		r.env.Set("HOME", other) // where install sees no plugin
		r.augment("install", "--project", h.name)
		r.env.Set("HOME", home)
		if h.name == codex.name { // which would want the project trusted
			r.must(os.Rename(filepath.Join(r.repo, ".codex", "hooks.json"), filepath.Join(home, ".codex", "hooks.json")))
		}
		r.warmSample()
		r.converse(argv, searchThenBreak(r, h)...)
		if n := r.countLogged(h, "start", "noted"); n != 2 {
			r.Errorf("%d hooks heard the session start, want both", n)
		}
		r.contains("the status", r.statusOf(h).Note, "the plugin runs the hook too")
	})
}

// Copilot and Droid can install Claude Code's plugin, whose hook then gets their payloads.
func TestHarnessWithClaudesPluginGetsEachBlockOnce(t *testing.T) {
	for _, c := range []struct {
		harness
		marketplace string
	}{{copilot, "graphside"}, {droid, "graphside.git"}} {
		t.Run(c.name, func(t *testing.T) {
			t.Parallel()
			r := newRig(t)
			argv := c.configure(r)
			r.run(argv[0], "plugin", "marketplace", "add", r.copyPlugin())
			r.run(argv[0], "plugin", "install", "graphside@"+c.marketplace)
			r.warmSample()
			r.converse(argv, grepSearch(c.harness))

			r.augment("install", c.name)
			r.converse(argv, append([]step{brokenRead(r, c.harness)}, searchThenBreak(r, c.harness)...)...)
			if r.countLogged(c.harness, "", "repeated") == 0 {
				t.Error("only one of the two hooks ran")
			}
		})
	}
}

func TestHarnessSurvivesPluginWithoutPrograms(t *testing.T) {
	forNativeRoutes(t, func(r *rig, h harness, argv []string, _ func()) {
		r.removeBinaries()
		// Without a screen, Claude Code shows a notice only in this format, and Codex not at all.
		shown := map[string]string{claude.name: `"stdout":"{\"systemMessage\":\"graphside: `, gemini.name: "Hook system message: graphside: "}[h.name]
		if h.name == claude.name {
			argv = append(argv, "--output-format", "stream-json", "--verbose", "--include-hook-events")
		}
		screen := r.converse(argv, silent(shellSearch(h), shellSearch(h))...)
		r.lacks("the model's context", r.context(), missingHook, "forward.sh")
		r.lacks("the user's screen", screen, "Failed")
		if n := strings.Count(screen, shown+missingHook); shown != "" && n != 1 {
			r.Errorf("the user was told of the missing programs %d times, want once:\n%.5000s", n, screen)
		}
	})
}
