package classes

import (
	"regexp"
	"strings"
)

func isField(d *Decl) bool    { return !d.isType() && !d.isMethod() }
func isNoMethod(d *Decl) bool { return !d.isMethod() }

// named returns the fields or the types that a name which is not called may mean.
func (r *resolver) named(i int) (found []*Decl, settled bool) {
	name, fits := r.At(i).Text, isNoMethod
	if r.isTypePlace(i) {
		fits = (*Decl).isType
	}
	if receiver := r.receiver(i); receiver >= 0 {
		if t := r.typeEndingAt(receiver); t.isKnown() {
			return r.within(t, name, fits)
		}
		dotted, _ := r.dotted(r.chainStart(i))
		for parts := (i-r.chainStart(i))/2 + 1; strings.Count(dotted, ".") >= parts; {
			dotted = dotted[:strings.LastIndexByte(dotted, '.')]
		}
		// What is before it may be a package.
		if found = r.file.typesNamed(dotted, r.around[i]); dotted != name && (len(found) == 1 || r.around[i] == nil || r.isTypePlace(i)) {
			return found, len(found) < 2
		}
		return keep(r.file.index.named[name], fits), false
	}
	if r.Is(i-2, ".") && r.Is(i-1, "new") || r.Is(i-3, ".") && r.Is(i-2, "@") { // outer.new Inner(), and Outer.@Marked Inner
		return keep(r.file.index.named[name], (*Decl).isType), false
	}
	// A label of a case, an annotation's element and a key of an initializer belong to a type that is not named here.
	if r.Is(i-1, "case") && !r.Is(i+1, ".") && !r.At(i+1).Word || r.isKey(i) {
		return keep(r.file.index.named[name], func(d *Decl) bool { return !d.isType() }), false
	}
	if !r.isTypePlace(i) {
		if found, settled = r.inScope(i, isField); len(found) > 0 {
			return found, settled
		}
	}
	found = r.file.typesNamed(name, r.around[i])
	return found, len(found) == 1 || len(found) == 0 && r.file.isJava
}

func (r *resolver) isKey(i int) bool {
	open := int(r.At(i).Inside)
	if !r.Is(i-1, "(", "{", ",") || !r.Is(i+1, "=") {
		return false
	} else if r.Is(open, "(") {
		return r.Is(r.chainStart(open-1)-1, "@", "[")
	}
	return !r.file.isJava && (r.Is(i-1, ",") || r.find(i, ";") == r.closing(open))
}

// within looks a member up in a type that is known.
func (r *resolver) within(t typ, name string, fits func(*Decl) bool) (found []*Decl, settled bool) {
	if t.class != nil && t.dimensions == 0 {
		found = t.class.find(name, fits)
	}
	if len(found) > 0 {
		return found, true
	}
	// C# can add a method to any type.
	others := keep(r.file.index.named[name], func(d *Decl) bool { return fits(d) && (d.extends || t.class != nil && t.class.ancestry().isOpen) })
	return others, len(others) == 0
}

// plainName matches the names that a library's base may well have too.
var plainName = regexp.MustCompile(`^(get|set|is|to)?[A-Z]?[a-z]+$`)

// inScope looks a bare name up in the classes around it, and then in the static imports.
func (r *resolver) inScope(i int, fits func(*Decl) bool) (found []*Decl, settled bool) {
	name, isOpen, mayInherit := r.At(i).Text, false, false
	for class := r.classAt(i); class != nil; class = class.class() {
		if found = class.find(name, fits); len(found) > 0 {
			return found, !mayInherit
		}
		isOpen, mayInherit = isOpen || class.ancestry().isOpen, mayInherit || len(class.ancestry().foreign) > 0 && plainName.MatchString(name)
	}
	sources := r.file.wildcards
	if imported := r.file.imports[name]; imported != "" {
		sources = []string{strings.TrimSuffix(imported, "."+name)}
	}
	for _, source := range sources {
		for _, class := range r.file.typesNamed(source, nil) {
			found = append(found, class.find(name, fits)...)
		}
	}
	if len(found) == 0 && isOpen {
		return keep(r.file.index.named[name], fits), false
	}
	return found, true
}

// methods returns all the overloads that a name may mean.
func (r *resolver) methods(i int) (found []*Decl, settled bool) {
	name, receiver := r.At(i).Text, r.receiver(i)
	if receiver < 0 {
		return r.inScope(i, (*Decl).isMethod)
	}
	if t := r.typeEndingAt(receiver); t.isKnown() {
		return r.within(t, name, (*Decl).isMethod)
	}
	if hinted := r.hint(name, r.firsts[i], r.At(i).Line); hinted != nil && hinted.isMethod() && !hinted.constructs {
		return hinted.outer.find(name, (*Decl).isMethod), true
	}
	return keep(r.file.index.named[name], func(d *Decl) bool { return d.isMethod() && !d.constructs && (!d.Private || d.file == r.file) }), false
}

// called returns the overloads that a call may mean. It is settled if nothing else can be meant.
func (r *resolver) called(i int) (found []*Decl, settled bool) {
	all, settled := r.methods(i)
	arguments := r.arguments(r.PastArguments(i + 1))
	found = choose(keep(all, func(d *Decl) bool { return !d.extends || !r.Is(i-1, ".") || settled }), arguments)
	if !settled {
		found = append(found, choose(keep(all, func(d *Decl) bool { return d.extends }), append([]typ{{}}, arguments...))...)
	}
	// If none fits, the arguments were misread, or a library's base has another overload.
	return found, settled && (len(found) > 0 || len(all) == 0)
}
