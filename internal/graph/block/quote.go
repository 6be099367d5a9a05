package block

import (
	"regexp"
	"slices"
	"strings"

	"graphside/internal/base/plain"
	"graphside/internal/graph"
	"graphside/internal/graph/answer"
)

// quoteMark starts each line of quoted source, and no other line of a block.
const quoteMark = "|"

// A quote is source as it will stand in the block.
type quote struct {
	answer.Quote
	text string
}

// quoteOf returns nil if there is no source of a symbol, or if that could not be shown just as it is in the
// file. An agent may copy it into an edit, so a changed character would be worse than none.
func (d *draft) quoteOf(s *graph.Symbol) *quote {
	key := d.o.Known.PlaceKey(s)
	i := slices.IndexFunc(d.f.Quotes, func(q answer.Quote) bool { return q.Of == key })
	if i < 0 {
		return nil
	}
	q, isNew := d.f.Quotes[i].Unseen(d.o.Known)
	if !isNew {
		return nil
	}
	var text strings.Builder
	if q.From != s.Start || q.To != s.End {
		text.WriteString("\n  lines " + span(q.From, q.To) + ":")
	}
	for _, line := range q.Lines {
		if !d.o.canQuote(string(line)) {
			return nil
		}
		text.WriteString("\n" + quoteMark)
		text.Write(line)
	}
	return &quote{q, text.String()}
}

// markup finds what a model or a harness may take for a tag. A bracket right after a name mostly opens a type's parameters.
var markup = regexp.MustCompile(`<[/|]|(?:^|\W)<[\pL_!?]|<[a-z]+[-_][a-z_-]+>`)

func (o Options) canQuote(line string) bool {
	if strings.ContainsAny(line, "<>") && (o.Escaped || markup.MatchString(line)) {
		return false
	}
	frameName, _, _ := strings.Cut(frame, ":")
	return plain.IsVisible(line) && !strings.Contains(strings.ToLower(line), frameName)
}

func (q *quote) write(b *Block, text *strings.Builder) {
	text.WriteString(q.text)
	b.Quotes = append(b.Quotes, q.Quote)
}
