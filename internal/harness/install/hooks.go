package install

import (
	"path/filepath"
	"runtime"
	"slices"

	"graphside/internal/harness"
	"graphside/internal/harness/guidance"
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
	hook := filepath.ToSlash(j.binaries.Hook)
	command := hookCommand(hook, h.host, shellOf(runtime.GOOS, h.PowerShell))
	for _, file := range h.files(at) {
		items = append(items, settings{file.path, hookEntries{file, hook, command}})
	}
	return items, nil
}

// files returns the host's main settings file and any that overrides it. Each event belongs in the
// file from which the host reads it, so that we neither hide the user's hooks nor are hidden by them.
func (h hooks) files(at site) []hookFile {
	main := hookFile{host: h.host, path: filepath.Join(at.dir, h.File), root: []string{"hooks"}, events: h.Events, timeout: h.Timeout, version: h.Version}
	for _, name := range h.OverriddenBy {
		other := hookFile{host: h.host, path: filepath.Join(at.dir, name), timeout: h.Timeout}
		if !exists(other.path) {
			continue
		}
		d, _ := readSettings(other.path)
		listed := func(ev harness.HookEvent) bool { return d != nil && d.Has(ev.Name) }
		other.events = slices.DeleteFunc(slices.Clone(h.Events), func(ev harness.HookEvent) bool { return !listed(ev) })
		main.events = slices.DeleteFunc(slices.Clone(h.Events), listed)
		return []hookFile{main, other}
	}
	return []hookFile{main}
}
