package scope

import "strings"

// Type returns the globs of a ripgrep file type, or nil for one that is not known here.
func Type(name string) []string {
	var globs []string
	for ext := range strings.FieldsSeq(extensions(name)) {
		globs = append(globs, "*."+ext)
	}
	return globs
}

// extensions lists the endings under which a type's files can hold definitions.
func extensions(name string) string {
	switch name {
	case "go", "cs", "dart", "json", "lua", "php", "sql", "svelte", "swift", "toml", "vue", "xml", "zig":
		return name
	case "c":
		return "c h"
	case "cpp":
		return "cpp cc cxx C hpp hh hxx h inl"
	case "csharp":
		return "cs"
	case "css":
		return "css scss"
	case "elixir":
		return "ex exs eex"
	case "h":
		return "h hh hpp"
	case "haskell":
		return "hs lhs hsc"
	case "html":
		return "html htm ejs"
	case "java":
		return "java jsp"
	case "js":
		return "js jsx mjs cjs vue"
	case "kotlin":
		return "kt kts"
	case "md", "markdown":
		return "md markdown mdx"
	case "objc":
		return "m h"
	case "protobuf":
		return "proto"
	case "py", "python":
		return "py pyi"
	case "ruby":
		return "rb gemspec"
	case "rust":
		return "rs"
	case "scala":
		return "scala sbt"
	case "sh":
		return "sh bash zsh ksh"
	case "ts", "typescript":
		return "ts tsx mts cts"
	case "yaml":
		return "yaml yml"
	}
	return ""
}
