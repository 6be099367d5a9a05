// Package language tells from a file's name what it holds: source in some language, tests or data.
package language

import (
	"cmp"
	"path"
	"slices"
	"strings"
)

var byExtension, globsByType = indexTable()

func indexTable() (rows map[string]row, globs map[string][]string) {
	rows, globs = map[string]row{}, map[string][]string{}
	for _, r := range table {
		for name := range strings.FieldsSeq(r.extensions) {
			rows["."+name] = r
			for fileType := range strings.FieldsSeq(r.ripgrep) {
				globs[fileType] = append(globs[fileType], "*."+name)
			}
		}
	}
	return rows, globs
}

func extension(file string) string { return strings.ToLower(path.Ext(file)) }

// rowOf returns the zero row for an unknown extension.
func rowOf(file string) row { return byExtension[extension(file)] }

// Of names the programming language of a file. It is "" for prose and data.
func Of(file string) string {
	name := rowOf(file).name
	if name == Go && path.Ext(file) != ".go" {
		return "" // The go command knows no other spelling.
	}
	return name
}

// Family is equal for two files if one can refer to the other's definitions. For a file
// outside the named families it is the extension, with its dot.
func Family(file string) string {
	ext := extension(file)
	return cmp.Or(byExtension[ext].family, ext)
}

// MayRefer reports whether the language of one file lets it use a definition in another. A script without an extension may be in any.
func MayRefer(from, to string) bool {
	if ext := path.Ext(from); ext == path.Ext(to) || ext == "" {
		return true
	}
	user, home := rowOf(from), rowOf(to)
	return user.calls == anyFamily || user.name != "" && user.name == home.name || home.family != "" && (user.family == home.family || user.calls == home.family)
}

// HasOverloads reports whether several functions of a file can share their owner and their name.
func HasOverloads(file string) bool {
	return slices.Contains([]string{FamilyC, FamilyDotNet, FamilyJVM, FamilySwift}, rowOf(file).family)
}

// IsCode reports whether a file is source, or a template or the like that can use definitions.
func IsCode(file string) bool { return rowOf(file).name != "" || rowOf(file).calls != "" }

// IsPage reports whether a file is prose with some code in it, as a web page is.
func IsPage(file string) bool { return rowOf(file).page }

// CommentMark returns what starts a comment that ends with its line.
func CommentMark(file string) string { return cmp.Or(rowOf(file).comment, "//") }

// IsVendored reports whether a file is a copy of a dependency, which cannot use the project's definitions.
func IsVendored(file string) bool {
	for name := range strings.SplitSeq(path.Dir(file), "/") {
		switch name {
		case "vendor", "node_modules", "bower_components", "jspm_packages", "site-packages", "dist-packages":
			return true
		}
	}
	return false
}

// IsMinified reports whether a file is a build product, by its name or by long lines of code. Source
// may have long lines of data, such as an icon's path.
func IsMinified(file, text string) bool {
	const longLine, bytesPerBracket = 1000, 60
	long, brackets := 0, 0
	for line := range strings.Lines(text) {
		if len(line) > longLine {
			long, brackets = long+len(line), brackets+strings.Count(line, "(")
		}
	}
	return strings.Contains(path.Base(file), ".min.") || long > len(text)/2 && brackets > long/bytesPerBracket
}

// Syntax names the family whose common syntax a file is written in, so that one lexer can
// read them all. It is "" if there is none, as for a Vue file, which only embeds JavaScript.
func Syntax(file string) string {
	if r := rowOf(file); !r.ownSyntax {
		return r.family
	}
	return ""
}

// RipgrepGlobs returns the globs of a ripgrep file type, or nil for a type that is not known
// here. They are those of ripgrep's own globs whose files are likely to hold definitions.
func RipgrepGlobs(fileType string) []string { return slices.Clone(globsByType[fileType]) }

// IsSource reports whether a file is in a programming language, so that its absence
// from a graph is worth reporting.
func IsSource(file string) bool { return rowOf(file).name != "" }

// IsData reports whether a file holds data or prose, whose keys and headings are not definitions.
func IsData(file string) bool { return rowOf(file).data }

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
