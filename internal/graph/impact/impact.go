// Package impact works out what a change did to the definitions of its files, and which lines it broke.
package impact

import (
	"context"
	"slices"

	"graphside/internal/base/language"
	"graphside/internal/graph"
	"graphside/internal/graph/mirror"
)

// A Question asks about some edits of one project.
type Question struct {
	Edits []graph.Edit
	// Review is nil if the project has no compiler.
	Review *graph.Review
	// Finished says that the edits are a whole piece of work, whose own errors count too. It also asks for what FindTests needs.
	Finished bool
	// Was returns the graph as it was before the edit of a file, or nil. Now is the present one.
	Was func(file string) *mirror.Overlay
	Now graph.Source
	// Text returns a file's present content, and Holding the files in which a name occurs.
	Text    func(file string) []byte
	Holding func(name string) []string
}

// An Impact is what some edits did.
type Impact struct {
	Changes  []Change
	Findings []Finding
	// Partial is as in a graph.Review.
	Partial bool
	// topLevel holds the changed lines that are in no definition.
	topLevel []graph.Place
}

// A Finding is the lines that one change broke, or may have.
type Finding struct {
	// Cause has no Name if the compiler's errors point at no one definition.
	Cause          Change
	Broken, Unsure []Site
	// Unresolved lines hold the name where no graph has bound it.
	Unresolved []graph.Place
}

// A Site is one line of a Finding.
type Site struct {
	// Name is that of the cause.
	Name string `json:"name"`
	graph.Place
	// In is the definition around the line, as Owner.Name.
	In  string `json:"in,omitempty"`
	Why string `json:"why"`
	// UsesOldName says that the line holds a name which the cause has lost, so that it needs no other reason.
	UsesOldName bool `json:"-"`
}

// Of returns the impact of some edits. The findings with the most broken lines come first.
func Of(ctx context.Context, q Question) Impact {
	var review graph.Review
	if q.Review != nil {
		review = *q.Review
	} else {
		review = guessOutlines(q)
	}
	changes := compare(q.Edits, review)
	findings := q.blame(CausedBy(q.Edits, review), changes)
	for i := range findings {
		q.addUsers(ctx, &findings[i], changes)
		slices.SortStableFunc(findings[i].Broken, testsLast)
	}
	findings = slices.DeleteFunc(findings, func(f Finding) bool { return f.IsEmpty() })
	slices.SortStableFunc(findings, func(a, b Finding) int { return len(b.Broken) - len(a.Broken) })
	all := Impact{Changes: changes, Findings: findings, Partial: review.Partial}
	if q.Finished {
		all.topLevel = topLevelOf(q.Edits, review)
	}
	return all
}

// testsLast has a list that is cut keep the program's own lines.
func testsLast(a, b Site) int {
	switch x, y := language.IsTest(a.File), language.IsTest(b.File); {
	case x == y:
		return 0
	case x:
		return 1
	}
	return -1
}

// IsEmpty reports whether the finding has no line.
func (f *Finding) IsEmpty() bool { return len(f.Broken)+len(f.Unsure)+len(f.Unresolved) == 0 }

func (f *Finding) has(p graph.Place) bool {
	at := func(s Site) bool { return s.Place == p }
	return slices.ContainsFunc(f.Broken, at) || slices.ContainsFunc(f.Unsure, at)
}

// Add takes over another project's impact. move gives each path its place here, and allowed says which files may be named.
func (all *Impact) Add(other Impact, move func(file string) string, allowed func(file string) bool) {
	sites := func(sites []Site) (kept []Site) {
		for _, s := range sites {
			if s.File = move(s.File); allowed(s.File) {
				kept = append(kept, s)
			}
		}
		return kept
	}
	all.Partial = all.Partial || other.Partial
	for _, c := range other.Changes {
		if c = c.moved(move); allowed(c.File) {
			all.Changes = append(all.Changes, c)
		}
	}
	for _, p := range other.topLevel {
		all.topLevel = append(all.topLevel, graph.Place{File: move(p.File), Line: p.Line})
	}
	for _, f := range other.Findings {
		kept := Finding{Cause: f.Cause.moved(move), Broken: sites(f.Broken), Unsure: sites(f.Unsure)}
		for _, p := range f.Unresolved {
			if p.File = move(p.File); allowed(p.File) {
				kept.Unresolved = append(kept.Unresolved, p)
			}
		}
		if !kept.IsEmpty() {
			all.Findings = append(all.Findings, kept)
		}
	}
}
