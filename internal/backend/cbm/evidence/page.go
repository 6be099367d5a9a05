package evidence

import (
	"cmp"
	"slices"
	"strings"

	"graphside/internal/backend/cbm/reply"
)

// A page is a lexed file with its definitions laid over it.
type page struct {
	r    *Reader
	file int32
	lang *language
	text string
	ls   lexemes
	imports
	// around holds the innermost definition at each line, and parent the one around each definition.
	around []int32
	parent map[int32]int32
	// defs holds the definitions by the one around them, which is unknown at the top.
	defs map[slot]int32
	// declares holds the indexes of the lexemes that name a definition.
	declares map[int]bool
}

// A slot is a name inside a definition.
type slot struct {
	in   int32
	name string
}

func (r *Reader) newPage(file int32, text string) *page {
	lang := languageOf(r.files[file])
	p := &page{
		r: r, file: file, lang: lang, text: text, ls: lex(lang, text),
		around: slices.Repeat([]int32{unknown}, strings.Count(text, "\n")+2),
		parent: map[int32]int32{}, defs: map[slot]int32{}, declares: map[int]bool{},
	}
	p.imports = readImports(p.ls)
	ids := slices.DeleteFunc(slices.Clone(r.inFile[file]), func(id int32) bool {
		d := r.defs[id]
		return !reply.IsDefinition(d.Label, r.files[file]) || d.Start < 1 || d.End < d.Start
	})
	slices.SortStableFunc(ids, func(a, b int32) int {
		x, y := r.defs[a], r.defs[b]
		return cmp.Or(cmp.Compare(x.Start, y.Start), cmp.Compare(y.End, x.End), cmp.Compare(len(x.Owner), len(y.Owner)))
	})
	for _, id := range ids {
		p.lay(id)
	}
	if lang.showsScope() {
		p.layUnlisted()
	}
	return p
}

// lay paints a definition over its lines, and finds where it is declared. Outer ones come first.
func (p *page) lay(id int32) {
	defs, d := p.r.defs, p.r.defs[id]
	outer := p.definitionAt(d.Start)
	// Definitions that share their lines are siblings, unless one owns the other.
	for outer != unknown && defs[outer].Name != d.Owner && (defs[outer].End < d.End || defs[outer].End == d.Start && defs[outer].Start == d.Start) {
		outer = p.parent[outer]
	}
	if p.parent[id] = outer; outer != unknown && !isType(defs[outer].Label) && !d.isMethod() {
		p.r.nested[id] = true
	}
	i, _ := slices.BinarySearchFunc(p.ls, d.Start, func(l lexeme, line int32) int { return cmp.Compare(l.line, line) })
	for i < len(p.ls) && p.ls[i].line <= d.End && (!p.ls.is(i, d.Name) || p.ls.is(i-1, "@")) {
		i++
	}
	if i < len(p.ls) && p.ls[i].line <= d.End {
		if p.ls[i].imported {
			return // const x = require("x") defines nothing
		}
		p.declares[i] = true
	}
	if !d.isMethod() || p.lang.implicitThis {
		p.defs[slot{outer, d.Name}] = id
	}
	for line := int(d.Start); line <= int(d.End) && line < len(p.around); line++ {
		p.around[line] = id
	}
}

// layUnlisted adds the top-level declarations that the graph lacks. It keeps one node for the
// methods of a Go package that share a name, or for an interface and a constant that do. Each
// of the others is still a caller, and a rival to the one that was kept.
func (p *page) layUnlisted() {
	ls := p.ls
	for i, l := range ls {
		if l.inside >= 0 || l.imported || !ls.is(i, "func", "function", "interface", "type", "class", "const") || p.definitionAt(l.line) != unknown {
			continue
		}
		name, owner := i+1, ""
		if ls.is(i, "func") && ls.is(name, "(") && ls[name].pair > 0 {
			name = int(ls[name].pair) + 1
			for j := i + 2; j < name && !ls.is(j, "["); j++ {
				if ls[j].word {
					owner = ls[j].text
				}
			}
		}
		if !ls.at(name).word || ls[name].imported {
			continue
		}
		d := Def{Name: strings.Clone(ls[name].text), Owner: strings.Clone(owner), File: p.file, Start: l.line, End: ls[ls.statementEnd(i)-1].line}
		id := p.r.add(d)
		p.lay(id)
		p.rival(id)
	}
}

// rival enters an unlisted declaration among the definitions of its name, unless the graph's
// own definition in the same file stands for both.
func (p *page) rival(id int32) {
	d, rivals := p.r.defs[id], p.r.named[p.r.defs[id].Name]
	twin := slices.IndexFunc(rivals, func(id int32) bool { return p.r.defs[id].File == d.File && p.r.defs[id].Owner == d.Owner })
	switch {
	case rivals != nil && twin < 0:
		p.r.named[d.Name] = append(rivals, id)
	case twin >= 0 && d.Owner == "":
		p.defs[slot{unknown, d.Name}] = rivals[twin]
	}
}

func (p *page) definitionAt(line int32) int32 {
	if int(line) < len(p.around) {
		return p.around[line]
	}
	return unknown
}

// visible returns the file's definition that a bare name means on a line, or unknown.
func (p *page) visible(name string, line int32) int32 {
	for in := p.definitionAt(line); ; in = p.parent[in] {
		if id, ok := p.defs[slot{in, name}]; ok && (in == unknown || p.lang.implicitThis || !isType(p.r.defs[in].Label)) {
			return id
		}
		if in == unknown {
			return unknown
		}
	}
}

// ownerAt returns the name of the type that `this` has on a line, or "".
func (p *page) ownerAt(line int32) string {
	for in := p.definitionAt(line); in != unknown; in = p.parent[in] {
		if d := p.r.defs[in]; isType(d.Label) {
			return d.Name
		} else if d.Owner != "" {
			return d.Owner
		}
	}
	return ""
}
