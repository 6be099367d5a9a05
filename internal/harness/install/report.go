package install

import (
	"cmp"
	"context"
	"fmt"
	"os"
	"path/filepath"
	"strings"

	"github.com/rogpeppe/go-internal/diff"

	"graphside/internal/base/paths"
	"graphside/internal/base/plain"
)

// report tells the user what p did, or would do, and what remains for them.
func (j *job) report(subject string, p *plan, done, unchanged string) {
	switch {
	case len(p.changes) == 0:
		done = unchanged
	case j.DryRun:
		done = "dry run, nothing was changed"
	}
	fmt.Fprintf(j.Out, "%s: %s\n", subject, done)
	listed := map[string]bool{}
	for _, c := range p.changes {
		if j.DryRun {
			fmt.Fprint(j.Out, c.diff())
			continue
		}
		if line := cmp.Or(c.summary, c.verb()+" "+tilde(c.shown)); !listed[line] {
			listed[line] = true
			fmt.Fprintf(j.Out, "  %s\n", line)
		}
	}
	for _, note := range p.notes {
		fmt.Fprintf(j.Out, "  note: %s\n", note)
	}
}

// needsOf notes what the user must do before a host's hook works.
func (j *job) needsOf(h host, s State) {
	if s.Problem != "" {
		j.needs = append(j.needs, h.name+": "+s.Problem+": "+s.Fix)
	}
}

// conclude ends an install with what will happen in the user's directory, and what is still needed.
// A dry run leaves out the outlook, since that starts CBM, which writes to its cache.
func (j *job) conclude(ctx context.Context) {
	if j.Outlook != nil && j.dir != "" && !j.DryRun {
		expect, needs := j.Outlook(ctx, j.dir)
		fmt.Fprintf(j.Out, "\n%s\n", expect)
		j.needs = append(j.needs, needs...)
	}
	if found := paths.OnPath("augment"); found == "" {
		j.needs = append(j.needs, "Put "+tilde(j.binaries.dir())+" on PATH, so that a model can run `augment callers`.")
	} else if !sameFile(found, j.binaries.Augment) {
		j.needs = append(j.needs, "Put "+tilde(j.binaries.dir())+" earlier on PATH: a model would run another augment, "+tilde(found)+".")
	}
	if len(j.needs) > 0 {
		fmt.Fprintln(j.Out, "Still needed:")
	} else if !j.DryRun {
		fmt.Fprintln(j.Out, "Nothing else is needed.")
	}
	for _, need := range j.needs {
		fmt.Fprintf(j.Out, "  - %s\n", plain.Cut(need, 1000))
	}
}

func (c change) verb() string {
	switch {
	case !c.after.exists:
		return "removed"
	case !c.before.exists:
		return "created"
	}
	return "updated"
}

func (c change) diff() string {
	side := func(s content) (string, []byte) {
		switch {
		case !s.exists:
			return "/dev/null", nil
		case s.link:
			return c.shown, fmt.Appendf(nil, "symbolic link to %s\n", s.data)
		}
		return c.shown, s.data
	}
	oldName, oldText := side(c.before)
	newName, newText := side(c.after)
	return string(diff.Diff(oldName, oldText, newName, newText))
}

// tilde shortens a path under the home directory.
func tilde(path string) string {
	if home, err := os.UserHomeDir(); err == nil {
		if rest, ok := strings.CutPrefix(path, home+string(filepath.Separator)); ok {
			return filepath.Join("~", rest)
		}
	}
	return path
}
