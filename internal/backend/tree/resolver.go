package tree

import (
	"context"

	"graphside/internal/backend/dispatch"
	"graphside/internal/backend/survey"
	"graphside/internal/graph"
)

// A Source is a file as it was read. Its Path is slash-separated and relative to the root.
type Source struct {
	Path string
	// Text holds the file's bytes as they are on disk.
	Text string
	// Gone says that the file is no longer part of the project.
	Gone bool
}

// A Resolver knows one language. It runs in a build process, and is called from one goroutine.
type Resolver interface {
	// Change tells of files that are new, edited or gone, and the first call tells of all.
	// It returns the other files whose facts may differ now, the most directly affected first.
	Change(ctx context.Context, files []Source) (dependents []string, err error)
	// Resolve yields the facts of some of the files, each once, in any order and from any goroutine.
	Resolve(ctx context.Context, paths []string, yield func(File)) error
}

// WithInputs is a Resolver that reads more than it is given.
type WithInputs interface {
	// Inputs returns what it has read, as it was then. A change to any calls for a new Resolver.
	Inputs() survey.Inputs
}

// WithDoubts is a Resolver whose dependents may lack a file in rare cases.
type WithDoubts interface {
	// TakeDoubts returns all the files that the changes since its last call could have reached.
	TakeDoubts() []string
	HasDoubts() bool
}

// WithDiagnostics is a Resolver that can review edits.
type WithDiagnostics interface {
	// Assume is Change for texts that will be taken back before the next Resolve, which must leave the
	// Resolver as it was. It returns the files that it wants Diagnose to be asked about.
	Assume(ctx context.Context, files []Source) (reached []string, err error)
	// Outline is false for a file that is no part of the project.
	Outline(path string) (graph.Outline, bool)
	// Diagnose returns what is wrong in the code that the last Assume may bear on, among at least these files.
	// After the opposite Assume it need only tell whether the errors that it has just found are there too.
	Diagnose(ctx context.Context, paths []string) []graph.Diagnostic
}

// WithBudget is a Resolver whose Diagnose gives up on the code that is furthest from a change.
type WithBudget interface {
	// Allow begins a review, and GaveUp tells of that review.
	Allow(thorough bool)
	GaveUp() bool
}

// A File is what a Resolver has found in one file. It has no Stamp and no Text, and its first Def
// stands for the top level. Lines are counted by line feeds alone, as grep counts them.
type File = dispatch.File
