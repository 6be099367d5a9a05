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
		original, isImported := p.imported[l.Text]
		rivals := p.r.named[l.Text]
		if isImported && !selected {
			rivals = p.r.named[original]
		}
		if p.lang == ruby && selected && ls.Is(i+1, "=") && p.r.named[l.Text+"="] != nil {
			rivals = p.r.named[l.Text+"="]
		}
		if p.lang.packages && p.isEmbedded(i) {
			p.r.embedded[unique.Make(l.Text).Value()] = true
		}
		if isImported && !selected && p.lang.imports {
			alias := original
			if p.whole[l.Text] {
				alias = moduleAlias(path.Join(path.Dir(p.r.files[p.file]), p.from[l.Text]))
			}
			p.borrowed = append(p.borrowed, graph.Mention{Name: unique.Make(alias).Value(), Line: l.Line})
		}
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
		case hidden && (!m.call || !p.lang.implicitThis): // In Java a local hides no method.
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

// moduleAlias is the name under which a JavaScript module's own value is known, whatever an import calls it.
func moduleAlias(file string) string {
	if familyOf(file) == javascript.Family {
		file = stemOf(file)
	}
	return "/" + strings.TrimSuffix(file, "/index")
}

// noteDefault takes a defined name, which may be the value of its module.
func (p *page) noteDefault(i int, id int32) {
	ls := p.ls
	for ls.Is(i-1, "function", "class", "async") {
		i--
	}
	if p.lang == javascript && (ls.Is(i-1, "default") || ls.Is(i-1, "=") && ls.Is(i-2, "exports")) {
		alias := moduleAlias(p.r.files[p.file])
		p.r.aliases[alias] = append(p.r.aliases[alias], p.r.defs[id].Name)
	}
}

func (p *page) hasSibling(ids []int32) bool {
	return slices.ContainsFunc(ids, func(id int32) bool {
		return !p.r.defs[id].isMethod() && path.Dir(p.r.files[p.r.defs[id].File]) == path.Dir(p.r.files[p.file])
	})
}

// passed returns the mention of a word in an import, if that is a defined name and no part of a module's.
func (p *page) passed(i int) []mention {
	ls := p.ls
	rivals := p.r.named[ls[i].Text]
	if rivals == nil || p.lang.packages || ls.Is(i-1, "as", "from") || ls.Is(i+1, ".", "::", "import") || ls.Is(i, "import", "from", "as", "type", "use", "export", "default", "require") {
		return nil
	}
	origin := p.from[ls[i].Text]
	if ls.Is(i+1, "as", ":") {
		alias := strings.Clone(ls.At(i + 2).Text)
		origin, p.r.aliases[alias] = p.from[alias], append(p.r.aliases[alias], p.r.defs[rivals[0]].Name)
	}
	return []mention{{
		name: rivals[0], from: p.r.topLevel(p.file), to: unknown, first: ls[i].Line, line: ls[i].Line, form: imported, passes: true,
		owner: noWord, module: noWord, origin: unique.Make(origin), receiver: noWord,
	}}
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
