package harness

import (
	"graphside/internal/harness/shell"
	"graphside/internal/lookup"
)

func parseCodex(payload []byte) (Event, error) { return parseNative(payload, postToolUse, codexTool) }

// codexTool reads Codex's one tool, whose response is the bare output.
func codexTool(e *nativeEvent) ([]lookup.Lookup, error) {
	if e.Tool != "Bash" {
		return nil, nil
	}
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
