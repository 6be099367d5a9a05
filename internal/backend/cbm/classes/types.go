package classes

import (
	"slices"
	"strings"

	"graphside/internal/graph"
)

// A typ is what is known of a type. The zero value is unknown.
type typ struct {
	// class is set for one of the project's, and name for any other.
	class      *Decl
	name       string
	dimensions int
	// isVariable says that it stands for a type parameter with that bound.
	isVariable bool
}

func (t typ) isKnown() bool { return t.class != nil || t.name != "" }

func (d *Decl) qualified() string {
	if outer := d.class(); outer != nil {
		return outer.qualified() + "." + d.Name
	}
	return strings.TrimPrefix(d.space+"."+d.Name, ".")
}

// typeOf resolves a type that is written inside a declaration, which may be nil.
func (f *File) typeOf(w written, in *Decl) typ {
	first, rest, _ := strings.Cut(w.name, ".")
	for d := in; d != nil && rest == ""; d = d.outer {
		if bound, ok := d.variables[first]; ok {
			t := typ{}
			if _, circular := d.variables[bound.name]; !circular {
				t = f.typeOf(bound, in)
			}
			t.dimensions, t.isVariable = w.dimensions, true
			return t
		}
	}
	t := typ{dimensions: w.dimensions}
	switch found := f.typesNamed(w.name, in); {
	case w.name == "", w.name == "var", w.name == "dynamic", len(found) > 1:
	case len(found) == 1:
		t.class = found[0]
	default:
		t.name = canonical(lastPart(w.name))
	}
	return t
}

// typesNamed returns the project's types that a dotted name can mean. There are several if it is declared twice.
func (f *File) typesNamed(dotted string, in *Decl) []*Decl {
	candidates := keep(f.index.named[lastPart(dotted)], (*Decl).isType)
	if len(candidates) == 0 && f.imports[dotted] == "" {
		return nil
	}
	if at := strings.LastIndexByte(dotted, '.'); at >= 0 {
		if outer := f.typesNamed(dotted[:at], in); len(outer) == 1 {
			return outer[0].find(dotted[at+1:], (*Decl).isType)
		}
		return f.nearest(keep(candidates, func(d *Decl) bool { return strings.HasSuffix("."+d.qualified(), "."+dotted) }))
	}
	space := ""
	for d := in; d != nil; d = d.outer {
		if found := keep(candidates, func(c *Decl) bool { return c.outer == d }); len(found) > 0 {
			return found
		} else if space = d.space; d.isType() {
			if found := d.find(dotted, (*Decl).isType); len(found) > 0 {
				return found
			}
		}
	}
	if imported := f.imports[dotted]; imported != "" {
		return f.nearest(keep(f.index.named[lastPart(imported)], func(d *Decl) bool { return d.isType() && d.qualified() == imported }))
	}
	if in == nil && len(f.Decls) > 0 {
		space = f.Decls[0].space
	}
	inSpace := func(d *Decl) bool {
		return d.outer == nil && (d.space == space || !f.isJava && (d.space == "" || strings.HasPrefix(space, d.space+".")))
	}
	if found := keep(candidates, inSpace); len(found) > 0 {
		return f.nearest(found)
	}
	// A C# project may have imports for all its files.
	if found := keep(candidates, func(d *Decl) bool { return slices.Contains(f.wildcards, strings.TrimSuffix(d.qualified(), "."+dotted)) }); len(found) > 0 || f.isJava {
		return f.nearest(found)
	}
	return slices.Repeat(keep(candidates, func(d *Decl) bool { return d.outer == nil }), 2)
}

// nearest keeps those in this file, if there are any. The parts of a partial class count as its first.
func (f *File) nearest(found []*Decl) []*Decl {
	if own := keep(found, func(d *Decl) bool { return d.file == f }); len(own) > 0 {
		found = own
	}
	if len(found) > 1 && found[0].isOpen {
		return found[:1]
	}
	return found
}

// A lineage is a class and its bases, the nearest first.
type lineage struct {
	classes []*Decl
	// foreign holds the names of the bases that are not the project's.
	foreign []string
	// isOpen says that some of the project's members may be missing from it.
	isOpen bool
}

func (d *Decl) ancestry() *lineage {
	if d.lineage != nil {
		return d.lineage
	}
	// It is set first, since finding a base may lead back here.
	l := &lineage{classes: []*Decl{d}, isOpen: d.isOpen}
	if d.lineage = l; d.Label == graph.LabelEnum {
		l.foreign = []string{"Enum"}
	}
	parts := []*Decl{d}
	if d.isOpen && !d.file.isJava {
		parts = append(parts, keep(d.file.index.named[d.Name], func(part *Decl) bool { return part != d && part.isType() && part.qualified() == d.qualified() })...)
		l.classes = slices.Clone(parts)
	}
	for _, part := range parts {
		l.addBases(part)
	}
	l.foreign = slices.Compact(slices.Sorted(slices.Values(l.foreign)))
	return l
}

func (l *lineage) addBases(d *Decl) {
	for _, base := range d.bases {
		switch t := d.file.typeOf(base, d.outer); {
		case t.class != nil:
			inherited := t.class.ancestry()
			l.classes = append(l.classes, keep(inherited.classes, func(c *Decl) bool { return !slices.Contains(l.classes, c) })...)
			l.foreign, l.isOpen = append(l.foreign, inherited.foreign...), l.isOpen || inherited.isOpen
		case t.name != "":
			l.foreign = append(l.foreign, t.name)
		default:
			l.isOpen = true
		}
	}
}

// find returns the nearest members of a name that fit. Of methods it returns all that are not overridden.
func (d *Decl) find(name string, fits func(*Decl) bool) (found []*Decl) {
	for _, class := range d.ancestry().classes {
		for _, m := range class.members[name] {
			if !fits(m) || m.constructs || m.Private && class != d {
				continue
			}
			// An interface that was reached first may be extended by one that is reached later.
			if i := slices.IndexFunc(found, func(other *Decl) bool { return other.outer != class && (!m.isMethod() || m.matches(other)) }); i < 0 {
				found = append(found, m)
			} else if slices.Contains(class.ancestry().classes, found[i].outer) {
				found[i] = m
			}
		}
	}
	return found
}

// matches reports whether two methods have the same parameters. A type parameter of a class stands for any type.
func (d *Decl) matches(other *Decl) bool {
	return slices.EqualFunc(d.parameters, other.parameters, func(a, b written) bool {
		return a.dimensions == b.dimensions && lastPart(a.name) == lastPart(b.name) || d.file.typeOf(a, d).isVariable || other.file.typeOf(b, other).isVariable
	})
}

func (d *Decl) isVirtual() bool {
	return (d.isMethod() || !d.isType() && !d.file.isJava) && !d.constructs && !d.isStatic && !d.Private
}

// overridden returns the nearest members of its bases that a method, or a property of C#, stands in for.
func (d *Decl) overridden() (found []*Decl) {
	if !d.isVirtual() {
		return nil
	}
	for _, base := range d.outer.ancestry().classes[1:] {
		for _, m := range base.members[d.Name] {
			hidden := slices.ContainsFunc(found, func(nearer *Decl) bool { return slices.Contains(nearer.outer.ancestry().classes, base) })
			if m.isVirtual() && m.Label == d.Label && m.Owner != d.Owner && !hidden && m.matches(d) {
				found = append(found, m)
			}
		}
	}
	return found
}
