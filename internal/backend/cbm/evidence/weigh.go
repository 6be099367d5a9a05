package evidence

import (
	"cmp"
	"path"
	"slices"

	"graphside/internal/backend/cbm/reply"
)

// confident is the confidence from which the graph resolved a call by more than its name.
const confident = 85

// Weigh returns the Links from a file's definitions, given its Reading and the graph's edges from it.
func (r *Reader) Weigh(file int32, reading Reading, edges []Edge) []Link {
	if reading.Minified {
		return nil
	}
	family := familyOf(r.files[file])
	claims := map[string][]Edge{}
	var links []Link
	for _, e := range edges {
		to := r.defs[e.To]
		switch {
		case !reply.IsDefinition(to.Label, r.files[to.File]) || familyOf(r.files[to.File]) != family:
		case reading.read:
			claims[to.Name] = append(claims[to.Name], e)
		default:
			links = append(links, Link{e.From, e.To, e.Line, r.byGraph(e)})
		}
	}

	near := map[int32]bool{file: true}
	for _, m := range reading.mentions {
		if m.to != unknown {
			near[r.defs[m.to].File] = true
		}
	}
	for _, m := range reading.mentions {
		if m.to != unknown {
			links = append(links, Link{m.from, m.to, m.line, settled(m)})
		}
		if m.to != unknown && !m.dynamic || m.name == unknown {
			continue
		}
		if e, ok := claimFor(m, claims[r.defs[m.name].Name]); ok && e.To != m.to {
			links = append(links, Link{m.from, e.To, m.line, r.byBoth(m, e, near[r.defs[e.To].File])})
		}
	}
	return distinct(links)
}

func settled(m mention) Kind {
	if m.call {
		return sureCall
	}
	return sureUse
}

// claimFor picks the edge that speaks of a mention: the one at its line, else one from its definition.
func claimFor(m mention, edges []Edge) (best Edge, ok bool) {
	most := -1
	for _, e := range edges {
		fit := 0
		if e.Line == m.line {
			fit += 4
		}
		if e.From == m.from {
			fit += 2
		}
		if (e.Type == Calls) == m.call {
			fit++
		}
		if fit > most {
			best, most = e, fit
		}
	}
	return best, most >= 0
}

// byBoth weighs a mention that the source leaves open with the graph's edge for it.
// near says that the file surely refers to something else in the target's file.
func (r *Reader) byBoth(m mention, e Edge, near bool) Kind {
	to := r.defs[e.To]
	file := r.files[r.defs[m.from].File]
	lang := languageOf(file)
	method := to.Label == "Method" || to.Owner != ""
	alone := r.rivals(to) == 1
	// The graph tells Go's methods apart only by package, so that its types prove less there.
	resolved := e.Type == Calls && e.Line == m.line && (e.Typed || !m.member && e.Confidence >= confident) && (lang != golang || alone)

	switch {
	case m.member && !method && (lang.imports || lang == golang), !m.member && method && !lang.implicitThis:
		return 0
	case m.dynamic:
		return when(m.call, possibleCall)
	case m.call && resolved:
		return sureCall
	case isType(to.Label):
		sibling := path.Dir(file) == path.Dir(r.files[to.File])
		return when(alone || near || sibling, use|when(m.call, Call))
	case !m.call:
		return when(e.Type == Reference || alone && isDistinctive(to.Name) && (near || !m.member), use)
	case alone && isDistinctive(to.Name) && (near || !m.member):
		return sureCall
	case isStock(to.Name):
		return 0
	case alone && (near || !m.member || isDistinctive(to.Name)):
		return likelyCall
	}
	return when(near || !m.member || isDistinctive(to.Name), possibleCall)
}

// byGraph weighs an edge from a file whose source cannot be consulted.
func (r *Reader) byGraph(e Edge) Kind {
	to := r.defs[e.To]
	alone, local := r.rivals(to) == 1, r.defs[e.From].File == to.File
	switch {
	case e.Type == Calls && e.Confidence >= confident && (e.Typed || to.Label != "Method" || alone && !isStock(to.Name)):
		return sureCall
	case e.Type == Calls && (to.Label == "Method" && isStock(to.Name)):
		return when(local, possibleCall)
	case e.Type == Calls:
		return possibleCall | when(alone, Counts)
	case e.Type == Reference || isType(to.Label):
		return use
	case to.Label == "Function":
		return 0
	}
	return when(local && !isStock(to.Name) || to.Label == "Variable" && alone && isDistinctive(to.Name), use)
}

// rivals counts the definitions that have d's name in d's language, d included.
func (r *Reader) rivals(d Def) int {
	n, family := 0, familyOf(r.files[d.File])
	for _, id := range r.named[d.Name] {
		if familyOf(r.files[r.defs[id].File]) == family {
			if n++; n > 1 {
				break
			}
		}
	}
	return n
}

func when(ok bool, k Kind) Kind {
	if ok {
		return k
	}
	return 0
}

// distinct sorts links, and drops those that repeat or that the evidence rejected.
func distinct(links []Link) []Link {
	links = slices.DeleteFunc(links, func(l Link) bool { return l.Kind == 0 })
	slices.SortFunc(links, func(a, b Link) int {
		return cmp.Or(cmp.Compare(a.From, b.From), cmp.Compare(a.To, b.To), cmp.Compare(a.Line, b.Line), cmp.Compare(a.Kind, b.Kind))
	})
	return slices.Compact(links)
}
