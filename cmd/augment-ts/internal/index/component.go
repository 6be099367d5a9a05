package index

import (
	"path"
	"regexp"
	"slices"
	"strings"

	"graphside/internal/base/language"
	"graphside/internal/graph"
)

// isComponent reports whether a file is markup with scripts in it, as those of Vue, Svelte and Astro are.
func isComponent(file string) bool { return language.Syntax(file) == "" }

var (
	// A comment is matched so that a script in it is not.
	scriptOrOther = regexp.MustCompile(`(?is)<!--.*?-->|<style[\s>].*?</style\s*>|<script((?:\s(?:[^>"']|"[^"]*"|'[^']*')*)?)>(.*?)</script\s*>`)
	frontMatter   = regexp.MustCompile(`(?s)^\s*---(.*?)\n---`)
	dataScript    = regexp.MustCompile(`(?i)\btype\s*=\s*["']?[\w/+]*(json|template|html|importmap)`)
	jsxScript     = regexp.MustCompile(`(?i)\blang\s*=\s*["']?[jt]sx`)
	identifier    = regexp.MustCompile(`[\pL_$][\pL\pN_$]*`)
)

// splitComponent returns a component's scripts on their own lines, their extension, and the
// words of its markup. No compiler here reads that, so any of them may be a use.
func splitComponent(file, text string) (scripts, extension string, markup []graph.Mention) {
	script, rest, extension := blank(text), []byte(text), ".ts"
	move := func(from, to int) {
		copy(script[from:], text[from:to])
		copy(rest[from:], blank(text[from:to]))
	}
	if at := frontMatter.FindStringSubmatchIndex(text); at != nil && strings.EqualFold(path.Ext(file), ".astro") {
		move(at[2], at[3])
	}
	for _, at := range scriptOrOther.FindAllSubmatchIndex(rest, -1) {
		if at[4] >= 0 && !dataScript.MatchString(text[at[2]:at[3]]) {
			if move(at[4], at[5]); jsxScript.MatchString(text[at[2]:at[3]]) {
				extension = ".tsx"
			}
			script[at[5]] = ';' // so that one script does not run on into the next
		}
		copy(rest[at[0]:], blank(text[at[0]:at[1]]))
	}
	for i, line := range graph.SplitLines(rest) {
		words := identifier.FindAllString(string(line), -1)
		slices.Sort(words)
		for _, word := range slices.Compact(words) {
			markup = append(markup, graph.Mention{Name: word, Line: int32(i + 1)})
		}
	}
	return string(script), extension, markup
}

// blank keeps only the length and the line feeds of a text.
func blank(text string) []byte {
	spaces := []byte(text)
	for i, c := range spaces {
		if c != '\n' {
			spaces[i] = ' '
		}
	}
	return spaces
}
