package language

// A family is a group of languages whose definitions can refer to each other.
const (
	FamilyC      = "c"
	FamilyDart   = "dart"
	FamilyDotNet = "dotnet"
	FamilyGo     = "go"
	FamilyJS     = "js"
	FamilyJVM    = "jvm"
	FamilyPHP    = "php"
	FamilyPython = "python"
	FamilyRuby   = "ruby"
	FamilyRust   = "rust"
	FamilyShell  = "sh"
	FamilySwift  = "swift"
	FamilyZig    = "zig"
)

const anyFamily = "any"

// A row describes the files with some extensions. A language takes several rows where its
// extensions differ in family or in ripgrep's types.
type row struct {
	// extensions are separated by spaces, and each is in one row only.
	extensions string
	// name is set for the source of a programming language.
	name string
	// data marks data and prose.
	data   bool
	family string
	// ownSyntax marks a member of a family that does not read like the other members.
	ownSyntax bool
	// comment starts one that ends with its line, where that is not two slashes.
	comment string
	// calls names another family whose definitions these files can use, or is anyFamily for a template.
	calls string
	// page marks a template that is mostly prose.
	page bool
	// ripgrep lists the names under which rg --type selects these files.
	ripgrep string
}

// table is the only list of languages and extensions.
var table = []row{
	{extensions: "s asm", name: "Assembly", calls: anyFamily},
	{extensions: "astro", name: "Astro", family: FamilyJS, ownSyntax: true},
	{extensions: "c", name: "C", family: FamilyC, ripgrep: "c"},
	{extensions: "h", name: "C", family: FamilyC, ripgrep: "c cpp h objc"},
	{extensions: "cs", name: "C#", family: FamilyDotNet, ripgrep: "cs csharp"},
	{extensions: "cpp cc cxx hxx", name: "C++", family: FamilyC, ripgrep: "cpp"},
	{extensions: "hh hpp", name: "C++", family: FamilyC, ripgrep: "cpp h"},
	{extensions: "clj cljs cljc", name: "Clojure", comment: ";", calls: FamilyJVM},
	{extensions: "cu", name: "CUDA", family: FamilyC},
	{extensions: "cuh", name: "CUDA", calls: FamilyC},
	{extensions: "dart", name: "Dart", family: FamilyDart, ripgrep: "dart"},
	{extensions: "ex exs", name: "Elixir", comment: "#", ripgrep: "elixir"},
	{extensions: "erl hrl", name: "Erlang", comment: "%"},
	{extensions: "fs fsx", name: "F#", calls: FamilyDotNet},
	{extensions: "f f90 for", name: "Fortran", comment: "!", calls: FamilyC},
	{extensions: "go", name: Go, family: FamilyGo, ripgrep: "go"},
	{extensions: "groovy", name: "Groovy", family: FamilyJVM, ownSyntax: true},
	{extensions: "hs", name: "Haskell", comment: "--", ripgrep: "haskell"},
	{extensions: "java", name: "Java", family: FamilyJVM, ripgrep: "java"},
	{extensions: "js jsx mjs cjs", name: "JavaScript", family: FamilyJS, ripgrep: "js"},
	{extensions: "jl", name: "Julia", comment: "#"},
	{extensions: "kt kts", name: "Kotlin", family: FamilyJVM, ripgrep: "kotlin"},
	{extensions: "lua", name: "Lua", comment: "--", ripgrep: "lua"},
	{extensions: "nim", name: "Nim", comment: "#"},
	{extensions: "m", name: "Objective-C", family: FamilyC, ownSyntax: true, calls: FamilySwift, ripgrep: "objc"},
	{extensions: "mm", name: "Objective-C", family: FamilyC, ownSyntax: true, calls: FamilySwift},
	{extensions: "ml mli", name: "OCaml"},
	{extensions: "pl pm", name: "Perl", comment: "#"},
	{extensions: "php", name: "PHP", family: FamilyPHP, ripgrep: "php"},
	{extensions: "ps1 psm1", name: "PowerShell", comment: "#"},
	{extensions: "proto", name: "Protobuf", ripgrep: "protobuf"},
	{extensions: "py pyi", name: Python, family: FamilyPython, comment: "#", ripgrep: "py python"},
	{extensions: "pyx", name: "Cython", comment: "#", calls: FamilyPython},
	{extensions: "r", name: "R", comment: "#"},
	{extensions: "rb", name: "Ruby", family: FamilyRuby, comment: "#", ripgrep: "ruby"},
	{extensions: "rs", name: "Rust", family: FamilyRust, ripgrep: "rust"},
	{extensions: "scala", name: "Scala", family: FamilyJVM, ripgrep: "scala"},
	{extensions: "sh bash zsh", name: "Shell", family: FamilyShell, comment: "#", ripgrep: "sh"},
	{extensions: "fish", name: "Shell", comment: "#"},
	{extensions: "sol", name: "Solidity"},
	{extensions: "sql", name: "SQL", comment: "--", ripgrep: "sql"},
	{extensions: "svelte", name: "Svelte", family: FamilyJS, ownSyntax: true, ripgrep: "svelte"},
	{extensions: "swift", name: "Swift", family: FamilySwift, calls: FamilyC, ripgrep: "swift"},
	{extensions: "ts tsx mts cts", name: TypeScript, family: FamilyJS, ripgrep: "ts typescript"},
	{extensions: "vue", name: "Vue", family: FamilyJS, ownSyntax: true, ripgrep: "vue js"},
	{extensions: "zig", name: "Zig", family: FamilyZig, ripgrep: "zig"},

	{extensions: "json", data: true, ripgrep: "json"},
	{extensions: "md", data: true, ripgrep: "md markdown"},
	{extensions: "mdx", data: true, calls: FamilyJS, ripgrep: "md markdown"},
	{extensions: "toml", data: true, ripgrep: "toml"},
	{extensions: "xml", data: true, ripgrep: "xml"},
	{extensions: "yaml yml", data: true, ripgrep: "yaml"},
	{extensions: "jsonc json5 jsonl ini cfg conf properties env csv tsv lock mod sum rst txt", data: true},

	// A graph may hold definitions from these files, but lacking them is not worth reporting.

	{extensions: "html", family: FamilyJS, ownSyntax: true, calls: anyFamily, page: true, ripgrep: "html"},
	{extensions: "htm ejs", calls: anyFamily, page: true, ripgrep: "html"},
	{extensions: "css scss", ripgrep: "css"},
	{extensions: "eex", calls: anyFamily, ripgrep: "elixir"},
	{extensions: "gemspec", comment: "#", calls: FamilyRuby, ripgrep: "ruby"},
	{extensions: "inl", calls: FamilyC, ripgrep: "cpp"},
	{extensions: "jsp", calls: FamilyJVM, ripgrep: "java"},
	{extensions: "ksh", ripgrep: "sh"},
	{extensions: "lhs hsc", ripgrep: "haskell"},
	{extensions: "markdown", ripgrep: "md markdown"},
	{extensions: "tmpl tpl gohtml gotmpl j2 jinja jinja2 njk twig liquid hbs mustache erb heex", calls: anyFamily, page: true},
	{extensions: "templ", calls: FamilyGo},
	{extensions: "pxd pxi ipynb pyw mako", comment: "#", calls: FamilyPython},
	{extensions: "coffee marko pug gjs gts", calls: FamilyJS},
	{extensions: "haml slim rake jbuilder ru", comment: "#", calls: FamilyRuby},
	{extensions: "cshtml razor xaml aspx vb", calls: FamilyDotNet},
	{extensions: "gradle", calls: FamilyJVM},
	{extensions: "phtml", calls: FamilyPHP},
	{extensions: "sbt", calls: FamilyJVM, ripgrep: "scala"},

	// Only ripgrep minds the case of an extension. Everywhere else, this one counts as .c.
	{extensions: "C", ripgrep: "cpp"},
}
