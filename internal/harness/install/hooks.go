package install

import (
	"path/filepath"
	"runtime"
	"slices"

	"graphside/internal/harness"
	"graphside/internal/harness/guidance"
	"graphside/internal/harness/install/jsonc"
)

// hooks installs into the hosts that run a command named in their settings.
type hooks struct {
	harness.Hooks
	host  string
	setup harness.Setup
}

func (h hooks) items(j *job, at site) ([]item, error) {
	items := j.skill(at)
	if h.TakesAgent {
		items = append(items, document{filepath.Join(at.dir, "agents", guidance.Name+".md"), j.Guidance.Agent})
	}
	command := hookCommand(filepath.ToSlash(j.binaries.Hook), h.host, h.PowerShell && runtime.GOOS == "windows")
	return append(items, settings{filepath.Join(at.dir, h.File), hookEntries{h, command}}), nil
}

// A handler is one command, at hooks.EVENT[group].hooks[index].
type handler struct{ event, group, index, matcher, command string }

func (h handler) groupPath(below ...string) []string {
	return append([]string{"hooks", h.event, h.group}, below...)
}

func (h handler) path(below ...string) []string {
	return append(h.groupPath("hooks", h.index), below...)
}

func (h handler) alone(d *jsonc.Doc) bool { return len(d.Keys(h.groupPath("hooks")...)) == 1 }

func handlers(d *jsonc.Doc) []handler {
	var all []handler
	for _, name := range slices.Compact(slices.Sorted(slices.Values(d.Keys("hooks")))) {
		for _, group := range d.Keys("hooks", name) {
			for _, index := range d.Keys("hooks", name, group, "hooks") {
				h := handler{event: name, group: group, index: index}
				h.matcher, h.command = d.Text(h.groupPath("matcher")...), d.Text(h.path("command")...)
				all = append(all, h)
			}
		}
	}
	return all
}

func (h hooks) ours(d *jsonc.Doc) []handler {
	return slices.DeleteFunc(handlers(d), func(c handler) bool {
		_, ours := hookOf(c.command, h.host)
		return !ours
	})
}

// serving returns the index of the handler that stands for ev, or -1. The edit tools' handler is
// known by its matcher, and the first other one of its event serves the remaining tools.
func (h hooks) serving(found []handler, ev harness.HookEvent) int {
	return slices.IndexFunc(found, func(c handler) bool {
		forEdits := slices.Contains(h.Events, harness.HookEvent{Name: c.event, Matcher: c.matcher, Edits: true})
		return c.event == ev.Name && forEdits == ev.Edits
	})
}

// hookEntries are our handlers in one host's settings.
type hookEntries struct {
	hooks
	command string
}

func (e hookEntries) present(d *jsonc.Doc, _ *fileRecord) bool { return len(e.ours(d)) > 0 }

func (e hookEntries) add(d *jsonc.Doc, _ *fileRecord) error {
	// From the end, so that the paths of those before stay valid.
	found := e.ours(d)
	for i, h := range slices.Backward(found) {
		if !slices.ContainsFunc(e.Events, func(ev harness.HookEvent) bool { return e.serving(found, ev) == i }) {
			if err := drop(d, h); err != nil {
				return err
			}
		}
	}
	for _, ev := range e.Events {
		if err := e.register(d, ev); err != nil {
			return err
		}
	}
	return nil
}

// register updates our handler where it stands, since Codex keys its approvals
// by position. A timeout that the user chose stays.
func (e hookEntries) register(d *jsonc.Doc, ev harness.HookEvent) error {
	found := e.ours(d)
	if i := e.serving(found, ev); i >= 0 {
		h := found[i]
		if h.alone(d) && ev.Matcher != "" {
			if err := setText(d, ev.Matcher, h.groupPath("matcher")...); err != nil {
				return err
			}
		}
		return setText(d, e.command, h.path("command")...)
	}
	type command struct {
		Type    string `json:"type"`
		Command string `json:"command"`
		Timeout int    `json:"timeout"`
	}
	return d.Append(struct {
		Matcher string    `json:"matcher,omitempty"`
		Hooks   []command `json:"hooks"`
	}{ev.Matcher, []command{{"command", e.command, e.Timeout}}}, "hooks", ev.Name)
}

func (e hookEntries) remove(d *jsonc.Doc, _ *fileRecord) error {
	for _, h := range slices.Backward(e.ours(d)) {
		if err := drop(d, h); err != nil {
			return err
		}
	}
	return nil
}

// drop removes a handler, and its group unless another handler shares that.
func drop(d *jsonc.Doc, h handler) error {
	if h.alone(d) {
		return d.Remove(h.groupPath()...)
	}
	return d.Remove(h.path()...)
}
