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

// ran returns the effects of a shell command that has finished. output is asked only if
// something in it is understood, and is false if the command was cut short.
func ran(c shellCall, output func() (shell.Output, bool, error)) (effects, error) {
	if c.script == nil {
		return effects{command: c.command}, nil
	}
	out, whole, err := output()
	if err != nil || !whole {
		return effects{command: c.command}, err
	}
	return finished(c, out), nil
}

// finished is ran for an output that is already at hand.
func finished(c shellCall, out shell.Output) effects {
	if c.script == nil {
		return effects{command: c.command}
	}
	return effects{lookups: c.script.Lookups(out), edited: c.script.Written(), command: c.command}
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
