package install

import (
	"path/filepath"
	"slices"
	"strings"

	"graphside/internal/harness/install/jsonc"
)

// registered is a settings file, with those of its handlers that run our hook.
type registered struct {
	hookFile
	doc   *jsonc.Doc
	found []handler
}

func (h hooks) inspect(at site) State {
	var all []registered
	state := State{File: filepath.Join(at.dir, h.File)}
	for _, file := range h.files(at) {
		d, unread := readSettings(file.path)
		if d == nil {
			return unread
		}
		r := registered{file, d, file.running(d)}
		if all = append(all, r); len(r.found) > 0 && !state.Registered {
			state.Registered, state.File = true, file.path
		}
	}
	if !state.Registered {
		return state
	}
	var approvals [][]string
	for _, r := range all {
		if state = h.checkHandlers(state, r, reinstallAdvice(h.host, at)); state.Problem != "" {
			return state
		}
		target, _ := resolve(r.path)
		approvals = append(approvals, h.approvalKeys(r.found, r.path, target)...)
	}
	return state.with(h.closedGate(approvals))
}

// checkHandlers checks that a file has a handler for each of its events, and that the host can run it.
func (h hooks) checkHandlers(state State, r registered, advice string) State {
	for _, ev := range r.events {
		i := r.serving(r.found, ev)
		if i < 0 && ev.Edits {
			state.Note = lacksEdits(advice)
			continue
		}
		if i < 0 {
			return state.with("the hook is not registered for "+ev.Name, advice)
		}
		line := r.found[i].line
		if line.hook != "" && !strings.HasPrefix(line.hook, "~") && !runnable(line.hook) {
			return state.with(missingBinary(line.hook), advice)
		}
		if missed := slices.DeleteFunc(ev.Tools(), r.found[i].takes); len(missed) > 0 && state.Note == "" {
			fix := advice
			if !line.ours || !r.found[i].alone(r.doc) {
				fix = "add that to its matcher in " + tilde(r.path)
			}
			state.Note = "the " + ev.Name + " hook does not run after " + strings.Join(missed, ", ") + ": " + fix
		}
		if line.lost != "" {
			state.Note = line.lost + " does not reach the hook from where it is set in " + tilde(r.path) + ": put it just before exec"
		}
	}
	if h.isListedAsDisabled(r.doc) {
		return state.with("the hook is listed in "+strings.Join(h.DisabledList, "."), "remove it from that list in "+tilde(r.path))
	}
	return state.with(unreadable(h.host, r.path, r.doc, h.Tolerates))
}

func (h hooks) isListedAsDisabled(d *jsonc.Doc) bool {
	return h.DisabledList != nil && slices.ContainsFunc(d.Keys(h.DisabledList...), func(index string) bool {
		_, runs := readLine(d.Text(append(slices.Clone(h.DisabledList), index)...), h.host)
		return runs
	})
}
