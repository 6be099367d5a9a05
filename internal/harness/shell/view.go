package shell

import (
	"regexp"
	"strings"
	"sync"

	"graphside/internal/harness/shell/hits"
)

// A view is the part of its input that cat, head, tail, sed -n or the like shows.
type view struct {
	files []word
	spans []span
	// last is the number of lines that tail shows from the end, and bytes the limit of -c.
	last, bytes int
	// inexact says that the lines are somewhere inside the spans.
	inexact bool
	// gutter says that each line gets a number and a tab, and numbers how those relate to the input.
	gutter  bool
	numbers hits.Origin
	// altered says that the lines are changed in some other way.
	altered bool
}

func (v view) showsAll() bool {
	return !v.inexact && v.last == 0 && len(v.spans) == 1 && v.spans[0] == span{}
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
	v := view{files: a.operands, spans: []span{{}}, gutter: c.name == "nl"}
	v.numbers.Unknown = c.name == "nl" // which by default does not count blank lines
	for _, f := range a.flags {
		v.apply(f)
	}
	return v, ok
}

// apply follows an option of cat, nl or bat.
func (v *view) apply(f flag) {
	switch f.role {
	case numbered:
		v.gutter = true
	case unnumbered:
		v.gutter, v.numbers.Unknown = true, true
	case numberStyle:
		v.numbers.Unknown = f.value != "a"
	case firstNumber:
		first, ok := count(f.value)
		v.numbers.Skipped, v.altered = 1-first, v.altered || !ok
	case partial:
		v.altered = true
	case scattered:
		v.inexact = true
	case lines:
		first, last, ranged := strings.Cut(f.value, ":")
		from, hasFrom := count(first)
		to, hasTo := count(last)
		if v.showsAll() && ranged && (hasFrom || first == "") && (hasTo || last == "") {
			v.spans[0] = span{from, to}
		} else {
			v.spans[0], v.inexact = span{}, true
		}
	}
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
		v.inexact, v.altered = true, limit.role == byteCount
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
	for _, f := range a.flags {
		if f.role == pattern {
			scripts = append(scripts, f.value)
		}
	}
	if v.files = a.operands; scripts == nil && len(v.files) > 0 {
		scripts, v.files = []string{v.files[0].text}, v.files[1:]
	}
	script, quit := strings.Join(scripts, ";"), 0
	for {
		if script = strings.TrimLeft(script, "; \n"); script == "" {
			break
		}
		first, rest := cutSedAddress(script)
		last := first
		if after, ranged := strings.CutPrefix(rest, ","); ranged {
			last, rest = cutSedAddress(after)
		}
		switch {
		case first == "" || last == "" || len(rest) > 1 && !strings.ContainsAny(rest[1:2], "; \n"):
			return v, false
		case strings.HasPrefix(rest, "q") && isCount(first):
			quit, _ = count(first)
		case strings.HasPrefix(rest, "p") && first != "0":
			part, exact := sedSpan(first, last)
			v.spans, v.inexact = append(v.spans, part), v.inexact || !exact
		default:
			return v, false
		}
		script = rest[1:]
	}
	if v.inexact && len(v.spans) > 1 {
		v.spans = []span{{}}
	}
	if quit > 0 {
		v.spans = span{to: quit}.parts(v.spans)
	}
	return v, ok && a.has(opaque) && len(v.spans) > 0
}

// cutSedAddress splits 5, +4, $ or /pattern/ from the start of a script.
func cutSedAddress(script string) (address, rest string) {
	script = strings.TrimLeft(script, " ")
	end := len(script) - len(strings.TrimLeft(script, "0123456789+$"))
	if strings.HasPrefix(script, "/") {
		for end = 1; end < len(script) && script[end] != '/'; end++ {
			if script[end] == '\\' {
				end++
			}
		}
		end = min(end+1, len(script))
	}
	return script[:end], strings.TrimLeft(script[end:], " ")
}

// sedSpan returns the lines between two addresses. A pattern leaves its end open.
func sedSpan(first, last string) (s span, exact bool) {
	from, numbered := count(first)
	if !numbered {
		return span{}, false
	}
	last, relative := strings.CutPrefix(last, "+")
	to, numbered := count(last)
	switch {
	case numbered && relative:
		return span{from, from + to}, true
	case numbered:
		return span{from, max(from, to)}, true
	}
	return span{from: from}, last == "$"
}

// awkRead matches, without its spaces, a program that prints a range of lines, perhaps with their numbers.
var awkRead = sync.OnceValue(func() *regexp.Regexp {
	const pattern = `/(?:\\.|[^/\\])+/`
	return regexp.MustCompile(`^(?:NR>=(\d+)&&NR<=(\d+)|NR==(\d+),NR==(\d+)|` + pattern + `,` + pattern + `)` +
		`(?:\{print(?:\$0)?;?\}|(\{printf?(?:"[^"]*"|NR|,)+\$0;?\}))?$`)
})

func readAwk(args []word) (view, bool) {
	if len(args) == 0 {
		return view{}, false
	}
	m := awkRead().FindStringSubmatch(strings.ReplaceAll(args[0].text, " ", ""))
	if m == nil {
		return view{}, false
	}
	from, hasFrom := count(m[1] + m[3])
	to, hasTo := count(m[2] + m[4])
	v := view{files: args[1:], spans: []span{{from, to}}, inexact: m[0][0] == '/', altered: m[5] != ""}
	return v, v.inexact || hasFrom && hasTo && from <= to && to > 0
}
