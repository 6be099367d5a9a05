package impact

import (
	"context"
	"regexp"
	"slices"

	"graphside/internal/graph"
	"graphside/internal/graph/mirror"
)

var (
	overrideMark = regexp.MustCompile(`^[^{=]*(@Override|\boverride)\b`)
	everyObjects = []string{"toString", "equals", "hashCode", "to_s", "inspect"}
)

// isInherited reports whether the callers of a method that is gone may now get that of a base.
func (q Question) isInherited(ctx context.Context, was *mirror.Overlay, c Change) bool {
	const mostBases = 16
	if c.Owner == "" {
		return false
	} else if overrideMark.MatchString(c.text) || slices.Contains(everyObjects, c.Name) {
		return true
	}
	// The graph may be older than the base's text, as when the method was moved there a moment ago.
	defines := func(line []byte) bool { return definedOn(line) == c.Name }
	namesakes := symbolsNamed(ctx, was, c.Name)
	classes := basesOf(ctx, was, graph.Symbol{Name: c.Owner, File: c.File})
	for i := 0; i < min(len(classes), mostBases); i++ {
		base := classes[i]
		had := slices.ContainsFunc(namesakes, func(s graph.Symbol) bool { return s.File == base.File && s.Owner == base.Name })
		if had || slices.ContainsFunc(graph.SplitLines(q.Text(base.File)), defines) {
			return true
		}
		classes = append(classes, basesOf(ctx, was, base)...)
	}
	return false
}

func basesOf(ctx context.Context, g *mirror.Overlay, class graph.Symbol) (bases []graph.Symbol) {
	facts := g.Mirror().FactsOf([]string{class.File})[class.File]
	if facts == nil {
		return nil
	}
	for _, r := range facts.Refs {
		if (r.Kind == graph.Inherits || r.Kind == graph.Implements) && facts.Defs[r.From].Name == class.Name {
			bases = append(bases, symbolsNamed(ctx, g, g.Mirror().NameOf(r.To))...)
		}
	}
	return bases
}
