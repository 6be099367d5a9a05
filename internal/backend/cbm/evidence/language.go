package evidence

import (
	"strings"
	"unicode"

	"graphside/internal/backend/cbm/lex"
	languages "graphside/internal/base/language"
)

// A language is the little that a Reader needs to know of one.
type language struct {
	lex.Dialect
	// imports says that a name from another file is visible only through an import.
	imports bool
	// packages says that the files of a directory see each other's names, and no others.
	packages bool
	// implicitThis says that a method may be called by its bare name.
	implicitThis bool
	// interpolates says that a string may hold code which the lexer does not read.
	interpolates bool
}

var (
	golang     = &language{Dialect: lex.Dialect{Family: languages.FamilyGo, Slashes: true}, packages: true}
	javascript = &language{Dialect: lex.Dialect{Family: languages.FamilyJS, Slashes: true, Apostrophes: true}, imports: true}
	python     = &language{Dialect: lex.Dialect{Family: languages.FamilyPython, Hashes: true, Apostrophes: true}, imports: true}
	ruby       = &language{Dialect: lex.Dialect{Family: languages.FamilyRuby, Hashes: true, Apostrophes: true}, implicitThis: true, interpolates: true}
	rust       = &language{Dialect: lex.Dialect{Family: languages.FamilyRust, Slashes: true}, interpolates: true}
)

// readable holds the families whose source this package can read.
var readable = byFamily([]*language{
	golang, javascript, python, ruby, rust,
	{Dialect: lex.Dialect{Family: languages.FamilyC, Slashes: true, Arrows: true}, implicitThis: true},
	{Dialect: lex.Dialect{Family: languages.FamilyJVM, Slashes: true}, implicitThis: true, interpolates: true},
	{Dialect: lex.Dialect{Family: languages.FamilyDotNet, Slashes: true}, implicitThis: true, interpolates: true},
	{Dialect: lex.Dialect{Family: languages.FamilySwift, Slashes: true}, implicitThis: true, interpolates: true},
	{Dialect: lex.Dialect{Family: languages.FamilyDart, Slashes: true, Apostrophes: true}, implicitThis: true, interpolates: true},
	{Dialect: lex.Dialect{Family: languages.FamilyZig, Slashes: true}, implicitThis: true},
	{Dialect: lex.Dialect{Family: languages.FamilyPHP, Slashes: true, Arrows: true, Hashes: true, Apostrophes: true}, interpolates: true},
})

func byFamily(list []*language) map[string]*language {
	all := map[string]*language{}
	for _, lang := range list {
		all[lang.Family] = lang
	}
	return all
}

// languageOf returns nil for a file that this package cannot read.
func languageOf(file string) *language { return readable[languages.Syntax(file)] }

// showsScope says that a file shows where each of its bare names comes from.
func (l *language) showsScope() bool { return l.imports || l.packages }

// typeFirst says that a declaration may have a type where other languages have a keyword.
func (l *language) typeFirst() bool { return l.implicitThis && l.Slashes }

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
