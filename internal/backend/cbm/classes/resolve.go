package classes

import (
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
