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
}

func lookedUp(lookups []lookup.Lookup, err error) (effects, error) {
	return effects{lookups: lookups}, err
}

func edited(files ...string) effects { return effects{edited: files} }

// ran returns the effects of a shell command that has finished.
func ran(s *shell.Script, out shell.Output) effects {
	return effects{s.Lookups(out), s.Written()}
}

// record fills in what a tool call did. The event must have its directory.
func (ev *Event) record(did effects) {
	ev.Lookups = did.lookups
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
