package main

import (
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"strings"

	"github.com/spf13/cobra"

	"graphside/harvest"
	"graphside/internal/backend/cbm/release"
	"graphside/internal/base/paths"
)

type options struct {
	graph, root    string
	pinned, latest bool
}

func (o options) namesCBM() bool { return o.graph != "" || o.pinned || o.latest }

func (o options) regenerate(cmd *cobra.Command) error {
	var skipped error // why there is no CBM
	switch {
	case o.namesCBM():
	case paths.Graph() == paths.Builtin:
		skipped = errors.New("AUGMENT_GRAPH is " + paths.Builtin)
	default:
		if o.graph, skipped = paths.CBM(); skipped != nil && !errors.Is(skipped, paths.ErrNoCBM) {
			return skipped
		}
	}
	outputs, err := o.collect(cmd)
	if err != nil {
		return err
	}
	changes, err := outputs.Write()
	if err != nil {
		return err
	}
	out := cmd.OutOrStdout()
	for _, c := range changes {
		verb := "wrote"
		if c.Removed {
			verb = "removed"
		}
		fmt.Fprintln(out, verb, c.Path)
	}
	fmt.Fprintf(out, "harvested %s: %s changed\n", sources(outputs), files(len(changes)))
	if skipped != nil {
		fmt.Fprintf(out, "skipped CBM, since %v; --graph PATH or --pinned includes it\n", skipped)
	}
	// What a skipped source owns is not repaired, and success would suggest that it was.
	drift, err := harvest.Verify(o.dir())
	if err != nil {
		return err
	}
	return o.report(cmd, drift)
}

func (o options) check(cmd *cobra.Command) error {
	drift, err := harvest.Verify(o.dir())
	against := "harvest.json"
	if err == nil && o.namesCBM() {
		var outputs *harvest.Outputs
		if outputs, err = o.collect(cmd); err == nil {
			against = "a fresh harvest of " + sources(outputs)
			drift, err = outputs.Compare()
		}
	}
	if err != nil {
		return fmt.Errorf("could not check: %w", err)
	}
	if len(drift) == 0 {
		fmt.Fprintln(cmd.OutOrStdout(), "no drift from", against)
	}
	return o.report(cmd, drift)
}

func (o options) report(cmd *cobra.Command, drift []harvest.Drift) error {
	if len(drift) == 0 {
		return nil
	}
	for _, d := range drift {
		// A downloaded executable is gone by now, so name the flag that fetches it.
		if base, _, ok := strings.Cut(d.Fix, " --graph "); ok && o.pinned {
			d.Fix = base + " --pinned"
		} else if ok && o.latest {
			d.Fix = base + " --latest"
		}
		if o.root != "" {
			d.Fix += fmt.Sprintf(" --root %q", o.root)
		}
		fmt.Fprintf(cmd.ErrOrStderr(), "%s\n\n", d)
	}
	fmt.Fprintf(cmd.ErrOrStderr(), "drift in %s\n", files(len(drift)))
	return errDrift
}

// collect harvests the CBM that the flags name, downloading it if they say so.
func (o options) collect(cmd *cobra.Command) (*harvest.Outputs, error) {
	ctx := cmd.Context()
	if !o.pinned && !o.latest {
		return harvest.Collect(ctx, o.dir(), o.graph)
	}
	version := release.Latest
	if o.pinned {
		var err error
		if version, err = harvest.LockedVersion(o.dir()); err != nil {
			return nil, err
		}
	}
	asset, err := release.Find(ctx, version)
	if err != nil {
		return nil, err
	}
	dir, err := os.MkdirTemp("", "cbm-release-")
	if err != nil {
		return nil, err
	}
	defer os.RemoveAll(dir)
	binary, err := asset.Fetch(ctx, dir, release.NewBar(cmd.ErrOrStderr()))
	if err != nil {
		return nil, err
	}
	return harvest.Collect(ctx, o.dir(), binary)
}

// dir is --root, or the nearest directory with a lock, or the current one.
func (o options) dir() string {
	if o.root != "" {
		return o.root
	}
	for dir, _ := os.Getwd(); dir != filepath.Dir(dir); dir = filepath.Dir(dir) {
		if _, err := os.Stat(filepath.Join(dir, "harvest.json")); err == nil {
			return dir
		}
	}
	return "."
}

func sources(o *harvest.Outputs) string {
	var names []string
	if o.CBMVersion != "" {
		names = append(names, "CBM "+o.CBMVersion)
	}
	if o.Augment {
		names = append(names, "augment")
	}
	return strings.Join(names, " and ")
}

func files(n int) string {
	if n == 1 {
		return "1 file"
	}
	return fmt.Sprint(n, " files")
}
