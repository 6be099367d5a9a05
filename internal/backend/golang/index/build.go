// Package index type-checks a tree of Go source, reduces it to the facts of each file, and keeps
// those up to date as files change. Dependencies are checked from the outlines of their source,
// so that no compiler runs and no build cache is needed.
package index

import (
	"context"
	"crypto/sha256"
	"fmt"
	"go/build"
	"maps"
	"slices"
	"strings"

	"graphside/internal/backend/dispatch"
	"graphside/internal/backend/golang/modules"
	"graphside/internal/backend/survey"
	"graphside/internal/graph"
)

// Version is part of each generation. Raise it when the same source gives other facts.
const Version = "4"

// An Index is a tree as it was last handed over. It is not safe for concurrent use.
type Index struct {
	tree    *survey.Tree
	context build.Context
	layout  *modules.Layout
	// setup holds the files outside the tree's own list that the layout depends on.
	setup map[string]graph.Stamp
	plan  *plan
	// bindings are those of the plan. They are worked out when it is first replaced.
	bindings map[*source][]binding
	checker  *checker
	linker   *linker
	// due holds the files that a change has reached, and that have yet to be resolved again.
	due map[*source]bool
}

// Build indexes a tree, and hands over its files in order. It reports progress from any goroutine.
// Whatever is wrong with the source becomes a gap, so it fails only with ctx or with to.Add.
func Build(ctx context.Context, tree *survey.Tree, toolchain modules.Toolchain, to graph.Receiver) (*Index, error) {
	to.Progress(fmt.Sprintf("reading the imports of %d Go files", len(tree.Files)))
	ix := &Index{
		tree: tree, context: toolchain.Context(), setup: map[string]graph.Stamp{}, plan: &plan{},
		checker: newChecker(toolchain.GOARCH), linker: newLinker(dispatch.Budget), due: map[*source]bool{},
	}
	ix.layout = modules.Load(tree, toolchain, func(path string) { ix.setup[path] = graph.StampOf(path) })
	ix.plan = ix.replan(ctx, nil, nil)
	files := checkAll(ctx, ix.checker, ix.plan.tasks(slices.Collect(maps.Keys(ix.plan.home))), ix.checker.resolve, to.Progress)
	if err := context.Cause(ctx); err != nil {
		return nil, err
	}
	to.Progress("linking definitions")
	return ix, ix.linker.link(append(files, ix.unbuilt()...), nil, to.Add)
}

// unbuilt returns the files that are all gap.
func (ix *Index) unbuilt() (files []*file) {
	for _, gap := range ix.tree.Gaps {
		files = append(files, &file{Facts: graph.Facts{Path: gap.File, Stamp: ix.tree.Stamps[gap.File], Gap: &gap}})
	}
	var sources []*source
	for _, d := range ix.plan.dirs {
		for _, s := range d.all {
			if s.rel != "" && s.gapKind != "" {
				sources = append(sources, s)
			}
		}
	}
	scanned := make([]*file, len(sources))
	inParallel(len(sources), func(i int) {
		s := sources[i]
		gap := graph.Gap{File: s.rel, Kind: s.gapKind, Detail: s.gapDetail}
		scanned[i] = &file{Facts: graph.Facts{Path: s.rel, Stamp: s.stamp, Text: graph.Text{Sum: s.sum}, Gap: &gap}}
		if old := ix.linker.files[s.rel]; old != nil && old.Gap != nil && old.Gap.Scanned && old.Gap.Kind == gap.Kind && old.Text.Sum == s.sum {
			scanned[i].loose, gap.Scanned = old.loose, true
		} else if gap.Kind == graph.Excluded {
			scanned[i].loose, gap.Scanned = scanUnbuilt(s.path)
		}
	})
	files = append(files, scanned...)
	return files
}

// Tree returns the last survey.
func (ix *Index) Tree() *survey.Tree { return ix.tree }

// Inputs returns the files and directories outside the tree's own list that the facts depend on.
func (ix *Index) Inputs() survey.Inputs {
	inputs := maps.Clone(ix.plan.inputs)
	maps.Copy(inputs, ix.setup)
	return inputs
}

// ExternalTests returns the files that are in a _test package.
func (ix *Index) ExternalTests() map[string]bool {
	external := map[string]bool{}
	for s := range ix.plan.home {
		if s.isTest() && strings.HasSuffix(s.pkg, "_test") {
			external[s.rel] = true
		}
	}
	return external
}

// Generation is a digest of one of a tree's digests, and of all else that a build reads.
func Generation(tree [sha256.Size]byte, toolchain modules.Toolchain, inputs survey.Inputs) string {
	toolchain.Command = "" // Another link to the same installation changes nothing.
	return inputs.Generation(Version, tree, toolchain)
}
