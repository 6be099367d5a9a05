// Package suite finds the tests that reach some definitions, and writes commands that run them.
//
// It follows references back from the change, and adds the uses that no line of the project spells
// out: those that a test runner, a library or the loading of a module makes. It would rather list a
// test that does not run the change than miss one that does.
package suite

import (
	"cmp"
	"context"
	"errors"
	"slices"
	"strings"

	"graphside/internal/graph"
)

// A Test is a test that may run changed code.
type Test struct {
	// Name is Class.method in a class, and the name of the file where its tests cannot be told apart.
	Name string `json:"name"`
	File string `json:"file"`
	Line int    `json:"line"`
	// Hop counts the steps from the test to the change. It is zero for a test that has changed itself.
	Hop int `json:"hop"`
	// Through is the changed definition that it is nearest to, as Owner.Name.
	Through string `json:"-"`
	// Loose says that a runner cannot select it by its Name, so that a command runs its whole file.
	Loose bool `json:"-"`
}

// A Question describes a change.
type Question struct {
	// Changed are symbols from the source's Match.
	Changed []graph.Symbol
	// Sites are further lines that the change touches or broke. Each counts as a change to the code around it.
	Sites []graph.Place
	// Text returns the present content of a file, go.mod included, or nil if there is none.
	Text func(file string) []byte
}

// Reaching lists the tests that reach a change, nearest first, with short sentences on where the
// graph could not see. If the deadline passes, it returns what it has found and says so.
func Reaching(ctx context.Context, src graph.Source, q Question) (tests []Test, blind []string, err error) {
	w := newWalk(ctx, src, q.Text)
	var origins []*node
	for _, s := range q.Changed {
		w.definitions(s.File) // That tells whether it is a test.
		origins = append(origins, w.definition(s))
	}
	for _, at := range q.Sites {
		origins = append(origins, w.site(at)...)
	}
	for _, n := range origins {
		n.changed = true
	}
	w.explore(origins)
	if w.err != nil && !errors.Is(w.err, context.DeadlineExceeded) {
		return nil, nil, w.err
	}
	tests = w.trace(origins)
	slices.SortFunc(tests, func(a, b Test) int {
		return cmp.Or(a.Hop-b.Hop, strings.Compare(a.File, b.File), a.Line-b.Line, strings.Compare(a.Name, b.Name))
	})
	return tests, w.blindSpots(), nil
}

func qualified(s graph.Symbol) string {
	if s.Owner == "" {
		return s.Name
	}
	return s.Owner + "." + s.Name
}
