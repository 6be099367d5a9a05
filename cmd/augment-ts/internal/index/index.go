// Package index is the resolver of TypeScript and JavaScript. It decides what of each file the
// compiler sees, and turns the compiler's findings into facts.
package index

import (
	"context"
	"maps"
	"slices"
	"strings"

	compiler "github.com/microsoft/typescript-go/graphside"

	"graphside/internal/backend/survey"
	"graphside/internal/backend/tree"
	"graphside/internal/graph"
)

type index struct {
	host    *host
	project *compiler.Project
	// notes holds what is known of each file apart from the compiler.
	notes map[string]note
}

type note struct {
	// excuse says why the compiler does not see the file.
	excuse      string
	isGenerated bool
	// markup holds the words of a component outside its scripts.
	markup []graph.Mention
}

var (
	_ tree.WithInputs      = (*index)(nil)
	_ tree.WithDoubts      = (*index)(nil)
	_ tree.WithDiagnostics = (*index)(nil)
	_ tree.WithBudget      = (*index)(nil)
)

// New returns the resolver of a tree.
func New(root string, manifests []tree.Source) tree.Resolver {
	ix, texts := &index{host: &host{root: root, inputs: survey.Inputs{}}, notes: map[string]note{}}, map[string]string{}
	for _, m := range manifests {
		texts[m.Path] = decode(m.Text)
	}
	ix.project = compiler.Open(root, texts, ix.host)
	ix.host.forget(manifests) // the survey compares their text, which a mere touch does not change
	return ix
}

func (ix *index) Change(_ context.Context, files []tree.Source) (dependents []string, err error) {
	return ix.project.Change(ix.sourcesOf(files)), nil
}

// sourcesOf returns what the compiler sees of some files, and notes the rest.
func (ix *index) sourcesOf(files []tree.Source) []compiler.Source {
	sources := make([]compiler.Source, len(files))
	for i, f := range files {
		s := compiler.Source{Path: f.Path, Text: decode(f.Text), Gone: f.Gone}
		n := note{excuse: excuse(f.Path, s.Text), isGenerated: isGenerated(s.Text)}
		if strings.Contains(f.Path, `\`) {
			n.excuse = "the compiler takes a backslash for a slash"
		} else if isComponent(f.Path) && n.excuse == "" {
			s.Text, s.Embedded, n.markup = splitComponent(f.Path, s.Text)
		}
		if ix.notes[f.Path] = n; f.Gone {
			delete(ix.notes, f.Path)
		}
		if !f.Gone && n.excuse != "" {
			s.Gone, s.IsExcluded = true, true
		}
		sources[i] = s
	}
	ix.host.forget(files)
	return sources
}

func (ix *index) Resolve(_ context.Context, paths []string, yield func(tree.File)) error {
	ix.project.Resolve(slices.DeleteFunc(slices.Clone(paths), func(path string) bool {
		excuse := ix.notes[path].excuse
		if excuse != "" {
			yield(tree.File{Facts: graph.Facts{Path: path, Gap: &graph.Gap{File: path, Kind: graph.Excluded, Detail: excuse}}})
		}
		return excuse != ""
	}), func(found compiler.Facts) { yield(fileOf(found, ix.notes[found.Path])) })
	return nil
}

func (ix *index) HasDoubts() bool      { return ix.project.HasDoubts() }
func (ix *index) TakeDoubts() []string { return ix.project.Doubts() }

func (ix *index) Inputs() survey.Inputs { return maps.Clone(ix.host.inputs) }
