package marked

import (
	"cmp"
	"fmt"
	"maps"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	gocmp "github.com/google/go-cmp/cmp"
	"golang.org/x/tools/txtar"

	"graphside/internal/backend/tree"
	"graphside/internal/graph"
	"graphside/internal/graph/impact"
)

// A Reviewer reviews edits of one repository.
type Reviewer func(t *testing.T, edits []graph.Edit) graph.Review

// CheckBreaks reviews the changes of each archive in testdata/breaks. A line of an archive's comment reads
//
//	NAME | FILE | OLD | NEW
//
// and is one replacement of the change NAME, in which \n is a line feed. Without OLD it writes the
// whole file, and without both it deletes that. A line of source that ends in "breaks:" and some
// names must be broken by just those changes. A "+" after a name says that it only follows from
// an import, and a "?" that it is unsure.
func CheckBreaks(t *testing.T, open func(t *testing.T, files map[string]string) Reviewer) {
	names, _ := filepath.Glob("testdata/breaks/*.txtar")
	if len(names) == 0 {
		t.Fatal("no archives in testdata/breaks")
	}
	for _, name := range names {
		t.Run(filepath.Base(name), func(t *testing.T) {
			archive, err := txtar.ParseFile(name)
			if err != nil {
				t.Fatal(err)
			}
			files := map[string]string{}
			for _, file := range archive.Files {
				files[file.Name] = string(file.Data)
			}
			review, changes := open(t, files), changesOf(t, string(archive.Comment), files)
			for _, change := range slices.Sorted(maps.Keys(changes)) {
				t.Run(change, func(t *testing.T) { checkChange(t, change, files, changes[change], review) })
			}
		})
	}
}

// changesOf returns the files as each change leaves them.
func changesOf(t *testing.T, comment string, files map[string]string) map[string]map[string]string {
	changes := map[string]map[string]string{}
	for line := range strings.Lines(comment) {
		fields := strings.SplitN(line, "|", 4)
		if len(fields) < 4 {
			continue
		}
		for i := range fields {
			fields[i] = strings.ReplaceAll(strings.TrimSpace(fields[i]), `\n`, "\n")
		}
		name, file, old, text := fields[0], fields[1], fields[2], fields[3]
		if changes[name] == nil {
			changes[name] = maps.Clone(files)
		}
		switch after := changes[name]; {
		case old == "" && text == "":
			delete(after, file)
		case old == "":
			after[file] = text
		case strings.Contains(after[file], old):
			after[file] = strings.Replace(after[file], old, text, 1)
		default:
			t.Fatalf("%s: %s does not hold %q", name, file, old)
		}
	}
	return changes
}

func checkChange(t *testing.T, change string, before, after map[string]string, review Reviewer) {
	var edits []graph.Edit
	want, got, whys := map[string]string{}, map[string]string{}, ""
	all := maps.Clone(before)
	maps.Copy(all, after)
	for _, file := range slices.Sorted(maps.Keys(all)) {
		if e := (graph.Edit{Path: file, Before: contentIn(before, file), After: contentIn(after, file)}); e.Before != e.After {
			edits = append(edits, e)
		}
		for i, line := range strings.Split(after[file], "\n") {
			_, marks, _ := strings.Cut(line, "breaks:")
			for _, mark := range strings.Fields(marks) {
				if strings.TrimRight(mark, "+?") == change {
					want[fmt.Sprintf("%s:%d", file, i+1)] = mark
				}
			}
		}
	}
	for _, c := range impact.CausedBy(edits, review(t, slices.Clone(edits))) {
		place, mark := fmt.Sprintf("%s:%d", c.File, c.Line), change
		if c.Unsure {
			mark += "?"
		} else if c.Follows {
			mark += "+"
		}
		got[place] = min(cmp.Or(got[place], mark), mark)
		whys += fmt.Sprintf("%s: %s (%s, %s)\n", place, c.Why, c.Name, c.Code)
	}
	if diff := gocmp.Diff(want, got); diff != "" {
		t.Errorf("broken lines (-want +got):\n%s%s", diff, whys)
	}
}

func contentIn(files map[string]string, file string) graph.Content {
	text, exists := files[file]
	return graph.Content{Text: text, Exists: exists}
}

// Reviewer builds a repository for CheckBreaks.
func (l Language) Reviewer(t *testing.T, files map[string]string) Reviewer {
	p := l.Build(t, files)
	return func(t *testing.T, edits []graph.Edit) graph.Review {
		r, err := tree.Review(t.Context(), p.Resolver, func(path string) graph.Content { return contentIn(files, path) }, edits)
		if err != nil {
			t.Fatal(err)
		}
		return r
	}
}
