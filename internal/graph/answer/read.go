package answer

import (
	"context"
	"errors"
	"math"
	"slices"
	"strconv"

	"graphside/internal/base/language"
	"graphside/internal/graph"
	"graphside/internal/lookup"
)

const (
	// usedNames is how many of the names in some lines are located.
	usedNames = 4
	// A definition with more users than this is mostly a well-known one, such as a logger.
	wellKnown = 40
	// One with no more lines than this holds little beyond its name.
	tiny = 3
	// A read of no more lines than this is of a chosen place.
	shortRead = 30
	// One that uses more definitions than this only surveys its file.
	manyUses = 16
)

// explainRead finds where the names in a read are defined, and the definition that it cut off.
func (f *Findings) explainRead(ctx context.Context, src graph.Source, q Question, h *hits, within *lookup.Scope) (graph.Matches, error) {
	f.Subject = Used
	if q.GapsOnly || q.Inexact || len(h.files) == 0 || !language.IsSource(h.files[0]) {
		return graph.Matches{}, nil
	}
	file, from, to := h.files[0], max(q.From, 1), q.To
	if to == 0 {
		to = math.MaxInt32
	}
	used, err := f.findUsed(ctx, src, q, within, file, from, to)
	if errors.Is(err, errors.ErrUnsupported) {
		return graph.Matches{}, nil // a live server would take the whole deadline to find what was cut off
	} else if q.To == 0 {
		return used, err
	}
	if last, err := src.Match(ctx, graph.Filter{Lines: map[string][]int{file: {to}}, Scope: within, Limit: 1}); err == nil && len(last.Top) > 0 {
		// A read that ends between two methods of a class that began earlier has cut nothing off, and a longer read
		// that is mostly of other code has only run into the definition.
		s := last.Top[0]
		if s.End > to && (s.Start >= from || graph.IsFunction(s.Label)) && (to-from < shortRead || q.shareOf(&s) >= 0.5) {
			f.CutOff = &s
		}
	}
	return used, err
}

// shareOf returns how much of a read is in the definition that it ends in.
func (q Question) shareOf(s *graph.Symbol) float64 {
	from := max(q.From, 1)
	return float64(q.To-max(s.Start, from)+1) / float64(q.To-from+1)
}

// explainDefinition does the same for the one definition that a search was for, since its text may take the place of a read.
func (f *Findings) explainDefinition(ctx context.Context, src graph.Source, q Question, within *lookup.Scope) {
	if sought := f.sought(); f.Subject == Defined && len(sought) == 1 && q.Quotes && !q.GapsOnly {
		s := sought[0]
		f.Used, _ = f.findUsed(ctx, src, q, within, s.File, s.Start, s.End) // the row stands without them
	}
}

// findUsed picks, of the definitions that some lines use and the agent cannot find, those that it will most likely seek.
func (f *Findings) findUsed(ctx context.Context, src graph.Source, q Question, within *lookup.Scope, file string, from, to int) (graph.Matches, error) {
	uses, err := src.UsedBy(ctx, file, from, to)
	uses = slices.DeleteFunc(uses, func(u graph.Use) bool {
		return u.Stale || u.File == file && u.Start <= to && u.End >= from || !within.Contains(u.File)
	})
	if len(uses) == 0 {
		return graph.Matches{}, err
	}
	// The same lines again would otherwise get the next best names.
	key := []byte("uses " + q.Known.Path(file))
	for i := range uses {
		key = strconv.AppendInt(append(key, uses[i].Name...), int64(uses[i].Start), 10)
	}
	f.UsedKey = string(key)

	// A poor name is worth its bytes only in a few lines or a small file. Least is sought from a test or a survey.
	tolerated, most := 1, min(usedNames, q.Limit)
	few := len(uses) <= usedNames && (to-from < shortRead || to == math.MaxInt32)
	if language.IsTest(file) || len(uses) > manyUses {
		tolerated = 0
	}
	var m graph.Matches
	for count, equals := range byDrawbacks(uses) {
		for _, s := range equals {
			if len(m.Top) == most || count > tolerated && (!few || s.In > wellKnown) {
				m.Total++
			} else if !q.Known.CanFind(s) {
				m.Top, m.Total = append(m.Top, *s), m.Total+1
			}
		}
	}
	slices.SortStableFunc(m.Top, graph.Compare)
	if q.Rows == 0 {
		err = addCallers(ctx, src, m.Top)
	}
	for i, s := range m.Top {
		if s.Owner != "" {
			namesakes, _ := src.Match(ctx, graph.Filter{Names: []string{lookup.Bare(s.Name)}})
			m.Top[i].Trace = &graph.Trace{HasNamesakes: namesakes.Total != 1}
		}
	}
	return m, err
}

// byDrawbacks groups the used definitions by the number of their drawbacks, and keeps their order within a group.
func byDrawbacks(uses []graph.Use) (groups [mostDrawbacks + 1][]*graph.Symbol) {
	for i := range uses {
		n := drawbacks(&uses[i])
		groups[n] = append(groups[n], &uses[i].Symbol)
	}
	return groups
}

const mostDrawbacks = 5

// drawbacks counts the signs that an agent will not look a name up.
func drawbacks(u *graph.Use) (n int) {
	isVariable := u.Label == graph.LabelVariable
	onlyNamed := !u.Called && (isVariable || graph.IsFunction(u.Label) || u.Label == graph.LabelClass) // other types cannot be called
	for _, holds := range [mostDrawbacks]bool{u.Label != graph.LabelFunction, isVariable, onlyNamed, u.In > wellKnown, u.End-u.Start < tiny} {
		if holds {
			n++
		}
	}
	return n
}

// addCallers completes the symbols of a graph.Use.
func addCallers(ctx context.Context, src graph.Source, symbols []graph.Symbol) error {
	for i, s := range symbols {
		inFile := lookup.NewScope(nil, nil).Where(func(file string) bool { return file == s.File })
		m, err := src.Match(ctx, graph.Filter{Names: []string{lookup.Bare(s.Name)}, Scope: inFile, Limit: everyCandidate})
		if err != nil {
			return err
		}
		if at := slices.IndexFunc(m.Top, func(whole graph.Symbol) bool { return whole.Handle == s.Handle }); at >= 0 {
			symbols[i] = m.Top[at]
		}
	}
	return nil
}
