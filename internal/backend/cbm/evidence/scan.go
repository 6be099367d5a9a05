package evidence

import (
	"cmp"
	"path"
	"slices"
	"strings"
	"unicode/utf8"
	"unique"

	"graphside/internal/backend/cbm/lex"
	"graphside/internal/graph"
)

// scan returns the file's mentions, in order.
func (p *page) scan() (mentions []mention) {
	ls, locals, firsts := p.ls, map[string]local{}, p.ls.ChainStarts()
	decorated := -1 // the first lexeme after the latest decorators
	for i, l := range ls {
		if i > decorated && ls.Is(i, "@") && ls.StartsLine(i) && p.lang.imports {
			decorated = afterDecorators(ls, i)
		}
		if !l.Word {
			continue
		} else if l.Imported {
			mentions = append(mentions, p.passed(i)...)
			continue
		}
		selected := ls.Is(i-1, ".", "::")
		binds := !selected && !p.declares[i] && p.binds(i)
		if binds {
			locals[l.Text] = p.localAt(i)
		}
		if p.lang.packages && p.isEmbedded(i) {
			p.r.embedded[unique.Make(l.Text).Value()] = true
		}
		p.noteBorrowed(i, selected)
		_, isImported := p.imported[l.Text]
		rivals := p.r.named[p.definedName(i, selected)]
		if rivals == nil || !selected && p.isPrimitive(i) {
			continue
		}
		p.noteDefault(i, rivals[0])
		m := mention{name: rivals[0], to: unknown, first: firsts[i], line: l.Line, call: p.isCall(i)}
		m.owner, m.module, m.origin, m.receiver = noWord, noWord, noWord, noWord
		// In `size = size()` the local does not exist yet.
		hidden := l.Line <= locals[l.Text].until && (!ls.Is(i-1, "=", ":=") || !ls.Is(i-2, l.Text))
		switch {
		case p.declares[i] || binds || !selected && (p.isKey(i) || p.isSignature(i)):
			m.form = inert
		case selected:
			p.qualify(&m, i, locals)
		case hidden && (!m.call || !p.lang.implicitThis): // In Kotlin a local hides no method.
			m.form = inert
		case isImported:
			m.form, m.origin = imported, unique.Make(p.from[l.Text])
			// A definition that seems to stand beside the import is in some callback, which the graph has no node for.
			if inner := p.visible(l.Text, l.Line); inner != unknown && (p.parent[inner] != unknown || p.lang != javascript) {
				m.to = inner
			}
		case p.lang.imports && p.isModule && !p.everything:
			m.form, m.to = unbound, p.visible(l.Text, l.Line)
		case !hidden:
			m.to = p.visible(l.Text, l.Line)
		}
		// An inert name matters only where the graph may have taken it for a call, or where it seems to
		// hide a definition that the file can see. That is rarer than a lexer's mistake.
		m.hides = m.form == inert && !p.declares[i] && (isImported || p.visible(l.Text, l.Line) != unknown || p.lang.packages && p.hasSibling(rivals))
		if binds && p.lang == javascript && ls.Is(int(l.Inside), "{") && ls.Is(i-1, "{", ",") {
			m.form, m.call = member, false // it is taken out of an object
		}
		if m.form == inert && !m.call && !m.hides {
			continue
		}
		if m.from = p.definitionAt(ls[max(i, decorated)].Line); m.from == unknown {
			m.from = p.r.topLevel(p.file)
		}
		if heir, inherits := p.inherits[i]; inherits {
			if m.inherits = true; p.r.defs[heir].File == p.file {
				m.from = heir
			}
		}
		mentions = append(mentions, m)
	}
	return mentions
}

// definedName returns the name that a definition would have if the word at i meant it.
func (p *page) definedName(i int, selected bool) string {
	text := p.ls[i].Text
	if !selected {
		return cmp.Or(p.imported[text], text)
	} else if p.lang == ruby && p.ls.Is(i+1, "=") && p.r.named[text+"="] != nil {
		return text + "="
	}
	return text
}

func (p *page) hasSibling(ids []int32) bool {
	return slices.ContainsFunc(ids, func(id int32) bool {
		return !p.r.defs[id].isMethod() && path.Dir(p.r.files[p.r.defs[id].File]) == path.Dir(p.r.files[p.file])
	})
}

// afterDecorators returns the first lexeme of what the decorators at i are on. The graph leaves them out of that definition's lines.
func afterDecorators(ls lex.Lexemes, i int) int {
	for j := i + 1; j < len(ls); j++ {
		if ls[j].Inside == ls[i].Inside && ls.StartsLine(j) && !ls.Is(j, "@", ")") {
			return j
		}
	}
	return i
}

// skippedIn returns the defined names that a line holds although the lexer found none there.
func (r *Reader) skippedIn(text string, rest lex.Lexemes) (places []place) {
	n, seen := int32(0), map[string]bool{}
	for line := range strings.Lines(text) {
		clear(seen)
		for n++; len(rest) > 0 && rest[0].Line <= n; rest = rest[1:] {
			if rest[0].Word {
				seen[rest[0].Text] = true
			}
		}
		for w := range strings.FieldsFuncSeq(line, isNoWord) {
			if ids := r.named[w]; ids != nil && !seen[w] {
				seen[w], places = true, append(places, place{ids[0], n})
			}
		}
	}
	return places
}

func isNoWord(c rune) bool { return c < utf8.RuneSelf && !graph.IsWordByte(byte(c)) }

func (p *page) moduleAt(i int) word {
	text := p.ls.At(i).Text
	return unique.Make(cmp.Or(p.imported[text], text))
}

// qualify notes what the word before the member at i tells of its owner.
func (p *page) qualify(m *mention, i int, locals map[string]local) {
	ls, before := p.ls, p.ls.At(i-2)
	if m.form = member; ls.Is(i-1, "::") {
		m.form, m.declared = scoped, true
	}
	named := i - 2
	switch v := locals[before.Text]; {
	case ls.Is(i-2, "this", "self", "Self", "$this", "cls") || ls[i].Text[0] == '#':
		m.owner = unique.Make(p.ownerAt(m.line))
		return
	case !before.Word:
		return
	case before.Line <= v.until && (!ls.Is(i-3, ".") || p.lang.implicitThis && ls.Is(i-4, "this")):
		named, m.declared = v.typ, true
	case !isCapitalized(before.Text), p.lang.packages && ls.Is(i-3, "."), p.lang.imports && p.imported[before.Text] != "" && p.r.named[before.Text] == nil:
		if !ls.Is(i-3, ".") {
			m.module = p.moduleAt(i - 2)
		}
		named = -1
	}
	if named < 0 {
		if m.receiver = unique.Make(before.Text); p.lang.packages && m.module != noWord {
			m.origin = unique.Make(p.from[before.Text])
		}
	} else {
		m.origin = unique.Make(p.from[ls[named].Text])
		if m.owner = unique.Make(ls[named].Text); ls.Is(named-1, ".") && p.lang.packages {
			m.module = p.moduleAt(named - 2)
		}
	}
}
