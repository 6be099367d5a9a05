// Package language tells from a file's name what it holds: source, tests or data.
package language

import (
	"path"
	"strings"
)

// Go is the language of the built-in graph.
const Go = "Go"

var languages = byExtension(map[string]string{
	Go: "go", "Assembly": "s asm", "C": "c h", "C#": "cs", "C++": "cc cpp cxx hh hpp hxx",
	"Clojure": "clj cljs cljc", "CUDA": "cu cuh", "Dart": "dart", "Elixir": "ex exs", "Erlang": "erl hrl",
	"F#": "fs fsx", "Fortran": "f f90 for", "Groovy": "groovy", "Haskell": "hs", "Java": "java",
	"JavaScript": "js jsx mjs cjs", "Julia": "jl", "Kotlin": "kt kts", "Lua": "lua", "Nim": "nim",
	"Objective-C": "m mm", "OCaml": "ml mli", "Perl": "pl pm", "PHP": "php", "PowerShell": "ps1 psm1",
	"Protobuf": "proto", "Python": "py pyi pyx", "R": "r", "Ruby": "rb", "Rust": "rs", "Scala": "scala",
	"Shell": "sh bash zsh fish", "Solidity": "sol", "SQL": "sql", "Svelte": "svelte", "Swift": "swift",
	"TypeScript": "ts tsx mts cts", "Vue": "vue", "Zig": "zig",
})

func byExtension(extensions map[string]string) map[string]string {
	names := map[string]string{}
	for name, list := range extensions {
		for _, extension := range strings.Fields(list) {
			names["."+extension] = name
		}
	}
	return names
}

// Of names the programming language of a file. It is "" for prose and data.
func Of(file string) string {
	extension := path.Ext(file)
	language := languages[strings.ToLower(extension)]
	if language == Go && extension != ".go" {
		return "" // The go command knows no other spelling.
	}
	return language
}

// Foreign is the reason why a file in another language is not in the built-in graph.
func Foreign(language string) string { return language + "; the built-in graph holds only Go" }

// IsSource reports whether a file is in a programming language, so that its absence
// from a graph is worth a word.
func IsSource(file string) bool { return languages[strings.ToLower(path.Ext(file))] != "" }

var formats = byExtension(map[string]string{
	"data":  "json jsonc json5 jsonl yaml yml toml ini cfg conf properties env xml csv tsv lock mod sum",
	"prose": "md mdx rst txt",
})

// IsData reports whether a file holds data or prose, whose keys and headings are no definitions.
func IsData(file string) bool { return formats[strings.ToLower(path.Ext(file))] != "" }

// IsTest reports whether a file holds tests, by the conventions of the common languages.
func IsTest(file string) bool {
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
