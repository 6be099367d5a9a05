package install

import (
	"regexp"
	"slices"

	"graphside/internal/harness"
	"graphside/internal/harness/install/jsonc"
)

// A hookFile is a file from which a host reads hooks.
type hookFile struct {
	host, path string
	// root leads to the object that lists the events.
	root []string
	// events are those to register for in this file.
	events           []harness.HookEvent
	timeout, version int
}

// A handler is one command, at ROOT.EVENT[group].hooks[index].
type handler struct {
	root                                  []string
	event, group, index, matcher, command string
	// line is set if the command runs our hook.
	line hookLine
}

func (h handler) groupPath(below ...string) []string {
	return slices.Concat(h.root, []string{h.event, h.group}, below)
}

func (h handler) path(below ...string) []string {
	return append(h.groupPath("hooks", h.index), below...)
}

// takes reports whether the handler runs after a tool. A matcher that is no regular expression, such as *, takes all.
func (h handler) takes(tool string) bool {
	matched, err := regexp.MatchString(h.matcher, tool)
	return matched || err != nil
}

func (h handler) alone(d *jsonc.Doc) bool { return len(d.Keys(h.groupPath("hooks")...)) == 1 }

func (f hookFile) eventPath(name string) []string { return append(slices.Clone(f.root), name) }

func (f hookFile) handlers(d *jsonc.Doc) []handler {
	var all []handler
	for _, name := range slices.Compact(slices.Sorted(slices.Values(d.Keys(f.root...)))) {
		for _, group := range d.Keys(f.eventPath(name)...) {
			h := handler{root: f.root, event: name, group: group}
			for _, h.index = range d.Keys(h.groupPath("hooks")...) {
				h.matcher, h.command = d.Text(h.groupPath("matcher")...), d.Text(h.path("command")...)
				all = append(all, h)
			}
		}
	}
	return all
}

// running returns the handlers that run our hook, whatever else they do.
func (f hookFile) running(d *jsonc.Doc) (found []handler) {
	for _, h := range f.handlers(d) {
		var runs bool
		if h.line, runs = readLine(h.command, f.host); runs {
			found = append(found, h)
		}
	}
	return found
}

// ours returns the handlers that do nothing else.
func (f hookFile) ours(d *jsonc.Doc) []handler {
	return slices.DeleteFunc(f.running(d), func(h handler) bool { return !h.line.ours })
}

// serving returns the index of the handler that stands for ev, or -1. The edit tools' handler is
// known by its matcher, and the first other one of its event serves the remaining tools.
func (f hookFile) serving(found []handler, ev harness.HookEvent) int {
	return slices.IndexFunc(found, func(c handler) bool {
		forEdits := slices.Contains(f.events, harness.HookEvent{Name: c.event, Matcher: c.matcher, Edits: true})
		return c.event == ev.Name && forEdits == ev.Edits
	})
}

// hookEntries are our handlers in one file.
type hookEntries struct {
	hookFile
	// hook is the binary, and command is the line that runs it.
	hook, command string
}

func (e hookEntries) present(d *jsonc.Doc, _ *fileRecord) bool { return len(e.ours(d)) > 0 }

func (e hookEntries) add(d *jsonc.Doc, _ *fileRecord) error {
	// From the end, so that the paths of those before stay valid.
	found := e.running(d)
	for i, h := range slices.Backward(found) {
		if h.line.ours && !slices.ContainsFunc(e.events, func(ev harness.HookEvent) bool { return e.serving(found, ev) == i }) {
			if err := drop(d, h); err != nil {
				return err
			}
		}
	}
	if e.version != 0 && len(d.Keys()) == 0 {
		if err := d.Set(e.version, "version"); err != nil {
			return err
		}
	}
	for _, ev := range e.events {
		if err := e.register(d, ev); err != nil {
			return err
		}
	}
	return nil
}

// register updates our handler where it stands, since Codex keys its approvals
// by position. What the user has added stays, and a command of theirs that runs the hook gets no second one.
func (e hookEntries) register(d *jsonc.Doc, ev harness.HookEvent) error {
	found := e.running(d)
	if i := e.serving(found, ev); i >= 0 {
		h, command := found[i], e.command
		if !h.line.ours {
			return nil
		}
		if h.line.movedTo != nil {
			if command = h.command; h.line.hook != e.hook {
				command = h.line.movedTo(e.hook)
			}
		}
		if h.alone(d) && ev.Matcher != "" {
			if err := setText(d, ev.Matcher, h.groupPath("matcher")...); err != nil {
				return err
			}
		}
		return setText(d, command, h.path("command")...)
	}
	type command struct {
		Type    string `json:"type"`
		Command string `json:"command"`
		Timeout int    `json:"timeout"`
	}
	return d.Append(struct {
		Matcher string    `json:"matcher,omitempty"`
		Hooks   []command `json:"hooks"`
	}{ev.Matcher, []command{{"command", e.command, e.timeout}}}, e.eventPath(ev.Name)...)
}

func (e hookEntries) remove(d *jsonc.Doc, _ *fileRecord) error {
	found := e.ours(d)
	for _, h := range slices.Backward(found) {
		if err := drop(d, h); err != nil {
			return err
		}
	}
	if e.version != 0 && len(found) > 0 && slices.Equal(d.Keys(), []string{"version"}) {
		return d.Remove("version")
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
