package evidence

import (
	"slices"
	"strings"

	"graphside/internal/backend/cbm/lex"
	languages "graphside/internal/base/language"
	"graphside/internal/graph"
)

// IsContract reports whether a class can fit a Def by having its members, without naming it.
func (r *Reader) IsContract(id int32) bool {
	lang := languageOf(r.files[r.defs[id].File])
	return r.protocols[id] || r.defs[id].Label == graph.LabelInterface && (lang == golang || lang == javascript)
}

// A base is a name in the header of a type.
type base struct {
	name, origin string
	line         int32
}

// noteBases takes the names between that of a type, which is at i, and its body.
func (p *page) noteBases(id int32, i int) {
	ls := p.ls
	inside := ls[i].Inside
	for i = ls.PastArguments(i + 1); i < len(ls) && !ls.Is(i, "{", ";", "=", "where", "for"); i = ls.PastArguments(i + 1) {
		if !p.lang.Slashes && ls[i].Inside == inside && ls.StartsLine(i) && !ls.Is(i, ")") {
			break
		}
		// Python has its bases in parentheses, where other languages have parameters.
		isListed := ls[i].Inside == inside || p.lang == python && ls.Is(int(ls[i].Inside), "(") && ls.At(int(ls[i].Inside)).Inside == inside
		if ls[i].Word && isListed && !ls.Is(i+1, ".", "::") && !ls.Is(i-1, "=") {
			p.addBase(id, i)
		}
		if ls.Is(i+1, "=") && p.lang == python {
			i += 2
		}
	}
}

func (p *page) addBase(id int32, i int) {
	l := p.ls[i]
	name := l.Text
	if original, ok := p.imported[name]; ok {
		name = original
	}
	if p.lang == python && name == "Protocol" {
		p.r.protocols[id] = true
	}
	if p.r.namesType(name) {
		p.inherits[i] = id
		p.r.bases[id] = append(p.r.bases[id], base{p.r.defs[p.r.named[name][0]].Name, strings.Clone(p.from[l.Text]), l.Line})
	}
}

// noteMixins takes Rust's `impl Trait for Type` and Ruby's `include Module`.
func (p *page) noteMixins() {
	ls := p.ls
	for i, l := range ls {
		switch {
		case p.lang == rust && ls.Is(i, "impl") && l.Inside < 0 || p.lang == rust && ls.Is(i, "impl") && ls.StartsLine(i):
			trait := pathEnd(ls, ls.PastArguments(i+1))
			if after := ls.PastArguments(trait + 1); ls.Is(after, "for") {
				if id := p.r.typeNamed(ls.At(pathEnd(ls, after+1)).Text, "", p.file, unknown); id != unknown {
					p.addBase(id, trait)
				}
			}
		case p.lang == ruby && ls.Is(i, "include", "extend", "prepend") && ls.StartsLine(i) && p.inType(i) && ls.At(i+1).Word:
			p.addBase(p.definitionAt(l.Line), pathEnd(ls, i+1))
		}
	}
}

// pathEnd returns the c of a::b::c.
func pathEnd(ls lex.Lexemes, i int) int {
	for ls.Is(i+1, "::") && ls.At(i+2).Word {
		i += 2
	}
	return min(i, len(ls)-1)
}

// typeNamed returns the one type, other than but, that a file may mean by a name that it has from some origin, or unknown.
func (r *Reader) typeNamed(name, origin string, file, but int32) int32 {
	w := &weighing{Reader: r, file: file, lang: languageOf(r.files[file])}
	ids := w.keep(r.named[name], func(d Def) bool { return isType(d.Label) && familyOf(r.files[d.File]) == familyOf(r.files[file]) })
	ids = slices.DeleteFunc(ids, func(id int32) bool { return id == but })
	switch {
	case origin == "":
		ids = w.prefer(w.prefer(ids, func(d Def) bool { return d.File == file }), w.isSibling)
	case w.lang == javascript:
		ids = w.byImport(origin, ids).ids
	default:
		ids = w.byOrigin(origin, ids).ids
	}
	if len(ids) != 1 {
		return unknown
	}
	return ids[0]
}

// ancestors returns the project's types that one derives from, the nearest first.
func (r *Reader) ancestors(id int32) []int32 {
	if known, ok := r.lineages[id]; ok {
		return known
	}
	r.lineages[id] = nil
	var all []int32
	for _, b := range r.bases[id] {
		if direct := r.typeNamed(b.name, b.origin, r.defs[id].File, id); direct != unknown {
			for _, ancestor := range append([]int32{direct}, r.ancestors(direct)...) {
				if ancestor != id && !slices.Contains(all, ancestor) {
					all = append(all, ancestor)
				}
			}
		}
	}
	r.lineages[id] = all
	return all
}

// membersOf returns a type's own methods of a name.
func (r *Reader) membersOf(class int32, name string) (ids []int32) {
	c := r.defs[class]
	for _, id := range r.named[name] {
		// Rust and Ruby can add to a type in any file.
		d := r.defs[id]
		if lang := languageOf(r.files[d.File]); d.Owner == c.Name && (d.File == c.File || (lang == rust || lang == ruby) && r.typeNamed(c.Name, "", d.File, unknown) == class) {
			ids = append(ids, id)
		}
	}
	return ids
}

// inherited returns the methods of a name that a type has from its bases, without those that another of them overrides.
func (r *Reader) inherited(class int32, name string) (ids []int32) {
	having := slices.DeleteFunc(slices.Clone(r.ancestors(class)), func(id int32) bool { return r.membersOf(id, name) == nil })
	for _, id := range having {
		if !slices.ContainsFunc(having, func(other int32) bool { return slices.Contains(r.ancestors(other), id) }) {
			ids = append(ids, r.membersOf(id, name)...)
		}
	}
	return ids
}

// linkOverrides links each of the file's methods to those that it overrides.
func (w *weighing) linkOverrides() {
	for _, id := range w.inFile[w.file] {
		d := w.defs[id]
		if d.Label != graph.LabelMethod || d.Owner == "" || isConstructor[d.Name] || len(w.named[d.Name]) < 2 {
			continue
		}
		if class := w.typeNamed(d.Owner, "", w.file, unknown); class != unknown {
			bases := w.inherited(class, d.Name)
			for _, to := range bases {
				w.links = append(w.links, Link{From: id, To: to, Line: d.Start, As: graph.Implements, Kind: Listed | when(!w.isOverloaded(to), Sure)})
			}
		}
	}
}

var isConstructor = set(`__init__ __new__ __construct constructor init initialize new`)

// overloadsOf returns the functions that have one's file, owner and name, where the language allows several.
func (r *Reader) overloadsOf(id int32) []int32 {
	d := r.defs[id]
	if file := r.files[d.File]; !graph.IsFunction(d.Label) || !languages.HasOverloads(file) && languageOf(file) != rust {
		return []int32{id}
	}
	return slices.DeleteFunc(slices.Clone(r.named[d.Name]), func(other int32) bool {
		return r.defs[other].File != d.File || r.defs[other].Owner != d.Owner || !graph.IsFunction(r.defs[other].Label)
	})
}

func (r *Reader) isOverloaded(id int32) bool { return len(r.overloadsOf(id)) > 1 }

// linkOverloads adds a link, which is only possible for each overload if its target has several.
func (w *weighing) linkOverloads(l Link) {
	all := w.overloadsOf(l.To)
	if len(all) < 2 || l.Kind == 0 {
		w.links = append(w.links, l)
		return
	}
	for _, l.To = range all {
		l.Kind, l.Virtual = l.Kind&Call|Listed, false
		w.links = append(w.links, l)
	}
}
