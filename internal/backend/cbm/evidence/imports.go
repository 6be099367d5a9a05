package evidence

import "strings"

// A binding ties a name to one in a module. With no module it is a name of the same file.
type binding struct{ module, name string }

// wholeModule is the name of a binding to a module itself.
const wholeModule = "*"

// imports is what a file takes from other modules and passes on to them.
type imports struct {
	taken, given map[string]binding
	// stars are the modules whose every name is passed on.
	stars []string
	// namespaces are declared in the file, whose top level the graph gives their members.
	namespaces []string
	// exports says that the file has an export statement, and so is no script.
	exports bool
}

// readImports finds the import and export statements, and marks their lexemes.
func readImports(lang *language, ls lexemes) imports {
	im := imports{taken: map[string]binding{}, given: map[string]binding{}}
	for i := 0; i < len(ls); i++ {
		if !ls[i].word || ls.is(i-1, ".") {
			continue
		}
		start, end := i, i
		im.exports = im.exports || ls.is(i, "export")
		switch text := ls[i].text; {
		case lang == python && (text == "import" || text == "from") && ls.startsLine(i):
			end = im.python(ls, i)
		case lang != javascript:
			if ls.is(i, "use", "import", "using") && ls.startsLine(i) && !ls.is(i+1, "(") || ls.is(i, "use") && ls.is(i-1, "pub") {
				end = statementEnd(ls, i)
			}
		case (text == "require" || text == "import") && ls.is(i+1, "(") && ls.at(i+2).quoted:
			start, end = im.required(ls, i)
		case text == "namespace" && ls.is(i+2, "{"):
			im.namespaces = append(im.namespaces, strings.Clone(ls[i+1].text))
		case text == "import":
			end = im.clause(ls, i+1, im.taken)
		case text == "export" && ls.is(i+1, "default"):
			name := i + 2
			for ls.is(name, "async", "abstract", "function", "class", "interface", "*") {
				name++
			}
			if name > i+2 || !ls.is(name+1, "(", ".") {
				im.given["default"] = binding{name: ls.at(name).text}
			}
		case text == "export" && (ls.is(i+1, "{", "*") || ls.is(i+1, "type") && ls.is(i+2, "{", "*")):
			end = im.clause(ls, i+1, im.given)
		}
		for j := start; j < min(end, len(ls)); j++ {
			ls[j].imported = true
		}
		i = max(i, end-1)
	}
	return im
}

// statementEnd returns the lexeme after a statement that ends with its line, outside brackets.
func statementEnd(ls lexemes, i int) int {
	for ; i < len(ls); i++ {
		i = max(i, int(ls[i].pair))
		if ls.is(i, ";") || ls.at(i+1).line != ls[i].line && !ls.is(i, `\`) {
			break
		}
	}
	return min(i+1, len(ls))
}

// clause reads `a, {b as c}, * as d from "m"` into names, and returns the lexeme after it.
func (im *imports) clause(ls lexemes, i int, names map[string]binding) int {
	found, star, module := map[string]string{}, false, ""
	for ; ; i++ {
		switch {
		case ls.is(i, "from") && ls.at(i+1).quoted:
			module = ls[i+1].text
			i += 2
		case ls.is(i, ","), ls.is(i, "type") && !ls.is(i+1, "from", ","):
			continue
		case ls.is(i, "{") && ls[i].pair > 0:
			renamings(ls, i+1, int(ls[i].pair), "as", found)
			if i = int(ls[i].pair); ls.is(i+1, "from") {
				continue
			}
			i++
		case ls.is(i, "*") && ls.is(i+1, "as"):
			i += 2
			found[ls.at(i).text] = wholeModule
			continue
		case ls.is(i, "*"):
			star = true
			continue
		case ls.at(i).word && ls.is(i+1, ",", "from"):
			found[ls[i].text] = "default"
			continue
		}
		break
	}
	for local, name := range found {
		names[local] = binding{module, name}
	}
	if star && module != "" {
		im.stars = append(im.stars, module)
	}
	return i
}

// renamings reads a list such as `a, b as c` into a map from the new names to the old.
func renamings(ls lexemes, i, end int, as string, found map[string]string) {
	for ; i < end; i++ {
		switch {
		case !ls[i].word, ls.is(i, "type") && ls.at(i+1).word && !ls.is(i+1, as):
		case ls.is(i+1, as):
			found[ls.at(i+2).text] = ls[i].text
			i += 2
		default:
			found[ls[i].text] = ls[i].text
		}
	}
}

// required reads `{a, b: c} = require("m")` and its kin around the call at i, and returns its span.
func (im *imports) required(ls lexemes, i int) (start, end int) {
	module, last := ls[i+2].text, i-2
	if ls.is(i-1, "await") {
		last--
	}
	found := map[string]string{}
	switch open := int(ls.at(last).pair); {
	case !ls.is(last+1, "="):
		return i, i
	case ls.is(last, "}") && open >= 0:
		renamings(ls, open+1, last, ":", found)
		last = open
	case ls.at(last).word && ls.is(i+4, "."):
		found[ls[last].text] = ls.at(i + 5).text
	case ls.at(last).word:
		found[ls[last].text] = wholeModule
	}
	for local, name := range found {
		im.taken[local] = binding{module, name}
	}
	return max(last, 0), i + 1
}

// python reads `import a.b as c, d` or `from .a import b as c`, and returns the lexeme after it.
func (im *imports) python(ls lexemes, i int) int {
	end := statementEnd(ls, i)
	dotted := func() string {
		var name strings.Builder
		for i++; i < end && !ls.is(i, "import", "as", ",", ";"); i++ {
			name.WriteString(ls[i].text)
		}
		return name.String()
	}
	if ls.is(i, "from") {
		module, found := dotted(), map[string]string{}
		if ls.is(i+1, "*") {
			im.stars = append(im.stars, module)
		}
		renamings(ls, i+1, end, "as", found)
		for local, name := range found {
			im.taken[local] = binding{module, name}
		}
		return end
	}
	for i < end {
		module := dotted()
		local, _, _ := strings.Cut(module, ".")
		if ls.is(i, "as") {
			local = ls.at(i + 1).text
			i += 2
		} else {
			module = local
		}
		im.taken[local] = binding{module, wholeModule}
	}
	return end
}
