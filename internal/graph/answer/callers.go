package answer

import (
	"context"
	"slices"
	"strconv"
	"strings"

	"graphside/internal/base/language"
	"graphside/internal/graph"
	"graphside/internal/lookup"
)

// A CallersQuestion asks who calls a name, within Depth hops. The name is Name, Owner.Name or
// package.Name, and may have FILE: or FILE:LINE: before it.
type CallersQuestion struct {
	Name  string
	Depth int
	// Allowed holds the files that the user wants to hear of; nil is all.
	Allowed *lookup.Scope
	// Place returns the graph's path for a FILE that the user named, or that FILE as it is.
	Place func(file string) string
	// Near is the module that the user works in, or empty. Its definitions hide their namesakes.
	Near string
	// Apart reports whether two files are in different graphs.
	Apart func(a, b string) bool
	// Text is as in a Question.
	Text func(file string) []byte
	// Mentions returns the files in whose text a name occurs, which may call it from a gap.
	Mentions func(name string) []string
}

// FindCallers finds the definitions that a name stands for and, if there is just one, all its callers.
func FindCallers(ctx context.Context, src graph.Source, q CallersQuestion) (Findings, error) {
	t := parseTarget(q.Name)
	if t.file != "" {
		t.file = q.Place(t.file)
	}
	f := Findings{Terms: []lookup.Term{{Text: t.name, Start: true, End: true}}}
	const everyCandidate = 5000
	m, err := src.Match(ctx, graph.Filter{Terms: f.Terms, Scope: q.Allowed, Limit: everyCandidate})
	if err != nil {
		return Findings{}, err
	}
	f.Symbols = prefer(t.narrow(m.Top), func(s graph.Symbol) bool { return strings.HasPrefix(s.File, q.Near+"/") })
	f.Total = len(f.Symbols)
	f.AtLeast = m.AtLeast
	var files, apart []string
	for i := range f.Symbols {
		s := &f.Symbols[i]
		if s.Callers = nil; f.Total == 1 {
			if s.Callers, err = src.Callers(ctx, *s, q.Depth); err != nil {
				return Findings{}, err
			}
			s.Callers = slices.DeleteFunc(s.Callers, func(c graph.Caller) bool { return !q.Allowed.Contains(c.File) })
			if f.Unresolved, err = src.Unresolved(ctx, *s); err != nil {
				return Findings{}, err
			}
			f.Unresolved = slices.DeleteFunc(f.Unresolved, func(p graph.Place) bool { return !q.Allowed.Contains(p.File) })
		}
		files = append(files, s.File)
		for _, c := range s.Callers {
			files = append(files, c.File)
		}
	}
	if f.Total <= 1 {
		for _, file := range q.Mentions(t.name) {
			if language.IsSource(file) && q.Allowed.Contains(file) && (f.Total == 0 || language.Family(file) == language.Family(f.Symbols[0].File)) {
				if files = append(files, file); f.Total == 1 && q.Apart(f.Symbols[0].File, file) {
					apart = append(apart, file)
				}
			}
		}
	}
	slices.Sort(files)
	gaps, err := src.Gaps(ctx, slices.Compact(files))
	if err != nil {
		return Findings{}, err
	}
	stale := staleFiles(gaps)
	f.sift(stale, q.Text)
	f.Gaps = slices.DeleteFunc(gaps, func(g graph.Gap) bool {
		// The new lines of a file that was checked matter only where they hold the name, and those are listed.
		return stale[g.File] && g.Kind != graph.Stale || g.Checked && len(g.Ranges) > 0 && f.Total > 0 || slices.Contains(apart, g.File)
	})
	f.addUnseen(q.Allowed)
	for _, file := range slices.Backward(apart) {
		f.Gaps = slices.Insert(f.Gaps, 0, graph.Gap{File: file, Kind: graph.Separate})
	}
	return f, nil
}

type target struct {
	file            string
	line            int
	qualifier, name string
}

// Go spells a method (*Store).Save.
var qualifierSpellings = strings.NewReplacer("(", "", ")", "", "*", "")

func parseTarget(text string) (t target) {
	text = strings.ReplaceAll(text, "::", ".")
	if i := strings.LastIndexByte(text, ':'); i >= 0 {
		t.file, text = strings.TrimPrefix(text[:i], "./"), text[i+1:]
		if j := strings.LastIndexByte(t.file, ':'); j >= 0 {
			if line, err := strconv.Atoi(t.file[j+1:]); err == nil {
				t.file, t.line = t.file[:j], line
			}
		}
	}
	parts := strings.Split(qualifierSpellings.Replace(text), ".")
	if t.name = lookup.Bare(parts[len(parts)-1]); len(parts) > 1 {
		t.qualifier = parts[len(parts)-2]
	}
	return t
}

func (t target) narrow(symbols []graph.Symbol) []graph.Symbol {
	symbols = slices.DeleteFunc(symbols, func(s graph.Symbol) bool {
		return t.file != "" && !strings.HasSuffix("/"+s.File, "/"+t.file) || t.line > 0 && (t.line < s.Start || t.line > s.End)
	})
	// A whole path names one file, though longer paths may end the same way.
	symbols = prefer(symbols, func(s graph.Symbol) bool { return s.File == t.file })
	if t.qualifier == "" {
		return symbols
	}
	symbols = slices.DeleteFunc(symbols, func(s graph.Symbol) bool {
		stem, _, _ := strings.Cut(s.File[strings.LastIndexByte(s.File, '/')+1:], ".")
		return s.Owner != t.qualifier && stem != t.qualifier && !strings.Contains("/"+s.File, "/"+t.qualifier+"/")
	})
	symbols = prefer(symbols, func(s graph.Symbol) bool { return s.Owner == t.qualifier })
	return prefer(symbols, func(s graph.Symbol) bool { return s.Owner == "" })
}

// prefer keeps the symbols that are good, unless none is.
func prefer(symbols []graph.Symbol, good func(graph.Symbol) bool) []graph.Symbol {
	if !slices.ContainsFunc(symbols, good) {
		return symbols
	}
	return slices.DeleteFunc(symbols, func(s graph.Symbol) bool { return !good(s) })
}
