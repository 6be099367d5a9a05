package block

import (
	"cmp"
	"fmt"
	"slices"
	"strconv"
	"strings"

	"graphside/internal/graph"
	"graphside/internal/graph/answer"
	"graphside/internal/lookup"
)

const (
	// Below a listing or a search that hit many declarations, few rows are of use, and fewer below a broad search.
	fewRows   = 3
	broadRows = 2
	// farReach is how far a reach must pass twice the in-degree to be worth a mention.
	farReach = 10
)

// A fact is a part of the text, and the key by which a reader is known to have it.
type fact struct{ text, key string }

// A row is one of the definitions that the findings are about.
type row struct {
	graph.Symbol
	// exact says that the search spells its name, and declared that it hit its declaration.
	exact, declared, pinned, hasTwin bool

	place, hits, callers fact
	quote                *quote

	chosen, detailed, quoted bool
}

func (d *draft) addRows() {
	f := &d.f
	if f.Subject == answer.Enclosing || f.Subject == answer.Used {
		return
	}
	all := make([]row, len(f.Symbols))
	for i, s := range f.Symbols {
		r := &all[i]
		r.Symbol, r.exact, r.quote = s, lookup.ExactAny(f.Terms, s.Name), d.quoteOf(&s)
		_, r.declared = s.Declaration(f.Shown[s.File])
		r.pinned = r.exact && i == f.Pinned
		r.hasTwin = slices.ContainsFunc(f.Symbols, func(t graph.Symbol) bool { return t.Name == s.Name && (t.File != s.File || t.Start != s.Start) })
	}
	for i := range all {
		if r := &all[i]; !d.o.Brief || d.isWorthARow(r, all) {
			d.rows = append(d.rows, *r)
		}
	}
	for i := range d.rows {
		d.describe(&d.rows[i], i)
	}
}

// isBroad reports whether a search is for several words, which are not just the names of a few definitions, and found much.
func isBroad(f *answer.Findings) bool {
	const fewHits = 6
	words, hits := len(lookup.Texts(f.Terms)), 0
	for _, lines := range f.Shown {
		hits += len(lines)
	}
	return words > 1 && (hits == 0 || hits > fewHits) && (words > fewRows || slices.ContainsFunc(f.Terms, func(t lookup.Term) bool {
		return !slices.ContainsFunc(f.Symbols, func(s graph.Symbol) bool { return t.Exact(s.Name) })
	}))
}

// isWorthARow decides for a block below a result.
func (d *draft) isWorthARow(r *row, all []row) bool {
	f := &d.f
	isLabelled := r.hasTwin && r.Trace != nil && len(r.Trace.Hits) > 0
	isNews := !r.declared || f.Unnumbered || isLabelled
	switch {
	case f.Subject == answer.Listed:
		return len(d.rows) < fewRows
	case f.Subject == answer.Defined:
		sought := r.exact || !slices.ContainsFunc(all, func(other row) bool { return other.exact && other.declared })
		return r.quote != nil || r.pinned || sought && (f.Total == len(all) || len(d.rows) < fewRows)
	case f.Subject == answer.Named && d.broad: // a part of one of the words in some name is mere chance
		return r.exact && isNews && len(d.rows) < broadRows
	}
	return r.pinned || isNews || f.Total <= fewRows
}

// describe gives a row its texts. Callers are for the definitions that a search was for.
func (d *draft) describe(r *row, rank int) {
	f, o := &d.f, d.o
	r.place = fact{"\n" + name(r.Owner, r.Name) + " " + o.place(r.File, r.Start, r.End, r.Stale), o.Known.PlaceKey(&r.Symbol)}
	if !d.isUnranked() {
		r.place.text += degree(r.Symbol, o)
	}
	sought := false
	switch f.Subject {
	case answer.Named:
		sought = !d.broad && (r.exact || f.Total == 1)
	case answer.Defined:
		sought = len(lookup.Texts(f.Terms)) <= 1 || rank == 0 && f.Total <= 2
	case answer.Elsewhere:
		sought = rank == 0
		r.place.key += " elsewhere" // an agent that looks in the wrong place has lost the right one
	default:
	}
	if r.Trace != nil && len(r.Trace.Hits) > 0 && (r.hasTwin || sought && r.Trace.HasNamesakes) {
		r.hits = fact{hitsLine(r.Symbol, o), r.place.key + hitsLine(r.Symbol, o.absolute())}
	}
	// Where the result shows every caller there is no text, and the reader knows them all the same.
	if (sought || !o.Brief) && (rank < CallerRows || r.pinned) {
		r.callers = fact{callersLine(r.Symbol, o), fmt.Sprint(o.Known.PlaceKey(&r.Symbol), " callers ", r.CallerCount, r.UnresolvedCount)}
		if r.Trace != nil {
			r.callers.key += fmt.Sprint(" ", r.Trace.CallerSum)
		}
	}
}

// dropKnownRows keeps a row whose place is known only for what else it says.
func (d *draft) dropKnownRows() (repeats int) {
	known, subject := d.o.Known, d.f.Subject
	isNew := func(r *row) bool {
		// Some tools always add context, and the searched name gets its row with them as it would without.
		inContext := r.pinned && graph.InRanges(d.f.Context[r.File], r.Start)
		return !known.Has(r.place.key) && (subject == answer.Elsewhere || subject == answer.Defined || inContext || !known.CanFind(&r.Symbol))
	}
	newNames := map[string]bool{}
	for i := range d.rows {
		r := &d.rows[i]
		newNames[r.Name] = newNames[r.Name] || r.chosen && isNew(r)
		for _, detail := range [...]*fact{&r.hits, &r.callers} {
			if !r.detailed || known.Has(detail.key) {
				*detail = fact{}
			}
		}
	}
	for i := range d.rows {
		r := &d.rows[i]
		// Where no hit says which namesake it means, the new one alone would pass for that.
		unlabelled := subject != answer.Listed && !r.declared && (r.Trace == nil || len(r.Trace.Hits) == 0)
		needed := isNew(r) || r.hits.text+r.callers.text != "" || r.quoted || unlabelled && newNames[r.Name]
		if r.chosen && !needed {
			r.chosen, repeats = false, repeats+1
		}
	}
	return repeats
}

func (d *draft) inTextOrder() []row {
	if !d.isUnranked() {
		return d.rows
	}
	return slices.SortedStableFunc(slices.Values(d.rows), func(a, b row) int { return cmp.Or(strings.Compare(a.File, b.File), a.Start-b.Start) })
}

func (r *row) write(b *Block, text *strings.Builder) {
	if !r.chosen {
		return
	}
	b.Symbols, b.Named = append(b.Symbols, r.Symbol), b.Named+1
	for i, f := range [...]fact{r.place, r.hits, r.callers} {
		if f.key != "" && (i == 0 || r.detailed) {
			text.WriteString(f.text)
			b.Keys = append(b.Keys, f.key)
		}
	}
	if r.quoted {
		r.quote.write(b, text)
	}
}

// degree gives the reach only where a change would go much further than the direct users.
func degree(s graph.Symbol, o Options) string {
	text := " in " + strconv.Itoa(s.In)
	if s.In == 0 {
		text += " recorded" // the graph may have missed a use
	}
	if !o.Live && s.Reach >= 2*s.In+farReach {
		text += ", reach " + strconv.Itoa(s.Reach)
	}
	return text
}
