package install

import (
	"cmp"
	"fmt"
	"path/filepath"
	"regexp"
	"slices"
	"strconv"
	"strings"

	"graphside/internal/harness/install/jsonc"
)

// registered is a settings file, with those of our handlers that it holds.
type registered struct {
	hookFile
	doc   *jsonc.Doc
	found []handler
}

// obstacle names the first reason why a sound registration would still not do its job.
func (h hooks) obstacle(at site, files []registered) (problem, fix string) {
	if problem, fix = h.switchedOff(at); problem != "" {
		return problem, fix
	}
	for _, check := range []func(registered) (string, string){h.listedAsDisabled, h.repeatedByCBM, h.unapproved} {
		for _, r := range files {
			if problem, fix = check(r); problem != "" {
				return problem, fix
			}
		}
	}
	return "", ""
}

func (h hooks) switchedOff(at site) (problem, fix string) {
	for _, off := range h.OffSwitches {
		path := filepath.Join(at.dir, cmp.Or(off.File, h.File))
		if d, _ := readSettings(path); d == nil || d.Raw(off.Path...) != strconv.FormatBool(off.When) {
			continue
		}
		fix = "set it to true in "
		if off.When {
			fix = "remove it from "
		}
		return strings.Join(off.Path, ".") + " turns every hook off", fix + tilde(path)
	}
	return "", ""
}

func (h hooks) listedAsDisabled(r registered) (problem, fix string) {
	if h.DisabledList == nil {
		return "", ""
	}
	for _, index := range r.doc.Keys(h.DisabledList...) {
		command := r.doc.Text(append(slices.Clone(h.DisabledList), index)...)
		if _, ours := hookOf(command, h.host); ours {
			return "the hook is listed in " + strings.Join(h.DisabledList, "."), "remove it from that list in " + tilde(r.path)
		}
	}
	return "", ""
}

// cbmHook matches the commands that CBM's installer registers for searches and reads.
var cbmHook = regexp.MustCompile(`cbm-code-discovery-gate|codebase-memory-mcp.*hook-augment`)

func (h hooks) repeatedByCBM(r registered) (problem, fix string) {
	if !h.SharedWithCBM {
		return "", ""
	}
	// CBM registers in the user's settings, which apply in every project too.
	user, _ := userSite(h.setup)
	for _, path := range []string{r.path, filepath.Join(user.dir, h.File)} {
		d, _ := readSettings(path)
		if d == nil {
			continue
		}
		for _, other := range r.handlers(d) {
			if strings.HasSuffix(other.event, "ToolUse") && cbmHook.MatchString(d.Raw(other.path()...)) {
				return "CBM's own hook also adds graph context to searches, so the model gets it twice",
					"to keep only ours, remove CBM's PreToolUse and PostToolUse entries from " + tilde(path)
			}
		}
	}
	return "", ""
}

// unapproved looks for the user's approval, which is kept under each handler's position.
// Only the host can tell whether that approval still fits the command.
func (h hooks) unapproved(r registered) (problem, fix string) {
	if h.Approval == nil {
		return "", ""
	}
	user, _ := userSite(h.setup)
	// TOML doubles the backslashes of a Windows path in some strings only.
	approvals := strings.ReplaceAll(string(readThrough(filepath.Join(user.dir, h.Approval.File))), `\\`, `\`)
	target, _ := resolve(r.path)
	for _, ours := range r.found {
		key := fmt.Sprintf(":%s:%s:%s", h.Approval.EventKey, ours.group, ours.index)
		if ours.event == h.Approval.Event && !strings.Contains(approvals, r.path+key) && !strings.Contains(approvals, target+key) {
			return h.Approval.Problem, h.Approval.Fix
		}
	}
	return "", ""
}
