package e2e_test

import (
	"net/http/cgi"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"graphside/internal/testenv"
)

// copyPlugin copies what any harness reads of this repository, and puts the binaries on
// PATH, as they are for a user who installs the plugin with the harness's own commands.
func (r *rig) copyPlugin() string {
	r.Helper()
	plugin := filepath.Join(r.env.Root, "served", "team", "graphside.git")
	for _, dir := range []string{"extension", ".omp-plugin", "skills/code-graph", ".claude-plugin", "plugin", "hooks"} {
		r.must(os.CopyFS(filepath.Join(plugin, dir), os.DirFS(filepath.Join(testenv.Module(), dir))))
	}
	for _, file := range []string{"package.json", "package-lock.json", "gemini-extension.json", "rules/code-graph.md", "agents/code-graph.md", "agents/_code-graph.md"} {
		data, err := os.ReadFile(filepath.Join(testenv.Module(), file))
		r.must(err)
		r.write(filepath.Join(plugin, file), string(data))
	}
	r.env.Set("PATH", r.bin+":"+r.env.Get("PATH"))
	return plugin
}

// serveGit commits the plugin's copy and returns its URL on the rig's server.
func (r *rig) serveGit(plugin string) string {
	r.Helper()
	for _, command := range []string{"init --quiet", "add .", "commit --quiet -m Release", "tag v1"} {
		git := []string{"git", "-C", plugin, "-c", "user.name=test", "-c", "user.email=test@example.invalid"}
		r.run(append(git, strings.Fields(command)...)...)
	}
	r.routes.Handle("/team/", &cgi.Handler{
		Path: filepath.Join(r.tools, "git"),
		Args: []string{"http-backend"},
		Env:  []string{"GIT_PROJECT_ROOT=" + filepath.Join(r.env.Root, "served"), "GIT_HTTP_EXPORT_ALL=1"},
	})
	return r.url + "/team/graphside.git"
}

// cbm runs /cbm in print mode and returns what the user saw.
func (r *rig) cbm(args string) string {
	r.Helper()
	r.model.play()
	screen := r.run(r.omp("--model", "mock/m", "-p", "/cbm "+args)...)
	if n := len(r.model.heard()); n != 0 {
		r.Errorf("/cbm %s made %d model requests", args, n)
	}
	return screen
}

// checkFeature checks the steps with the augment feature on, as by default, and then declined.
func (r *rig) checkFeature(argv []string, project string, steps ...step) {
	r.Helper()
	r.converse(argv, steps...)
	r.checkGuidance()

	r.run(r.omp("plugin", "features", "graphside", "--disable", "augment")...)
	r.converse(argv, silent(steps...)...)
	r.contains("/cbm status", r.cbm("status"), project)
}

func TestOMPPluginRoutes(t *testing.T) {
	routes := map[string]func(r *rig, plugin string){
		"link": func(r *rig, plugin string) { r.run(r.omp("plugin", "link", plugin)...) },
		"git":  func(r *rig, plugin string) { r.run(r.omp("plugin", "install", "git+"+r.serveGit(plugin)+"#v1")...) },
		"marketplace": func(r *rig, plugin string) {
			r.run(r.omp("plugin", "marketplace", "add", r.serveGit(plugin))...)
			r.run(r.omp("plugin", "install", "graphside@graphside")...)
		},
	}
	for name, install := range routes {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			r := newRig(t)
			argv := omp.configure(r)
			install(r, r.copyPlugin())
			r.warmSample()
			r.checkFeature(argv, r.repo, grepSearch(omp), globSearch(omp), brokenRead(r, omp))
		})
	}
}

// agents/ also holds Gemini CLI's scout, whose tools OMP does not have.
func TestOMPTakesItsOwnScout(t *testing.T) {
	t.Parallel()
	r := newRig(t)
	argv := omp.configure(r)
	r.run(r.omp("plugin", "link", r.copyPlugin())...)
	r.model.play(move{"task", object{"context": "None.", "tasks": []object{{"agent": "code-graph", "task": "Look."}}}}, move{"hub", object{"op": "wait"}})
	r.run(argv...)
	_, body := r.readMarkdown(filepath.Join(testenv.Module(), "agents", "_code-graph.md"))
	opening, _, _ := strings.Cut(body, "\n")
	heard := r.model.heard()
	scout := slices.IndexFunc(heard, func(q request) bool { return strings.Contains(q.all, opening) })
	if scout < 0 {
		t.Fatalf("the scout did not start:\n%.2000s", heard[len(heard)-1].news)
	}
	if tools := heard[scout].tools; !slices.Contains(tools, "read") || !slices.Contains(tools, "grep") || slices.Contains(tools, "bash") {
		t.Errorf("the scout has the tools %q", tools)
	}
}

func TestOMPCommand(t *testing.T) {
	t.Parallel()
	r := newRig(t)
	r.install(omp)
	r.contains("an unknown action", r.cbm("instal"), `no action "instal"`, "Usage: /cbm")

	r.write(filepath.Join(r.bin, "augment"), "#!/bin/sh\nprintf '(%s)' \"$PWD\" \"$@\"; echo refused >&2; exit 1\n")
	r.contains("/cbm pin", r.cbm("pin  $HOME;"), "("+r.repo+")(cbm)(pin)($HOME;)\nrefused")
	r.contains("/cbm index", r.cbm("index --forget"), "("+r.repo+")(index)(--forget)")

	r.must(os.RemoveAll(r.bin))
	r.contains("/cbm with no binary", r.cbm(""), "augment is not on PATH", "go install")
}

func TestOMPTellsOnlyTheUserOfNoGraph(t *testing.T) {
	t.Parallel()
	r := newRig(t)
	argv := r.install(omp)
	r.must(os.Remove(filepath.Join(r.repo, "go.mod")))

	screen := r.converse(argv, silent(grepSearch(omp), shellSearch(omp))...)
	if n := strings.Count(screen, "graphside:"); n != 1 {
		t.Errorf("the user got %d notices, want 1:\n%s", n, screen)
	}
	r.lacks("the model's context", r.context(), "graphside:")

	logs, err := filepath.Glob(filepath.Join(r.env.Home, ".omp", "logs", "*.log"))
	r.must(err)
	if log := r.run(append([]string{"/bin/cat"}, logs...)...); strings.Count(log, "graphside: warm-up") != 1 {
		t.Errorf("OMP's log should tell of the warm-up once:\n%s", log)
	}
}

// The medium corpus is OMP's own source.
func TestOMPWithRealCBM(t *testing.T) {
	t.Parallel()
	testenv.CBM(t)
	r := newRig(t)
	r.repo = filepath.Join(r.env.Root, "medium")
	r.must(os.CopyFS(r.repo, os.DirFS(r.packaged("@oh-my-pi/pi-coding-agent/src"))))
	r.env.Index(r.repo)
	argv := omp.configure(r)
	r.run(r.omp("plugin", "link", r.copyPlugin())...)
	r.augment("warm")

	r.checkFeature(argv, r.repo,
		step{omp.grep("resolveToCwd"), "resolveToCwd(", []string{"resolveToCwd", "tools/path-utils.ts:"}},
		step{omp.glob("lsp/client*.ts"), "client.ts", []string{"getOrCreateClient"}},
		step{omp.read("config/settings.ts:50-70"), "type BashInterceptorRule", []string{"gap", "config/settings.ts:61"}},
	)
}

func TestOMPGetsHarvestedGuidance(t *testing.T) {
	t.Parallel()
	testenv.CBM(t)
	r := newRig(t)
	r.env.UseCBM()
	r.converse(r.install(omp))

	context, dir := r.context(), filepath.Join(r.env.Home, ".omp", "agent")
	r.contains("the model's context", context, r.description(filepath.Join(dir, "skills", "codebase-memory", "SKILL.md")))
	for _, agent := range []string{"codebase-memory", "codebase-memory-scout", "codebase-memory-auditor"} {
		r.contains("the model's context", context, agent, r.description(filepath.Join(dir, "agents", agent+".md")))
	}
	description, body := r.readMarkdown(filepath.Join(dir, "rules", "codebase-memory.md"))
	r.contains("the model's context", context, description)
	for line := range strings.Lines(body) {
		if line = strings.TrimSpace(line); len(line) > 80 {
			r.lacks("the model's context", context, line)
		}
	}
	r.augment("uninstall", omp.name)
}
