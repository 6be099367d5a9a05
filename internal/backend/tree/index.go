package tree

import (
	"context"
	"errors"
	"fmt"
	"maps"
	"os"
	"slices"
	"sync"

	"graphside/internal/backend/dispatch"
	"graphside/internal/backend/survey"
	"graphside/internal/graph"
	"graphside/internal/graph/mention"
)

// Besides the edited files, an update resolves their dependents only if those have no more bytes
// than the first of these, so that the edit shows at once. One without edits goes on with the second.
const (
	promptBytes = 100 << 10
	laterBytes  = 600 << 10
	// An update that is hurried ends after a portion of about this size.
	portionBytes = 40 << 10
)

var errRebuild = errors.New("a manifest or a dependency has changed")

// An index keeps a Resolver in step with the disk, in the build process.
type index struct {
	language *Language
	resolver Resolver
	tree     *survey.Tree
	culprits map[string]culprit
	// texts holds the files that the resolver has been given.
	texts map[string]text
	// due are the dependents that await another update.
	due    []string
	linker *dispatch.Linker
}

type text struct {
	stamp   graph.Stamp
	content string
}

func newIndex(l *Language, j job, open func(string, []Source) Resolver) *index {
	var manifests []Source
	for _, path := range j.Tree.Manifests {
		content, _ := survey.ReadFile(j.Tree.Abs(path)) // an unreadable manifest counts as an empty one
		manifests = append(manifests, Source{Path: path, Text: string(content)})
	}
	return &index{
		language: l, resolver: open(j.Tree.Root, manifests), tree: j.Tree, culprits: j.Culprits,
		texts: map[string]text{}, linker: dispatch.NewLinker(dispatch.Budget),
	}
}

func (ix *index) build(ctx context.Context, to graph.Receiver) error {
	to.Progress(fmt.Sprintf("resolving %d %s files", len(ix.tree.Files), ix.language.Name))
	return ix.take(ctx, ix.tree.Files, ix.surveyed(nil), false, to)
}

// update takes the paths of files that have changed, and hands over the facts that differ now.
// Given none, it looks at the tree itself. After an error the index is of no use.
func (ix *index) update(ctx context.Context, changed []string, to graph.Receiver) error {
	edited, unread := len(changed) > 0, []File(nil)
	if !edited || slices.ContainsFunc(changed, ix.needsSurvey) {
		old := ix.tree
		tree, err := ix.language.survey(old.Root)
		if err != nil {
			return err
		} else if tree.Setup != old.Setup || ix.inputs().Changed() {
			return errRebuild
		}
		if r, ok := ix.resolver.(WithDoubts); ok && !edited && len(ix.due) == 0 {
			ix.due = r.TakeDoubts()
		}
		ix.tree = tree
		unread, changed = ix.surveyed(old), slices.Concat(changed, inOnlyOne(old.Files, tree.Files))
	}
	slices.Sort(changed)
	return ix.take(ctx, slices.Compact(changed), unread, edited, to)
}

// needsSurvey is false if a survey would only confirm that the file is still one of the tree's.
func (ix *index) needsSurvey(path string) bool {
	_, known := ix.texts[path]
	info, err := os.Lstat(ix.tree.Abs(path))
	return !known || err != nil || !info.Mode().IsRegular() || info.Size() > ix.language.Limits.FileBytes
}

// surveyed returns the files that the survey has left out, and as gone those that an old one did.
func (ix *index) surveyed(old *survey.Tree) (files []File) {
	if old != nil {
		for _, gap := range old.Gaps {
			files = append(files, File{Facts: graph.Facts{Path: gap.File}})
		}
	}
	for _, gap := range ix.tree.Gaps {
		files = append(files, File{Facts: graph.Facts{Path: gap.File, Stamp: ix.tree.Stamps[gap.File], Gap: &gap}})
	}
	return files
}

func inOnlyOne(a, b []string) []string {
	count := make(map[string]int, len(a))
	for _, path := range slices.Concat(a, b) {
		count[path]++
	}
	maps.DeleteFunc(count, func(_ string, n int) bool { return n > 1 })
	return slices.Collect(maps.Keys(count))
}

// take reads some files, and resolves them with as many dependents as are worth the wait. The
// survey's word on a file stands unless that is read.
func (ix *index) take(ctx context.Context, paths []string, surveyed []File, prompt bool, to graph.Receiver) error {
	files := map[string]File{}
	sources, wanted := ix.read(paths, files)
	for _, f := range surveyed {
		if known, ok := files[f.Path]; !ok || known.IsGone() {
			files[f.Path] = f
		}
	}
	if len(sources) > 0 {
		dependents, err := ix.resolver.Change(ctx, sources)
		if err != nil {
			return err
		}
		ix.due = append(dependents, ix.due...)
	}
	var mu sync.Mutex
	keep := func(f File) {
		t := ix.texts[f.Path]
		f.Stamp = t.stamp
		f.Fingerprint([]byte(t.content))
		if f.Gap != nil && f.Gap.Kind == graph.Partial {
			f.Unresolved = append(f.Unresolved, mention.InRanges(f.Path, []byte(t.content), f.Gap.Ranges)...)
		}
		mu.Lock()
		defer mu.Unlock()
		files[f.Path] = f
	}
	for left := ix.worthResolving(wanted, prompt); ; wanted = nil {
		for bytes := 0; left > 0 && bytes < portionBytes && !to.IsHurried(); left-- {
			wanted, bytes, ix.due = append(wanted, ix.due[0]), bytes+len(ix.texts[ix.due[0]].content), ix.due[1:]
		}
		if len(wanted) == 0 {
			return ix.linker.Link(files, to.Add)
		} else if err := ix.resolver.Resolve(ctx, wanted, keep); err != nil {
			return err
		}
	}
}

// read returns what the resolver must be told of some paths, and those of them that it is to
// resolve. The others get their facts in files.
func (ix *index) read(paths []string, files map[string]File) (sources []Source, readable []string) {
	for _, path := range paths {
		old, known := ix.texts[path]
		now, facts := ix.readOne(path)
		if facts != nil {
			if delete(ix.texts, path); known {
				sources = append(sources, Source{Path: path, Gone: true})
			}
			files[path] = File{Facts: *facts}
			continue
		}
		if !known || old.content != now.content {
			sources = append(sources, Source{Path: path, Text: now.content})
		}
		ix.texts[path], readable = now, append(readable, path)
	}
	return sources, readable
}

// readOne returns a file's text, or else its facts.
func (ix *index) readOne(path string) (text, *graph.Facts) {
	if surveyed := ix.tree.Stamps[path]; !surveyed.Exists() || surveyed.Size > ix.language.Limits.FileBytes {
		return text{}, &graph.Facts{Path: path}
	}
	stamp, reason := graph.StampOf(ix.tree.Abs(path)), "unreadable"
	if c, blamed := ix.culprits[path]; blamed && c.Stamp == stamp {
		reason = c.Reason
	} else if content, err := survey.ReadFile(ix.tree.Abs(path)); err == nil {
		return text{stamp, string(content)}, nil
	}
	return text{}, &graph.Facts{Path: path, Stamp: stamp, Gap: &graph.Gap{File: path, Kind: graph.Skipped, Detail: reason}}
}

// worthResolving takes the wanted files out of those that are due, and returns how many of the rest to resolve now.
func (ix *index) worthResolving(wanted []string, prompt bool) int {
	seen := make(map[string]bool, len(wanted))
	for _, path := range wanted {
		seen[path] = true
	}
	ix.due = slices.DeleteFunc(ix.due, func(path string) bool {
		_, known := ix.texts[path]
		repeat := seen[path]
		seen[path] = true
		return repeat || !known
	})
	n, bytes := 0, 0
	for ; n < len(ix.due) && bytes < laterBytes; n++ {
		bytes += len(ix.texts[ix.due[n]].content)
	}
	if prompt && bytes > promptBytes {
		return 0
	}
	return n
}

func (ix *index) inputs() survey.Inputs {
	if r, ok := ix.resolver.(WithInputs); ok {
		return r.Inputs()
	}
	return nil
}

func (ix *index) summary() graph.Summary {
	inputs := ix.inputs()
	s := graph.Summary{Generation: inputs.Generation(ix.tree.Shape), Exact: true, LeftOut: ix.tree.LeftOut, Memo: inputs.Memo(), Pending: len(ix.due) > 0}
	if r, ok := ix.resolver.(WithDoubts); ok && r.HasDoubts() {
		s.Generation, s.Unconfirmed = s.Generation+"?", true
	}
	return s
}
