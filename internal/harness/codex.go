package harness

import (
	"bytes"
	"strings"

	"graphside/internal/harness/shell"
	"graphside/internal/harness/shell/hits"
)

var codex = Adapter{
	Name: "codex", parse: codexProtocol.parse, reply: codexProtocol.reply,
	Setup: Setup{
		UserDir: ".codex", MovedBy: []DirVariable{{Name: "CODEX_HOME"}}, ProjectDir: ".codex",
		TrustNote: "Codex loads a project's hooks once you trust the project",
		Registration: Hooks{
			File:       "hooks.json",
			Events:     codexProtocol.events(),
			Timeout:    hookSeconds,
			PowerShell: true,
			Gate: &Gate{
				File: "config.toml", Feature: "hooks", OldFeature: "codex_hooks", OnSince: "0.124.0", ApprovalSince: "0.129.0",
				Event: codexProtocol.toolEvent, EventKey: "post_tool_use",
				Problem:    "Codex skips a hook until you approve it",
				Fix:        "start codex, enter /hooks and trust graphside's entries",
				ChangeNote: "Codex skips a new or changed hook until you approve it with /hooks",
			},
		},
		Plugin:   &NativePlugin{Manager: CodexPlugins, Hooks: "hooks/codex.json", Remove: "codex plugin remove"},
		MCPFiles: []string{"config.toml"},
	},
}

var codexProtocol = nativeProtocol{
	toolEvent: postToolUse,
	tools:     []nativeTool{{"Bash", codexBash}},
	editTools: []nativeTool{{"apply_patch", codexPatch}},
}

type codexInput struct {
	Command string `json:"command"`
}

// codexBash reads a shell call, whose response is the bare output.
func codexBash(e *nativeEvent) (effects, error) {
	var in codexInput
	if err := decode(e.Input, &in); err != nil {
		return effects{}, err
	}
	return ran(systemShell(e.Dir)(in.Command, e.Dir), func() (shell.Output, bool, error) {
		var text *string
		if err := decode(e.Response.raw, &text); err != nil || text == nil {
			return shell.Output{}, false, err
		}
		return shell.Output{Text: *text, Exit: shell.ExitUnknown}, true, nil
	})
}

// codexPatch reads a patch, whether it came from the tool, from a script, or from a shell
// command that did nothing else. The response lists its files on lines such as "M a.go".
func codexPatch(e *nativeEvent) (effects, error) {
	var text string
	err := decode(e.Response.raw, &text)
	_, list, applied := strings.Cut(text, "Success. Updated the following files:\n")
	if !applied {
		return effects{}, err
	}
	// Only the patch itself, which may be long, says where a moved file came from.
	if bytes.Contains(e.Input, []byte("*** Move to: ")) {
		var in codexInput
		err = decode(e.Input, &in)
		return edited(shell.PatchFiles(in.Command)...), err
	}
	var files []string
	for line := range hits.Lines(list) {
		if change, file, _ := strings.Cut(line, " "); change == "A" || change == "M" || change == "D" {
			files = append(files, file)
		}
	}
	return edited(files...), nil
}
