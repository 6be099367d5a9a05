package block

import (
	"cmp"
	"slices"
	"strconv"
	"strings"

	"graphside/internal/graph"
	"graphside/internal/graph/answer"
	"graphside/internal/lookup"
)

// Below a listing, or a search for several words, few rows are of use.
const (
	listedRows = 3 // also for a search that hit many declarations
	broadRows  = 2
)

// farReach is how far a reach must pass twice the in-degree to be worth a mention.
const farReach = 10

// A row is one of the definitions that the findings are about.
type row struct {
	graph.Symbol
	pinned, hasTwin bool
	// line is its place and degree. details are the hits that mean it, and its other callers.
	line, details   string
	key, detailsKey string
	quote           *quote

	chosen, detailed, quoted bool
}

func (d *draft) addRows() {
	f, o := &d.f, d.o
	if f.Subject == answer.Enclosing || f.Subject == answer.Used {
		return
	}
	most, broad := len(f.Symbols), len(lookup.Texts(f.Terms)) > 1 && f.Subject == answer.Named
	if o.Brief && (f.Subject == answer.Listed || f.Subject == answer.Defined && f.Total > len(f.Symbols)) {
		most = listedRows
	} else if o.Brief && broad {
		most = broadRows
	}
	d.hasExact = slices.ContainsFunc(f.Symbols, func(s graph.Symbol) bool { return lookup.ExactAny(f.Terms, s.Name) })
	for i, s := range f.Symbols {
		r := row{Symbol: s, pinned: i == f.Pinned && lookup.ExactAny(f.Terms, s.Name), key: o.Known.PlaceKey(&s), quote: d.quoteOf(&s)}
		r.hasTwin = slices.ContainsFunc(f.Symbols, func(t graph.Symbol) bool { return t.Name == s.Name && (t.File != s.File || t.Start != s.Start) })
		if f.Subject == answer.Elsewhere {
			r.key += " elsewhere" // an agent that looks in the wrong place has lost the right one
		}
		if !o.Brief || d.isSought(&r, broad) {
			r.details, r.detailsKey = d.detailsOf(&r, i, broad)
		} else if r.hasTwin {
			r.details, r.detailsKey = hitsLine(s, o), hitsLine(s, o.absolute())
		}
		_, declared := s.Declaration(f.Shown[s.File])
		repeats := declared && !f.Unnumbered && r.details == "" && f.Subject != answer.Defined && (broad || !r.pinned)
		// Of several words, a part of one in some name is mere chance.
		chance := (broad || f.Subject == answer.Defined && d.hasExact) && !lookup.ExactAny(f.Terms, s.Name) && r.quote == nil
		if !o.Brief || !repeats && !chance && (len(d.rows) < most || r.pinned && !broad) {
			d.rows = append(d.rows, r)
		}
	}
	for i := range d.rows {
		r := &d.rows[i]
		if r.line = "\n" + name(r.Owner, r.Name) + " " + o.place(r.File, r.Start, r.End, r.Stale); !d.isUnranked() {
			r.line += degree(r.Symbol, o)
		}
		if r.details != "" {
			r.detailsKey = r.key + r.detailsKey
		}
	}
}

// isSought reports whether a search was for this very definition, so that its callers are of use.
func (d *draft) isSought(r *row, broad bool) bool {
	switch d.f.Subject {
	case answer.Listed:
		return false
	case answer.Defined:
		return len(lookup.Texts(d.f.Terms)) <= 1
	case answer.Elsewhere:
		return len(d.rows) == 0
	}
	return !broad && (lookup.ExactAny(d.f.Terms, r.Name) || d.f.Total == 1)
}

func (d *draft) detailsOf(r *row, rank int, broad bool) (text, key string) {
	for i, o := range [...]Options{d.o, d.o.absolute()} {
		if key = ""; r.hasTwin || r.Trace != nil && r.Trace.HasNamesakes && !broad {
			key = hitsLine(r.Symbol, o)
		}
		if rank < CallerRows || r.pinned {
			key += callersLine(r.Symbol, o)
		}
		if i == 0 {
			text = key
		}
	}
	return text, key
}

// dropKnownRows keeps a row whose place is known only for what else it says.
func (d *draft) dropKnownRows() (repeats int) {
	known := d.o.Known
	isNew := func(r *row) bool {
		if known.Has(r.key) {
			return false
		}
		return d.f.Subject == answer.Elsewhere || d.f.Subject == answer.Defined || !known.CanFind(&r.Symbol)
	}
	// One namesake alone would pass for the one that was meant, where no hit says which that is.
	newNames := map[string]bool{}
	for i := range d.rows {
		if r := &d.rows[i]; r.chosen && isNew(r) {
			newNames[r.Name] = true
		}
	}
	for i := range d.rows {
		r := &d.rows[i]
		r.detailed = r.detailed && r.details != "" && !known.Has(r.detailsKey)
		_, declared := r.Declaration(d.f.Shown[r.File])
		unlabelled := !declared && (r.Trace == nil || len(r.Trace.Hits) == 0)
		if r.chosen && !isNew(r) && !r.detailed && !r.quoted && !(unlabelled && newNames[r.Name] && d.f.Subject != answer.Listed) {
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
	b.Symbols, b.Named, b.Keys = append(b.Symbols, r.Symbol), b.Named+1, append(b.Keys, r.key)
	if text.WriteString(r.line); r.detailed && r.details != "" {
		text.WriteString(r.details)
		b.Keys = append(b.Keys, r.detailsKey)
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
