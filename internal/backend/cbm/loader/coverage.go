package loader

import (
	"context"
	"fmt"
	"slices"
	"sync"

	"graphside/graphclient"
	"graphside/internal/backend/cbm/reply"
	"graphside/internal/graph"
)

// readCoverage stamps the files before it asks about them, so that no edit can fall between the two.
// A file that was clean in prev, and has neither changed nor a recorded gap, is clean still.
func (l *loader) readCoverage(ctx context.Context, prev *memo, s source) error {
	hasGap := map[string]bool{}
	for _, entry := range l.index.Entries {
		hasGap[entry.Path] = true
	}
	var ask []string
	for f, path := range l.paths {
		now := graph.StampOf(l.project.Abs(path))
		if was, old := l.earlier(prev, f); was.isClean(now) && !hasGap[path] {
			l.files[f].Matched = was.Matched
			l.inherit(f, was, old)
		} else {
			ask = append(ask, path)
		}
		l.files[f].Stamp = now
	}
	coverage, err := l.client.Coverage(ctx, graphclient.CoverageRequest{Project: l.project.Name, Paths: ask})
	if err != nil {
		return fmt.Errorf("reading the gaps: %w", err)
	}
	h := historyOf(l.index, l.run, prev.ledger())
	for _, p := range coverage.Paths {
		f, _ := slices.BinarySearch(l.paths, p.Path)
		if l.files[f].Untracked = p.Freshness == graphclient.Untracked; !l.files[f].Untracked {
			l.settle(f, p.Freshness, h, prev, s)
		}
		if gap := reply.Recorded(p, l.rules); gap != nil {
			l.gaps[p.Path], l.files[f].Flawed = gap, true
		}
	}
	return nil
}

// earlier returns what prev holds of a file, if it has the same nodes now.
func (l *loader) earlier(prev *memo, f int) (file, fingerprint) {
	if prev != nil {
		i, known := slices.BinarySearch(prev.Ledger.Paths, l.paths[f])
		if known && prev.Ledger.Files[i].hasNodesOf(l.files[f]) {
			return prev.Ledger.Files[i], prev.Prints[i]
		}
	}
	return file{}, fingerprint{}
}

// settle decides whether a file is as indexed, and which text its facts are of.
func (l *loader) settle(f int, freshness string, h history, prev *memo, s source) {
	now := &l.files[f]
	was, old := l.earlier(prev, f)
	stamp := now.Stamp
	text := sync.OnceValue(func() []byte { return l.readAt(s, f, stamp) })
	sum := func() uint64 { return sumOf(text()) }
	v := h.judge(freshness, stamp, was, sum)
	if now.Matched = was.Matched; freshness == graphclient.Unchanged {
		now.Matched = metadataOf(stamp)
	}
	if now.Assumed = v != indexed; v == outdated {
		now.Stamp = graph.Outdated
	}
	switch {
	case was.Sum == 0:
	case v == outdated && freshness == graphclient.ContentChanged && was.Sum == sum():
		// The server holds another text than that of the earlier load.
	case v != indexed || was.Stamp == stamp || was.Sum == sum():
		l.inherit(f, was, old)
	default:
		l.fingerprint(f, text())
	}
}

func (l *loader) inherit(f int, was file, old fingerprint) {
	l.files[f].Sum, l.prints[f] = was.Sum, old
}

// disown drops the old fingerprint of each changed file whose edges come from a newer index, which
// may have read another text.
func (l *loader) disown(prev *memo, wanted []bool) {
	if prev == nil || prev.Ledger.Revision == l.index.Revision {
		return
	}
	for f, now := range l.files {
		if wanted[f] && !now.asIndexed() && now.Matched != metadataOf(graph.StampOf(l.project.Abs(l.paths[f]))) {
			l.inherit(f, file{}, fingerprint{})
		}
	}
}
