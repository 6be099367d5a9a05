package infer

import (
	"path"
	"slices"
	"strings"

	"graphside/internal/backend/python/bind"
	"graphside/internal/backend/python/modules"
	"graphside/internal/backend/python/syntax"
	"graphside/internal/graph"
)

// A Reader answers questions about the names of one file. They must come in the same order each time.
type Reader struct{ f *frame }

// Open returns a Reader for a file.
func (e *Engine) Open(file *bind.File) Reader {
	return Reader{&frame{File: file, engine: e, infers: true, budget: inferredBudget + 1}}
}

// A Meaning is what a name refers to.
type Meaning struct {
	Targets []Target
	// Unresolved says that the name is bound to nothing, and may mean a definition of the project.
	Unresolved bool
}

// A Target is a definition of the project.
type Target struct {
	ID        graph.ID
	Certainty graph.Certainty
	// Virtual marks a method that an override may stand in for, and Property one that is run by being read.
	Virtual, Property bool
}

// Keys returns all that the answers so far depend on, with repeats.
func (r Reader) Keys() []bind.Key { return r.f.allKeys() }

// IsShadowed reports whether the file is a stub, whose definitions are those of the source beside it.
func (r Reader) IsShadowed() bool { return r.f.engine.set.SourceOf(r.f, r.f.File) != nil }

// start readies the frame for another question. A file's fuel grows with its size, so that
// one costly expression does not starve the rest, and many of them do not take for ever.
func (r Reader) start() *frame {
	const (
		perQuestion = 200
		reserve     = 5 * maxFuel
	)
	if r.f.expressions == nil {
		r.f.expressions, r.f.fuel = map[syntax.Node]union{}, reserve
	}
	r.f.fuel, r.f.noted = min(max(r.f.fuel, 0)+perQuestion, reserve), r.f.noted[:0]
	return r.f
}

// Name returns the meaning of a Name.
func (r Reader) Name(n syntax.Node) Meaning {
	f := r.start()
	if v := f.Value(f.ValueAt(n)); v.Kind == bind.Passed {
		return Meaning{}
	}
	return f.meaning(f.named(n))
}

// Imported returns the meaning of a name in a from-import.
func (r Reader) Imported(n syntax.Node) Meaning {
	f := r.start()
	return f.meaning(f.originsOfValue(f.ValueAt(f.Child(n, 0))))
}

// Exported returns the meaning of a string in __all__.
func (r Reader) Exported(n syntax.Node) Meaning {
	f := r.start()
	m := strings.TrimSuffix(f.Path, path.Ext(f.Path))
	if path.Base(m) == "__init__" {
		m = path.Dir(m)
	}
	return f.meaning(f.inModule(modules.Module(m), f.Text(n)))
}

// IsGeneric reports whether the object of a Subscript is a class, so that its strings are types.
func (r Reader) IsGeneric(n syntax.Node) bool {
	f := r.start()
	return slices.ContainsFunc(f.named(n+1), func(o origin) bool {
		if o.scope != nil && o.scope.Kind == bind.ClassScope {
			return len(f.class(o.scope).parameters) > 0
		}
		return o.library == "builtins.type" || strings.HasPrefix(o.library, "typing.")
	})
}

// Attribute returns the meaning of an Attribute.
func (r Reader) Attribute(n syntax.Node) Meaning {
	f := r.start()
	return f.memberMeaning(f.typeOf(n+1), n, f.isClassName(n+1))
}

// Field returns the meaning of a Keyword in a pattern for some class.
func (r Reader) Field(keyword, class syntax.Node) Meaning {
	f := r.start()
	return f.memberMeaning(f.typeOf(class).instances(), keyword, false)
}

func (f *frame) isClassName(n syntax.Node) bool {
	u := f.typeOf(n)
	return len(u) == 1 && u[0].kind == classKind && f.named(n)[0].scope == u[0].scope
}

func (f *frame) memberMeaning(receiver union, n syntax.Node, exact bool) (result Meaning) {
	bound, foreign, vague := false, false, false
	for _, a := range receiver.concrete() {
		m := f.lookUp(a, f.Text(n), n)
		meaning := f.meaning(m.origins)
		switch {
		case m.absent:
		case m.foreign || m.origins != nil && (m.origins[0].library != "" || m.symbol != nil && isDescribed(m.symbol.Scope.File)):
			foreign = true
		case m.origins == nil || meaning.Unresolved:
			vague = true
		default:
			bound = true
		}
		for _, t := range meaning.Targets {
			t.Virtual = t.Virtual && m.symbol != nil && a.kind != superKind && !exact
			if m.passed != 0 {
				t.Certainty = graph.Likely
			}
			result.add(t)
		}
	}
	if vague {
		for i := range result.Targets {
			result.Targets[i].Certainty = graph.Likely
		}
	}
	result.Unresolved = !bound && (vague || !foreign)
	return result
}

func (m *Meaning) add(t Target) {
	if i := slices.IndexFunc(m.Targets, func(other Target) bool { return other.ID == t.ID }); i >= 0 {
		m.Targets[i].Certainty = max(m.Targets[i].Certainty, t.Certainty)
	} else {
		m.Targets = append(m.Targets, t)
	}
}

func (f *frame) meaning(origins []origin) (m Meaning) {
	for _, o := range origins {
		for _, o := range f.inSource(o) {
			switch {
			case o.scope != nil && !isDescribed(o.scope.File):
				f.Read(o.scope.Key)
				isMethod := o.scope.Kind == bind.FunctionScope && o.scope.Parent.Kind == bind.ClassScope
				m.add(Target{ID: o.scope.File.Defs[o.scope.Def].ID, Certainty: graph.Sure, Virtual: isMethod, Property: isProperty(o.scope)})
			case o.variable != nil && !isDescribed(o.variable.Scope.File):
				f.addVariable(&m, o.variable)
			case o == origin{}:
				m.Unresolved = true
			}
		}
	}
	m.Unresolved = m.Unresolved && len(m.Targets) == 0
	return m
}

// addVariable adds the Def of a variable. One that rebinds a function, as in f = wrap(f), stands for that.
func (f *frame) addVariable(m *Meaning, s *bind.Symbol) {
	if f.Read(s.Key); s.Def != 0 {
		m.add(Target{ID: s.Scope.File.Defs[s.Def].ID, Certainty: graph.Sure})
	}
}

// inSource returns what stands in a module's source for something that its stub declares.
func (f *frame) inSource(o origin) []origin {
	var scope *bind.Scope
	var names []string
	if o.scope != nil {
		scope = o.scope
	} else if o.variable != nil {
		scope, names = o.variable.Scope, []string{o.variable.Name}
	}
	if scope == nil || isDescribed(scope.File) {
		return []origin{o}
	}
	source := f.engine.set.SourceOf(f, scope.File)
	if source == nil || scope.Kind != bind.ModuleScope && scope.Node == 0 {
		return []origin{o}
	}
	for ; scope.Parent != nil; scope = scope.Parent {
		names = append(names, scope.Name())
	}
	s := f.ownMember(source.Module, names[len(names)-1])
	if s == nil {
		return lost
	}
	found := f.origins(s)
	for _, name := range slices.Backward(names[:len(names)-1]) {
		found = f.within(found[0], name)
	}
	// The source may import the name from a module that has a stub too.
	return slices.DeleteFunc(slices.Clone(found), func(o origin) bool {
		return o.scope != nil && f.engine.set.SourceOf(f, o.scope.File) != nil ||
			o.variable != nil && f.engine.set.SourceOf(f, o.variable.Scope.File) != nil
	})
}

// Overridden returns the nearest methods that a method overrides, one along each of its class's bases.
func (r Reader) Overridden(method *bind.Scope) (m Meaning) {
	f, name := r.start(), method.Name()
	if name == "__init__" || name == "__new__" || name == "__init_subclass__" || strings.HasPrefix(name, "__") && !strings.HasSuffix(name, "__") {
		return m
	}
	var nearer []*bind.Scope
	for _, base := range f.class(method.Parent).order[1:] {
		if base.scope == nil || slices.ContainsFunc(nearer, func(s *bind.Scope) bool { return f.inherits(s, base.scope) }) {
			continue
		}
		if s := f.ownMember(base.scope, name); s != nil {
			for _, t := range f.meaning(f.origins(s)).Targets {
				if t.Virtual {
					m.add(t)
					nearer = append(nearer, base.scope)
				}
			}
		}
	}
	return m
}
