package main

import (
	"context"
	"fmt"
	"io"
	"maps"
	"math"
	"slices"

	"graphside/bench/internal/machine"
	"graphside/internal/base/checkout"
	"graphside/internal/base/language"
	"graphside/internal/graph"
	"graphside/internal/graph/answer"
	"graphside/internal/graph/mention"
	"graphside/internal/graph/merge"
	"graphside/internal/graph/mirror"
)

// mostUsed is how many definitions stand for those that people ask about.
const mostUsed = 100

// An accounting compares the compiler's references with what `augment refs` says of each of its definitions.
type accounting struct {
	truly, asUnresolved int
	dropped             map[use]string
	// A line counts once for each name here, however many definitions have that. Where the graph
	// lacks the definition, it says so and gives every line, which does not count.
	listed, unresolved map[place]bool
	// answers holds the size of each definition's.
	answers []answerSize
}

type answerSize struct{ truly, listed, unresolved int }

func (c corpus) reportAccounting(ctx context.Context, w io.Writer, m *mirror.Mirror, t truth) error {
	ask, err := newAsker(ctx, m)
	if err != nil {
		return err
	}
	a, err := account(ctx, ask, t)
	if err != nil {
		return err
	}
	fmt.Fprintf(w, "true references listed or unresolved\t%s; only unresolved: %d%s\n", percent(a.truly-len(a.dropped), a.truly), a.asUnresolved, countReasons(a.dropped))
	slices.SortStableFunc(a.answers, func(x, y answerSize) int { return y.truly - x.truly })
	var top answerSize
	for _, size := range a.answers[:min(len(a.answers), mostUsed)] {
		top.listed, top.unresolved = top.listed+size.listed, top.unresolved+size.unresolved
	}
	fmt.Fprintf(w, "unresolved mentions, against listed ones\t%s; for the %d most used definitions %s\n",
		percentUp(len(a.unresolved), len(a.listed)), mostUsed, percentUp(top.unresolved, top.listed))
	listUses(missLog(), "dropped", a.dropped, c.Root)
	unresolved := map[use]string{}
	for p := range a.unresolved {
		unresolved[use{p.File, p.Line, place{Name: p.Name}}] = "a mention"
	}
	listUses(missLog(), "unresolved", unresolved, c.Root)
	return nil
}

func account(ctx context.Context, ask asker, t truth) (a accounting, err error) {
	incoming := map[place]map[graph.Place]bool{}
	for _, r := range t.References {
		if incoming[r.To] == nil {
			incoming[r.To] = map[graph.Place]bool{}
		}
		incoming[r.To][graph.Place{File: r.File, Line: r.Line}] = true
	}
	a.dropped, a.listed, a.unresolved = map[use]string{}, map[place]bool{}, map[place]bool{}
	for _, d := range t.Definitions {
		f, err := askAll(ctx, ask, d)
		if err != nil {
			return a, err
		}
		missing := maps.Clone(incoming[d.place])
		if a.truly += len(missing); len(f.Symbols) > 0 {
			a.note(d.Name, len(missing), f)
		}
		for _, r := range f.References {
			delete(missing, r.Place)
		}
		for _, p := range f.Unresolved {
			if missing[p] {
				a.asUnresolved++
			}
			delete(missing, p)
		}
		reason := absent
		if len(f.Symbols) == 0 {
			reason = lacking
		} else if f.Ambiguous {
			reason = "its name is ambiguous"
		}
		for p := range missing {
			a.dropped[use{p.File, p.Line, d.place}] = reason
		}
	}
	return a, nil
}

// askAll joins the answers for a definition's declarations. A judge takes all that bind one name in a scope for one.
func askAll(ctx context.Context, ask asker, d definition) (all answer.Findings, err error) {
	for _, d.Line = range d.Lines {
		if slices.ContainsFunc(all.Symbols, func(s graph.Symbol) bool { return s.Start <= d.Line && d.Line <= s.End }) {
			continue
		}
		switch f, err := ask(ctx, d); {
		case err != nil:
			return all, err
		case d.Line == d.Lines[0] || len(all.Symbols) == 0 && len(f.Symbols) > 0:
			all = f
		case len(f.Symbols) > 0:
			all.Symbols, all.References = append(all.Symbols, f.Symbols...), append(all.References, f.References...)
		}
	}
	return all, nil
}

func (a *accounting) note(name string, truly int, f answer.Findings) {
	a.answers = append(a.answers, answerSize{truly, len(f.References), len(f.Unresolved)})
	for _, r := range f.References {
		a.listed[place{r.File, r.Line, name}] = true
	}
	for _, p := range f.Unresolved {
		a.unresolved[place{p.File, p.Line, name}] = true
	}
}

// An asker answers as `augment refs FILE:LINE:NAME` does.
type asker func(context.Context, definition) (answer.Findings, error)

// newAsker reads the files only once.
func newAsker(ctx context.Context, m *mirror.Mirror) (asker, error) {
	root := m.Project().Root
	files, err := machine.ListFiles(ctx, root)
	if err != nil {
		return nil, err
	}
	texts, holding := map[string][]byte{}, map[string][]string{}
	for _, file := range slices.Sorted(slices.Values(files)) {
		if language.IsCode(file) {
			texts[file], _ = graph.ReadText(checkout.Join(root, file))
			for word := range mention.Words(texts[file]) {
				if known := holding[string(word)]; len(known) == 0 || known[len(known)-1] != file {
					holding[string(word)] = append(known, file)
				}
			}
		}
	}
	src := &unchanging{merge.New(root, []merge.Part{{Project: m.Project(), Source: m, Holds: m.Over(mirror.Layer{}).Holds}}, &checkout.Finder{}), map[string][]graph.Gap{}}
	return func(ctx context.Context, at definition) (answer.Findings, error) {
		if at.Name == nameless && !at.Field { // the backend may have made up a name for it
			found, err := m.Match(ctx, graph.Filter{Lines: map[string][]int{at.File: {at.Line}}, Limit: math.MaxInt})
			if err != nil || len(found.Top) == 0 {
				return answer.Findings{}, err
			}
			at.Name = found.Top[0].Name
		}
		return answer.FindUses(ctx, src, answer.UsesQuestion{
			Name: fmt.Sprintf("%s:%d:%s", at.File, at.Line, at.Name), Place: func(file string) string { return file },
			Text:    func(file string) []byte { return texts[file] },
			Holding: func(name string) ([]string, bool) { return slices.Clone(holding[name]), true },
		})
	}, nil
}

// unchanging looks for each file's gaps only once.
type unchanging struct {
	*merge.Source
	gaps map[string][]graph.Gap
}

func (u *unchanging) Gaps(ctx context.Context, files []string) (gaps []graph.Gap, err error) {
	for _, file := range files {
		if _, known := u.gaps[file]; !known {
			if u.gaps[file], err = u.Source.Gaps(ctx, []string{file}); err != nil {
				return nil, err
			}
		}
		gaps = append(gaps, u.gaps[file]...)
	}
	return gaps, nil
}
