package install

import (
	"cmp"
	"maps"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"graphside/internal/base/paths"
	"graphside/internal/harness"
)

// A nativePlugin is our plugin or extension, as a host's own commands installed it.
type nativePlugin struct {
	// id is the host's name for it, and is empty if there is none.
	id      string
	enabled bool
	// file is where the host records it, and dir holds its copy if the host needs its hooks approved.
	file, dir string
}

// plugin looks for our plugin, as a session in dir would find it.
func (h host) plugin(dir string) nativePlugin {
	user, err := userSite(h.Setup)
	if err != nil || h.Plugin == nil {
		return nativePlugin{}
	}
	switch h.Plugin.Manager {
	case harness.ClaudePlugins:
		return h.claudePlugin(user, dir)
	case harness.CodexPlugins:
		return codexPlugin(user)
	default:
		return geminiExtension(user, dir)
	}
}

// isOurPlugin takes any marketplace, since a team may list the plugin in its own.
func isOurPlugin(id string) bool { return strings.HasPrefix(id, pluginName+"@") }

// claudePlugin goes by the most local settings that mention an installed plugin of ours.
func (h host) claudePlugin(user site, dir string) (found nativePlugin) {
	installed, _ := readSettings(filepath.Join(user.dir, "plugins", "installed_plugins.json"))
	if installed == nil {
		return found
	}
	r := h.installer.(hooks)
	for _, id := range installed.Keys("plugins") {
		if !isOurPlugin(id) || found.enabled {
			continue
		}
		for _, file := range r.settingsFiles(h.sitesOf(dir), r.File) {
			if d, _ := readSettings(file); d != nil && d.Has("enabledPlugins", id) {
				found = nativePlugin{id: id, enabled: d.Raw("enabledPlugins", id) == "true", file: file}
				break
			}
		}
	}
	return found
}

func codexPlugin(user site) (found nativePlugin) {
	file := filepath.Join(user.dir, "config.toml")
	var settings gateSettings
	if readTOML(file, &settings) != nil {
		// Until the file is mended, a copy in the cache is all that there is to go by.
		settings.Plugins = map[string]pluginSetting{}
		marketplaces, _ := os.ReadDir(filepath.Join(user.dir, "plugins", "cache"))
		for _, marketplace := range marketplaces {
			settings.Plugins[pluginName+"@"+marketplace.Name()] = pluginSetting{}
		}
	}
	for _, id := range slices.Sorted(maps.Keys(settings.Plugins)) {
		_, marketplace, _ := strings.Cut(id, "@")
		cache := filepath.Join(user.dir, "plugins", "cache", marketplace, pluginName)
		if versions, _ := os.ReadDir(cache); isOurPlugin(id) && len(versions) > 0 && !found.enabled {
			enabled := settings.Plugins[id].Enabled
			found = nativePlugin{id, enabled == nil || *enabled, file, filepath.Join(cache, versions[len(versions)-1].Name())}
		}
	}
	return found
}

// geminiExtension applies Gemini's list of directories, where ! disables, * takes in what is
// below, and the last that fits wins.
func geminiExtension(user site, dir string) nativePlugin {
	root := filepath.Join(user.dir, "extensions")
	found := nativePlugin{id: pluginName, enabled: true, file: filepath.Join(root, pluginName)}
	// A linked extension has only the second.
	if !exists(filepath.Join(found.file, "gemini-extension.json")) && !exists(filepath.Join(found.file, ".gemini-extension-install.json")) {
		return nativePlugin{}
	}
	d, _ := readSettings(filepath.Join(root, "extension-enablement.json"))
	if d == nil {
		return found
	}
	here := "/" + strings.TrimLeft(strings.TrimRight(filepath.ToSlash(dir), "/")+"/", "/")
	for _, index := range d.Keys(pluginName, "overrides") {
		rule, disables := strings.CutPrefix(d.Text(pluginName, "overrides", index), "!")
		if rule, below := strings.CutSuffix(rule, "*"); here == rule || below && strings.HasPrefix(here, rule) {
			found.enabled = !disables
		}
	}
	return found
}

func (h host) pluginRemoval(p nativePlugin) string { return "`" + h.Plugin.Remove + " " + p.id + "`" }

// withPlugin takes our plugin into account in the state of a host's own settings.
func (h host) withPlugin(s State, dir string) State {
	p := h.plugin(dir)
	switch {
	case p.id == "" || !p.enabled && (s.Registered || s.Problem != ""):
		return s
	case !p.enabled:
		return s.with("the plugin "+p.id+" is disabled", "enable it in "+h.name+", or "+reinstallAdvice(h.name, site{}))
	case s.Registered:
		s.Note = cmp.Or(s.Note, "the plugin runs the hook too, which only costs time; `augment uninstall "+h.name+"` or "+h.pluginRemoval(p)+" leaves one of the two")
		return s
	}
	s = State{Registered: true, Plugin: p.id, File: p.file}
	if !pluginFindsHook() {
		return s.with("the plugin finds no augment-hook on PATH, in ~/.local/bin or in ~/go/bin",
			"put graphside's programs in one of those places, or run "+h.pluginRemoval(p)+" and then `augment install "+h.name+"`")
	}
	installer := h.installer.(hooks)
	var approvals [][]string
	if d, _ := readSettings(filepath.Join(p.dir, h.Plugin.Hooks)); p.dir != "" && d != nil {
		approvals = installer.approvalKeys(hookFile{root: []string{"hooks"}}.handlers(d), p.id+":"+h.Plugin.Hooks)
	}
	return s.with(installer.closedGate(approvals))
}

// pluginFindsHook looks where plugin/hooks/forward.sh does.
func pluginFindsHook() bool {
	home, _ := os.UserHomeDir()
	return paths.OnPath("augment-hook") != "" ||
		runnable(filepath.Join(home, ".local", "bin", "augment-hook")) || runnable(filepath.Join(home, "go", "bin", "augment-hook"))
}
