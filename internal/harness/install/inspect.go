package install

import (
	"fmt"
	"os"
	"path/filepath"
	"strings"

	"graphside/internal/harness"
	"graphside/internal/harness/install/jsonc"
)

// State is how one host stands.
type State struct {
	Host string `json:"host"`
	// Detected says that the host is on PATH or has settings.
	Detected   bool `json:"detected"`
	Registered bool `json:"registered"`
	// Plugin is the host's name for our plugin or extension, if that is what registers the hook.
	Plugin string `json:"plugin,omitempty"`
	// File holds the registration, or would.
	File string `json:"file,omitempty"`
	// Problem is why the hook would not do its job. A host that is not detected has none.
	Problem string `json:"problem,omitempty"`
	Fix     string `json:"fix,omitempty"`
	// Note is what would improve a registration that works.
	Note string `json:"note,omitempty"`
}

func (s State) with(problem, fix string) State {
	s.Problem, s.Fix = problem, fix
	return s
}

// Inspect reports on every host, for a session in dir. It changes nothing.
func Inspect(dir string) []State {
	scopes := append([]string{""}, projectsAround(dir)...)
	var states []State
	for _, h := range allHosts() {
		var best State
		for i, scope := range scopes {
			s := h.inspect(scope)
			if i == 0 || s.rank() > best.rank() {
				best = s
			}
		}
		best = h.inSession(best, dir)
		best.Host = h.name
		best.Detected = best.Registered || h.detected(dir)
		if best.Detected && !best.Registered && best.Problem == "" {
			best = best.with("the hook is not registered", reinstallAdvice(h.name, site{}))
		}
		states = append(states, best)
	}
	return states
}

func (h host) inspect(project string) State {
	at, err := h.site(project)
	if err != nil {
		return State{Problem: err.Error(), Fix: "correct the environment"}
	}
	return h.installer.inspect(at)
}

// rank prefers a registration that works, then one that does not, then any explanation.
func (s State) rank() int {
	switch {
	case s.Registered && s.Problem == "":
		return 3
	case s.Registered:
		return 2
	case s.Problem != "":
		return 1
	}
	return 0
}

// projectsAround lists dir and its parents, up to its repository's root and short of the home directory.
func projectsAround(dir string) []string {
	dir, err := filepath.Abs(dir)
	home, _ := os.UserHomeDir()
	var all []string
	for ; err == nil && dir != filepath.Dir(dir) && !sameFile(dir, home); dir = filepath.Dir(dir) {
		if all = append(all, dir); exists(filepath.Join(dir, ".git")) {
			break
		}
	}
	return all
}

func reinstallAdvice(host string, at site) string {
	if at.project != "" {
		return fmt.Sprintf("run `augment install --project %s` in %s", host, at.project)
	}
	return fmt.Sprintf("run `augment install %s`", host)
}

// lacksEdits is the note for an install that is older than the edit events.
func lacksEdits(advice string) string { return "installing again adds the edit events: " + advice }

func missingBinary(hook string) string { return fmt.Sprintf("the registered binary %q is gone", hook) }

// readSettings returns nil, and the problem, for a file that cannot be read.
func readSettings(path string) (*jsonc.Doc, State) {
	state := State{File: path}
	c, err := open(path)
	if err != nil {
		return nil, state.with(err.Error(), "make that file readable")
	}
	d, err := jsonc.Parse(c.before.data, nil)
	if err != nil {
		return nil, state.with(fmt.Sprintf("%s: %v", path, err), "correct that line")
	}
	return d, state
}

// unreadable finds what we keep in a settings file, but its host cannot parse.
func unreadable(host, path string, d *jsonc.Doc, tolerates harness.Leniency) (problem, fix string) {
	var found []string
	if d.HasBOM() && !tolerates.BOM {
		found = append(found, "byte order mark")
	}
	if d.HasComments() && !tolerates.Comments {
		found = append(found, "comments")
	}
	if d.HasTrailingCommas() {
		found = append(found, "trailing commas")
	}
	if len(found) == 0 {
		return "", ""
	}
	return fmt.Sprintf("%s cannot parse %s", host, tilde(path)), "remove its " + strings.Join(found, " and ")
}
