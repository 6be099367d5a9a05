package impact

import (
	"cmp"
	"regexp"
	"slices"

	"graphside/internal/graph"
	"graphside/internal/graph/carry"
	"graphside/internal/graph/mention"
)

// guessOutlines stands in for a compiler. It carries the graph's definitions over to both sides of
// each edit. The graph may be older or newer than either, so it adds the changed lines that look like definitions.
func guessOutlines(q Question) graph.Review {
	r := graph.Review{Before: graph.Side{Outlines: map[string]graph.Outline{}}, After: graph.Side{Outlines: map[string]graph.Outline{}}}
	for _, e := range q.Edits {
		if e.Before == e.After {
			continue
		}
		facts := &graph.Facts{Path: e.Path}
		if was := q.Was(e.Path); was != nil {
			facts = cmp.Or(was.Mirror().FactsOf([]string{e.Path})[e.Path], facts)
		}
		moves := movesOf(e)
		r.Before.Outlines[e.Path] = guessOutline(facts, e.Before, moves.Now)
		r.After.Outlines[e.Path] = guessOutline(facts, e.After, moves.Was)
	}
	return r
}

func guessOutline(facts *graph.Facts, content graph.Content, otherSide func(line int) int) (o graph.Outline) {
	if !content.Exists {
		return o
	}
	text := []byte(content.Text)
	o.Defs = carry.Over(&graph.Facts{Path: facts.Path, Text: facts.Text, Defs: facts.Defs}, text, noNames{}).Defs
	defined := map[string][]int{}
	for i, line := range graph.SplitLines(text) {
		if name := definedOn(line); name != "" {
			defined[name] = append(defined[name], i+1)
		}
	}
	known := map[string]bool{}
	for _, d := range o.Defs {
		known[d.Name] = true
	}
	for name, lines := range defined {
		if line := int32(lines[0]); !known[name] && slices.Contains(mention.Of(facts.Path, text, name), lines[0]) {
			// An overload on a line that has stayed keeps the name defined.
			stayed := slices.ContainsFunc(lines, func(n int) bool { return otherSide(n) > 0 })
			o.Defs = append(o.Defs, graph.Def{Name: name, Start: line, End: line, Doubted: stayed})
		}
	}
	slices.SortStableFunc(o.Defs, func(a, b graph.Def) int { return int(a.Start - b.Start) })
	return o
}

var (
	byKeyword = regexp.MustCompile(`^\s*(?:[\w()]+\s+)*?(?:def|fn|fun|func|function|class|struct|interface|enum|trait|module|record)\s+(?:self\.)?([\pL_][\pL\pN_]*)`)
	byType    = regexp.MustCompile(`^\s*([\w<>\[\],.?*&:]+)(?:\s+[\w<>\[\],.?*&:]+)*\s+[*&]*([\pL_][\pL\pN_]*)\([^;]*(?:\{|\{.*\}|=>.*;)$`)
	statement = regexp.MustCompile(`^(?:return|new|else|if|while|for|match|switch|case|throw|await|yield|let|unless)$`)
)

// definedOn returns the name that a line seems to define, or "".
func definedOn(line []byte) string {
	if m := byKeyword.FindSubmatch(line); m != nil {
		return string(m[1])
	} else if m := byType.FindSubmatch(line); m != nil && !statement.Match(m[1]) {
		return string(m[2])
	}
	return ""
}

type noNames struct{}

func (noNames) NameOf(graph.ID) string { return "" }
func (noNames) CountNamed(string) int  { return 0 }
