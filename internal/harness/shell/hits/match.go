package hits

import (
	"slices"
	"strings"

	"graphside/internal/lookup"
)

// Matcher returns the test that a search made of each line, or nil if Go cannot make the same.
func Matcher(search lookup.Lookup) func(string) bool {
	patterns := search.Patterns
	if len(patterns) == 0 {
		return nil
	}
	isText := search.Dialect == lookup.Fixed || !slices.ContainsFunc(patterns, hasOperator)
	if isText && !search.IgnoreCase && !search.Word { // which spares compiling an expression
		return func(line string) bool {
			return slices.ContainsFunc(patterns, func(p string) bool { return strings.Contains(line, p) })
		}
	}
	if !isText && slices.ContainsFunc(patterns, looksAround) {
		return nil
	}
	re, err := search.Regexp()
	if err != nil {
		return nil
	}
	return re.MatchString
}

func hasOperator(pattern string) bool { return strings.ContainsAny(pattern, `\.+*?()|[]{}^$`) }

// looksAround reports whether a match depends on text beside it, or on other lines.
func looksAround(pattern string) bool {
	return slices.ContainsFunc([]string{"(?=", "(?!", "(?<", `\n`}, func(s string) bool { return strings.Contains(pattern, s) })
}
