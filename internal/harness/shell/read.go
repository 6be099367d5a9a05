package shell

import (
	"strings"

	"graphside/internal/lookup"
)

// A span is a range of lines. Zero leaves an end open.
type span struct{ from, to int }

// A view is the part of its input that cat, head, tail, sed -n or the like shows.
type view struct {
	files []word
	spans []span
	// last is the number of lines that tail shows from the end, and bytes the limit of -c.
	last, bytes int
	// inexact says that the lines are somewhere inside the spans.
	inexact bool
}

func readFile(c call) (step, bool) {
	v, ok := readView(c)
	if len(v.files) == 0 {
		v.files = c.input
	}
	if _, local := patterns(v.files); !ok || !local || len(v.files) == 0 {
		return step{}, false
	}
	s := step{Lookup: lookup.Lookup{Kind: lookup.Read}, spans: v.spans, filtered: v.inexact || v.last > 0}
	for _, file := range v.files {
		if file.glob != "" || file.text == "/dev/null" {
			return step{}, false
		}
		s.Paths = append(s.Paths, file.text)
	}
	if len(s.Paths) > 1 && c.name != "head" && c.name != "tail" {
		s.spans = []span{{}} // the others count lines across files
	}
	return s, true
}

// slice narrows a read to the lines that c lets through.
func (s *step) slice(c call) bool {
	if c.name == "cut" || c.name == "less" || c.name == "more" {
		return true
	}
	v, ok := readView(c)
	if !ok || len(v.files) > 0 {
		return false
	}
	outer := s.spans[0]
	skipped := max(outer.from-1, 0)
	switch {
	case s.filtered || len(s.Paths) > 1 || len(s.spans) > 1:
	case v.last > 0 && outer.to > 0:
		s.spans[0].from = max(outer.to-v.last+1, outer.from, 1)
	case v.last > 0 || v.inexact:
		s.filtered = true
	default:
		s.spans = nil
		for _, inner := range v.spans {
			part := outer
			if inner.from > 0 {
				part.from = skipped + inner.from
			}
			if inner.to > 0 && (outer.to == 0 || skipped+inner.to < outer.to) {
				part.to = skipped + inner.to
			}
			if part.to == 0 || part.from <= part.to {
				s.spans = append(s.spans, part)
			}
		}
	}
	return len(s.spans) > 0
}

func readView(c call) (view, bool) {
	var accepted options
	switch c.name {
	case "head", "tail":
		return readHeadOrTail(c)
	case "sed", "gsed":
		return readSed(c.args)
	case "awk":
		return readAwk(c.args)
	case "cat":
		accepted = catOptions
	case "nl":
		accepted = nlOptions
	case "bat":
		accepted = batOptions
	default:
		return view{}, false
	}
	a, ok := accepted.parse(c.args)
	v := view{files: a.operands, spans: []span{{}}}
	for _, f := range a.flags {
		if f.role == lines {
			from, to, _ := strings.Cut(f.value, ":")
			v.spans[0].from, _ = count(from)
			v.spans[0].to, _ = count(to)
		}
	}
	return v, ok
}

func readHeadOrTail(c call) (view, bool) {
	a, ok := headTailOptions.parse(c.args)
	v := view{files: a.operands, spans: []span{{}}}
	limit := flag{lines, "10"}
	for _, f := range a.flags {
		if f.role != ignored {
			limit = f
		}
	}
	digits, fromStart := strings.CutPrefix(limit.value, "+")
	n, plain := count(digits)
	switch {
	case !plain:
		v.inexact = true
	case n == 0:
		return v, false
	case limit.role == byteCount:
		v.bytes, v.inexact = n, true
	case c.name == "head":
		v.spans[0] = span{1, n}
	case fromStart:
		v.spans[0].from = n
	default:
		v.last = n
	}
	return v, ok
}

// readSed accepts sed -n with scripts that only print.
func readSed(args []word) (v view, ok bool) {
	a, ok := sedOptions.parse(args)
	var scripts []string
	quiet := false
	for _, f := range a.flags {
		quiet = quiet || f.role == opaque
		if f.role == pattern {
			scripts = append(scripts, f.value)
		}
	}
	if v.files = a.operands; scripts == nil && len(v.files) > 0 {
		scripts, v.files = []string{v.files[0].text}, v.files[1:]
	}
	for command := range strings.SplitSeq(strings.Join(scripts, ";"), ";") {
		command = strings.TrimSpace(command)
		if line, quits := strings.CutSuffix(command, "q"); command == "" || quits && isCount(line) {
			continue
		}
		address, prints := strings.CutSuffix(command, "p")
		part, exact, valid := sedAddress(strings.TrimSpace(address))
		if !prints || !valid {
			return v, false
		}
		v.spans, v.inexact = append(v.spans, part), v.inexact || !exact
	}
	return v, ok && quiet && len(v.spans) > 0
}

// sedAddress reads 5, 5,9, 5,+4 or 5,$. A /pattern/ leaves its end open.
func sedAddress(address string) (s span, exact, valid bool) {
	first, last, ranged := strings.Cut(address, ",")
	from, numbered := count(first)
	if !numbered {
		return span{}, false, address == "$" || strings.HasPrefix(address, "/") && strings.Count(address, "/")%2 == 0 &&
			strings.IndexByte("/$0123456789", address[len(address)-1]) >= 0 && !strings.Contains(address, "/s")
	}
	last, relative := strings.CutPrefix(strings.TrimSpace(last), "+")
	to, numbered := count(last)
	switch {
	case !ranged:
		return span{from, from}, true, from > 0
	case numbered && relative:
		return span{from, from + to}, true, true
	case numbered:
		return span{from, max(from, to)}, true, true
	}
	return span{from: from}, last == "$", last == "$" || len(last) > 1 && last[0] == '/' && last[len(last)-1] == '/'
}

// readAwk accepts the one program that is a read: NR>=10 && NR<=20.
func readAwk(args []word) (view, bool) {
	if len(args) == 0 {
		return view{}, false
	}
	program := strings.TrimSuffix(strings.ReplaceAll(args[0].text, " ", ""), "{print}")
	program, starts := strings.CutPrefix(program, "NR>=")
	first, last, _ := strings.Cut(program, "&&NR<=")
	from, hasFrom := count(first)
	to, hasTo := count(last)
	return view{files: args[1:], spans: []span{{from, to}}}, starts && hasFrom && hasTo && from <= to
}
