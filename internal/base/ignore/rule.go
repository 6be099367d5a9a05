package ignore

import (
	"fmt"
	"path"
	"regexp"
	"strings"
	"unicode/utf8"

	gitignore "github.com/sabhiram/go-gitignore"
)

// A rule is one line of an ignore file.
type rule struct {
	file string
	line int
	text string

	negated, dirOnly, anchored bool
	glob                       string
	matcher                    *gitignore.GitIgnore // compiled on first use
}

func parse(file, content string) []rule {
	var rules []rule
	number := 0
	for line := range strings.Lines(strings.TrimPrefix(content, "\ufeff")) {
		number++
		line = strings.TrimRight(line, "\r\n")
		text := strings.TrimRight(line, " ")
		if strings.HasSuffix(text, `\`) && text != line {
			text += " "
		}
		if text == "" || text[0] == '#' {
			continue
		}
		r := rule{file: file, line: number, text: text}
		text, r.negated = strings.CutPrefix(text, "!")
		text, r.dirOnly = strings.CutSuffix(text, "/")
		r.anchored = strings.Contains(text, "/")
		if r.glob = strings.TrimPrefix(text, "/"); r.glob != "" {
			rules = append(rules, r)
		}
	}
	return rules
}

// end closes each path and pattern. go-gitignore lets a pattern match all that is below
// a directory too, which here is the caller's decision.
const end = "\x00"

func (r *rule) matches(rel string, isDir bool) bool {
	if r.dirOnly && !isDir {
		return false
	}
	if !r.anchored {
		rel = path.Base(rel)
	}
	if r.matcher == nil {
		r.matcher = gitignore.CompileIgnoreLines("/" + translate(r.glob) + end)
	}
	return r.matcher.MatchesPath(rel + end)
}

var bracket = regexp.MustCompile(`^\[([!^]?)(\]?(?:\[:[a-z]+:\]|\\.|[^\]\\])*)\]`)

// translate rewrites a glob so that go-gitignore reads it as git does. The library
// passes what it does not know to regexp, so every literal is spelled as an escape.
func translate(glob string) string {
	var out strings.Builder
	parts := strings.Split(glob, "/")
	for i, part := range parts {
		last := i == len(parts)-1
		switch {
		case len(part) >= 2 && strings.Trim(part, "*") == "" && last:
			out.WriteString(`[^\x00]+`)
		case len(part) >= 2 && strings.Trim(part, "*") == "":
			out.WriteString(`([^\x00]+/){0,1}`)
		case last:
			out.WriteString(translateName(part))
		default:
			out.WriteString(translateName(part) + "/")
		}
	}
	return out.String()
}

func translateName(name string) string {
	const never = `\x01`
	var out strings.Builder
	for name != "" {
		c, size := utf8.DecodeRuneInString(name)
		switch c {
		case '*':
			size = len(name) - len(strings.TrimLeft(name, "*"))
			out.WriteString(`[^/]{0,}`)
		case '?':
			out.WriteString(`[^/]`)
		case '[':
			m := bracket.FindStringSubmatch(name)
			if m == nil || m[2] == "" {
				return never
			}
			size = len(m[0])
			out.WriteString(translateClass(m[1] != "", m[2]))
		case '\\':
			next, n := utf8.DecodeRuneInString(name[1:])
			if size += n; n == 0 {
				return never
			}
			out.WriteString(literal(next))
		default:
			out.WriteString(literal(c))
		}
		name = name[size:]
	}
	return out.String()
}

var classItem = regexp.MustCompile(`\[:[a-z]+:\]|\\?(.)(?:-\\?(.))?`)

func translateClass(negated bool, items string) string {
	class := "["
	if negated {
		class = "[^/"
	}
	for _, m := range classItem.FindAllStringSubmatch(items, -1) {
		from, _ := utf8.DecodeRuneInString(m[1])
		to, _ := utf8.DecodeRuneInString(m[2])
		switch {
		case m[1] == "":
			class += m[0]
		case m[2] == "" || to < from:
			class += literal(from)
		default:
			class += literal(from) + "-" + literal(to)
		}
	}
	return class + "]"
}

func literal(c rune) string { return fmt.Sprintf(`\x{%x}`, c) }
