package install

import (
	"path"
	"regexp"
	"slices"
	"strings"

	"mvdan.cc/sh/v3/syntax"
)

// maxLine is far above any line of ours. A cloned repository's settings could hold one that is costly to parse.
const maxLine = 16 << 10

var (
	// wrappers run the command that follows their options.
	wrappers = []string{"exec", "env", "command", "nice", "timeout"}
	// fillers are the other commands of our line, and those that a user may put in their place.
	fillers = []string{"[", "test", "exit", "true", ":"}
	shells  = []string{"sh", "bash", "zsh", "dash", "fish"}

	backslashed = regexp.MustCompile(`\\(.)`)
)

// readShellLine is readLine for a POSIX shell. A line stays ours when the user adds variables,
// redirections or a wrapper such as nice, but not when it gains a command of its own.
func readShellLine(command, host string) (line hookLine, runs bool) {
	if len(command) > maxLine {
		return line, false
	}
	file, err := syntax.NewParser().Parse(strings.NewReader(command), "")
	if err != nil {
		return line, false
	}
	line.ours = true
	var mentions []*syntax.Word
	for node := range syntax.Preorder(file) {
		stmt, ok := node.(*syntax.Stmt)
		if !ok {
			continue
		}
		call, ok := stmt.Cmd.(*syntax.CallExpr)
		if !ok || len(call.Args) == 0 {
			_, timed := stmt.Cmd.(*syntax.TimeClause)
			line.ours = line.ours && !timed
			continue
		}
		words := make([]string, len(call.Args))
		for i, arg := range call.Args {
			if words[i], _ = literal(arg); isHook(words[i]) {
				mentions = append(mentions, arg)
			}
		}
		switch at := slices.IndexFunc(words, isHook); {
		case at >= 0 && slices.Equal(words[at+1:], []string{host}):
			if hook, whole := literal(call.Args[at]); whole {
				line.hook = hook
			}
			runs, line.ours = true, line.ours && (at == 0 || slices.Contains(wrappers, words[0]))
		case len(words) > 2 && slices.Contains(shells, path.Base(words[0])):
			_, inner := readLine(words[2], host)
			runs, line.ours = runs || inner, false
		case !isFiller(words, stmt.Redirs):
			line.ours = false
		case len(call.Assigns) > 0:
			line.lost = call.Assigns[0].Name.Value
		}
	}
	if line.ours = line.ours && line.hook != ""; command != hookCommand(line.hook, host, inPOSIX) {
		line.movedTo = func(hook string) string { return replaceWords(command, mentions, shellWord(hook)) }
	}
	return line, runs
}

// isFiller reports whether a command has no effect beyond its status and the reading of its input.
func isFiller(words []string, redirections []*syntax.Redirect) bool {
	usesFile := slices.ContainsFunc(redirections, func(r *syntax.Redirect) bool {
		return r.Op != syntax.DplOut && r.Word.Lit() != "/dev/null"
	})
	return !usesFile && (slices.Contains(fillers, words[0]) || slices.Equal(words, []string{"cat"}))
}

// literal returns a word's text without its quotes, and reports whether that is all of its value.
func literal(word *syntax.Word) (text string, whole bool) {
	whole = true
	for _, part := range word.Parts {
		switch part := part.(type) {
		case *syntax.Lit:
			text += backslashed.ReplaceAllString(part.Value, "$1")
		case *syntax.SglQuoted:
			text += part.Value
		case *syntax.DblQuoted:
			inner, innerWhole := literal(&syntax.Word{Parts: part.Parts})
			text, whole = text+inner, whole && innerWhole
		default:
			whole = false
		}
	}
	return text, whole
}

func replaceWords(command string, words []*syntax.Word, with string) string {
	var out strings.Builder
	done := uint(0)
	for _, word := range words {
		if start := word.Pos().Offset(); start >= done { // one may be inside another
			out.WriteString(command[done:start] + with)
			done = word.End().Offset()
		}
	}
	return out.String() + command[done:]
}
