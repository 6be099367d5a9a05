package marked

import (
	"flag"
	"maps"
	"math/rand/v2"
	"path"
	"regexp"
	"slices"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"
	"github.com/google/go-cmp/cmp/cmpopts"

	"graphside/internal/backend/tree"
	"graphside/internal/base/language"
)

var edits = flag.Int("edits", 12, "the number of random edits to each archive")

// TestEdits makes seeded edits to each archive, and compares the facts that are kept with those of a new resolver.
func (l Language) TestEdits(t *testing.T) {
	eachArchive(t, func(t *testing.T, original map[string]string) {
		random, files := rand.New(rand.NewPCG(1, 2)), maps.Clone(original)
		paths := slices.DeleteFunc(slices.Sorted(maps.Keys(files)), func(file string) bool {
			return !l.isSource(file) || language.IsManifest(l.Name, path.Base(file))
		})
		p := l.Build(t, files)
		for step := range *edits {
			edit := tree.Source{Path: paths[random.IntN(len(paths))]}
			text, exists := files[edit.Path]
			switch choice := random.IntN(10); {
			case !exists || choice < 2:
				edit.Text = original[edit.Path]
			case choice == 2:
				edit.Gone = true
			default:
				edit.Text = l.mutate(random, text)
			}
			if files[edit.Path] = edit.Text; edit.Gone {
				delete(files, edit.Path)
			}
			p.Change(t, edit)
			if diff := cmp.Diff(l.buildAt(t, p.root, files).Facts, p.Facts, cmpopts.EquateEmpty()); diff != "" {
				t.Fatalf("step %d changed %s from\n%s\nto\n%s\n(-fresh +kept):\n%s", step, edit.Path, text, edit.Text, diff)
			}
		}
	})
}

var word = regexp.MustCompile(`\w+`)

// mutate drops, copies or swaps lines, or puts one word in the place of another.
func (l Language) mutate(random *rand.Rand, text string) string {
	text = regexp.MustCompile(` *`+l.Comment+`.*`).ReplaceAllString(text, "")
	lines, words := strings.Split(text, "\n"), word.FindAllStringIndex(text, -1)
	i, j := random.IntN(len(lines)), random.IntN(len(lines))
	switch choice := random.IntN(6); {
	case choice == 0 || len(words) == 0:
		lines = slices.Delete(lines, i, i+1)
	case choice == 1:
		lines = slices.Insert(lines, i, lines[j])
	case choice == 2:
		lines[i], lines[j] = lines[j], lines[i]
	default:
		old, other := words[random.IntN(len(words))], words[random.IntN(len(words))]
		return text[:old[0]] + text[other[0]:other[1]] + text[old[1]:]
	}
	return strings.Join(lines, "\n")
}
