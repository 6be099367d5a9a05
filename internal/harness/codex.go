package harness

import (
	"graphside/internal/harness/shell"
	"graphside/internal/lookup"
)

var codex = Adapter{
	Name: "codex", parse: codexProtocol.parse, reply: codexProtocol.reply,
	Setup: Setup{
		UserDir: ".codex", MovedBy: []DirVariable{{Name: "CODEX_HOME"}}, ProjectDir: ".codex",
		TrustNote: "Codex loads a project's hooks once you trust the project",
		Registration: Hooks{
			File:       "hooks.json",
			Events:     []HookEvent{{codexProtocol.toolEvent, codexProtocol.toolPattern()}, {Name: sessionStart}},
			Timeout:    hookSeconds,
			PowerShell: true,
			Approval: &Approval{
				File: "config.toml", Event: codexProtocol.toolEvent, EventKey: "post_tool_use",
				Problem:    "Codex skips a hook until you approve it",
				Fix:        "start codex, enter /hooks and trust the augment-hook entries",
				ChangeNote: "Codex skips a new or changed hook until you approve it with /hooks",
			},
		},
	},
}

var codexProtocol = nativeProtocol{toolEvent: postToolUse, tools: []nativeTool{{"Bash", codexBash}}}

// codexBash reads a shell call, whose response is the bare output.
func codexBash(e *nativeEvent) ([]lookup.Lookup, error) {
	var in struct {
		Command string `json:"command"`
	}
	if err := decode(e.Input, &in); err != nil {
		return nil, err
	}
	s := shell.Parse(in.Command, e.Dir)
	if s == nil {
		return nil, nil
	}
	var text *string
	if err := decode(e.Response, &text); err != nil || text == nil {
		return nil, err
	}
	return s.Lookups(shell.Output{Text: *text, Exit: shell.ExitUnknown}), nil
}
