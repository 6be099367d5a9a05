package sidecar

import (
	"context"
	"path/filepath"
	"slices"
	"strings"
	"sync"
	"time"

	"graphside/internal/base/checkout"
	"graphside/internal/base/config"
	"graphside/internal/base/language"
	"graphside/internal/graph/block"
	"graphside/internal/graph/history"
	"graphside/internal/harness"
	"graphside/internal/harness/shell"
	"graphside/internal/hook/journal"
	"graphside/internal/sidecar/engine"
)

const (
	// A tool that does not say how long it ran is taken to have run for at most this time.
	longestTool = time.Minute
	// A hook starts within this time of its tool's end.
	hookDelay = time.Second
	// Another agent that has sent an event this lately may be running a command of its own.
	atWorkFor = 2 * time.Minute
	// A verdict may have to wait for a build.
	verdictLimit = 10 * time.Minute
	// One that has taken this many deadlines is not waited for, since that would slow each event in vain.
	hopeless = 4
)

// A warning tells an agent what it has broken.
type warning struct {
	text string
	// putBack is for one that the agent did not get.
	putBack func()
}

// warn has the graph follow a tool call's changes. It returns what they and the agent's earlier
// ones have broken, if that is known in time. The work goes on after ctx has ended.
func (s *server) warn(ctx context.Context, who reader, ev harness.Event, began time.Time) (w warning) {
	d, last := s.debts.of(who, ev.Dir)
	deed, changed := s.deedOf(ev, d, last, began)
	owed := d.isOpen()
	if !changed && !owed {
		return w
	}
	settings, _ := config.Load()
	s.noteEdits(who, ev.Edited)
	deadline, _ := ctx.Deadline()
	done, inVain, claimed := make(chan struct{}), make(chan struct{}), 0
	earlier, own, next := d.queue()
	s.requests.Go(func() {
		defer s.survive()
		defer s.catchUp()
		defer close(done)
		defer next()
		if <-earlier; changed {
			claimed = s.claim(who, d, deed, settings)
		}
		if next(); s.engine.RestsPast(d.open(), deadline) {
			close(inVain)
		}
		lasting, cancel := context.WithTimeout(s.ctx, verdictLimit)
		defer cancel()
		d.settle(lasting, ctx.Done(), func(claims []engine.Claim) engine.Verdict { return s.judge(lasting, claims, settings) })
	})

	patience := time.Until(deadline)
	if len(ev.Lookups) > 0 {
		patience /= 2
	}
	harmless := !owed && deed.Once && !slices.ContainsFunc(ev.Edited, language.IsSource)
	if !settings.Breaks || harmless {
		return w
	}
	if ev.Unread || d.busyFor() > hopeless*deadline.Sub(began) {
		// The claim is still waited for, or the next change to its file would be taken for this one.
		select {
		case <-own:
		case <-time.After(patience):
		}
		return w
	}
	select {
	case <-done:
	case <-inVain:
		return w
	case <-time.After(patience):
		return w
	}
	v, claims := d.take()
	opts := block.Options{Paths: block.PathsFrom(v.Root, ev.Dir), Budget: settings.Budget}
	subject := block.ThisEdit
	switch {
	case claimed == 0:
		subject = block.EarlierEdit
	case owed:
		subject = block.LastEdits
	case ev.Command != "":
		subject = block.ThisCommand
	}
	return warning{block.WriteBreaks(v.Impact, opts, subject), func() { d.add(claims, nil) }}
}

// deedOf says which changes a tool call may have made, and is false if it has made none.
func (s *server) deedOf(ev harness.Event, d *debt, last, began time.Time) (engine.Deed, bool) {
	span := history.Span{Since: began.Add(-longestTool), Once: ev.Command == "", Original: ev.Original, Result: ev.Result}
	deed := engine.Deed{WorkDir: ev.Dir, Files: ev.Edited, Span: span}
	if deed.Once {
		return deed, len(ev.Edited) > 0
	}
	if ev.Took > 0 {
		deed.Since = began.Add(-ev.Took - hookDelay)
	} else if last.After(deed.Since) {
		deed.Since = last.Add(-hookDelay) // tool calls may run side by side
	}
	if s.engine.Stirred(deed.Since) && shell.MayWrite(ev.Command) {
		others := sync.OnceValue(func() []string { return checkoutsOf(s.debts.othersSince(d, deed.Since.Add(-atWorkFor))) })
		deed.Owns = func(abs string) bool {
			return strings.Contains(ev.Command, filepath.Base(abs)) || !slices.Contains(others(), checkoutsOf([]string{filepath.Dir(abs)})[0])
		}
	}
	return deed, len(ev.Edited) > 0 || deed.Owns != nil
}

// checkoutsOf gives "" for each directory outside git, so that all of those count as one place.
func checkoutsOf(dirs []string) (roots []string) {
	var finder checkout.Finder
	for _, dir := range dirs {
		roots = append(roots, finder.Of(checkout.Real(dir)).Root)
	}
	return roots
}

// claim adds a tool call's changes to a debt, and counts them.
func (s *server) claim(who reader, d *debt, deed engine.Deed, settings config.Config) int {
	ctx, cancel := context.WithTimeout(s.ctx, ioLimit)
	defer cancel()
	claims := s.engine.Claim(ctx, deed)
	for _, c := range claims {
		s.noteEdits(who, []string{c.Abs()})
	}
	if settings.Breaks {
		d.add(nil, claims)
	}
	return len(claims)
}

// noteEdits remembers the files that an agent knows to have changed.
func (s *server) noteEdits(who reader, files []string) {
	keys := make([]string, len(files))
	for i, file := range files {
		keys[i] = editKey(checkout.Real(file))
	}
	s.memory.remember(who, lesson{keys: keys})
}

func (s *server) catchUp() {
	ctx, cancel := context.WithTimeout(s.ctx, ioLimit)
	defer cancel()
	s.engine.CatchUp(ctx)
}

// judge logs why an edit could not be judged, since the agent hears nothing of that.
func (s *server) judge(ctx context.Context, claims []engine.Claim, settings config.Config) engine.Verdict {
	v := s.engine.Judge(ctx, claims, settings.Include, settings.Exclude)
	if v.Err != nil && s.ctx.Err() == nil {
		journal.Append(s.address.Dir, journal.Entry{Time: time.Now(), Outcome: journal.Unjudged, Cause: v.Err.Error()})
	}
	return v
}
