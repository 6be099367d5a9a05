package evidence

import "strings"

// A scan goes through a page's words from left to right, resolving each.
type scan struct {
	*page
	m    *modules
	file int32
	// values holds what the expression that ends at each word stands for.
	values   []thing
	locals   map[string]local
	mentions []mention
	// unlisted is the top-level declaration being read, if the graph lacks it.
	unlisted *Def
}

// A local hides any definition of its name up to a line.
type local struct {
	until int32
	// hint is its declared type. Without one, its initial value ends at the lexeme value.
	hint  string
	value int
}

func (m *modules) read(file int32, src []byte) []mention {
	s := &scan{page: m.r.newPage(file, src), m: m, file: file, locals: map[string]local{}}
	m.outlines[file] = s.outline
	s.values = make([]thing, len(s.ls))
	for i, l := range s.ls {
		if _, declared := s.declares[i]; s.followTopLevel(i) || declared || !l.word || l.imported {
			continue
		}
		switch {
		case s.ls.is(i-1, ".", "::") && s.lang.imports:
			s.member(i)
		case s.ls.is(i-1, ".", "::"):
			s.looseMember(i)
		case s.binds(i):
			s.locals[l.text] = local{until: s.scopeEnd(i), hint: s.localHint(i), value: s.initialValue(i)}
		case s.lang == javascript && primitiveTypes[l.text] && !s.ls.is(i+1, "(", "."):
		case !s.isKey(i):
			s.bare(i)
		}
	}
	return s.mentions
}

var primitiveTypes = set(`any bigint boolean never number object string symbol undefined unknown`)

// followTopLevel keeps unlisted up to date, and reports whether the word at i declares it. The graph
// holds only one of an interface and a constant that share a name, yet each is a referrer.
func (s *scan) followTopLevel(i int) bool {
	l := s.ls[i]
	switch {
	case s.lang != javascript || !l.word || l.inside >= 0:
	case s.ls.is(i-1, "interface", "type", "class", "function", "const") && !l.imported && s.definitionAt(l.line) == unknown:
		s.unlisted = &Def{Name: strings.Clone(l.text), File: s.file, Start: l.line, End: l.line}
		return true
	case s.ls.startsLine(i) && !s.ls.is(i, "extends", "implements") && !s.ls.is(i-1, "extends", "=", ","):
		s.unlisted = nil
	}
	return false
}

// note records the word at i as a mention of a Def, or of an unknown one.
func (s *scan) note(i int, to int32, dynamic bool) {
	r, l := s.m.r, s.ls[i]
	m := mention{from: s.definitionAt(l.line), to: to, name: unknown, line: l.line, call: s.isCall(i), member: s.ls.is(i-1, "."), dynamic: dynamic}
	if to == unknown {
		rivals := r.named[l.text]
		if len(rivals) == 0 {
			return
		}
		m.name = rivals[0]
	} else if label := r.defs[to].Label; label == "Interface" || label == "Type" {
		m.call = false
	}
	if m.from == unknown && s.unlisted != nil {
		m.from = r.hidden(*s.unlisted)
	} else if m.from == unknown {
		m.from = r.topLevel(s.file)
	}
	s.mentions = append(s.mentions, m)
}

func (s *scan) isCall(i int) bool {
	next := i + 1
	if s.ls.is(next, ".", "::") && s.ls.is(next+1, "(", "<") { // f?.() and f::<T>()
		next++
	}
	return s.ls.is(s.pastArguments(next), "(") || s.ls.is(i-1, "new") && !s.ls.is(next, ".", "::")
}

func (s *scan) bare(i int) {
	r, l := s.m.r, s.ls[i]
	around := s.definitionAt(l.line)
	if s.ls.is(i, "this", "self", "cls", "super") {
		if owner := s.typeAround(r, around); owner != unknown {
			s.values[i] = thing{definition, owner}
		}
		return
	}
	if v, ok := s.locals[l.text]; ok && l.line <= v.until {
		if v.hint != "" && s.lang.imports {
			s.values[i] = s.m.typeNamed(s.file, v.hint)
		}
		if s.values[i].sort == unsettled && v.value < i {
			s.values[i] = s.valueAt(v.value)
		}
		return
	}
	t := thing{}
	for in := around; in != unknown && t.sort == unsettled; in = s.parent[in] {
		if id, ok := s.defs[slot{in, l.text}]; ok && (s.lang.implicitThis || r.defs[id].Label != "Method" && !isType(r.defs[in].Label)) {
			t = thing{definition, id}
		}
	}
	if t.sort == unsettled {
		t = s.m.global(s.file, l.text)
	}
	if t.sort == definition {
		s.note(i, t.id, false)
	} else if t.sort == unsettled && s.isOpen(l.text) {
		s.note(i, unknown, false)
	}
	if s.lang.imports {
		s.values[i] = s.m.valueOf(t)
	}
}

// isOpen says that a name which was not found may yet be one of the project's: in a language
// or a script without imports, or when its import could not be followed to the end.
func (s *scan) isOpen(name string) bool {
	_, imported := s.taken[name]
	return !s.lang.imports || imported || s.lang == javascript && len(s.taken) == 0 && !s.exports
}

// valueAt returns what the expression that ends at a lexeme stands for.
func (s *scan) valueAt(i int) thing {
	if s.ls.is(i, "!") {
		i--
	}
	if s.ls.is(i, ")") {
		i = int(s.ls[i].pair) - 1
	}
	if l := s.ls.at(i); l.quoted {
		return thing{sort: outside}
	} else if l.word {
		return s.values[i]
	}
	return thing{}
}

func (s *scan) member(i int) {
	name := s.ls[i].text
	switch of := s.valueAt(i - 2); of.sort {
	case module:
		t := s.m.exported(of.id, name)
		if t.sort == definition {
			s.note(i, t.id, false)
		}
		s.values[i] = s.m.valueOf(t)
	case definition:
		find := s.m.member
		if s.ls.is(i-2, "super") || s.ls.is(i-4, "super") && s.ls.is(i-3, "(") {
			find = s.m.inherited
		}
		def, value, _ := find(of.id, name, 0)
		s.values[i] = value
		if label := s.m.r.defs[of.id].Label; def != unknown || label != "Class" && label != "Enum" {
			s.note(i, def, def == unknown && label != "Variable")
		}
	case unsettled:
		if id, ok := s.defs[slot{s.typeAround(s.m.r, s.definitionAt(s.ls[i].line)), name}]; ok && name[0] == '#' {
			s.note(i, id, false)
		} else {
			s.note(i, unknown, false)
		}
	case outside:
	}
}
