package mirror

import (
	"cmp"
	"encoding/binary"
	"slices"
	"sort"
	"strings"
	"unicode"
	"unicode/utf8"

	"graphside/internal/lookup"
)

// A suffix is a definition and an offset into its name. Sorted by their text, the suffixes
// that start with a term are one run, which is read without looking at a name.
type suffix uint32

// maxSuffixed is the longest name whose offsets fit. Longer ones are tried one by one.
const maxSuffixed = 1 << 8

func (s suffix) node() uint32 { return uint32(s) / maxSuffixed }
func (s suffix) offset() int  { return int(s) % maxSuffixed }

func (m *Mirror) text(s suffix) string { return m.name(s.node())[s.offset():] }

func (m *Mirror) sortSuffixes() []suffix {
	each := func(visit func(first byte, s suffix)) {
		for id := range uint32(m.Listed) {
			name := m.name(id)
			for i := 0; i < len(name) && len(name) <= maxSuffixed; i++ {
				visit(name[i], suffix(id*maxSuffixed+uint32(i)))
			}
		}
	}
	var next [257]int
	each(func(first byte, _ suffix) { next[int(first)+1]++ })
	for i := 1; i < len(next); i++ {
		next[i] += next[i-1]
	}
	starts, all := next, make([]suffix, next[256])
	each(func(first byte, s suffix) {
		all[next[first]] = s
		next[first]++
	})

	// Most comparisons are settled by a key of eight bytes, which spares a visit to the names.
	type keyed struct {
		key uint64
		s   suffix
	}
	var keys []keyed
	for first := range 256 {
		run := all[starts[first]:starts[first+1]]
		keys = keys[:0]
		for _, s := range run {
			var key [8]byte
			copy(key[:], m.text(s)[1:])
			keys = append(keys, keyed{binary.BigEndian.Uint64(key[:]), s})
		}
		slices.SortFunc(keys, func(a, b keyed) int {
			if a.key != b.key {
				return cmp.Compare(a.key, b.key)
			}
			return strings.Compare(m.text(a.s), m.text(b.s))
		})
		for i, k := range keys {
			run[i] = k.s
		}
	}
	return all
}

// withTerm adds the definitions whose name a term matches.
func (m *Mirror) withTerm(t lookup.Term, found bitset) {
	// Only a term with wildcards asks for more than its text.
	plain := t == lookup.Term{Text: t.Text, Fold: t.Fold, Start: t.Start, End: t.End}
	add := func(id uint32) {
		if plain || !found.has(id) && t.Match(m.name(id)) {
			found.add(id)
		}
	}
	if t.Start || t.Text == "" {
		m.eachNamed(t, add)
		return
	}
	text := func(i int) string { return m.text(m.suffixes[i]) }
	sorted{text, t}.runs(0, len(m.suffixes), 0, t.Text, func(lo, hi int) {
		for _, s := range m.suffixes[lo:hi] {
			if plain {
				found.add(s.node())
			} else {
				add(s.node())
			}
		}
	})
	for _, id := range m.longNames {
		if t.Match(m.name(id)) {
			found.add(id)
		}
	}
}

// eachNamed visits the definitions whose name starts with a term's text, or is that text if it has End.
func (m *Mirror) eachNamed(t lookup.Term, visit func(id uint32)) {
	t.End = t.End && (t.Start || t.Text != "")
	text := func(i int) string { return m.name(m.byName[i]) }
	for _, mark := range m.marks {
		// Most terms are whole names, which need no look at the nodes.
		if t.End && !t.Fold {
			if name, known := m.names.find(mark + t.Text); known {
				for _, id := range m.byName[m.nameStarts[name]:m.nameStarts[name+1]] {
					visit(id)
				}
			}
			continue
		}
		sorted{text, t}.runs(0, len(m.byName), 0, mark+t.Text, func(lo, hi int) {
			for _, id := range m.byName[lo:hi] {
				visit(id)
			}
		})
	}
}

// sorted is a search for a term in a sorted list of strings.
type sorted struct {
	text func(i int) string
	term lookup.Term
}

// runs visits the runs that go on with rest, among strings from lo to hi that agree up to depth.
// A folded term is followed letter by letter, in each of its cases that occurs.
func (s sorted) runs(lo, hi, depth int, rest string, visit func(lo, hi int)) {
	switch {
	case lo == hi:
	case rest == "" && s.term.End:
		visit(lo, lo+sort.Search(hi-lo, func(i int) bool { return len(s.text(lo+i)) > depth }))
	case rest == "":
		visit(lo, hi)
	case !s.term.Fold:
		lo, hi = s.narrow(lo, hi, depth, rest)
		s.runs(lo, hi, depth+len(rest), "", visit)
	default:
		lower, size := utf8.DecodeRuneInString(rest)
		try := func(c rune) {
			if unicode.ToLower(c) == lower {
				from, to := s.narrow(lo, hi, depth, string(c))
				s.runs(from, to, depth+utf8.RuneLen(c), rest[size:], visit)
			}
		}
		try(lower)
		for c := unicode.SimpleFold(lower); c != lower; c = unicode.SimpleFold(c) {
			try(c)
		}
		try('İ') // it has a lower case, but folds to nothing
	}
}

func (s sorted) narrow(lo, hi, depth int, next string) (from, to int) {
	tail := func(i int) string {
		text := s.text(i)
		return text[min(depth, len(text)):]
	}
	from = lo + sort.Search(hi-lo, func(i int) bool { return tail(lo+i) >= next })
	if from == hi || !strings.HasPrefix(tail(from), next) {
		return from, from
	}
	return from, from + sort.Search(hi-from, func(i int) bool { return !strings.HasPrefix(tail(from+i), next) })
}
