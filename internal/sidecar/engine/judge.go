package engine

import (
	"cmp"
	"context"
	"errors"
	"slices"
	"time"

	"graphside/internal/graph"
	"graphside/internal/graph/history"
	"graphside/internal/graph/impact"
	"graphside/internal/graph/mirror"
	"graphside/internal/lookup/filesearch"
)

// A judgement is one project's part of a Verdict.
type judgement struct {
	impact.Impact
	waiting []history.Claim
	version int
}

// judge finds the impact of some claims. A command gets a thorough review and what it needs for the tests, and skips the rest between loads.
func (t *tracker) judge(ctx context.Context, claims []history.Claim, forCommand bool) (j judgement, err error) {
	defer t.resolver.Now()
	if j.version = t.history.Version(); len(claims) == 0 {
		return j, nil
	}
	q := impact.Question{Finished: forCommand, Text: func(file string) []byte { return []byte(contentOf(t.project.Abs(file)).Text) }}
	// A session may have ended unnoticed.
	for range 2 {
		if err = t.awaitGraph(ctx, forCommand); err != nil {
			break
		} else if q.Edits, q.Review, err = t.review(ctx, claims, forCommand, &j); err == nil {
			break
		}
	}
	if err != nil {
		return j, err
	}
	now := t.overlay()
	if now == nil {
		return j, errNoCompiler
	}
	indexed := now.Mirror().Over(mirror.Layer{})
	q.Now, q.Was = now, func(file string) *mirror.Overlay {
		if i := slices.IndexFunc(claims, func(c history.Claim) bool { return c.Path == file }); i >= 0 && claims[i].Was != nil {
			return claims[i].Was
		}
		return indexed
	}
	q.Holding = func(name string) []string {
		ctx, cancel := context.WithTimeout(ctx, readingLimit)
		defer cancel()
		files, _ := filesearch.Holding(ctx, t.project.Root, name) // these lines are never more than a hint
		return files
	}
	j.Impact = impact.Of(ctx, q)
	return j, nil
}

// review has the session check the claims, ahead of its updates. Without a compiler it gives no Review.
func (t *tracker) review(ctx context.Context, claims []history.Claim, thorough bool, j *judgement) (edits []graph.Edit, r *graph.Review, err error) {
	t.turnstile.Lock()
	t.hurry()
	t.resolving.Lock()
	defer t.resolving.Unlock()
	t.turnstile.Unlock()
	for _, c := range claims {
		edits = append(edits, c.Edit)
	}
	j.waiting = nil
	if t.live != nil {
		t.lookIfDue(ctx)
		j.version = t.history.Version()
		return edits, nil, nil
	}
	// The look at the files goes on meanwhile. It seldom finds another that has changed, which calls for a second review.
	t.looker.Now()
	edits, _ = t.withDue(edits)
	for first, again := true, true; again; first = false {
		session := t.state().session
		if session == nil {
			return nil, nil, errNoCompiler
		}
		// Ending a review ends the session, so a caller that leaves does not.
		limited, cancel := context.WithTimeout(t.ctx, updateLimit)
		review, err := session.Review(limited, edits, thorough)
		if cancel(); err != nil {
			t.endSession()
			t.refresher.Now()
			return nil, nil, err
		}
		if r, again = &review, false; first {
			t.lookIfDue(ctx)
			j.version = t.history.Version()
			edits, again = t.withDue(edits)
		}
		for i, c := range claims {
			if review.After.Outlines[c.Path].Damaged && !review.Before.Outlines[c.Path].Damaged {
				j.waiting, edits[i].Before, again = append(j.waiting, c), c.After, true
			}
		}
	}
	return edits, r, nil
}

// withDue adds the other files that the session does not have as they are, and reports whether there are any.
func (t *tracker) withDue(edits []graph.Edit) (all []graph.Edit, added bool) {
	known := len(edits)
	if v := t.files.View(); v != nil {
		for _, file := range v.Due {
			if !slices.ContainsFunc(edits, func(e graph.Edit) bool { return e.Path == file }) {
				now := contentOf(t.project.Abs(file))
				edits = append(edits, graph.Edit{Path: file, Before: now, After: now})
			}
		}
	}
	return edits, len(edits) > known
}

var errNoCompiler = errors.New("the project's compiler could not be kept running, perhaps for lack of memory")

// canJudge reports whether there is a mirror and, where the backend has a compiler, a session.
func (t *tracker) canJudge(s state) bool { return s.view != nil && (t.live != nil || s.session != nil) }

// awaitGraph waits until the tracker can judge.
func (t *tracker) awaitGraph(ctx context.Context, skipRest bool) error {
	const tries = 2
	for try := 0; ; try++ {
		s := t.state()
		switch {
		case t.canJudge(s):
			return nil
		case try == tries || ctx.Err() != nil:
			return cmp.Or(s.checkErr, s.loadErr, ctx.Err(), errNoCompiler)
		}
		if !skipRest {
			select {
			case <-time.After(time.Until(s.nextLoad)):
			case <-ctx.Done():
			}
		}
		t.update(func(s *state) {
			if s.agentAt = time.Now(); skipRest && s.loadErr == nil {
				s.nextLoad = time.Time{}
			}
		})
		t.refresher.Rush(ctx)
	}
}
