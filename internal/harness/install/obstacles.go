package install

import (
	"cmp"
	"path/filepath"
	"regexp"
	"slices"
	"strconv"
	"strings"
)

// obstacle names the first reason why a sound registration would still not do its job.
// approvals are the keys under which the user must have approved its handlers.
func (h hooks) obstacle(at site, approvals [][]string) (problem, fix string) {
	// The user's settings apply in every project too.
	sites := []site{at}
	user, _ := userSite(h.setup)
	if at.project != "" {
		sites = append(sites, user)
	}
	if problem, fix = h.switchedOff(sites); problem == "" && h.Gate != nil {
		problem, fix = h.closedGate(user, approvals)
	}
	if problem == "" {
		problem, fix = h.repeatedByCBM(sites)
	}
	return problem, fix
}

// switchedOff goes by the first of the sites that sets a switch at all.
func (h hooks) switchedOff(sites []site) (problem, fix string) {
	for _, off := range h.OffSwitches {
		for _, at := range sites {
			path := filepath.Join(at.dir, cmp.Or(off.File, h.File))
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
	for _, at := range sites {
		for _, file := range h.files(at) {
			d, _ := readSettings(file.path)
			if d == nil {
				continue
			}
			var events []string
			for _, other := range file.handlers(d) {
				if toolEvent.MatchString(other.event) && cbmHook.MatchString(d.Raw(other.path()...)) {
					events = append(events, other.event)
				}
			}
			if events != nil {
				return repeatedByCBM, "to keep only ours, remove CBM's " + strings.Join(slices.Compact(events), " and ") + " entries from " + tilde(file.path)
			}
		}
	}
	return "", ""
}
