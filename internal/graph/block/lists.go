package block

import (
	"slices"
	"strconv"
	"strings"

	"graphside/internal/graph"
	"graphside/internal/graph/answer"
)

// Below a result, this many of the definitions around its hits are named. Of a result with many, fewer are of use.
const (
	aroundFew  = 4
	aroundMany = 2
	manyAround = 12
)

// A list gives the ranges of some definitions in one line.
type list struct {
	lead  string
	items []item
	// total counts the definitions that there are, and chosen those of the items that have room.
	total, chosen int
	// atLeast says that total is a lower bound.
	atLeast bool
	// isSubject says that the findings are about these.
	isSubject bool
	// quote, if set, follows the line.
	quote  *quote
	quoted bool
}

type item struct {
	graph.Symbol
	// bare leaves out the owner.
	bare bool
	keys []string
	// known says that the reader need not be told, and dropped that it will not be.
	known, dropped bool
}

func (d *draft) addLists() {
	f, known := &d.f, d.o.Known
	around, used := f.Around, f.Used
	switch f.Subject {
	case answer.Enclosing:
		around = graph.Matches{Top: f.Symbols, Total: f.Total, AtLeast: f.AtLeast}
	case answer.Used:
		used = graph.Matches{Top: f.Symbols, Total: f.Total}
	}

	d.around = list{lead: "hits are in ", total: around.Total, atLeast: around.AtLeast, isSubject: f.Subject == answer.Enclosing}
	for _, s := range around.Top {
		if d.o.Brief && len(d.around.items) == d.mostAround(around.Total) {
			break
		}
		place := known.PlaceKey(&s)
		holds := []byte(place + " holds")
		for _, hit := range graph.Between(f.Shown[s.File], s.Start, s.End) {
			holds = strconv.AppendInt(append(holds, ' '), int64(hit.Line), 10)
		}
		key := string(holds)
		d.around.items = append(d.around.items, item{Symbol: s, keys: []string{place, key}, known: known.Has(key) || known.HasRead(&s)})
	}

	d.used = list{lead: "defined: ", total: used.Total, isSubject: f.Subject == answer.Used}
	for _, s := range used.Top {
		// The lines have the name without its owner, which is needed only beside a namesake.
		d.used.items = append(d.used.items, item{
			Symbol: s, bare: s.Trace != nil && !s.Trace.HasNamesakes, keys: []string{known.PlaceKey(&s), f.UsedKey},
			known: known.Has(f.UsedKey) || known.CanFind(&s),
		})
	}

	if s := f.CutOff; s != nil {
		d.cutOff = list{lead: "cut off: ", total: 1, isSubject: true, quote: d.quoteOf(s)}
		d.cutOff.items = []item{{Symbol: *s, keys: []string{known.PlaceKey(s)}, known: known.Has(known.PlaceKey(s)) || known.HasSeenEnd(s)}}
	}
}

func (d *draft) mostAround(total int) int {
	switch {
	case total > manyAround && (d.broad || len(d.rows) > 0):
		return 0
	case total > manyAround || d.broad:
		return aroundMany
	}
	return aroundFew
}

func (l *list) dropKnown() (repeats int) {
	for i := range l.items[:l.chosen] {
		if it := &l.items[i]; it.known && (l.quote == nil || !l.quoted) {
			it.dropped, repeats = true, repeats+1
		}
	}
	return repeats
}

// write leaves out the path of a definition that is in the same file as the one before.
func (l *list) write(b *Block, text *strings.Builder, o Options) {
	items := slices.DeleteFunc(slices.Clone(l.items[:l.chosen]), func(it item) bool { return it.dropped })
	if len(items) == 0 {
		return
	}
	text.WriteString("\n" + l.lead)
	for i, it := range items {
		place := o.place(it.File, it.Start, it.End, it.Stale)
		if i > 0 {
			if text.WriteString(", "); it.File == items[i-1].File && !it.Stale && it.Start > 0 {
				place = ":" + span(it.Start, it.End)
			}
		}
		if it.bare {
			text.WriteString(name("", it.Name) + " " + place)
		} else {
			text.WriteString(name(it.Owner, it.Name) + " " + place)
		}
		if b.Named, b.Keys = b.Named+1, append(b.Keys, it.keys...); l.isSubject {
			b.Symbols = append(b.Symbols, it.Symbol)
		}
	}
	if l.total > l.chosen && l.atLeast {
		text.WriteString(", at least " + strconv.Itoa(l.total-l.chosen) + " more")
	} else if l.total > l.chosen {
		text.WriteString(", " + strconv.Itoa(l.total-l.chosen) + " more")
	}
	if l.quoted && l.quote != nil {
		l.quote.write(b, text)
	}
}
