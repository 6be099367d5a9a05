package classes

import (
	"strings"

	"graphside/internal/backend/cbm/lex"
	"graphside/internal/base/language"
	"graphside/internal/graph"
)

// anonymous stands for the name of a class that has none.
const anonymous = "(anonymous)"

type declarer struct {
	syntax
	*File
	space string
}

// Declare adds a file's declarations to the index.
func (ix *Index) Declare(path string, ls lex.Lexemes) *File {
	f := &File{index: ix, isJava: language.Of(path) == "Java", imports: map[string]string{}}
	d := &declarer{syntax: syntax{ls}, File: f}
	d.members(nil, 0, len(ls))
	return f
}

// members declares what lies directly between two lexemes, in a type or at the top.
func (d *declarer) members(in *Decl, i, end int) {
	for i < end {
		first, next := i, 0
		i = d.pastModifiers(i)
		switch {
		case in == nil && d.Is(i, "import", "using") && d.At(i+1).Word:
			next = d.imported(i + 1)
		case in == nil && d.Is(i, "package", "namespace"):
			next = d.namespace(i + 1)
		case d.startsType(i):
			next = d.typeAt(in, first, i)
		case in != nil:
			next = d.member(in, first, i)
		default:
			next = d.pastMember(i)
		}
		i = max(next, first+1)
	}
}

func (d *declarer) imported(i int) int {
	if d.Is(i, "static") {
		i++
	}
	name, end := d.dotted(i)
	switch {
	case d.Is(end, "="):
		d.imports[name], _ = d.dotted(end + 1)
	case d.Is(end, ".") || !d.isJava:
		d.wildcards = append(d.wildcards, name)
	default:
		d.imports[lastPart(name)] = name
	}
	return d.pastMember(i)
}

func (d *declarer) namespace(i int) int {
	name, end := d.dotted(i)
	outer := d.space
	if d.space = strings.TrimPrefix(outer+"."+name, "."); !d.Is(end, "{") {
		return end + 1
	}
	d.members(nil, end+1, d.closing(end))
	d.space = outer
	return d.closing(end) + 1
}

// add takes a Decl with its Label and its lexemes.
func (d *declarer) add(in *Decl, decl *Decl) *Decl {
	decl.last = max(min(decl.last, len(d.Lexemes)-1), decl.first)
	decl.Name, decl.Line = anonymous, d.At(decl.first).Line
	if decl.at >= 0 {
		decl.Name, decl.Line = strings.Clone(d.At(decl.at).Text), d.At(decl.at).Line
		d.index.named[decl.Name] = append(d.index.named[decl.Name], decl)
	}
	decl.file, decl.outer, decl.space, decl.Start, decl.End = d.File, in, d.space, d.At(decl.first).Line, d.At(decl.last).Line
	for i := decl.first; i < decl.at; i++ {
		decl.Private, decl.isStatic = decl.Private || d.Is(i, "private") && d.isJava, decl.isStatic || d.Is(i, "static")
		decl.isOpen = decl.isOpen || d.Is(i, "partial")
	}
	if in != nil && in.isType() {
		in.members[decl.Name] = append(in.members[decl.Name], decl)
		if !decl.isType() {
			decl.Owner = in.Name
		}
	}
	d.Decls = append(d.Decls, decl)
	return decl
}

// typeAt declares the type whose keyword is at i, and returns the lexeme after it.
func (d *declarer) typeAt(in *Decl, first, i int) int {
	label := map[string]string{"interface": graph.LabelInterface, "enum": graph.LabelEnum, "struct": graph.LabelStruct}[d.At(i).Text]
	if label == "" {
		label = graph.LabelClass
	}
	if d.Is(i+1, "class", "struct") {
		i++
	}
	body := d.find(i, "{", ";")
	t := d.add(in, &Decl{Label: label, at: i + 1, first: first, body: body, last: d.closing(body), members: map[string][]*Decl{}})
	t.variables, i = d.typeParameters(i + 2)
	if d.Is(i, "(") {
		t.isOpen, i = true, d.closing(i)+1 // a record has accessors that nobody wrote
	}
	for ; d.Is(i, "extends", "implements", ":", ","); i = d.find(i, "extends", "implements", ",", "where", "permits", "{", ";") {
		var base written
		base, i = d.typeFrom(i + 1)
		t.bases = append(t.bases, base)
	}
	if d.Is(body, "{") {
		if i = body + 1; label == graph.LabelEnum {
			i = d.constants(t, i)
		}
		d.members(t, i, t.last)
	}
	return t.last + 1
}

func (d *declarer) constants(enum *Decl, i int) int {
	for i = d.pastModifiers(i); i < enum.last && d.At(i).Word; i = d.pastModifiers(i) {
		end := d.find(i, ",", ";", "}")
		constant := d.add(enum, &Decl{Label: graph.LabelVariable, at: i, first: i, body: i + 1, last: end - 1, typ: written{name: enum.Name}})
		if open := int(d.At(end - 1).Pair); d.Is(end-1, "}") && open > i {
			d.inner(constant, i+1, open)
			d.anonymous(constant, constant.typ, open)
		} else {
			d.inner(constant, i+1, end)
		}
		if i = end + 1; !d.Is(end, ",") {
			break
		}
	}
	return i
}

// member declares the method or the fields whose modifiers end at i, and returns the lexeme after them.
func (d *declarer) member(in *Decl, first, i int) int {
	end := d.pastMember(i)
	variables, i := d.typeParameters(i)
	typ, name := written{}, d.pastModifiers(i)
	constructs := d.Is(name, in.Name) && d.Is(name+1, "(", "{")
	if !constructs {
		typ, name = d.typeFrom(name)
		for d.Is(d.PastArguments(name+1), ".") { // C# may name the interface first
			name = d.PastArguments(name+1) + 1
		}
	}
	if !d.At(name).Word || name >= end || d.Is(name, "operator", "this") {
		d.inner(in, i, end)
		return end
	}
	own, open := d.typeParameters(name + 1)
	if !constructs && !d.Is(open, "(") {
		d.fields(in, typ, first, name, end)
		return end
	}
	m := d.add(in, &Decl{Label: graph.LabelMethod, at: name, first: first, body: open, last: end - 1, typ: typ, variables: variables})
	if m.constructs = constructs; own != nil {
		m.variables = own
	}
	if d.Is(open, "(") {
		d.parameters(&m.signature, open)
	}
	d.inner(m, open, end)
	return end
}

func (d *declarer) fields(in *Decl, typ written, first, name, end int) {
	for name < end {
		next := d.nextDeclarator(name, end)
		f := d.add(in, &Decl{Label: graph.LabelVariable, at: name, first: first, body: name + 1, last: next - 1, typ: typ})
		d.inner(f, name+1, next)
		first, name = next, next
	}
}

// inner declares the local and the anonymous classes in some code.
func (d *declarer) inner(in *Decl, i, end int) {
	for ; i < end && d.isJava; i++ {
		if d.startsType(i) {
			i = d.typeAt(in, i, i) - 1
		} else if d.Is(i, "{") && d.Is(i-1, ")") {
			if start := d.created(int(d.At(i - 1).Pair)); start >= 0 {
				base, _ := d.typeFrom(start)
				i = d.anonymous(in, base, i)
			}
		}
	}
}

func (d *declarer) anonymous(in *Decl, base written, open int) (last int) {
	t := d.add(in, &Decl{Label: graph.LabelClass, at: -1, first: open, body: open, last: d.closing(open), bases: []written{base}, members: map[string][]*Decl{}})
	d.members(t, open+1, t.last)
	return t.last
}

// HasName is false for an anonymous class.
func (d *Decl) HasName() bool { return d.at >= 0 }
