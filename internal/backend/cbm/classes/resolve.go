package classes

import (
	"regexp"
	"slices"
	"strings"

	"graphside/internal/backend/cbm/lex"
	"graphside/internal/graph"
)

// A resolver works out what the names of one file mean.
type resolver struct {
	syntax
	file *File
	hint Hint
	// around holds the innermost declaration at each lexeme, and firsts the line where its chain begins.
	around []*Decl
	firsts []int32
	// declares holds the lexemes that name a declaration or a local.
	declares map[int]bool
	locals   map[string][]local
	types    map[int]typ
}

func newResolver(f *File, ls lex.Lexemes, hint Hint) *resolver {
	r := &resolver{
		syntax: syntax{ls}, file: f, hint: hint, around: make([]*Decl, len(ls)+1), firsts: ls.ChainStarts(),
		declares: map[int]bool{}, locals: map[string][]local{}, types: map[int]typ{},
	}
	for _, d := range f.Decls {
		r.declares[d.at] = true
		for i := d.first; i <= d.last; i++ {
			r.around[i] = d
		}
	}
	r.findLocals()
	return r
}

func (r *resolver) classAt(i int) *Decl {
	if d := r.around[i]; d == nil || d.isType() {
		return d
	}
	return r.around[i].class()
}

// uses returns what the name at i refers to. `new T()` refers to both the type and a constructor.
func (r *resolver) uses(i int) []Use {
	open := r.PastArguments(i + 1)
	u := Use{Name: r.At(i).Text, First: r.firsts[i], Line: r.At(i).Line, From: r.around[i], Kind: graph.Value, IsMember: r.receiver(i) >= 0}
	for u.From != nil && !u.From.HasName() {
		u.From = u.From.outer
	}
	start := r.chainStart(i)
	switch {
	case r.Is(i, "this") || r.isSuper(i):
		if class := r.typeEndingAt(i).class; class != nil && r.Is(open, "(") {
			return r.constructed(u, class, open)
		}
		return nil
	case r.Is(start-1, "package", "namespace"), r.Is(i-1, "break", "continue", "goto"), !u.IsMember && !r.Is(open, "(") && r.local(i) != nil && !r.isTypePlace(i):
		return nil
	case r.Is(start-1, "import", "static", "using") && u.From == nil:
		u.Kind = graph.Import
		if u.Targets, u.Settled = r.named(i); len(u.Targets) == 0 && u.IsMember && r.typeEndingAt(i-2).class != nil {
			u.Targets, u.Settled = r.methods(i)
		}
	case r.isAttribute(i) && len(r.file.typesNamed(u.Name+"Attribute", u.From)) > 0:
		u.Name += "Attribute"
		u.Kind, u.Targets = graph.Decorator, slices.Compact(r.file.typesNamed(u.Name, u.From))
		u.Settled = len(u.Targets) == 1
	case r.Is(i-1, "::"):
		u.Targets, u.Settled = r.methods(i)
		u.Settled, u.Virtual = u.Settled && len(u.Targets) < 2, true
	case r.Is(open, "(") && !r.isTypePlace(i):
		u.Targets, u.Closed = r.called(i)
		u.Kind, u.Settled, u.Virtual = graph.Call, u.Closed && len(u.Targets) < 2, !r.isSuper(i-2)
		if len(u.Targets) == 0 && u.IsMember {
			u.Via, u.Targets = r.throughLibrary(i)
		}
	default:
		// C# hands a method over by its name, and its properties can be overridden.
		if u.Targets, u.Settled = r.named(i); len(u.Targets) == 0 && !r.file.isJava && !r.isTypePlace(i) {
			methods, settled := r.methods(i)
			u.Targets, u.Settled = methods, settled && (len(methods) == 1 || len(methods) == 0 && u.Settled)
		}
		if len(u.Targets) == 0 || !u.Targets[0].isType() {
			u.Virtual = !r.file.isJava && !r.isSuper(i-2)
			break
		}
		if u.Kind = r.kindOfType(i); u.Kind == graph.Call && u.Settled {
			return append(r.constructed(u, u.Targets[0], open), u)
		}
	}
	return []Use{u}
}

// isAttribute is true for the Mark of C#'s [Mark], which stands for MarkAttribute.
func (r *resolver) isAttribute(i int) bool {
	return !r.file.isJava && r.Is(int(r.At(i).Inside), "[") && r.Is(r.chainStart(i)-1, "[", ",", ":") && r.Is(i+1, "]", "(", ",")
}

// throughLibrary returns the methods that a call may run if its receiver has a library's type which their classes name as a base.
func (r *resolver) throughLibrary(i int) (via string, methods []*Decl) {
	via = r.typeEndingAt(r.receiver(i)).name
	methods = keep(r.file.index.named[r.At(i).Text], func(d *Decl) bool {
		return d.isMethod() && !d.constructs && !d.isStatic && !d.Private && slices.Contains(d.outer.ancestry().foreign, via)
	})
	return strings.Clone(via), choose(methods, r.arguments(r.PastArguments(i+1)))
}

func (r *resolver) kindOfType(i int) graph.RefKind {
	open, before := r.PastArguments(i+1), r.chainStart(i)-1
	switch in := r.around[i]; {
	case r.Is(open, "(") && r.Is(before, "new"):
		return graph.Call
	case r.Is(before, "@") && !r.Is(i+1, "."):
		return graph.Decorator
	case in != nil && in.isType() && in.at < i && i < in.body && !r.Is(i+1, "."):
		for _, base := range in.bases {
			if lastPart(base.name) == r.At(i).Text {
				return graph.Inherits
			}
		}
	}
	return graph.Type
}

func (r *resolver) constructed(u Use, class *Decl, open int) []Use {
	all := keep(class.members[class.Name], func(d *Decl) bool { return d.constructs })
	if len(all) == 0 {
		return nil
	}
	if u.Name, u.Kind, u.Targets = class.Name, graph.Call, choose(all, r.arguments(open)); len(u.Targets) == 0 {
		u.Targets, u.Settled = all, false
	} else {
		u.Settled = len(u.Targets) == 1
	}
	return []Use{u}
}

// receiver returns the last lexeme of what a name is a member of, or -1.
func (r *resolver) receiver(i int) int {
	if r.Is(i-1, ">") { // as in list.<T>of()
		for open := i - 2; open > 0 && (r.At(open).Word || r.Is(open, "<", ">", ",", ".", "?", "[", "]")); open-- {
			if r.Is(open-1, ".") && r.PastArguments(open) == i {
				return open - 2
			}
		}
	} else if r.Is(i-1, ".", "::") {
		return i - 2
	}
	return -1
}

// isTypePlace reports whether the syntax around a name allows only a type.
func (r *resolver) isTypePlace(i int) bool {
	start := r.chainStart(i)
	_, end := r.typeFrom(start)
	return r.Is(start-1, "new", "@", "extends", "implements", "instanceof", "throws") || r.declares[end] && r.At(end).Word
}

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
