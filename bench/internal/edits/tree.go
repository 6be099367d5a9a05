package edits

import (
	"context"
	"errors"
	"fmt"
	"hash/crc32"
	"math/rand/v2"
	"os"
	"regexp"

	"graphside/internal/base/checkout"
	"graphside/internal/graph"
)

// A block has three rows, and a probe may need one of them. So a name with more definitions than this may get no row.
const maxNamesakes = 2

// A tree is the copy that is edited.
type tree struct {
	*rand.Rand
	root string
	// files are those that the first build held without a flaw, and defs their definitions then.
	files []string
	defs  map[string][]graph.Def
	// defined counts the definitions of a name.
	defined func(name string) int
	// callers holds the functions that call each probe.
	callers map[string]map[string]bool
	serial  int
}

// survey makes a first build, to learn which files can be edited.
func (p player) survey(ctx context.Context, random *rand.Rand) (*tree, error) {
	if _, err := p.build(ctx); err != nil {
		return nil, err
	}
	// The cache is complete once the sidecar has ended.
	if err := p.Augment(ctx, "stop").Run(); err != nil {
		return nil, err
	}
	project, err := p.Project(p.Cache().List())
	if err != nil {
		return nil, err
	}
	m, err := p.Cache().Open(project)
	if err != nil {
		return nil, err
	}
	t := &tree{Rand: random, root: p.Root, defs: map[string][]graph.Def{}, defined: m.CountNamed, callers: map[string]map[string]bool{}}
	files := m.FilesIn("")
	facts := m.FactsOf(files)
	for _, file := range files {
		if rebased, inside := p.Rebase(project, file); inside && m.Flawed[file].Kind == "" {
			t.files, t.defs[rebased] = append(t.files, rebased), facts[file].Defs
		}
	}
	if len(t.files) == 0 {
		return nil, errors.New("the corpus has no file to edit")
	}
	return t, nil
}

func (t *tree) read(file string) string {
	text, _ := os.ReadFile(checkout.Join(t.root, file)) // an empty text has no function to pick
	return string(text)
}

func (t *tree) write(file, text string) error {
	return os.WriteFile(checkout.Join(t.root, file), []byte(text), 0o600)
}

func (t *tree) freshName() string {
	t.serial++
	return fmt.Sprint("BenchAdded", t.serial)
}

// probeNamed returns a name that no other place has.
func probeNamed(place string) string {
	return fmt.Sprintf("benchProbe%x", crc32.ChecksumIEEE([]byte(place)))
}

// expectCaller notes a new caller of a probe, and has the step search for the probe's in-degree.
func (t *tree) expectCaller(s *step, probe, file, caller string) {
	t.callers[probe][file+" "+caller] = true
	s.expect(probe, fmt.Sprintf(`\S+ in %d\b`, len(t.callers[probe])))
}

// expectLines has the step search for the lines of a function. A list may leave out a path that it has just given.
func (s *step) expectLines(name, file string, start, end int) {
	s.expect(name, fmt.Sprintf(`(%s)?:%d-%d\b`, regexp.QuoteMeta(file), start, end))
}

func (s *step) expect(name, row string) {
	s.names, s.rows = append(s.names, name), append(s.rows, regexp.MustCompile(name+" "+row))
}
