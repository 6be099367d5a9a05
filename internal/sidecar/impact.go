package sidecar

import (
	"context"

	"graphside/internal/base/language"
	"graphside/internal/graph"
	"graphside/internal/graph/block"
	"graphside/internal/graph/impact"
	"graphside/internal/graph/suite"
	"graphside/internal/sidecar/engine"
)

// An Assessment is what `augment impact --json` prints.
type Assessment struct {
	Root string `json:"root"`
	// Base is the commit that the working tree was compared with.
	Base       string          `json:"base"`
	Changed    []impact.Change `json:"changed"`
	Broken     []impact.Site   `json:"broken"`
	Unsure     []impact.Site   `json:"unsure"`
	Unresolved []impact.Site   `json:"unresolved"`
	Tests      []suite.Test    `json:"tests"`
	// Commands are shell lines that run the Tests, from the directory that the command ran in.
	Commands []string    `json:"commands"`
	Gaps     []graph.Gap `json:"gaps"`
	// Notes say what else the graph could not see.
	Notes []string `json:"notes"`
	Text  string   `json:"text"`
}

// Assess runs an Impact command.
func Assess(ctx context.Context, self string, c Command, progress func(string)) (Assessment, error) {
	a, _, err := do[Assessment](ctx, self, c, progress)
	return a, err
}

func (c Command) assess(ctx context.Context, e *engine.Engine, progress func(string)) (Assessment, error) {
	changes, others, err := c.Base.Changes(ctx, language.IsSource)
	if err != nil {
		return Assessment{}, &graph.Problem{Reason: graph.Refused, Cause: err.Error(), Fix: "see that `git status` works there"}
	}
	edits := make([]graph.Edit, len(changes))
	for i, change := range changes {
		edits[i] = graph.Edit{
			Path: change.Path, Before: graph.Content{Text: string(change.Before), Exists: change.Existed}, After: graph.Content{Text: string(change.After), Exists: change.Exists},
		}
	}
	req := c.request()
	req.Dir = c.Base.Root
	found, err := e.Assess(ctx, req, edits, progress)
	if err != nil {
		return Assessment{}, err
	}
	survey := block.Survey{Assessment: found, Base: c.Base.Commit, Others: others, Commands: suite.Commands(c.Base.Root, c.Lookup.Dir, found.Tests)}
	opts := block.Options{Paths: block.PathsFrom(c.Base.Root, c.Lookup.Dir), Budget: c.Budget}

	// A program should find a list where it expects one, and never null.
	a := Assessment{
		Root: c.Base.Root, Base: c.Base.Commit, Changed: append([]impact.Change{}, found.Changes...),
		Broken: []impact.Site{}, Unsure: []impact.Site{}, Unresolved: []impact.Site{}, Tests: append([]suite.Test{}, found.Tests...),
		Commands: append([]string{}, survey.Commands...), Gaps: append([]graph.Gap{}, found.Gaps...), Notes: survey.AllNotes(opts),
	}
	for _, f := range found.Findings {
		a.Broken, a.Unsure = append(a.Broken, f.Broken...), append(a.Unsure, f.Unsure...)
		for _, p := range f.Unresolved {
			a.Unresolved = append(a.Unresolved, impact.Site{Name: f.Cause.Name, Place: p, Why: "holds the name"})
		}
	}
	if a.Text = block.WriteSurvey(survey, opts); c.Format != "" {
		a.Text = block.DrawSurvey(survey, opts, c.Format)
	}
	return a, nil
}
