// Package install registers graphside with coding harnesses and takes it out again.
//
// A host is a list of items: entries in the user's settings, and files of our
// own. Items describe their changes to a plan, which is then printed or applied,
// so a host whose settings cannot be read is left entirely alone.
package install

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"os"
	"slices"
	"strings"

	"graphside/internal/harness"
	"graphside/internal/harness/guidance"
)

// Options are shared by Install, Uninstall and Harvest.
type Options struct {
	// Project is the directory to register in. Empty means the user's own settings.
	Project string
	// FollowLinks allows a project's symbolic links to lead anywhere.
	FollowLinks bool
	// DryRun prints a diff and changes nothing.
	DryRun bool
	// Plugin holds package.json and extension/.
	Plugin   fs.FS
	Guidance guidance.Files
	// Outlook, if set, says what the hooks will do in a directory, and what else that needs.
	Outlook func(ctx context.Context, dir string) (expect string, needs []string)
	// StopSidecar ends our own CBM session, when that may be what blocks a harvest.
	StopSidecar func(context.Context) error
	Out         io.Writer
}

// A job is one run of a command.
type job struct {
	Options
	hosts    []host
	binaries binaries
	// dir is where the user's next session is likely to start.
	dir, home string
	// needs are the steps that an install leaves to the user.
	needs []string
}

func newJob(names []string, o Options) (*job, error) {
	chosen, err := choose(names)
	if err != nil {
		return nil, err
	}
	home, err := os.UserHomeDir()
	if err != nil {
		return nil, fmt.Errorf("cannot tell where your settings are: %w", err)
	}
	if o.Project != "" {
		if o.Project, err = projectRoot(o.Project); err != nil {
			return nil, err
		}
		if sameFile(o.Project, home) {
			return nil, errors.New("your home directory is not a project; leave out --project")
		}
	}
	here, _ := os.Getwd() // a directory that is gone has no project's settings
	return &job{Options: o, hosts: chosen, dir: cmp.Or(o.Project, here), home: home}, nil
}

// Install registers with the named hosts, or with those that it detects.
// A host that fails does not stop the others.
func Install(ctx context.Context, names []string, o Options) error {
	j, err := newJob(names, o)
	if err != nil {
		return err
	}
	if j.binaries, err = locateBinaries(); err != nil {
		return err
	}
	if len(names) == 0 {
		if j.hosts = slices.DeleteFunc(j.hosts, func(h host) bool { return !h.detected(j.Project) }); len(j.hosts) == 0 {
			return fmt.Errorf("found no harness on PATH or by its settings; name one of %s", strings.Join(Hosts(), ", "))
		}
	}
	var errs []error
	for _, h := range j.hosts {
		if err := j.install(ctx, h); err != nil {
			errs = append(errs, fmt.Errorf("%s: %w", h.name, err))
			j.needs = append(j.needs, h.name+": correct the error below, and install again")
		}
	}
	if len(errs) < len(j.hosts) {
		j.conclude(ctx)
	}
	return errors.Join(errs...)
}

func (j *job) install(ctx context.Context, h host) error {
	at, err := h.site(j.Project)
	if err != nil {
		return err
	}
	// A plugin that only this project has is no reason to leave the user's other projects without the hook.
	if p := h.plugin(cmp.Or(at.project, j.home)); p.enabled && !h.installer.inspect(at).Registered {
		fmt.Fprintf(j.Out, "%s: already installed, as the plugin %s in %s\n", h.name, p.id, tilde(p.file))
		j.needsOf(h, h.inSession(State{}, j.dir))
		_, err := j.carryOut(ctx, nil, item.install) // which sweeps up after a killed run
		return err
	}
	items, err := h.installer.items(j, at)
	if err != nil {
		return err
	}
	if h.name == harness.OMP {
		items = append(items, j.harvestDuringInstall(ctx, at))
	}
	p, err := j.carryOut(ctx, items, item.install)
	if err != nil {
		return err
	}
	s := h.installer.inspect(at)
	if s.Registered {
		s = h.inSession(s, j.dir)
		j.needsOf(h, s)
	} else if j.DryRun {
		j.needsOf(h, h.withObstacles(State{}, j.dir))
	}
	changed := slices.ContainsFunc(p.changes, func(c change) bool { return c.shown == s.File })
	if r, ok := h.Registration.(harness.Hooks); ok && r.Gate != nil && changed && s.Problem == "" {
		j.needs = append(j.needs, h.name+": "+r.Gate.ChangeNote)
	}
	if s.Note != "" && !j.DryRun {
		p.note("%s", s.Note)
	}
	if at.project != "" && h.TrustNote != "" {
		j.needs = append(j.needs, h.name+": "+h.TrustNote)
	}
	j.report(h.name, p, "installed; it takes effect in new sessions", "already installed")
	return nil
}

// Uninstall takes our entries and files out of the named hosts, or out of all.
func Uninstall(ctx context.Context, names []string, o Options) error {
	j, err := newJob(names, o)
	if err != nil {
		return err
	}
	var errs []error
	reported := false
	for _, h := range j.hosts {
		p, err := j.uninstall(ctx, h)
		if err != nil {
			errs = append(errs, fmt.Errorf("%s: %w", h.name, err))
		} else if len(names) > 0 || len(p.changes)+len(p.notes) > 0 {
			j.report(h.name, p, "uninstalled", "nothing to remove")
			reported = true
		}
	}
	if !reported && len(errs) == 0 {
		fmt.Fprintln(j.Out, "Nothing to remove.")
	}
	return errors.Join(errs...)
}

func (j *job) uninstall(ctx context.Context, h host) (*plan, error) {
	at, err := h.site(j.Project)
	if err != nil {
		return nil, err
	}
	items, err := h.installer.items(j, at)
	if err != nil {
		return nil, err
	}
	if h.name == harness.OMP && at.project == "" {
		items = append(items, harvested{at: at})
	}
	// In reverse, so that a registration goes before the files that it names.
	slices.Reverse(items)
	p, err := j.carryOut(ctx, items, item.uninstall)
	if err != nil {
		return nil, err
	}
	if s := h.installer.inspect(at); s.Registered && !j.DryRun && h.name != harness.OMP {
		p.note("kept a command in %s that runs augment-hook among other things", tilde(s.File))
	}
	if plugin := h.plugin(j.dir); plugin.id != "" {
		p.note("kept the plugin that %s installed; %s removes it", h.name, h.pluginRemoval(plugin))
	}
	return p, nil
}
