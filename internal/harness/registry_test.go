package harness

import (
	"io/fs"
	"regexp"
	"slices"
	"testing"

	"graphside"
)

func TestAdaptersAreComplete(t *testing.T) {
	seen := map[string]bool{}
	for _, a := range Adapters() {
		if a.Name == "" || seen[a.Name] || a.parse == nil || a.reply == nil {
			t.Errorf("%q needs a name of its own, a parser and a reply", a.Name)
		}
		seen[a.Name] = true
		if a.Setup.ProjectDir == "" || a.Setup.UserDir == "" && a.Name != OMP {
			t.Errorf("%s lacks a settings directory", a.Name)
		}
		switch r := a.Setup.Registration.(type) {
		case nil:
			t.Errorf("%s has no registration", a.Name)
		case Hooks:
			if r.Gate != nil && !slices.ContainsFunc(r.Events, func(e HookEvent) bool { return e.Name == r.Gate.Event }) {
				t.Errorf("%s looks for the approval of %s, which it does not register for", a.Name, r.Gate.Event)
			}
		case Shim:
			if _, err := fs.ReadFile(graphside.Plugin, "extension/"+r.Module); err != nil {
				t.Errorf("%s has no shim: %v", a.Name, err)
			}
		}
	}
}

// An adapter may read a payload perfectly well that its harness was never asked to send.
func TestHooksAreRegisteredForEveryToolThatYieldsALookupOrAnEdit(t *testing.T) {
	for _, a := range Adapters() {
		hooks, ok := a.Setup.Registration.(Hooks)
		if !ok {
			continue
		}
		checked := 0
		for _, f := range fixtures(t, a.Name) {
			var sent nativeEvent
			if ev, _ := Parse(a.Name, []byte(f.payload)); len(ev.Lookups)+len(ev.Edited) == 0 || decode([]byte(f.payload), &sent) != nil {
				continue
			}
			if own := new(copilotEvent); decode([]byte(f.payload), own) == nil && own.Tool != "" {
				sent.Name, sent.Tool = "postToolUse", own.Tool
			}
			checked++
			matching := slices.DeleteFunc(slices.Clone(hooks.Events), func(e HookEvent) bool {
				return e.Name != sent.Name || !regexp.MustCompile("^("+e.Matcher+")$").MatchString(sent.Tool)
			})
			if len(matching) != 1 {
				t.Errorf("%s is registered %d times for %s of %s, want once", a.Name, len(matching), sent.Name, sent.Tool)
			}
		}
		if checked == 0 {
			t.Errorf("%s has no fixture with a lookup", a.Name)
		}
	}
}
