package infer

import (
	"slices"

	"graphside/internal/backend/python/bind"
	"graphside/internal/backend/python/syntax"
)

// checkConstruction checks a call of a class against its __new__ and its __init__.
func (c *checker) checkConstruction(at site, class *bind.Scope) {
	read := c.class(class)
	if isDescribed(class.File) || read.extends("enum.") {
		return
	}
	if read.metaclass != nil {
		if s, _ := c.findMember(read.metaclass, "__call__", nil); s != nil {
			at.unsure = true
		}
	}
	made := newAtom(shape{kind: instanceKind, scope: class}, nil, nil)
	s, passed := c.findMember(class, "__new__", nil)
	if s != nil {
		byNew := at
		byNew.name, byNew.unsure, byNew.suspect = s.Scope.Name(), at.unsure || passed != 0, c.isLookupTouched(read.order, "__new__")
		if o := c.origins(s)[0]; isPlainFunction(o) {
			c.checkFunction(byNew, o.scope, made.as(classKind))
		}
	}
	if rest, found := c.checkInit(at, read.order, made); !found && s == nil && rest.suspect {
		rest.name = class.Name()
		c.reportMisfits(rest, misfits(nil, at.args))
	}
}

// checkInitCall checks super().__init__(...) and Base.__init__(self, ...).
func (c *checker) checkInitCall(at site, a *atom, order []*atom) {
	receiver := a
	if a.kind == classKind {
		receiver = nil
	}
	if rest, found := c.checkInit(at, order, receiver); !found && rest.suspect {
		// A subclass may put another base behind this one.
		rest.name, rest.unsure = "__init__", rest.unsure || a.kind == superKind && len(order) == 0
		if len(order) > 0 {
			rest.name = order[0].scope.Name()
		}
		c.reportMisfits(rest, misfits(signature{{name: "self"}}, withReceiver(receiver, at.args)))
	}
}

// checkInit checks a call against the first __init__ that some classes have or are given. If all
// are the project's and none has one, it returns what it has learnt on the way.
func (c *checker) checkInit(at site, order []*atom, receiver *atom) (rest site, found bool) {
	for _, base := range order {
		class := base.scope
		if class == nil || isDescribed(class.File) {
			return at, true
		}
		at.name = class.Name()
		at.suspect = c.touched(class.Key, class.Key.Member("__init__")) || at.suspect
		if s := c.ownMember(class, "__init__"); s != nil {
			if o := c.origins(s)[0]; isPlainFunction(o) {
				c.checkFunction(at, o.scope, receiver)
			}
			return at, true
		}
		if fields, touched := c.fieldSignature(class); fields != nil {
			if touched || at.suspect {
				at.unsure = at.unsure || slices.ContainsFunc(c.class(class).order, func(a *atom) bool { return a.kind == unknownKind })
				c.reportMisfits(at, misfits(fields, withReceiver(receiver, at.args)))
			}
			return at, true
		}
		// A decorator or a metaclass may supply a constructor, as those of attrs do.
		if dataclassDecorator(class) == 0 && !c.keepsSignature(class) || c.class(class).metaclass != nil && len(class.Fields) > 0 {
			return at, true
		}
	}
	return at, false
}

// fieldSignature returns the constructor that a dataclass or a NamedTuple is given, or nil, and whether the change bears on it.
func (c *checker) fieldSignature(class *bind.Scope) (s signature, touched bool) {
	order := c.class(class).order
	isTuple := len(order) > 1 && order[1].name == "typing.NamedTuple"
	if decorator := dataclassDecorator(class); !isTuple && (decorator == 0 || option(class.File, decorator, "init") == "False") {
		return nil, false
	}
	for _, base := range slices.Backward(order) {
		if base.scope == nil || !isTuple && dataclassDecorator(base.scope) == 0 {
			continue
		}
		touched = c.touched(base.scope.Key, base.scope.Body) || touched
		for _, name := range base.scope.Fields {
			touched = c.touched(base.scope.Key.Member(name)) || touched
		}
		s = withFields(s, base.scope)
	}
	slices.SortStableFunc(s, func(a, b slot) int { return int(a.flags) - int(b.flags) })
	return append(signature{{name: "self", flags: syntax.PositionalOnly}}, s...), touched
}

// withFields adds the fields of one class to those of its bases. One that is declared again keeps its place.
func withFields(s signature, class *bind.Scope) signature {
	file := class.File
	byKeyword := option(file, dataclassDecorator(class), "kw_only") == "True"
	for _, name := range class.Fields {
		field := class.Members[name]
		if field == nil || mentions(file, field.Annotation, "ClassVar") {
			continue
		}
		if file.Tail(field.Annotation) == "KW_ONLY" {
			byKeyword = true
			continue
		}
		value := defaultOf(field)
		p, call := slot{name: name, optional: value != 0}, syntax.Node(0)
		if file.Kind(value) == syntax.Call && file.Tail(value+1) == "field" {
			call, p.optional = value, keywordOf(file, value, "default") != 0 || keywordOf(file, value, "default_factory") != 0
		}
		if own := option(file, call, "kw_only"); own == "True" || own == "" && byKeyword {
			p.flags = syntax.KeywordOnly
		}
		switch i := slices.IndexFunc(s, func(other slot) bool { return other.name == name }); {
		case option(file, call, "init") == "False":
			s = slices.DeleteFunc(s, func(other slot) bool { return other.name == name })
		case i >= 0:
			p.optional = p.optional || value == 0 && s[i].optional // the base's value is still there
			s[i] = p
		default:
			s = append(s, p)
		}
	}
	return s
}

// defaultOf returns the expression that the body of a class assigns to a field, or zero.
func defaultOf(field *bind.Symbol) syntax.Node {
	for _, id := range field.Bindings {
		if v := field.Scope.File.Value(id); !v.OnInstance {
			return v.Node
		}
	}
	return 0
}

func dataclassDecorator(class *bind.Scope) syntax.Node {
	for n := range class.File.Children(class.Node+1, 0) {
		if decoratorName(class.File, n) == "dataclass" {
			return n
		}
	}
	return 0
}

// keywordOf returns the value of a keyword argument, or zero if there is none or the node is no call.
func keywordOf(file *bind.File, call syntax.Node, name string) syntax.Node {
	for n := range file.Children(call, 1) {
		if file.Kind(n) == syntax.Keyword && file.Text(n) == name {
			return n + 1
		}
	}
	return 0
}

func option(file *bind.File, call syntax.Node, name string) string {
	return file.Text(keywordOf(file, call, name))
}

// checkAbstract checks that a class which is called by its name has implemented all abstract methods.
func (c *checker) checkAbstract(at site, class *bind.Scope) {
	read := c.class(class)
	if !read.isABC {
		return
	}
	for _, base := range read.order {
		if base.scope == nil {
			continue
		}
		touched := c.touched(base.scope.Body)
		for _, name := range base.scope.Required {
			if !c.isLookupTouched(read.order, name) && !touched {
				continue
			}
			if s, passed := c.findMember(class, name, nil); s != nil && s.Scope == base.scope {
				if o := c.origins(s)[0]; o.scope != nil && getterOf(o.scope).IsAbstract() {
					why := "is abstract, and " + class.Name() + " does not implement it"
					c.report(at.node, c.FirstLine(at.node), fault{code: abstractClass, name: name, why: why, unsure: at.unsure || passed != 0})
				}
			}
		}
	}
}
