package evidence

import (
	"path"
	"strings"
	"unicode"
)

// A language is the little that the lexer and the resolver need to know of one.
type language struct {
	// family is shared by languages whose definitions can refer to each other.
	family string
	// slashes and hashes say how comments start.
	slashes, hashes bool
	// apostrophes quote strings, and not only single characters.
	apostrophes bool
	// arrows select members, as dots do.
	arrows bool
	// imports says that a name from another file is visible only through an import that we parse.
	imports bool
	// implicitThis says that a method may be called by its bare name.
	implicitThis bool
}

var (
	golang     = &language{family: "go"}
	javascript = &language{family: "js", slashes: true, apostrophes: true, imports: true}
	python     = &language{family: "python", hashes: true, apostrophes: true, imports: true}
)

var languages = byExtension(map[string]*language{
	"go":                            golang,
	"js jsx mjs cjs ts tsx mts cts": javascript,
	"py pyi":                        python,
	"rs":                            {family: "rust", slashes: true},
	"c h cc cpp cxx hh hpp hxx cu":  {family: "c", slashes: true, arrows: true, implicitThis: true},
	"java kt kts scala":             {family: "jvm", slashes: true, implicitThis: true},
	"cs":                            {family: "dotnet", slashes: true, implicitThis: true},
	"swift":                         {family: "swift", slashes: true, implicitThis: true},
	"dart":                          {family: "dart", slashes: true, apostrophes: true, implicitThis: true},
	"zig":                           {family: "zig", slashes: true, implicitThis: true},
	"php":                           {family: "php", slashes: true, arrows: true, hashes: true, apostrophes: true},
	"rb":                            {family: "ruby", hashes: true, apostrophes: true, implicitThis: true},
})

// kin names the family of the languages that are not lexed but share another's definitions.
var kin = byExtension(map[string]string{"vue svelte astro html": "js", "m mm": "c", "groovy": "jvm", "sh bash zsh": "sh"})

func byExtension[T any](groups map[string]T) map[string]T {
	all := map[string]T{}
	for group, v := range groups {
		for ext := range strings.FieldsSeq(group) {
			all["."+ext] = v
		}
	}
	return all
}

func extension(file string) string { return strings.ToLower(path.Ext(file)) }

func languageOf(file string) *language { return languages[extension(file)] }

func familyOf(file string) string {
	ext := extension(file)
	if lang := languages[ext]; lang != nil {
		return lang.family
	}
	if family, ok := kin[ext]; ok {
		return family
	}
	return ext
}

func set(words string) map[string]bool {
	all := map[string]bool{}
	for w := range strings.FieldsSeq(words) {
		all[w] = true
	}
	return all
}

// stock holds the members that standard libraries give to strings, collections and streams, in
// lower case and without underscores. A project's own method of such a name is rarely the one meant.
var stock = set(`add addeventlistener all any append apply asref asstr at bind bytes call catch charat clear clone
	close cmp collect concat contains containskey copy count decode default delete done drop emit encode end endswith
	entries eq equals err error every expect extend fill filter finally find findindex first flatmap flush fmt foreach
	format from get getmut gettime has hash hashcode hasownproperty id includes index indexof insert into intoiter
	isempty issome isnone items iter itermut join keys last lastindexof len length lock log lower map match max message
	min name new next off ok on once open padend padstart parse pop push put read reduce reject remove
	removeeventlistener repeat replace replaceall reset resolve reverse set setdefault shift size slice some sort splice
	split startswith string strip test text then tojson tolowercase toowned tostring touppercase trim type unlock
	unshift unwrap update upper value valueof values wait write`)

func isStock(name string) bool {
	return stock[strings.ToLower(strings.ReplaceAll(name, "_", ""))]
}

// isDistinctive says that a name has several words, so that it is unlikely to recur by chance.
func isDistinctive(name string) bool {
	name = strings.Trim(name, "_#$")
	if isStock(name) || len(name) < 5 {
		return false
	}
	return strings.ContainsFunc(name[1:], func(c rune) bool { return c == '_' || unicode.IsUpper(c) })
}
