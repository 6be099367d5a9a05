package install

import (
	"cmp"
	"path/filepath"
	"regexp"
	"slices"
	"strconv"
	"strings"

	"graphside/internal/harness"
)

// inSession adds what decides whether a registration does its job for a session in dir: our
// plugin, and the other settings that apply there.
func (h host) inSession(s State, dir string) State {
	if s = h.withPlugin(s, dir); s.Registered && s.Problem == "" {
		return h.withObstacles(s, dir)
	}
	return s
}

func (h host) withObstacles(s State, dir string) State {
	r, ok := h.installer.(hooks)
	if !ok {
		return s
	}
	sites := h.sitesOf(dir)
	if s = s.with(r.switchedOff(sites)); s.Problem == "" {
		s = s.with(r.repeatedByCBM(sites))
	}
	s.Note = cmp.Or(s.Note, r.rival(sites))
	return s
}

// sitesOf lists the sites whose settings apply to a session in dir, in order of precedence.
func (h host) sitesOf(dir string) (sites []site) {
	for _, project := range append(projectsAround(dir), "") {
		if at, err := h.site(project); err == nil {
			sites = append(sites, at)
		}
	}
	return sites
}

// settingsFiles lists the sites' files of one name, in order of precedence.
func (h hooks) settingsFiles(sites []site, name string) (files []string) {
	for _, at := range sites {
		if at.project != "" && name == h.File && h.Local != "" {
			files = append(files, filepath.Join(at.dir, h.Local))
		}
		files = append(files, filepath.Join(at.dir, name))
	}
	return files
}

// switchedOff goes by the first file that sets a switch at all.
func (h hooks) switchedOff(sites []site) (problem, fix string) {
	for _, off := range h.OffSwitches {
		for _, path := range h.settingsFiles(sites, cmp.Or(off.File, h.File)) {
			d, _ := readSettings(path)
			if d == nil || !d.Has(off.Path...) {
				continue
			}
			if d.Raw(off.Path...) != strconv.FormatBool(off.When) {
				break
			}
			fix = "set it to true in "
			if off.When {
				fix = "remove it from "
			}
			return strings.Join(off.Path, ".") + " turns every hook off", fix + tilde(path)
		}
	}
	return "", ""
}

var (
	// cbmHook matches the code that CBM's installer registers for searches and reads.
	cbmHook   = regexp.MustCompile(`(?s)cbm-code-discovery-gate|codebase-memory-mcp.*hook-augment`)
	toolEvent = regexp.MustCompile(`Tool(Use)?$`)
)

const repeatedByCBM = "CBM's own hook also adds graph context to tool results, so the model gets it twice"

func (h hooks) repeatedByCBM(sites []site) (problem, fix string) {
	path, events := h.firstToolHooks(sites, func(_ handler, entry string) bool { return cbmHook.MatchString(entry) })
	if events == nil {
		return "", ""
	}
	return repeatedByCBM, "to keep only ours, remove CBM's " + strings.Join(events, " and ") + " entries from " + tilde(path)
}

// rival tells of another hook whose context and ours may hide each other. Whether it adds any, only its author knows.
func (h hooks) rival(sites []site) (note string) {
	if !h.KeepsFirst {
		return ""
	}
	path, events := h.firstToolHooks(sites, func(other handler, _ string) bool {
		_, runsOurs := readLine(other.command, h.host)
		return !runsOurs && slices.ContainsFunc(h.Events, func(ev harness.HookEvent) bool {
			return ev.Name == other.event && slices.ContainsFunc(ev.Tools(), other.takes)
		})
	})
	if events == nil {
		return ""
	}
	return tilde(path) + " has another " + events[0] + " hook; if both add context after one call, " + h.host + " gives the model only the first"
}

// firstToolHooks returns the first file with a tool event's handler that fits, and the events of such handlers in it.
func (h hooks) firstToolHooks(sites []site, fits func(other handler, entry string) bool) (path string, events []string) {
	for _, at := range sites {
		for _, file := range h.files(at) {
			d, _ := readSettings(file.path)
			if d == nil {
				continue
			}
			for _, other := range file.handlers(d) {
				if toolEvent.MatchString(other.event) && fits(other, d.Raw(other.path()...)) {
					events = append(events, other.event)
				}
			}
			if events != nil {
				return file.path, slices.Compact(events)
			}
		}
	}
	return "", nil
}
