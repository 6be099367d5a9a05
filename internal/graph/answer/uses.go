package answer

import (
	"context"
	"maps"
	"slices"
	"strings"

	"graphside/internal/base/language"
	"graphside/internal/graph"
	"graphside/internal/lookup"
)

// A UsesQuestion asks what refers to a name. That is Name, Owner.Name or package.Name, and may
// have FILE: or FILE:LINE: before it.
type UsesQuestion struct {
	Name string
	// Depth is how many hops of callers are wanted beside the references.
	Depth int
	// Allowed holds the files that the user wants to hear of; nil is all.
	Allowed *lookup.Scope
	// Place returns the graph's path for a FILE that the user named, or that FILE as it is.
	Place func(file string) string
	// Near is the module that the user works in, or empty. Its definitions hide their namesakes.
	Near string
	// Text returns the content of one of the graph's files, or nil.
	Text func(file string) []byte
	// Holding returns the files of code in whose text a name occurs, and whether it has read them all.
	Holding func(name string) (files []string, complete bool)
}

// everyCandidate is the limit of a match that must find all the definitions of a name.
const everyCandidate = 5000

// Graphs are those of one question, merged.
type Graphs interface {
	graph.Source
	// Apart reports whether two files are in different graphs.
	Apart(a, b string) bool
	// Accounts reports whether the graph of the file home has recorded the unresolved mentions of another, outside its gaps.
	Accounts(ctx context.Context, home, file string) bool
}

// Uses are those of one definition, or of the overloads of one function.
type Uses struct {
	// Ambiguous says that the name stands for several definitions, so that none has been looked into.
	Ambiguous  bool
	References []graph.Reference
	// Unresolved are the other lines that may refer to it. Without a definition, they are all that hold the name.
	Unresolved []graph.Place
	// Fields counts those that the name would stand for if no other definition had it, and Namesakes all that have it.
	Fields, Namesakes int
}

// FindUses finds the definitions that a name stands for and, unless it is ambiguous, accounts for
// each line that holds it.
func FindUses(ctx context.Context, src Graphs, q UsesQuestion) (Findings, error) {
	var f Findings
	var namesakes []graph.Symbol
	for i, t := range readings(q.Name) {
		if t.file != "" {
			t.file = q.Place(t.file)
		}
		chosen, all, err := choose(ctx, src, q, t)
		if err != nil {
			return Findings{}, err
		} else if i == 0 || chosen.Total > 0 {
			f, namesakes = chosen, all
		}
		if f.Total > 0 {
			break
		}
	}
	name := f.Terms[0].Text
	var holding []string
	if !f.Ambiguous {
		if err := f.gather(ctx, src, q); err != nil {
			return Findings{}, err
		}
		var complete bool
		holding, complete = q.Holding(name)
		holding, f.Cut = slices.DeleteFunc(holding, func(file string) bool { return !f.mayBeUsedIn(file) || !q.Allowed.Contains(file) }), !complete
	}
	gaps, err := src.Gaps(ctx, f.filesWith(holding))
	if err != nil {
		return Findings{}, err
	}
	stale := staleFiles(gaps)
	if f.sift(stale, q.Text); !f.Ambiguous {
		a := audit{Findings: &f, src: src, text: q.Text, name: name, namesakes: namesakes, doubted: maps.Clone(stale)}
		if err := a.run(ctx, holding, gaps); err != nil {
			return Findings{}, err
		}
	}
	f.noteGaps(src, q, holding, slices.DeleteFunc(gaps, func(g graph.Gap) bool { return stale[g.File] && g.Kind != graph.Stale }))
	return f, nil
}

// choose finds a target's symbols, and all the definitions of its name. A field is chosen only if nothing else fits.
func choose(ctx context.Context, src graph.Source, q UsesQuestion, t target) (f Findings, namesakes []graph.Symbol, err error) {
	f.Terms = []lookup.Term{{Text: t.name, Start: true, End: true}}
	others, err := src.Match(ctx, graph.Filter{Terms: f.Terms, Scope: q.Allowed, Limit: everyCandidate})
	if err != nil {
		return f, nil, err
	}
	fields, err := src.Match(ctx, graph.Filter{Names: []string{t.name}, Fields: true, Scope: q.Allowed, Limit: everyCandidate})
	if err != nil {
		return f, nil, err
	}
	namesakes = slices.Concat(others.Top, fields.Top)
	fitting := t.narrow(slices.Clone(namesakes))
	f.Symbols = prefer(slices.Clone(fitting), func(s graph.Symbol) bool { return s.Label != graph.LabelField })
	f.Fields, f.Namesakes = len(fitting)-len(f.Symbols), len(namesakes)
	f.Symbols = prefer(f.Symbols, func(s graph.Symbol) bool { return strings.HasPrefix(s.File, q.Near+"/") })
	for i := range f.Symbols {
		f.Symbols[i].Callers = nil
	}
	f.Total, f.AtLeast, f.Ambiguous = len(f.Symbols), others.AtLeast, isAmbiguous(f.Symbols)
	return f, namesakes, nil
}

// gather takes what the graph has recorded of each symbol.
func (f *Findings) gather(ctx context.Context, src graph.Source, q UsesQuestion) error {
	for i := range f.Symbols {
		s := &f.Symbols[i]
		refs, err := src.References(ctx, *s)
		if err != nil {
			return err
		}
		unresolved, err := src.Unresolved(ctx, *s)
		if err != nil {
			return err
		}
		f.References, f.Unresolved = append(f.References, refs...), append(f.Unresolved, unresolved...)
		if q.Depth == 0 {
			continue
		}
		if s.Callers, err = src.Callers(ctx, *s, q.Depth); err != nil {
			return err
		}
		s.CallerCount, s.UnsureCount = 0, 0
		for _, c := range s.Callers {
			if c.Hop == 1 {
				if s.CallerCount++; !c.Sure {
					s.UnsureCount++
				}
			}
		}
		s.Callers = slices.DeleteFunc(s.Callers, func(c graph.Caller) bool { return !q.Allowed.Contains(c.File) })
	}
	f.References = graph.SortReferences(slices.DeleteFunc(f.References, func(r graph.Reference) bool { return !q.Allowed.Contains(r.File) }))
	f.Unresolved = slices.DeleteFunc(f.Unresolved, func(p graph.Place) bool { return !q.Allowed.Contains(p.File) })
	return nil
}

// filesWith returns some files and all that the findings name, each once.
func (f *Findings) filesWith(others []string) []string {
	files := slices.Clone(others)
	for _, s := range f.Symbols {
		files = append(files, s.File)
		for _, c := range s.Callers {
			files = append(files, c.File)
		}
	}
	for _, r := range f.References {
		files = append(files, r.File)
	}
	slices.Sort(files)
	return slices.Compact(files)
}

// noteGaps puts first the files that another graph holds.
func (f *Findings) noteGaps(src Graphs, q UsesQuestion, holding []string, gaps []graph.Gap) {
	var separate []graph.Gap
	apart := map[string]bool{}
	for _, file := range holding {
		if len(f.Symbols) > 0 && language.IsSource(file) && src.Apart(f.Symbols[0].File, file) {
			separate, apart[file] = append(separate, graph.Gap{File: file, Kind: graph.Separate}), true
		}
	}
	// The audit has listed what is in doubt in a file that was checked.
	f.Gaps = slices.DeleteFunc(gaps, func(g graph.Gap) bool { return apart[g.File] || g.Checked && len(g.Ranges) > 0 && f.Total > 0 })
	f.addUnseen(q.Allowed)
	f.Gaps = append(separate, f.Gaps...)
}
