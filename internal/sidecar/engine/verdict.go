package engine

import (
	"context"
	"errors"
	"slices"
	"time"

	"graphside/internal/base/checkout"
	"graphside/internal/graph"
	"graphside/internal/graph/history"
	"graphside/internal/graph/impact"
)

// A Verdict is what some claims have broken.
type Verdict struct {
	// Root is where the paths start.
	Root string
	impact.Impact
	// Waiting are the claims on files that do not parse or are being written, which can be judged later.
	Waiting []Claim
	// Err is why some claims could not be judged.
	Err error
	// versions holds those of the histories at the time.
	versions map[*tracker]int
	// sums holds those of the claimed files as they were judged, since a history may have been ahead of that.
	sums map[string]uint64
}

// Judge reviews some claims as the files are now. Afterwards the graphs catch up with them.
func (e *Engine) Judge(ctx context.Context, claims []Claim, include, exclude []string) Verdict {
	v, r := Verdict{versions: map[*tracker]int{}, sums: map[string]uint64{}}, route{}
	r.Checkouts = &checkout.Finder{}
	trackers := slices.DeleteFunc(e.held(), func(t *tracker) bool {
		return !slices.ContainsFunc(claims, func(c Claim) bool { return c.Project == t.project })
	})
	if len(trackers) == 0 {
		return v
	}
	slices.SortFunc(trackers, func(a, b *tracker) int { return a.born.Compare(b.born) })
	for _, t := range trackers {
		r.projects = append(r.projects, routed{t.project, t.backend})
	}
	v.Root = r.root()
	allowed := r.allowed(v.Root, include, exclude)
	for _, t := range trackers {
		j, err := t.judge(ctx, v.read(t.project, claims), false)
		v.Add(j.Impact, t.pathsFrom(v.Root), allowed.Contains)
		for _, c := range j.waiting {
			v.Waiting = append(v.Waiting, Claim{t.project, c})
		}
		v.versions[t], v.Err = j.version, errors.Join(v.Err, err)
	}
	return v
}

// read returns the claims on one project that can be judged, as they stand with its files now.
func (v *Verdict) read(p graph.Project, claims []Claim) (standing []history.Claim) {
	for _, c := range claims {
		if c.Project != p {
			continue
		}
		content := contentOf(c.Abs())
		v.sums[c.Abs()] = graph.SumOf([]byte(content.Text))
		// A write empties its file first.
		if content != c.After && content.Exists && content.Text == "" {
			v.Waiting = append(v.Waiting, c)
		} else if now, ok := c.Until(content); ok && now.Before != now.After {
			standing = append(standing, now)
		}
	}
	return standing
}

// RestsPast reports whether a verdict on some claims needs a build that may not begin before a certain time.
func (e *Engine) RestsPast(claims []Claim, then time.Time) bool {
	return slices.ContainsFunc(e.held(), func(t *tracker) bool {
		s := t.state()
		return !t.canJudge(s) && s.nextLoad.After(then) && slices.ContainsFunc(claims, func(c Claim) bool { return c.Project == t.project })
	})
}

// Holds reports whether the projects' files are as they were when the verdict was reached.
func (v Verdict) Holds(ctx context.Context) bool {
	for t, version := range v.versions {
		if t.lookIfDue(ctx); t.history.Version() != version {
			return false
		}
	}
	for abs, sum := range v.sums {
		if text, _ := graph.ReadText(abs); graph.SumOf(text) != sum {
			return false
		}
	}
	return true
}

func contentOf(abs string) graph.Content {
	text, ok := graph.ReadText(abs)
	return graph.Content{Text: string(text), Exists: ok}
}

func (t *tracker) pathsFrom(root string) func(file string) string {
	return func(file string) string {
		rel, _ := checkout.Rel(root, t.project.Abs(file))
		return rel
	}
}
