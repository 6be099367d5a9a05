package harness

import (
	"slices"

	"graphside/internal/harness/shell"
	"graphside/internal/harness/shell/scope"
	"graphside/internal/lookup"
)

// effects are what one tool call looked for, and the files that it edited as it spelled them.
type effects struct {
	lookups []lookup.Lookup
	edited  []string
	// These are as in an Event.
	original, result, command string
}

func lookedUp(lookups []lookup.Lookup, err error) (effects, error) {
	return effects{lookups: lookups}, err
}

func edited(files ...string) effects { return effects{edited: files} }

// ran returns the effects of a shell command that has finished. s is nil if it holds nothing that
// is understood. output is asked only otherwise, and is false if the command was cut short.
func ran(command string, s *shell.Script, output func() (shell.Output, bool, error)) (effects, error) {
	if s == nil {
		return effects{command: command}, nil
	}
	out, whole, err := output()
	if err != nil || !whole {
		return effects{command: command}, err
	}
	return finished(command, s, out), nil
}

// finished is ran for an output that is already at hand.
func finished(command string, s *shell.Script, out shell.Output) effects {
	if s == nil {
		return effects{command: command}
	}
	return effects{lookups: s.Lookups(out), edited: s.Written(), command: command}
}

// record fills in what a tool call did. The event must have its directory.
func (ev *Event) record(did effects) {
	ev.Lookups, ev.Original, ev.Result, ev.Command = did.lookups, did.original, did.result, did.command
	for _, file := range did.edited {
		file, local := scope.Local(file)
		if !local || file == "" {
			continue
		}
		if file = scope.Resolve(ev.Dir, file); !slices.Contains(ev.Edited, file) {
			ev.Edited = append(ev.Edited, file)
		}
		if len(ev.Edited) == MaxEdited {
			return
		}
	}
}
