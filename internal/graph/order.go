package graph

import (
	"cmp"
	"path"
	"strings"
)

// Compare orders symbols best first: by in-degree, then source before tests, then by
// place, so that ties always break the same way.
func Compare(a, b Symbol) int {
	if a.In != b.In {
		return b.In - a.In
	}
	if at, bt := isTest(a.File), isTest(b.File); at != bt {
		if at {
			return 1
		}
		return -1
	}
	return cmp.Or(strings.Compare(a.File, b.File), a.Start-b.Start, strings.Compare(a.Name, b.Name))
}

// IsDefinition reports whether a node is a definition with a real file, and not a
// container, a built-in or the key of a data file.
func IsDefinition(label, file string) bool {
	switch label {
	case "Function", "Method", "Class", "Struct", "Interface", "Enum", "Type", "Trait", "Variable":
		return file != "" && file[0] != '<' && !isData(file)
	}
	return false
}

func isData(file string) bool { return dataFiles[strings.ToLower(path.Ext(file))] }

// IsSource reports whether a file is in a programming language, so that its absence
// from a graph is worth a word.
func IsSource(file string) bool { return sourceFiles[strings.ToLower(path.Ext(file))] }

// isTest reports whether a file holds tests, by the conventions of the common languages.
func isTest(file string) bool {
	dir, base := path.Split(file)
	for name := range strings.SplitSeq(dir, "/") {
		switch name {
		case "test", "tests", "__tests__", "testdata", "spec":
			return true
		}
	}
	stem := strings.TrimSuffix(base, path.Ext(base))
	for _, suffix := range [...]string{"_test", ".test", ".spec", "_spec", "Test", "Tests"} {
		if strings.HasSuffix(stem, suffix) {
			return true
		}
	}
	return strings.HasPrefix(stem, "test_")
}

var (
	dataFiles = extensions(`json jsonc json5 jsonl yaml yml toml ini cfg conf properties env xml
		csv tsv lock mod sum md mdx rst txt`)
	sourceFiles = extensions(`go ts tsx mts cts js jsx mjs cjs vue svelte py pyi rb php rs c h cc cpp
		cxx hh hpp m mm java kt kts scala groovy cs fs swift dart lua pl pm r jl ex exs erl hs ml
		clj zig nim sh bash zsh ps1 sql proto`)
)

func extensions(list string) map[string]bool {
	set := map[string]bool{}
	for ext := range strings.FieldsSeq(list) {
		set["."+ext] = true
	}
	return set
}
