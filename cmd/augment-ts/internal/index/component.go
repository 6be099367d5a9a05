package index

import (
	"cmp"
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
	styleBinding  = regexp.MustCompile(`v-bind\(.*\)`)
	renaming      = regexp.MustCompile(`([\w$]+)\s+as\s+([\w$]+)`)
	// A Svelte script reads a store by its name after a dollar sign.
	storeValue = regexp.MustCompile(`\$\w+`)
	identifier = regexp.MustCompile(`[\pL_$][\pL\pN_$]*`)
	hyphenated = regexp.MustCompile(`(<|v-)(\w+(?:-\w+)*)`)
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
		for _, binding := range styleBinding.FindAllStringIndex(text[at[0]:at[1]], -1) {
			copy(rest[at[0]+binding[0]:], text[at[0]+binding[0]:at[0]+binding[1]])
		}
	}
	for _, at := range storeValue.FindAllIndex(script, -1) {
		copy(rest[at[0]:], script[at[0]:at[1]])
	}
	return string(script), extension, mentionsIn(rest, script)
}

// mentionsIn lists each word of some markup, and the names that the frameworks may take it for.
func mentionsIn(markup, script []byte) (mentions []graph.Mention) {
	originals := map[string]string{}
	for _, m := range renaming.FindAllSubmatch(script, -1) {
		originals[string(m[2])] = string(m[1])
	}
	for i, line := range graph.SplitLines(markup) {
		words := identifier.FindAllString(string(line), -1)
		for _, m := range hyphenated.FindAllStringSubmatch(string(line), -1) {
			if m[1] == "v-" || strings.Contains(m[2], "-") {
				words = append(words, strings.Trim(m[1], "<-")+pascalCase(m[2]))
			}
		}
		for _, word := range words {
			bare := cmp.Or(strings.TrimPrefix(word, "$"), word)
			words = append(words, cmp.Or(originals[bare], bare))
		}
		slices.Sort(words)
		for _, word := range slices.Compact(words) {
			mentions = append(mentions, graph.Mention{Name: word, Line: int32(i + 1)})
		}
	}
	return mentions
}

func pascalCase(hyphenated string) (name string) {
	for part := range strings.SplitSeq(hyphenated, "-") {
		name += strings.ToUpper(part[:1]) + part[1:]
	}
	return name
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
