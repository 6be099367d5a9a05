package evidence

import (
	"cmp"
	"slices"

	"graphside/internal/graph"
)

// mostGuesses is the largest number of definitions that one call is listed under.
const mostGuesses = 4

// A weighing holds what a file's source and the graph's edges from it say, by the name referred to.
type weighing struct {
	*Reader
	file     int32
	lang     *language
	claims   map[string][]Edge
	mentions map[string][]mention
	skipped  map[place]bool
	// choices saves going through the definitions of a common name at each of its mentions.
	choices map[mention]choice
	// near holds the files that this one is known to refer to.
	near       map[int32]bool
	links      []Link
	unresolved []graph.Mention
}

// Weigh returns the Links from a file's definitions, given its Reading and the graph's edges from it,
// and the names that no sure one accounts for.
func (r *Reader) Weigh(file int32, reading Reading, edges []Edge) ([]Link, []graph.Mention) {
	if reading.Minified {
		return nil, nil
	}
	w := &weighing{
		Reader: r, file: file, lang: languageOf(r.files[file]),
		claims: map[string][]Edge{}, mentions: map[string][]mention{}, skipped: map[place]bool{},
		choices: map[mention]choice{}, near: map[int32]bool{file: true}, unresolved: reading.loose,
	}
	for _, p := range reading.skipped {
		w.skipped[p] = true
	}
	for _, m := range reading.mentions {
		name := r.defs[m.name].Name
		w.mentions[name] = append(w.mentions[name], m)
		if c := w.choiceOf(m); len(c.ids) == 1 && (c.closed || m.form == imported) {
			w.near[r.defs[c.ids[0]].File] = true
		}
	}
	for _, e := range edges {
		if to := r.defs[e.To]; r.isDefinition(to) && !r.void[e.To] && familyOf(r.files[file]) == familyOf(r.files[to.File]) {
			if w.claims[to.Name] = append(w.claims[to.Name], e); reading.declared == nil {
				w.linkOverloads(Link{From: w.holderAt(e.Line, e.From), To: e.To, Line: e.Line, Kind: w.unmatched(e, reading.read)})
			}
		}
	}
	if reading.declared != nil {
		w.weighTyped(reading)
		return distinct(w.links), w.unresolved
	}
	for _, m := range reading.mentions {
		w.account(m, w.choiceOf(m))
	}
	for _, m := range reading.borrowed {
		for _, original := range r.aliases[m.Name] {
			w.unresolved = append(w.unresolved, graph.Mention{Name: original, Line: m.Line, Means: graph.NonMember})
		}
	}
	if reading.read {
		w.linkOverrides()
		w.guessInterpolated(reading.loose)
	}
	return distinct(w.links), w.unresolved
}

// account links a mention, and leaves it unresolved unless that settles what it means.
func (w *weighing) account(m mention, c choice) {
	first := len(w.links)
	if !m.passes {
		w.weigh(m, c)
	} else if len(c.ids) == 1 {
		w.linkOverloads(Link{From: m.from, To: c.ids[0], Line: m.line, As: graph.Import, Kind: Listed | when(c.closed, Sure)})
	}
	if c.closed && len(c.ids) == 0 && !c.doubted || c.foreign || slices.ContainsFunc(w.links[first:], func(l Link) bool { return l.Kind&Sure != 0 }) {
		return
	}
	unresolved := graph.Mention{Name: w.defs[m.name].Name, Line: m.line}
	switch isMember := m.form == member || m.form == scoped; {
	case w.lang.packages && isMember && m.module == noWord && !w.embedded[unresolved.Name]:
		unresolved.Means = graph.Member
	case !isMember && !w.lang.implicitThis && (w.lang != python || m.form != unbound):
		unresolved.Means = graph.NonMember
	}
	w.unresolved = append(w.unresolved, unresolved)
}

// unmatched weighs an edge that no mention speaks of, and returns zero for any other. The graph
// has a parser and we have only a lexer, so that finding no call is no reason to drop one.
func (w *weighing) unmatched(e Edge, read bool) Kind {
	name := w.defs[e.To].Name
	switch {
	case !read, e.Type == Calls && w.skipped[place{w.named[name][0], e.Line}]:
		return w.byGraph(e)
	case e.Line == 0 || e.Confidence < confident || slices.ContainsFunc(w.mentions[name], e.isAt):
		return 0
	}
	// The name is not on that line at all. In Go the line is that of a merged namesake's file.
	return when(!w.lang.packages, possibleCall)
}

// weigh adds the links of one mention.
func (w *weighing) weigh(m mention, c choice) {
	name := w.defs[m.name].Name
	e, claimed := claimFor(m, w.claims[name])
	// The graph also knows the calls that have no parentheses.
	if claimed && e.Type == Calls && e.Line == m.line && !m.call {
		m.call = !slices.ContainsFunc(w.mentions[name], func(other mention) bool { return other.call && e.isAt(other) })
	}
	switch {
	case c.closed && len(c.ids) == 0:
		return
	case c.closed && len(c.ids) == 1:
		w.link(m, c.ids[0], sureCall)
		return
	case c.favoured && m.call && (!claimed || !w.isResolved(m, e, m.form == member, false)):
		w.link(m, c.ids[0], likelyCall)
		return
	case claimed && slices.Contains(c.ids, e.To):
		kind := w.byBoth(m, e, len(c.ids) == 1)
		if w.link(m, e.To, kind); kind&Sure != 0 {
			return
		}
	case claimed && e.isAt(m) && e.Confidence >= confident:
		// The word before the dot may name a module whose directory is called something else.
		ofModule := m.module != noWord && m.owner == noWord && len(c.ids) == 0 && !w.defs[e.To].isMethod() && !w.nested[e.To]
		w.link(m, e.To, possibleCall|when(ofModule && e.Confidence > followed, sureCall))
		fallthrough
	default:
		if len(c.ids) == 1 {
			w.link(m, c.ids[0], w.byName(m, w.defs[c.ids[0]]))
		}
	}
	// One of these is meant, and nothing shows which.
	isTelling := !w.lang.showsScope() && (c.closed || m.form == member && m.call && isDistinctive(name))
	if len(c.ids) > 1 && len(c.ids) <= mostGuesses && (isTelling || w.lang.showsScope() && (c.closed || m.form == imported)) {
		for _, id := range c.ids {
			w.link(m, id, when(!claimed || id != e.To, possibleCall))
		}
	}
}

// link takes the Kind of a call, and makes a use of it where the mention is no call or only converts to a type.
func (w *weighing) link(m mention, to int32, kind Kind) {
	label := w.defs[to].Label
	onObject := m.form == member && m.receiver.Value() != "super" || m.form == bare && w.lang.implicitThis
	l := Link{From: m.from, To: to, Line: m.line, Kind: kind, Virtual: kind&Sure != 0 && onObject}
	if m.inherits && isType(label) {
		l.As = graph.Inherits
	}
	// Ruby calls a method by naming it.
	isCall := m.call || w.lang == ruby && graph.IsFunction(label)
	if !isCall || m.inherits || label == "Interface" || label == "Type" || isType(label) && w.lang == golang {
		l.Kind = kind&^Call | when(kind == possibleCall && (m.inherits || w.lang == ruby), Listed)
	}
	w.linkOverloads(l)
}

// isAt says that a call's edge is of a mention's line. The graph gives the line on which a chain begins.
func (e Edge) isAt(m mention) bool { return e.Type == Calls && m.first <= e.Line && e.Line <= m.line }

// claimFor picks the edge that speaks of a mention: the one at its line, else one from its definition.
func claimFor(m mention, edges []Edge) (best Edge, ok bool) {
	most := -1
	for _, e := range edges {
		fit := 0
		if e.isAt(m) {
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

// distinct sorts links, and drops those that repeat or that the evidence rejected. Bases come
// first and stay as they are written, since their order decides whose method a class has.
func distinct(links []Link) []Link {
	var bases []Link
	links = slices.DeleteFunc(links, func(l Link) bool {
		if l.As == graph.Inherits && l.Kind != 0 && !slices.Contains(bases, l) {
			bases = append(bases, l)
		}
		return l.Kind == 0 || l.As == graph.Inherits
	})
	slices.SortFunc(links, func(a, b Link) int {
		return cmp.Or(cmp.Compare(a.From, b.From), cmp.Compare(a.To, b.To), cmp.Compare(a.Line, b.Line), cmp.Compare(a.Kind, b.Kind), cmp.Compare(a.As, b.As))
	})
	return append(bases, slices.Compact(links)...)
}
