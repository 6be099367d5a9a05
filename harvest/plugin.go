package harvest

import (
	"bytes"
	"encoding/json"
	"errors"
	"fmt"
	"strings"
)

// pluginHosts are the harnesses whose installs are reshaped into a plugin or an extension.
var pluginHosts = []string{"claude", "codex", "gemini"}

// pluginOutputs are the plugin for Claude Code and Codex, in plugin/, and the extension for Gemini
// CLI, which must be the repository's root.
var pluginOutputs = []output{
	{".claude/settings.json", "plugin/hooks/hooks.json", hooks("${CLAUDE_PLUGIN_ROOT}", "claude")},
	{".codex/hooks.json", "plugin/hooks/codex.json", hooks("${PLUGIN_ROOT}", "codex")},
	{".claude/skills/code-graph/SKILL.md", "plugin/skills/code-graph/SKILL.md", skill("code-graph")},
	{".claude/agents/code-graph.md", "plugin/agents/code-graph.md", agent("code-graph", claudeTools)},
	{".gemini/settings.json", "hooks/hooks.json", hooks("${extensionPath}/plugin", "gemini")},
	{".claude/agents/code-graph.md", "agents/code-graph.md", agent("code-graph", geminiTools)},
}

// hooks keeps the events, matchers and timeouts of an install. Its commands name this machine's
// augment-hook, so each is replaced with the script in plugin that looks for one.
func hooks(plugin, host string) func(document) ([]byte, error) {
	// A harness may remove an old version of a plugin under a running session, so the script's status is dropped.
	command := fmt.Sprintf(`sh "%s/hooks/forward.sh" %s; exit 0`, plugin, host)
	return func(d document) ([]byte, error) {
		var settings struct {
			Hooks map[string][]struct {
				Matcher string `json:"matcher,omitempty"`
				Hooks   []struct {
					Type    string `json:"type"`
					Command string `json:"command"`
					Timeout int    `json:"timeout"`
				} `json:"hooks"`
			} `json:"hooks"`
		}
		in := json.NewDecoder(strings.NewReader(d.body))
		in.DisallowUnknownFields() // or the plugin would silently lack something that an install has
		if err := in.Decode(&settings); err != nil {
			return nil, err
		}
		if len(settings.Hooks) == 0 {
			return nil, errors.New("it has no hooks")
		}
		for _, groups := range settings.Hooks {
			for _, group := range groups {
				for i := range group.Hooks {
					group.Hooks[i].Command = command
				}
			}
		}
		var text bytes.Buffer
		out := json.NewEncoder(&text)
		out.SetIndent("", "\t")
		err := out.Encode(settings)
		return text.Bytes(), err
	}
}
