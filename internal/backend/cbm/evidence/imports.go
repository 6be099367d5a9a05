package evidence

import (
	"path"
	"strings"
)

// imports tells which names a file takes from other modules, and how it spells those.
type imports struct {
	// imported holds the original of each name, which differs if the import renames it.
	imported map[string]string
	// from holds the module that Python's `from a.b import name` spells, as a/b, where a relative
	// one starts with ./ instead. For JavaScript it holds the specifier.
	from map[string]string
	// isModule says that the file imports or exports something, and so is no script that shares its names.
	isModule bool
	// everything says that the file takes all the names of some module.
	everything bool
}

// readImports finds the import and re-export statements, and marks their lexemes.
func readImports(ls lexemes) imports {
	im := imports{imported: map[string]string{}, from: map[string]string{}}
	for i := 0; i < len(ls); i++ {
		start, end := importAt(ls, i)
		im.isModule = im.isModule || start < end || ls.is(i, "export")
		module, names := spelledModule(ls, start, end)
		for j := start; j < end; j++ {
			ls[j].imported = true
			if ls[j].word && !ls.is(start, "export") && j >= names {
				im.imported[ls[j].text], im.from[ls[j].text] = originalName(ls, j), module
			}
			im.everything = im.everything || ls.is(j, "*") && ls.is(j-1, "import") && !ls.is(j+1, "as")
		}
		i = max(i, end-1)
	}
	return im
}

// spelledModule returns the module of an import, as in imports.from, and where its names begin.
func spelledModule(ls lexemes, start, end int) (module string, names int) {
	for i := start; i < end; i++ {
		if ls[i].quoted && ls.is(i-1, "from") {
			return ls[i].text, start
		}
	}
	if start == end || !ls.is(start, "from") {
		return "", start
	}
	for names = start + 1; names < end && !ls.is(names, "import"); names++ {
		if ls[names].word {
			module += "/" + ls[names].text
		} else if module == "" {
			module = "."
		}
	}
	return strings.TrimPrefix(module, "/"), names
}

// originalName undoes the renaming of the imported word at i, in `a as b`, `a: b` and Go's `b "dir/a"`.
func originalName(ls lexemes, i int) string {
	switch {
	case ls.is(i-1, "as", ":") && ls.at(i-2).word && !ls.is(i-2, "default"):
		return ls[i-2].text
	case ls.at(i+1).quoted && !ls.startsLine(i+1):
		return path.Base(ls[i+1].text)
	}
	return ls[i].text
}

// importAt returns the span of the import whose keyword is at i. It is empty if there is none.
func importAt(ls lexemes, i int) (start, end int) {
	if !ls[i].word || ls.is(i-1, ".") {
		return i, i
	}
	first := ls.startsLine(i) || ls.is(i-1, ";", "pub")
	switch {
	case ls.is(i, "require", "import") && ls.is(i+1, "(") && ls.at(i+2).quoted && !first:
		// The names are those that the call is assigned to.
		if start = i - 2; ls.is(i-1, "await") {
			start--
		}
		if start < 0 || !ls.is(start+1, "=") {
			return i, i
		}
		if ls.is(start, "}") && ls[start].pair >= 0 {
			start = int(ls[start].pair)
		}
		return start, i + 1
	case !first:
	case ls.is(i, "import") && !ls.is(i+1, ".", ":"),
		ls.is(i, "use", "using") && ls.at(i+1).word && !ls.is(i+2, "=") && !ls.is(i+3, "="),
		ls.is(i, "from") && hasImport(ls, i),
		ls.is(i, "export") && (ls.is(i+1, "{", "*") || ls.is(i+1, "type") && ls.is(i+2, "{", "*")):
		return i, ls.statementEnd(i)
	}
	return i, i
}

// hasImport tells `from a import b` from a variable that is called from.
func hasImport(ls lexemes, i int) bool {
	for i++; ls.at(i).word || ls.is(i, ".", "..", "..."); i++ {
		if ls.is(i, "import") || ls.startsLine(i) {
			return !ls.startsLine(i)
		}
	}
	return false
}
