package answer

import (
	"bytes"
	"slices"

	"graphside/internal/graph"
	"graphside/internal/lookup"
)

// The bounds on quoted source. On recorded sessions, quoting less answers fewer later reads for each byte.
const (
	fewDefinitions  = 4
	shortDefinition = 80 // lines
	shortEnd        = 30 // lines
)

// A Quote is lines of a definition that the agent has not seen, from a file that the result shows.
type Quote struct {
	// Of is the definition's key in Knowledge.
	Of       string
	File     string
	From, To int
	Lines    [][]byte
}

// Unseen trims the quote to the lines that an agent still lacks. It is false if there is none.
func (q Quote) Unseen(k Knowledge) (Quote, bool) {
	from, to := unseen(k.ranges(q.File), q.From, q.To)
	if from > to {
		return q, false
	}
	q.From, q.To, q.Lines = from, to, q.Lines[from-q.From:to-q.From+1]
	return q, true
}

// quote takes the text of the few definitions that a search was for, or the end of the one that a read was of.
func (f *Findings) quote(q Question, h *hits) {
	switch s := f.CutOff; {
	case !q.Quotes:
	case s != nil:
		if q.shareOf(s) >= 0.75 {
			f.addQuote(q, s, [][2]int{{s.Start, q.To}}, shortEnd)
		}
	case f.Subject == Defined && !h.onlyListed:
		for _, s := range f.sought() {
			if hit, declared := s.Declaration(h.shown[s.File]); declared && hit.Text != "" && s.End > hit.Line {
				f.addQuote(q, &s, slices.Clip(f.Context[s.File]), shortDefinition)
			}
		}
	}
}

// sought returns the few definitions that a search was for: those with exactly its names, if there are any.
func (f *Findings) sought() []graph.Symbol {
	exact := slices.DeleteFunc(slices.Clone(f.Symbols), func(s graph.Symbol) bool { return !lookup.ExactAny(f.Terms, s.Name) })
	switch {
	case f.Total > len(f.Symbols) || len(exact) > fewDefinitions:
		return nil
	case len(exact) > 0:
		return exact
	case f.Total > fewDefinitions:
		return nil
	}
	return f.Symbols
}

func (f *Findings) addQuote(q Question, s *graph.Symbol, shown [][2]int, most int) {
	from, to := unseen(append(shown, q.Known.ranges(s.File)...), s.Start, s.End)
	if from > to || to-from >= most || s.Stale || f.changed[s.File] {
		return
	}
	var lines [][]byte
	for number, line := range q.lines(s.File) {
		if number >= from {
			lines = append(lines, bytes.Clone(line))
		}
		if number == to {
			break
		}
	}
	if len(lines) == to-from+1 {
		f.Quotes = append(f.Quotes, Quote{q.Known.PlaceKey(s), s.File, from, to, lines})
	}
}
