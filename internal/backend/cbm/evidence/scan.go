package evidence

import (
	"cmp"
	"strings"
	"unicode/utf8"
	"unique"
)

// scan returns the file's mentions, in order.
func (p *page) scan() (mentions []mention) {
	ls, locals, firsts := p.ls, map[string]local{}, p.ls.chainStarts()
	decorated := -1 // the first lexeme after the latest decorators
	for i, l := range ls {
		if i > decorated && ls.is(i, "@") && ls.startsLine(i) && p.lang.imports {
			decorated = ls.afterDecorators(i)
		}
		if !l.word || l.imported {
			continue
		}
		selected := ls.is(i-1, ".", "::")
		binds := !selected && !p.declares[i] && p.binds(i)
		if binds {
			locals[l.text] = p.localAt(i)
		}
		original, isImported := p.imported[l.text]
		rivals := p.r.named[l.text]
		if isImported && !selected {
			rivals = p.r.named[original]
		}
		if rivals == nil || !selected && p.isPrimitive(i) {
			continue
		}
		m := mention{name: rivals[0], to: unknown, first: firsts[i], line: l.line, call: p.isCall(i)}
		m.owner, m.module, m.origin, m.receiver = noWord, noWord, noWord, noWord
		// In `size = size()` the local does not exist yet.
		hidden := l.line <= locals[l.text].until && (!ls.is(i-1, "=", ":=") || !ls.is(i-2, l.text))
		switch {
		case p.declares[i] || binds || !selected && (p.isKey(i) || p.isSignature(i)):
			m.form = inert
		case selected:
			p.qualify(&m, i, locals)
		case hidden && (!m.call || !p.lang.implicitThis): // In Java a local hides no method.
			m.form = inert
		case isImported:
			m.form, m.to, m.origin = imported, p.visible(l.text, l.line), unique.Make(p.from[l.text])
		case p.lang.imports && p.isModule && !p.everything:
			m.form, m.to = unbound, p.visible(l.text, l.line)
		case !hidden:
			m.to = p.visible(l.text, l.line)
		}
		// An inert name matters only where the graph may have taken it for a call.
		if m.form == inert && !m.call {
			continue
		}
		if m.from = p.definitionAt(ls[max(i, decorated)].line); m.from == unknown {
			m.from = p.r.topLevel(p.file)
		}
		mentions = append(mentions, m)
	}
	return mentions
}

// afterDecorators returns the first lexeme of what the decorators at i are on. The graph leaves them out of that definition's lines.
func (ls lexemes) afterDecorators(i int) int {
	for j := i + 1; j < len(ls); j++ {
		if ls[j].inside == ls[i].inside && ls.startsLine(j) && !ls.is(j, "@", ")") {
			return j
		}
	}
	return i
}

// skipped returns the defined names that a line holds although the lexer found none there.
func (p *page) skipped() (places []place) {
	rest, n, seen := p.ls, int32(0), map[string]bool{}
	for line := range strings.Lines(p.text) {
		clear(seen)
		for n++; len(rest) > 0 && rest[0].line <= n; rest = rest[1:] {
			if rest[0].word {
				seen[rest[0].text] = true
			}
		}
		for w := range strings.FieldsFuncSeq(line, func(c rune) bool { return c < utf8.RuneSelf && !inWord(byte(c)) }) {
			if ids := p.r.named[w]; ids != nil && !seen[w] {
				seen[w], places = true, append(places, place{ids[0], n})
			}
		}
	}
	return places
}

func (p *page) moduleAt(i int) word {
	text := p.ls.at(i).text
	return unique.Make(cmp.Or(p.imported[text], text))
}

// qualify notes what the word before the member at i tells of its owner.
func (p *page) qualify(m *mention, i int, locals map[string]local) {
	ls, before := p.ls, p.ls.at(i-2)
	if m.form = member; ls.is(i-1, "::") {
		m.form, m.declared = scoped, true
	}
	named := i - 2
	switch v := locals[before.text]; {
	case ls.is(i-2, "this", "self", "Self", "$this", "cls") || ls[i].text[0] == '#':
		m.owner = unique.Make(p.ownerAt(m.line))
		return
	case !before.word:
		return
	case before.line <= v.until && (!ls.is(i-3, ".") || p.lang.implicitThis && ls.is(i-4, "this")):
		named, m.declared = v.typ, true
	case !isCapitalized(before.text), p.lang.packages && ls.is(i-3, "."), p.lang.imports && p.imported[before.text] != "" && p.r.named[before.text] == nil:
		if !ls.is(i-3, ".") {
			m.module = p.moduleAt(i - 2)
		}
		named = -1
	}
	if named < 0 {
		m.receiver = unique.Make(before.text)
	} else {
		m.origin = unique.Make(p.from[ls[named].text])
		if m.owner = unique.Make(ls[named].text); ls.is(named-1, ".") && p.lang.packages {
			m.module = p.moduleAt(named - 2)
		}
	}
}
