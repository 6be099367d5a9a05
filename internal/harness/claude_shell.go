package harness

import (
	"strconv"
	"strings"

	"graphside/internal/harness/shell"
)

// claudeWentBack is Claude's note that the command left the project, and that it has gone back.
const claudeWentBack = "Shell cwd was reset"

// claudeShellTool parses a call's command for read. The Bash and PowerShell tools differ in nothing else.
func claudeShellTool(parse dialect, read func(*nativeEvent, shellCall) (effects, error)) toolReader {
	return func(e *nativeEvent) (effects, error) {
		var in claudeInput
		if err := decode(e.Input, &in); err != nil || in.Background {
			return effects{}, err
		}
		return read(e, parse(in.Command, e.Dir))
	}
}

func claudeCommand(e *nativeEvent, c shellCall) (effects, error) {
	return ran(c, func() (shell.Output, bool, error) {
		var r claudeResponse
		if err := decode(e.Response.raw, &r); err != nil || r.Interrupted || r.Task != "" {
			return shell.Output{}, false, err
		}
		out := shell.Output{Text: r.Stdout, Truncated: r.Saved != ""}
		if r.Meaning != "" {
			out.Exit = 1
		}
		ended := e.Dir
		if strings.Contains(r.Stderr, claudeWentBack) {
			ended = ""
		} else if r.Stderr != "" {
			out.Text += "\n" + r.Stderr
		}
		c.script.EndedIn(ended, out.Exit != 0)
		return out, true, nil
	})
}

// claudeFailedCommand reads a command that may have changed files, or found hits, before it failed.
func claudeFailedCommand(e *nativeEvent, c shellCall) (effects, error) {
	did, s := effects{command: c.command}, c.script
	var message string
	if s == nil || decode(e.Error, &message) != nil {
		return did, nil
	}
	status, text, _ := strings.Cut(message, "\n")
	code, exited := strings.CutPrefix(status, "Exit code ")
	exit, _ := strconv.Atoi(code)
	if !exited || exit <= 0 {
		return did, nil
	}
	ended := e.Dir
	if strings.Contains(text, claudeWentBack) {
		text, _ = cutTrailer(text, claudeWentBack)
		ended = ""
	}
	s.EndedIn(ended, true)
	did.lookups = s.Lookups(shell.Output{Text: text, Exit: exit})
	return did, nil
}
