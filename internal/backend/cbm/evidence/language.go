package evidence

import (
	"strings"
	"unicode"

	languages "graphside/internal/base/language"
)

// A language is the little that a Reader needs to know of one.
type language struct {
	// family is shared by languages whose definitions can refer to each other.
	family string
	// slashes and hashes say how comments start.
	slashes, hashes bool
	// apostrophes quote strings, and not only single characters.
	apostrophes bool
	// arrows select members, as dots do.
	arrows bool
	// imports says that a name from another file is visible only through an import.
	imports bool
	// packages says that the files of a directory see each other's names, and no others.
	packages bool
	// implicitThis says that a method may be called by its bare name.
	implicitThis bool
}

var (
	golang     = &language{family: languages.FamilyGo, slashes: true, packages: true}
	javascript = &language{family: languages.FamilyJS, slashes: true, apostrophes: true, imports: true}
	python     = &language{family: languages.FamilyPython, hashes: true, apostrophes: true, imports: true}
)

// readable holds the families whose source this package can read.
var readable = byFamily([]*language{
	golang, javascript, python,
	{family: languages.FamilyRust, slashes: true},
	{family: languages.FamilyC, slashes: true, arrows: true, implicitThis: true},
	{family: languages.FamilyJVM, slashes: true, implicitThis: true},
	{family: languages.FamilyDotNet, slashes: true, implicitThis: true},
	{family: languages.FamilySwift, slashes: true, implicitThis: true},
	{family: languages.FamilyDart, slashes: true, apostrophes: true, implicitThis: true},
	{family: languages.FamilyZig, slashes: true, implicitThis: true},
	{family: languages.FamilyPHP, slashes: true, arrows: true, hashes: true, apostrophes: true},
	{family: languages.FamilyRuby, hashes: true, apostrophes: true, implicitThis: true},
})

func byFamily(list []*language) map[string]*language {
	all := map[string]*language{}
	for _, lang := range list {
		all[lang.family] = lang
	}
	return all
}

// languageOf returns nil for a file that this package cannot read.
func languageOf(file string) *language { return readable[languages.Syntax(file)] }

// showsScope says that a file shows where each of its bare names comes from.
func (l *language) showsScope() bool { return l.imports || l.packages }

// typeFirst says that a declaration may have a type where other languages have a keyword.
func (l *language) typeFirst() bool { return l.implicitThis && l.slashes }

func familyOf(file string) string { return languages.Family(file) }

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
