package survey

import (
	"path"
	"strings"
)

// Go is the one language that is indexed.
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

// Language names the programming language of a file. It is "" for prose and data.
func Language(file string) string {
	extension := path.Ext(file)
	language := languages[strings.ToLower(extension)]
	if language == Go && extension != ".go" {
		return "" // The go command knows no other spelling.
	}
	return language
}

// Foreign is the reason why a file in another language is not indexed.
func Foreign(language string) string { return language + "; the built-in graph holds only Go" }
