package install

import (
	"cmp"
	"encoding/json"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"regexp"
	"runtime"
	"slices"
	"strings"

	"graphside/internal/harness"
	"graphside/internal/harness/guidance"
	"graphside/internal/harness/install/jsonc"
)

const (
	// ompLock lists OMP's plugins with the user's choices.
	ompLock = "omp-plugins.lock.json"
	// ompFeature is the part of the plugin that appends blocks.
	ompFeature       = "augment"
	ompFeatureModule = "omp-augment.ts"
)

var ompProfile = regexp.MustCompile(`^[a-z0-9]([a-z0-9._-]{0,62}[a-z0-9_-])?$`)

// ompSite resolves OMP's directories by the rules of OMP itself.
func ompSite() (site, error) {
	home, err := os.UserHomeDir()
	if err != nil {
		return site{}, err
	}
	profile, set := os.LookupEnv("OMP_PROFILE")
	if !set {
		profile = os.Getenv("PI_PROFILE")
	}
	below := ""
	if profile = strings.TrimSpace(profile); profile != "" && profile != "default" {
		if !ompProfile.MatchString(profile) {
			return site{}, fmt.Errorf("%q is not a valid OMP profile; use lower-case letters, digits, dots, dashes and underscores", profile)
		}
		below = filepath.Join("profiles", profile)
	}
	root := filepath.Join(home, cmp.Or(os.Getenv("PI_CONFIG_DIR"), ".omp"), below)
	at := site{dir: filepath.Join(root, "agent"), plugins: filepath.Join(root, "plugins")}
	at.agents = filepath.Join(at.dir, "agents")

	// This moves skills, rules and MCP servers, but neither agents nor plugins.
	if moved := os.Getenv("PI_CODING_AGENT_DIR"); moved != "" && below == "" {
		if dir, err := filepath.Abs(moved); err != nil || dir != at.dir {
			at.dir = dir
			return at, err
		}
	}
	// Plugins follow XDG_DATA_HOME only after `omp config init-xdg` made the directory.
	if data := filepath.Join(os.Getenv("XDG_DATA_HOME"), "omp", below); filepath.IsAbs(data) && runtime.GOOS != "windows" && exists(data) {
		at.plugins = filepath.Join(data, "plugins")
	}
	return at, nil
}

// omp does what `omp plugin link` does, with a copy of the plugin: a link in
// node_modules and an entry in the lock. So it needs neither omp nor a network.
type omp struct{}

func pluginLinkPath(at site) string { return filepath.Join(at.plugins, "node_modules", pluginName) }

// pluginLink is relative, so that a project can move.
var pluginLink = content{exists: true, link: true, data: []byte(filepath.Join("..", pluginName))}

func (omp) items(j *job, at site) ([]item, error) {
	manifest, err := fs.ReadFile(j.Plugin, "package.json")
	if err != nil {
		return nil, err
	}
	var pkg struct{ Version string }
	if err := json.Unmarshal(manifest, &pkg); err != nil {
		return nil, err
	}
	files, err := j.modules(pluginName+"/extension", "omp.ts", ompFeatureModule)
	if err != nil {
		return nil, err
	}
	text := j.Guidance.ForOMP()
	files[pluginName+"/package.json"] = manifest
	files[pluginName+"/skills/"+guidance.Name+"/SKILL.md"] = text.Skill
	files[pluginName+"/rules/"+guidance.Name+".md"] = text.Rule
	files[pluginName+"/agents/"+guidance.Name+".md"] = text.Agent
	return []item{
		plugin{
			link:  pluginLinkPath(at),
			files: bundle{at.plugins, filepath.Join(at.plugins, pluginName), files},
			entry: settings{filepath.Join(at.plugins, ompLock), lockEntry{pkg.Version}},
		},
		mcp(at),
	}, nil
}

// plugin is our copy of the plugin, which yields to one that came by another route.
type plugin struct {
	link  string
	files bundle
	entry settings
}

// foreign reports whether the plugin at link came by one of OMP's own routes.
func foreign(link string) bool {
	now, _ := read(link)
	return exists(link) && !now.equal(pluginLink)
}

func (g plugin) install(p *plan) error {
	if foreign(g.link) {
		p.note("kept the plugin that OMP installed at %s; to use this build's, run `omp plugin uninstall %s` and install again", tilde(g.link), pluginName)
		return nil
	}
	if err := g.files.install(p); err != nil {
		return err
	}
	c, err := openOwn(g.link)
	if err != nil {
		return err
	}
	if err := p.set(c, pluginLink); err != nil {
		return err
	}
	return g.entry.install(p)
}

func (g plugin) uninstall(p *plan) error {
	if foreign(g.link) {
		p.note("kept the plugin that OMP installed; `omp plugin uninstall %s` removes it", pluginName)
		return g.files.uninstall(p)
	}
	if err := g.entry.uninstall(p); err != nil {
		return err
	}
	c, err := openOwn(g.link)
	if err != nil {
		return err
	}
	if err := p.remove(c); err != nil {
		return err
	}
	return g.files.uninstall(p)
}

// lockEntry is our entry in OMP's lock. In an existing entry we set only the version, since the rest holds the user's choices.
type lockEntry struct{ version string }

func (lockEntry) present(d *jsonc.Doc, _ *fileRecord) bool { return d.Has("plugins", pluginName) }

func (e lockEntry) add(d *jsonc.Doc, rec *fileRecord) error {
	if e.present(d, rec) {
		return setText(d, e.version, "plugins", pluginName, "version")
	}
	return d.Set(struct {
		Version string `json:"version"`
		// Features is null for the manifest's defaults.
		Features []string `json:"enabledFeatures"`
		Enabled  bool     `json:"enabled"`
	}{Version: e.version, Enabled: true}, "plugins", pluginName)
}

func (lockEntry) remove(d *jsonc.Doc, _ *fileRecord) error { return d.Remove("plugins", pluginName) }

func (omp) inspect(at site) State {
	d, state := readSettings(filepath.Join(at.plugins, ompLock))
	if d == nil {
		return state
	}
	link := pluginLinkPath(at)
	if state.Registered = d.Has("plugins", pluginName); !state.Registered {
		return state
	}
	features := []string{"plugins", pluginName, "enabledFeatures"}
	var chosen []string
	_ = json.Unmarshal([]byte(d.Raw(features...)), &chosen) // anything else means the defaults
	switch {
	case !exists(filepath.Join(link, "package.json")):
		return state.with("the plugin's files are missing from "+tilde(link), reinstallAdvice(harness.OMP, at))
	case d.Raw("plugins", pluginName, "enabled") != "true":
		return state.with("the plugin is disabled", "run `omp plugin enable "+pluginName+"`")
	case chosen != nil && !slices.Contains(chosen, ompFeature):
		return state.with("the plugin's "+ompFeature+" feature is off", "run `omp plugin features "+pluginName+" --enable "+ompFeature+"`")
	}
	if problem, fix := unreadable(harness.OMP, state.File, d, harness.Leniency{BOM: true}); problem != "" {
		return state.with(problem, fix)
	}
	if !forwardsEdits(filepath.Join(link, "extension", ompFeatureModule)) {
		state.Note = lacksEdits(ompUpgradeAdvice(at))
	}
	return state.withRecordedHook(filepath.Join(link, "extension"), reinstallAdvice(harness.OMP, at))
}

func ompUpgradeAdvice(at site) string {
	advice := reinstallAdvice(harness.OMP, at)
	if foreign(pluginLinkPath(at)) {
		return "update the plugin in OMP, or run `omp plugin uninstall " + pluginName + "` and then " + advice
	}
	return advice
}
