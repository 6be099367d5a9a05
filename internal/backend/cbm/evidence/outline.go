package evidence

import (
	"cmp"
	"slices"
	"strings"

	"graphside/internal/backend/cbm/reply"
)

// An outline is what other files need to know of a module.
type outline struct {
	imports
	// defs holds the module's definitions by the definition around them, which is unknown at the top.
	defs   map[slot]int32
	parent map[int32]int32
	// hints holds the declared type of a variable or field, or of a function's result.
	hints map[slot]string
	bases map[int32][]string
}

// A slot is a name inside a definition.
type slot struct {
	in   int32
	name string
}

// A page is a lexed file with its definitions laid over it.
type page struct {
	*outline
	lang *language
	ls   lexemes
	// around holds the innermost definition at each line.
	around []int32
	// declares holds the definition that a lexeme names, by the lexeme's index.
	declares map[int]int32
}

func (r *Reader) newPage(file int32, src []byte) *page {
	lang, text := languageOf(r.files[file]), string(src)
	p := &page{
		outline: &outline{defs: map[slot]int32{}, parent: map[int32]int32{}, hints: map[slot]string{}, bases: map[int32][]string{}},
		lang:    lang, ls: lex(lang, text), declares: map[int]int32{},
		around: slices.Repeat([]int32{unknown}, strings.Count(text, "\n")+2),
	}
	p.imports = readImports(lang, p.ls)
	p.lay(r, file)
	if lang.imports {
		p.gatherHints(r)
	}
	// Parts of the text would keep all of it alive for as long as the outline.
	for _, names := range []map[string]binding{p.taken, p.given} {
		for name, b := range names {
			names[strings.Clone(name)] = binding{strings.Clone(b.module), strings.Clone(b.name)}
		}
	}
	for i, star := range p.stars {
		p.stars[i] = strings.Clone(star)
	}
	return p
}

// lay paints the definitions over their lines, the outer ones first, and finds where each is declared.
func (p *page) lay(r *Reader, file int32) {
	ids := slices.DeleteFunc(slices.Clone(r.inFile[file]), func(id int32) bool {
		d := r.defs[id]
		return !reply.IsDefinition(d.Label, r.files[file]) || d.Start < 1 || d.End < d.Start
	})
	slices.SortStableFunc(ids, func(a, b int32) int {
		x, y := r.defs[a], r.defs[b]
		return cmp.Or(cmp.Compare(x.Start, y.Start), cmp.Compare(y.End, x.End), cmp.Compare(len(x.Owner), len(y.Owner)))
	})
	for _, id := range ids {
		d := r.defs[id]
		outer := p.definitionAt(d.Start)
		// Definitions that share their lines are siblings, unless one owns the other.
		for outer != unknown && r.defs[outer].Name != d.Owner && (r.defs[outer].End < d.End || r.defs[outer].End == d.Start && r.defs[outer].Start == d.Start) {
			outer = p.parent[outer]
		}
		p.parent[id] = outer
		i, _ := slices.BinarySearchFunc(p.ls, d.Start, func(l lexeme, line int32) int { return cmp.Compare(l.line, line) })
		for i < len(p.ls) && p.ls[i].line <= d.End && (!p.ls.is(i, d.Name) || p.ls.is(i-1, "@")) {
			i++
		}
		if i < len(p.ls) && p.ls[i].line <= d.End {
			if p.ls[i].imported {
				continue // const x = require("x") defines nothing
			}
			p.declares[i] = id
		}
		p.defs[slot{outer, d.Name}] = id
		for line := int(d.Start); line <= int(d.End) && line < len(p.around); line++ {
			p.around[line] = id
		}
	}
}

func (p *page) definitionAt(line int32) int32 {
	if int(line) < len(p.around) {
		return p.around[line]
	}
	return unknown
}

// typeAround returns the innermost type that is or holds a definition.
func (o *outline) typeAround(r *Reader, id int32) int32 {
	for id != unknown && !isType(r.defs[id].Label) {
		id = o.parent[id]
	}
	return id
}

// gatherHints notes the types of definitions and fields, and the bases of types.
func (p *page) gatherHints(r *Reader) {
	ls := p.ls
	for i, l := range ls {
		if !l.word || l.imported {
			continue
		}
		around := p.definitionAt(l.line)
		owner := p.typeAround(r, around)
		if id, ok := p.declares[i]; ok {
			if owner = p.parent[id]; isType(r.defs[id].Label) {
				p.bases[id] = p.basesAt(i + 1)
				continue
			}
		} else if field := ls.is(i-1, ".") && ls.is(i-2, "this", "self") && ls.is(i+1, "=", ":") ||
			ls.is(i-1, "private", "protected", "public", "readonly") ||
			around == owner && !ls.is(i-1, ".") && !ls.is(int(l.inside), "("); !field || owner == unknown {
			continue
		}
		if hint := p.hintAt(i); hint != "" && p.hints[slot{owner, l.text}] == "" {
			p.hints[slot{owner, strings.Clone(l.text)}] = strings.Clone(hint)
		}
	}
}

// basesAt reads what a type extends, from the lexeme after its name.
func (p *page) basesAt(i int) (bases []string) {
	ls := p.ls
	i = p.pastArguments(i)
	// An alias has the members of what it names.
	for more := ls.is(i, "extends", "=") || p.lang == python && ls.is(i, "("); more; more = ls.is(i, ",", "&") {
		name, end := p.dotted(i + 1)
		if name != "" {
			bases = append(bases, strings.Clone(name))
		}
		i = p.pastArguments(end)
	}
	return bases
}

// pastArguments skips type arguments at i, if there are some.
func (p *page) pastArguments(i int) int {
	const longest = 100
	depth := 0
	for j := i; p.ls.is(i, "<") && j < min(len(p.ls), i+longest); j++ {
		switch {
		case p.ls.is(j, "<"):
			depth++
		case p.ls.is(j, ">"):
			if depth--; depth == 0 {
				return j + 1
			}
		case p.ls.is(j, ";", ")", "]", "}"):
			return i
		default:
			j = max(j, int(p.ls[j].pair))
		}
	}
	return i
}

// dotted reads a name such as a.b.C, and returns the lexeme after it.
func (p *page) dotted(i int) (name string, end int) {
	const longest = 4
	if !p.ls.at(i).word {
		return "", i
	}
	name = p.ls[i].text
	for n := 0; n < longest && p.ls.is(i+1, ".") && p.ls.at(i+2).word; n++ {
		i += 2
		name += "." + p.ls[i].text
	}
	return name, i + 1
}

// array is the hint for any array, which has no member of the project's.
const array = "Array"

// hintAt returns the type that the name at i is declared to have or to return, or is created as.
func (p *page) hintAt(i int) string {
	ls := p.ls
	if i++; ls.is(i, "?", "!") {
		i++
	}
	if open := p.pastArguments(i); ls.is(open, "(") && ls[open].pair > 0 {
		if i = int(ls[open].pair) + 1; p.lang == python && !ls.is(i, "->") {
			return ""
		}
	}
	switch {
	case ls.is(i, "=") && ls.is(i+1, "["):
		return array
	case ls.is(i, "=") && ls.is(i+1, "new"):
		name, _ := p.dotted(i + 2)
		return name
	case ls.is(i, "=") && ls.is(i+2, "::") && isCapitalized(ls.at(i+1).text): // by custom, a constructor
		return ls[i+1].text
	case ls.is(i, "=") && p.lang == python:
		if name, end := p.dotted(i + 1); ls.is(end, "(") && !ls.is(int(ls[end].pair)+1, ".") {
			return name
		}
		return ""
	case !ls.is(i, ":", "->"):
		return ""
	}
	for i++; ls.is(i, "Promise", "Readonly", "NonNullable", "Optional", "Pick", "Omit", "Partial") && ls.is(i+1, "<", "["); {
		i += 2
	}
	if ls.is(i, "readonly", "&", "mut", "|") {
		i++
	}
	name, end := p.dotted(i)
	switch end = p.pastArguments(end); {
	case ls.is(end, "[") && ls.is(end+1, "]"):
		return array
	case ls.is(end, "[") && p.lang != python, ls.is(end, "|") && !ls.is(end+1, "undefined", "null", "None"):
		return ""
	}
	return name
}
