package evidence

import (
	"slices"
	"strings"
	"unicode"
)

// modules resolves names across the files of the languages that are read by the lexer.
type modules struct {
	r        *Reader
	locator  *locator
	outlines map[int32]*outline
	exports  map[slot]thing // by file and name
}

// A thing is what a name or an expression stands for.
type thing struct {
	sort thingSort
	// id is a Def or a file.
	id int32
}

type thingSort uint8

const (
	unsettled  thingSort = iota
	outside              // something that is not the project's
	definition           // a Def, or an instance of it
	module               // a file
)

func newModules(r *Reader) *modules {
	return &modules{r: r, locator: newLocator(r), outlines: map[int32]*outline{}, exports: map[slot]thing{}}
}

func (m *modules) outline(file int32) *outline {
	if m.outlines[file] == nil {
		m.outlines[file] = m.r.newPage(file, m.r.source(m.r.files[file])).outline
	}
	return m.outlines[file]
}

// global returns what a name stands for at the top of a file.
func (m *modules) global(file int32, name string) thing {
	o := m.outline(file)
	if id, ok := o.defs[slot{unknown, name}]; ok && m.r.defs[id].Label != "Method" {
		return thing{definition, id}
	}
	if b, ok := o.taken[name]; ok {
		return m.follow(file, b)
	}
	if slices.Contains(o.namespaces, name) {
		return thing{module, file}
	}
	if languageOf(m.r.files[file]) == python {
		return m.starred(file, name)
	}
	return thing{}
}

// exported returns what a module gives under a name.
func (m *modules) exported(file int32, name string) thing {
	key := slot{file, name}
	t, ok := m.exports[key]
	if ok {
		return t
	}
	key.name = strings.Clone(name)
	m.exports[key] = thing{} // modules may pass names round in a circle
	if b, ok := m.outline(file).given[name]; ok {
		t = m.follow(file, b)
	} else if t = m.global(file, name); t.sort == unsettled {
		t = m.starred(file, name)
	}
	if t.sort == unsettled && strings.Contains(m.r.files[file], "__init__.py") {
		if sub := m.locator.locate(file, "."+name); sub != unknown {
			t = thing{module, sub}
		}
	}
	m.exports[key] = t
	return t
}

func (m *modules) starred(file int32, name string) thing {
	for _, star := range m.outline(file).stars {
		if other := m.locator.locate(file, star); other != unknown && m.r.named[name] != nil {
			if t := m.exported(other, name); t.sort != unsettled {
				return t
			}
		}
	}
	return thing{}
}

func (m *modules) follow(file int32, b binding) thing {
	if b.module == "" {
		if next, ok := m.outline(file).taken[b.name]; ok && next.module == "" {
			return thing{} // an import that does not parse
		}
		return m.global(file, b.name)
	}
	other := m.locator.locate(file, b.module)
	if other != unknown && b.name == wholeModule {
		return thing{module, other}
	}
	if other != unknown {
		if t := m.exported(other, b.name); t.sort != unsettled {
			return t
		}
	}
	if languageOf(m.r.files[file]) == python {
		if sub := m.locator.locate(file, strings.TrimSuffix(b.module, ".")+"."+b.name); sub != unknown {
			return thing{module, sub}
		}
	}
	if other == unknown {
		return thing{sort: outside}
	}
	return thing{}
}

var vagueTypes = set(`any unknown this typeof keyof object Any Self Union ReturnType Awaited InstanceType Required Extract Exclude`)

// typeNamed returns the type that a hint in a file names.
func (m *modules) typeNamed(file int32, hint string) thing {
	first, rest, dotted := strings.Cut(hint, ".")
	t := m.global(file, first)
	for name := range strings.SplitSeq(rest, ".") {
		if dotted && t.sort == module {
			t = m.exported(t.id, name)
		} else if dotted && t.sort != outside {
			return thing{}
		}
	}
	switch {
	case t.sort == definition && !isType(m.r.defs[t.id].Label):
		return thing{}
	case t.sort == unsettled && !dotted && !vagueTypes[hint] && !isTypeParameter(hint):
		return thing{sort: outside}
	}
	return t
}

// isTypeParameter goes by convention: T, T1 or TResult. No hint at all is as vague.
func isTypeParameter(hint string) bool {
	return len(hint) < 3 || hint[0] == 'T' && unicode.IsUpper(rune(hint[1]))
}

// valueOf returns the type of a variable or of a function's result. Anything else stands for itself.
func (m *modules) valueOf(t thing) thing {
	if t.sort != definition || isType(m.r.defs[t.id].Label) {
		return t
	}
	d := m.r.defs[t.id]
	o := m.outline(d.File)
	switch hint := o.hints[slot{o.parent[t.id], d.Name}]; {
	case (hint == "this" || hint == "Self") && o.parent[t.id] != unknown:
		return thing{definition, o.parent[t.id]}
	case hint != "" || d.Label != "Variable":
		return m.typeNamed(d.File, hint)
	}
	return t
}

// member finds a name in a type or in its bases. It returns the member's Def, if it
// has one, and its value. found is false if neither is known.
func (m *modules) member(owner int32, name string, depth int) (def int32, value thing, found bool) {
	file := m.r.defs[owner].File
	o := m.outline(file)
	if id, ok := o.defs[slot{owner, name}]; ok {
		return id, m.valueOf(thing{definition, id}), true
	}
	if hint, ok := o.hints[slot{owner, name}]; ok {
		return unknown, m.typeNamed(file, hint), true
	}
	return m.inherited(owner, name, depth)
}

func (m *modules) inherited(owner int32, name string, depth int) (def int32, value thing, found bool) {
	file := m.r.defs[owner].File
	bases := m.outline(file).bases[owner]
	for _, base := range bases {
		// Wide hierarchies are searched less deep, so that a circular one costs little.
		if t := m.typeNamed(file, base); t.sort == definition && depth < 2*maxDepth {
			if def, value, found = m.member(t.id, name, depth+len(bases)); found {
				return def, value, true
			}
		}
	}
	return unknown, thing{}, false
}
