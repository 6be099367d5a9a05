package main

import (
	"context"
	"errors"
	"math"
	"math/rand/v2"
	"os/exec"
	"path/filepath"
	"regexp"
	"slices"

	"graphside/bench/internal/machine"
	"graphside/internal/base/language"
	"graphside/internal/graph"
	"graphside/internal/graph/mirror"
)

// A corpus is indexed and mirrored, and knows what there is to search for in it.
type corpus struct {
	name, root string
	// index has no session on the built-in graph.
	index machine.Index
	// symbols are the definitions with plain names, the best first.
	symbols []graph.Symbol
	// flawed are the files that have a gap.
	flawed []string
	random *rand.Rand
}

// CBM's hook passes over shorter names.
var plainName = regexp.MustCompile(`^[A-Za-z]\w{3,}$`)

func (b *bench) prepare(ctx context.Context, name string) (*corpus, error) {
	root, err := b.Corpus(ctx, name)
	if err != nil {
		return nil, err
	}
	c := &corpus{name: filepath.Base(name), root: root, random: rand.New(rand.NewPCG(1, 2))}
	if b.CBM != "" {
		if c.index, err = b.Index(ctx, root); err != nil {
			return nil, err
		}
	}
	if err := errors.Join(b.warm(ctx, c), c.survey(ctx, b.Cache(), b.CBM != "")); err != nil {
		c.close()
		return nil, err
	}
	return c, nil
}

func (c *corpus) close() {
	if c.index.Client != nil {
		c.index.Close()
	}
}

func (b *bench) warm(ctx context.Context, c *corpus, env ...string) error {
	cmd := b.Augment(ctx, "warm", "-C", c.root)
	cmd.Env = append(cmd.Env, env...)
	_, err := machine.Output(cmd)
	return err
}

func (c *corpus) survey(ctx context.Context, cache mirror.Cache, fromCBM bool) error {
	projects := cache.List()
	i := slices.IndexFunc(projects, func(p graph.Project) bool { return p.Root == c.root && (p.Graph == "cbm") == fromCBM })
	if i < 0 {
		return errors.New("it was not mirrored")
	}
	m, err := cache.Open(projects[i])
	if err != nil {
		return err
	}
	all, err := m.Match(ctx, graph.Filter{Limit: math.MaxInt})
	c.symbols = slices.DeleteFunc(all.Top, func(s graph.Symbol) bool {
		return !plainName.MatchString(s.Name) || filepath.Ext(s.File) != filepath.Ext(all.Top[0].File)
	})
	for file := range m.Flawed {
		if language.IsSource(file) {
			c.flawed = append(c.flawed, file)
		}
	}
	if slices.Sort(c.flawed); err == nil && len(c.symbols) == 0 {
		err = errors.New("it has no definitions")
	}
	return err
}

// symbol picks, with even odds, one of the 500 most used definitions or one of all.
func (c *corpus) symbol() graph.Symbol {
	among := len(c.symbols)
	if c.random.IntN(2) == 0 {
		among = min(among, 500)
	}
	return c.symbols[c.random.IntN(among)]
}

// shell runs a command in the corpus for its output. A search that finds nothing is no error.
func (c *corpus) shell(ctx context.Context, command string) (string, error) {
	cmd := exec.CommandContext(ctx, "sh", "-c", command)
	cmd.Dir = c.root
	out, err := cmd.Output()
	if cmd.ProcessState.ExitCode() == 1 {
		err = nil
	}
	return string(out), err
}
