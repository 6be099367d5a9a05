package evidence

import (
	"path"
	"strings"
	"unicode"
)

// binds says whether the word at i declares a local variable or a parameter.
func (s *scan) binds(i int) bool {
	ls := s.ls
	open := int(ls[i].inside)
	if s.lang == python {
		if ls.is(open, "(") && ls.is(open-2, "def") {
			return ls.is(i-1, "(", ",", "*") && !ls.is(i, "self", "cls")
		}
		around := s.definitionAt(ls[i].line)
		return ls.is(i-1, "for", "as", "lambda") || open < 0 && around != unknown && !isType(s.m.r.defs[around].Label) &&
			(ls.is(i+1, "=") && (ls.startsLine(i) || !ls.is(i-1, ":")) || ls.is(i+1, ":", ",") && ls.startsLine(i))
	}
	if !s.lang.imports {
		if ls.is(i, "self", "mut") {
			return false
		}
		typed := s.lang.implicitThis && ls.at(i-1).word && !ls.startsLine(i) && !statementWords[ls[i-1].text] && ls.is(i+1, "=", ";", ",", ")", ":")
		return typed || ls.is(i-1, "let", "var", "val", "mut", "for") && ls.is(i+1, "=", ":", "in", ";") || ls.is(open, "(") && ls.is(i-1, "(", ",") && ls.is(i+1, ":")
	}
	switch {
	case ls.is(i-1, "const", "let", "var", "function") && !ls.is(i-2, "as"), ls.is(i+1, "=>") && !ls.is(i-1, ":", "|", "is"):
		return true
	case ls.is(open, "("):
		return ls.is(i-1, "(", ",", "...", "private", "protected", "public", "readonly") &&
			(ls.is(i+1, ":") || ls.is(i+1, "?") && ls.is(i+2, ":") || ls.is(i+1, ",", ")", "=") && s.isParameters(open))
	case ls.is(open, "{", "[") && ls.is(i-1, "{", "[", ",", "...", ":") && ls.is(i+1, ",", "}", "]", "="):
		outer := int(ls[open].inside)
		return ls.is(open-1, "const", "let", "var") || ls.is(open-1, "(", ",") && ls.is(outer, "(") && s.isParameters(outer)
	}
	return false
}

var statementWords = set(`return new throw case else in of is as instanceof await yield extends implements goto throws`)

// isParameters tells a function's parameter list from a call's arguments or a condition.
func (s *scan) isParameters(open int) bool {
	_, declared := s.declares[open-1]
	after := int(s.ls[open].pair) + 1
	return declared || s.ls.is(after, "=>") || s.ls.is(open-1, "function") || s.ls.is(open-2, "function") ||
		s.ls.is(after, "{") && !s.ls.is(open-1, "if", "while", "switch", "for", "await") && !s.ls.is(open-2, "extends")
}

// isKey says whether the word at i labels a property, a member or an argument, and so refers to nothing.
func (s *scan) isKey(i int) bool {
	ls := s.ls
	open := int(ls[i].inside)
	if s.lang == python {
		return ls.is(i+1, "=") && (ls.startsLine(i) || !ls.is(i-1, ":")) || ls.is(i-1, "def", "class") || open < 0 && ls.is(i+1, ":") && ls.startsLine(i)
	}
	if ls.is(i-1, "fn", "def", "fun", "func", "function") {
		return true
	}
	first := ls.is(i-1, "{", ",", ";", "}", "readonly", "async", "static", "abstract", "get", "set", "private", "protected", "public", "pub") ||
		ls.startsLine(i) && (ls[max(i-1, 0)].word || ls.is(i-1, ")", "]", ">"))
	if !first || !ls.is(open, "{") {
		return false
	}
	next := i + 1
	if ls.is(next, "?") {
		next++
	}
	if next = s.pastArguments(next); s.lang == javascript && ls.is(next, "(") {
		return ls.is(int(ls[next].pair)+1, "{", ":") // a method or its signature
	}
	return ls.is(next, ":")
}

// scopeEnd returns the last line on which the local declared at i may be meant.
func (s *scan) scopeEnd(i int) int32 {
	ls := s.ls
	if open := ls.at(int(ls[i].inside)); ls.is(i-1, "const", "let") && open.text == "{" && open.pair >= 0 {
		return ls[open.pair].line
	}
	if around := s.definitionAt(ls[i].line); around != unknown {
		return s.m.r.defs[around].End
	}
	const deepest = 32
	for n := 0; n < deepest && ls[i].inside >= 0; n++ {
		i = int(ls[i].inside)
	}
	if ls[i].pair >= 0 {
		return ls[ls[i].pair].line
	}
	return int32(len(s.around))
}

// localHint returns the declared type of the local at i, which some languages put first.
func (s *scan) localHint(i int) string {
	if before := s.ls.at(i - 1); !s.lang.imports && before.word && isCapitalized(before.text) {
		return before.text
	}
	return s.hintAt(i)
}

// initialValue returns the last lexeme of a chain such as `await a.b().c` that is assigned to the word at i.
func (s *scan) initialValue(i int) int {
	ls := s.ls
	if !ls.is(i+1, "=") {
		return -1
	}
	if i += 2; ls.is(i, "await") {
		i++
	}
	for ls.at(i).word {
		if ls.is(i+1, "(") && ls[i+1].pair > 0 {
			i = int(ls[i+1].pair)
		}
		if ls.is(i+1, "!") {
			i++
		}
		if !ls.is(i+1, ".") {
			if ls.is(i+1, ";") || ls.at(i+1).line > ls[i].line && ls.at(i+1).word {
				return i
			}
			break
		}
		i += 2
	}
	return -1
}

func isCapitalized(name string) bool { return name != "" && unicode.IsUpper(rune(name[0])) }

// looseMember resolves a member in a language whose imports are not followed: by the name
// before the dot, where that is the owner, a variable of the owner's type, or the module.
func (s *scan) looseMember(i int) {
	r, qualifier := s.m.r, s.ls.at(i-2)
	owner := ""
	switch v, isLocal := s.locals[qualifier.text]; {
	case !qualifier.word:
	case s.ls.is(i-2, "this", "self", "Self", "$this"):
		if around := s.definitionAt(s.ls[i].line); around != unknown {
			owner = r.defs[around].Owner
		}
	case isLocal && qualifier.line <= v.until:
		owner = v.hint
	case isCapitalized(qualifier.text) || s.ls.is(i-1, "::"):
		owner = qualifier.text
	}
	var found []int32
	for _, id := range r.named[s.ls[i].text] {
		d := r.defs[id]
		if owner == "" || len(found) > 1 {
			break
		}
		if file := r.files[d.File]; (d.Owner == owner || d.Owner == "" && moduleName(file) == owner) && familyOf(file) == s.lang.family {
			found = append(found, id)
		}
	}
	switch {
	case len(found) == 1:
		s.note(i, found[0], false)
	case len(found) > 1 || !isCapitalized(owner) || r.named[owner] != nil && owner != qualifier.text:
		s.note(i, unknown, false)
	}
}

func moduleName(file string) string {
	name := strings.TrimSuffix(path.Base(file), path.Ext(file))
	if name == "mod" {
		return path.Base(path.Dir(file))
	}
	return name
}
