package impact

import (
	"bytes"
	"cmp"
	"context"
	"regexp"
	"slices"
	"strings"

	"graphside/internal/graph"
	"graphside/internal/graph/mention"
	"graphside/internal/graph/suite"
)

// An Assessment is the impact of all the changes in a working tree.
type Assessment struct {
	Impact
	Tests []suite.Test
	Gaps  []graph.Gap
	// Notes say what else could not be seen.
	Notes []string
}

// FindTests adds the tests that reach the changes. src has caught up with the edits.
func (a *Assessment) FindTests(ctx context.Context, src graph.Source, text func(file string) []byte) error {
	q := suite.Question{Text: text}
	for _, c := range a.Changes {
		name, owner, file := cmp.Or(c.NewName, c.Name), c.Owner, cmp.Or(c.NewFile, c.File)
		if c.Kind == Removed {
			name, owner = c.Owner, "" // its callers may now get another method
		}
		symbols := slices.DeleteFunc(symbolsNamed(ctx, src, name), func(s graph.Symbol) bool { return s.File != file || s.Owner != owner })
		if q.Changed = append(q.Changed, symbols...); len(symbols) == 0 && c.Line > 0 {
			q.Sites = append(q.Sites, graph.Place{File: file, Line: c.Line})
		}
	}
	for _, f := range a.Findings {
		for _, s := range slices.Concat(f.Broken, f.Unsure) {
			q.Sites = append(q.Sites, s.Place)
		}
	}
	q.Sites = append(q.Sites, a.topLevel...)
	tests, blind, err := suite.Reaching(ctx, src, q)
	a.Tests, a.Notes = tests, append(a.Notes, blind...)
	return err
}

// topLevelOf returns the changed lines of code that are in no definition, such as those of a script or of
// a test that is a callback. Where such lines were only deleted, it gives the one that follows them.
func topLevelOf(edits []graph.Edit, r graph.Review) (places []graph.Place) {
	for _, e := range edits {
		before, wasRead := r.Before.Outlines[e.Path]
		after, isRead := r.After.Outlines[e.Path]
		if !isRead {
			continue
		}
		moves := movesOf(e)
		for _, line := range looseLines(e.Path, e.After, after.Defs) {
			if moves.Was(line) == 0 {
				places = append(places, graph.Place{File: e.Path, Line: line})
			}
		}
		for _, line := range looseLines(e.Path, e.Before, before.Defs) {
			next := line
			for wasRead && next < line+mostDeleted && moves.Now(next) == 0 {
				next++
			}
			if next > line && moves.Now(next) > 0 {
				places = append(places, graph.Place{File: e.Path, Line: moves.Now(next)})
			}
		}
	}
	return slices.Compact(places)
}

const mostDeleted = 200

// looseLines returns the lines outside the definitions that do something. An import or a package clause does not.
func looseLines(file string, content graph.Content, defs []graph.Def) (numbers []int) {
	lines := graph.SplitLines(graph.Decode([]byte(content.Text)))
	last := 0
	for _, m := range mention.All(file, []byte(content.Text), func(graph.Mention) bool { return true }) {
		n, line := int(m.Line), bytes.TrimSpace(lines[m.Line-1])
		if n != last && bytes.ContainsAny(line, "(=") && !isImport.Match(line) && graph.Enclosing(defs, n) == "" {
			numbers = append(numbers, n)
		}
		last = n
	}
	return numbers
}

var isImport = regexp.MustCompile(`^(import|from|use|using|package)\b|^(const|var|type) \($`)

// WithoutGraph is the assessment of edits that no graph covers. why may be nil.
func WithoutGraph(edits []graph.Edit, why error) (a Assessment) {
	for _, e := range edits {
		a.Gaps = append(a.Gaps, graph.Gap{File: e.Path, Kind: graph.Uncovered})
	}
	if why != nil {
		p := graph.AsProblem(why)
		a.Notes = append(a.Notes, strings.TrimSuffix(p.Cause+"; "+p.Fix, "; "))
	}
	return a
}

// Explains reports whether a gap holds only lines that are listed as broken.
func (a *Assessment) Explains(g graph.Gap) bool {
	isListed := func(line int) bool {
		return slices.ContainsFunc(a.Findings, func(f Finding) bool { return f.has(graph.Place{File: g.File, Line: line}) })
	}
	return g.Kind == graph.Partial && len(g.Ranges) > 0 && !slices.ContainsFunc(g.Ranges, func(r [2]int) bool { return !isListed(r[0]) || !isListed(r[1]) })
}
