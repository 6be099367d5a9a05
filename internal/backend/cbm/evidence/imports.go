package evidence

import (
	"path"
	"strings"

	"graphside/internal/backend/cbm/lex"
)

// imports tells which names a file takes from other modules, and how it spells those.
type imports struct {
	// imported holds the original of each name, which differs if the import renames it.
	imported map[string]string
	// from holds the module that Python's `from a.b import name` spells, as a/b, where a relative
	// one starts with ./ instead. For JavaScript it holds the specifier, and for Go each package's path.
	from map[string]string
	// whole holds the names that stand for the value of a JavaScript module.
	whole map[string]bool
	// isModule says that the file imports or exports something, and so is no script that shares its names.
	isModule bool
	// everything says that the file takes all the names of some module.
	everything bool
}

// readImports finds the import and re-export statements, and marks their lexemes.
func readImports(lang *language, ls lex.Lexemes) imports {
	im := imports{imported: map[string]string{}, from: map[string]string{}, whole: map[string]bool{}}
	for i := 0; i < len(ls); i++ {
		start, end := importAt(ls, i)
		im.isModule = im.isModule || start < end || ls.Is(i, "export")
		module, names := spelledModule(ls, start, end)
		for j := start; j < end; j++ {
			ls[j].Imported = true
			if ls[j].Word && !ls.Is(start, "export") && j >= names {
				im.imported[ls[j].Text], im.from[ls[j].Text] = originalName(ls, j), module
				im.whole[ls[j].Text] = lang == javascript && ls[j].Inside == ls[start].Inside && !ls.Is(j-1, "as")
			}
			if ls[j].Quoted && lang.packages {
				name := path.Base(ls[j].Text)
				if ls[j-1].Word && j-1 > start && !ls.StartsLine(j) {
					name = ls[j-1].Text
				}
				im.from[name] = ls[j].Text
			}
			im.everything = im.everything || ls.Is(j, "*") && ls.Is(j-1, "import") && !ls.Is(j+1, "as")
		}
		i = max(i, end-1)
	}
	return im
}

// spelledModule returns the module of an import, as in imports.from, and where its names begin.
func spelledModule(ls lex.Lexemes, start, end int) (module string, names int) {
	for i := start; i < end; i++ {
		if ls[i].Quoted && ls.Is(i-1, "from") {
			return ls[i].Text, start
		} else if ls.Is(i, "require") && ls.At(i+2).Quoted {
			return ls[i+2].Text, start
		}
	}
	if start == end || !ls.Is(start, "from") {
		return "", start
	}
	for names = start + 1; names < end && !ls.Is(names, "import"); names++ {
		if ls[names].Word {
			module += "/" + ls[names].Text
		} else if module == "" {
			module = "."
		}
	}
	return strings.TrimPrefix(module, "/"), names
}

// originalName undoes the renaming of the imported word at i, in `a as b`, `a: b` and Go's `b "dir/a"`.
func originalName(ls lex.Lexemes, i int) string {
	switch {
	case ls.Is(i-1, "as", ":") && ls.At(i-2).Word && !ls.Is(i-2, "default"):
		return ls[i-2].Text
	case ls.At(i+1).Quoted && !ls.StartsLine(i+1):
		return path.Base(ls[i+1].Text)
	}
	return ls[i].Text
}

// importAt returns the span of the import whose keyword is at i. It is empty if there is none.
func importAt(ls lex.Lexemes, i int) (start, end int) {
	if !ls[i].Word || ls.Is(i-1, ".") {
		return i, i
	}
	first := ls.StartsLine(i) || ls.Is(i-1, ";", "pub")
	switch {
	case ls.Is(i, "require", "import") && ls.Is(i+1, "(") && ls.At(i+2).Quoted && !first:
		// The names are those that the call is assigned to.
		if start = i - 2; ls.Is(i-1, "await") {
			start--
		}
		if start < 0 || !ls.Is(start+1, "=") {
			return i, i
		}
		if ls.Is(start, "}") && ls[start].Pair >= 0 {
			start = int(ls[start].Pair)
		}
		return start, i + 1
	case !first:
	case ls.Is(i, "import") && !ls.Is(i+1, ".", ":"),
		ls.Is(i, "use", "using") && ls.At(i+1).Word && !ls.Is(i+2, "=") && !ls.Is(i+3, "="),
		ls.Is(i, "from") && hasImport(ls, i),
		ls.Is(i, "export") && (ls.Is(i+1, "{", "*") || ls.Is(i+1, "type") && ls.Is(i+2, "{", "*")):
		return i, ls.StatementEnd(i)
	}
	return i, i
}

// hasImport tells `from a import b` from a variable that is called from.
func hasImport(ls lex.Lexemes, i int) bool {
	for i++; ls.At(i).Word || ls.Is(i, ".", "..", "..."); i++ {
		if ls.Is(i, "import") || ls.StartsLine(i) {
			return !ls.StartsLine(i)
		}
	}
	return false
}
