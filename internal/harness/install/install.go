// Package install registers graphside with coding harnesses and takes it out again.
//
// A host is a list of items: entries in the user's settings, and files of our
// own. Items describe their changes to a plan, which is then printed or applied,
// so a host whose settings cannot be read is left entirely alone.
package install

import (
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
	// StopSidecar ends our own CBM session, when that may be what blocks a harvest.
	StopSidecar func(context.Context) error
	Out         io.Writer
}

// A job is one run of a command.
type job struct {
	Options
	hosts    []host
	binaries binaries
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
	return &job{Options: o, hosts: chosen}, nil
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
		}
	}
	if !runnable("augment") && len(errs) < len(j.hosts) {
		fmt.Fprintf(j.Out, "Put %s on PATH, so that a model can run `augment callers`.\n", tilde(j.binaries.dir()))
	}
	return errors.Join(errs...)
}

func (j *job) install(ctx context.Context, h host) error {
	at, err := h.site(j.Project)
	if err != nil {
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
	changed := slices.ContainsFunc(p.changes, func(c change) bool { return c.shown == s.File })
	if s.Registered && s.Problem != "" {
		p.note("%s: %s", s.Problem, s.Fix)
	} else if r, ok := h.Registration.(harness.Hooks); ok && r.Approval != nil && changed {
		p.note("%s", r.Approval.ChangeNote)
	}
	if at.project != "" && h.TrustNote != "" {
		p.note("%s", h.TrustNote)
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
	return j.carryOut(ctx, items, item.uninstall)
}

// An item is one thing that an installation consists of.
type item interface {
	install(*plan) error
	uninstall(*plan) error
}

// carryOut plans step for all items and, unless this is a dry run, applies the plan.
func (j *job) carryOut(ctx context.Context, items []item, step func(item, *plan) error) (p *plan, err error) {
	var held *lock
	if !j.DryRun {
		if held, err = acquire(ctx); err != nil {
			return nil, err
		}
		defer held.release()
	}
	rec, err := loadRecord()
	if err != nil {
		return nil, err
	}
	p = &plan{record: rec}
	if !j.FollowLinks {
		p.untrustedProject = j.Project
	}
	for _, it := range items {
		if err := step(it, p); err != nil {
			return nil, err
		}
	}
	if j.DryRun {
		return p, nil
	}
	if err := p.apply(); err != nil {
		return nil, err
	}
	return p, held.save(rec)
}
