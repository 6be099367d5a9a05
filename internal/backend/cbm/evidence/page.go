package evidence

import (
	"cmp"
	"slices"
	"strings"

	"graphside/internal/backend/cbm/lex"
	"graphside/internal/graph"
)

// A page is a lexed file with its definitions laid over it.
type page struct {
	r    *Reader
	file int32
	lang *language
	ls   lex.Lexemes
	imports
	// around holds the innermost definition at each line, and parent the one around each definition.
	around []int32
	parent map[int32]int32
	// defs holds the definitions by the one around them, which is unknown at the top.
	defs map[slot]int32
	// declares holds the indexes of the lexemes that name a definition.
	declares map[int]bool
	// inherits holds, by the index of a lexeme that names a base, the type that has it.
	inherits map[int]int32
	// borrowed holds each use of an imported name.
	borrowed []graph.Mention
}

// A slot is a name inside a definition.
type slot struct {
	in   int32
	name string
}

func (r *Reader) newPage(file int32, text string) *page {
	lang := languageOf(r.files[file])
	p := &page{
		r: r, file: file, lang: lang, ls: lex.Read(lang.Dialect, text),
		around: slices.Repeat([]int32{unknown}, strings.Count(text, "\n")+2),
		parent: map[int32]int32{}, defs: map[slot]int32{}, declares: map[int]bool{}, inherits: map[int]int32{},
	}
	p.imports = readImports(lang, p.ls)
	ids := slices.DeleteFunc(slices.Clone(r.inFile[file]), func(id int32) bool {
		d := r.defs[id]
		return !r.isDefinition(d) || d.Start < 1 || d.End < d.Start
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
	} else if lang.Slashes {
		p.layOverloads()
	}
	p.noteMixins()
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
	i, _ := slices.BinarySearchFunc(p.ls, d.Start, func(l lex.Lexeme, line int32) int { return cmp.Compare(l.Line, line) })
	for i < len(p.ls) && p.ls[i].Line <= d.End && (!p.ls.Is(i, d.Name) || p.ls.Is(i-1, "@")) {
		i++
	}
	if i < len(p.ls) && p.ls[i].Line <= d.End {
		if p.ls[i].Imported {
			p.r.void[id] = p.lang == javascript // const x = require("x") defines nothing
			return
		}
		if p.declares[i] = true; isType(d.Label) && p.lang != golang {
			p.noteBases(id, i)
		}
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
// of the others is still a caller, and a rival to the one that was kept. Those of Go get rows too.
func (p *page) layUnlisted() {
	ls := p.ls
	for i, l := range ls {
		if l.Inside >= 0 || l.Imported || !ls.Is(i, "func", "function", "interface", "type", "class", "const") || p.definitionAt(l.Line) != unknown {
			continue
		}
		name, owner := i+1, ""
		if ls.Is(i, "func") && ls.Is(name, "(") && ls[name].Pair > 0 {
			name = int(ls[name].Pair) + 1
			for j := i + 2; j < name && !ls.Is(j, "["); j++ {
				if ls[j].Word {
					owner = ls[j].Text
				}
			}
		}
		if !ls.At(name).Word || ls[name].Imported {
			continue
		}
		d := Def{Name: strings.Clone(ls[name].Text), Owner: strings.Clone(owner), File: p.file, Start: l.Line, End: ls[ls.StatementEnd(i)-1].Line}
		if ls.Is(i, "func") && p.lang == golang && p.r.named[d.Name] != nil {
			d.Label = labelOfFunction(owner)
		}
		id := p.r.add(d)
		p.lay(id)
		p.rival(id)
	}
}

func labelOfFunction(owner string) string {
	if owner == "" {
		return graph.LabelFunction
	}
	return graph.LabelMethod
}

// layOverloads adds the functions that the graph has merged with a namesake in this file.
func (p *page) layOverloads() {
	ls := p.ls
	for i, l := range ls {
		if !l.Word || p.declares[i] || p.r.named[l.Text] == nil || !p.isSignature(i) {
			continue
		}
		kept := slices.IndexFunc(p.r.named[l.Text], func(id int32) bool { return p.r.defs[id].File == p.file && graph.IsFunction(p.r.defs[id].Label) })
		if kept < 0 {
			continue
		}
		d := p.r.defs[p.r.named[l.Text][kept]]
		if d.Start, d.End = l.Line, ls[ls.StatementEnd(i)-1].Line; p.inType(i) {
			d.Owner = p.ownerAt(l.Line)
		}
		id := p.r.add(d)
		p.r.named[d.Name], p.declares[i] = append(p.r.named[d.Name], id), true
		p.lay(id)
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
