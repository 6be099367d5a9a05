package install

import (
	"cmp"
	"fmt"
	"os"
	"path/filepath"
	"strings"

	"github.com/rogpeppe/go-internal/diff"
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
