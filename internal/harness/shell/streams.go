package shell

import (
	"strings"

	"mvdan.cc/sh/v3/syntax"
)

// printedLine returns the one line, blank ones aside, that an echo or a printf prints.
func printedLine(c call) (line string, ok bool) {
	args, escapes := c.args, c.name == "printf"
	switch {
	case len(args) == 0:
	case escapes && len(args) == 2 && args[0].text == `%s\n`:
		args, escapes = args[1:], false
	case escapes && len(args) == 2 && args[0].text == "--", !escapes && args[0].text == "-e":
		args, escapes = args[1:], true
	case !escapes && args[0].text == "-n":
		return "", false
	}
	texts := make([]string, len(args))
	for i, arg := range args {
		if arg.glob != "" {
			return "", false
		}
		texts[i] = arg.text
	}
	line = strings.Join(texts, " ")
	if c.name == "printf" && escapes && (len(args) != 1 || !strings.HasSuffix(line, `\n`) || strings.Contains(line, "%")) {
		return "", false
	}
	if escapes {
		line = strings.ReplaceAll(line, `\n`, "\n")
	}
	if line = strings.TrimSpace(line); strings.ContainsAny(line, "\n\\") {
		return "", false
	}
	return line, true
}

// redirects are where a command's streams go.
type redirects struct {
	input       []word
	hidden      bool // the model does not see the output
	muted       bool // nor the errors
	unsupported bool
}

func redirectsOf(stmt *syntax.Stmt) (r redirects) {
	for _, redirect := range stmt.Redirs {
		stream := ""
		if redirect.N != nil {
			stream = redirect.N.Value
		}
		target, known := unquote(redirect.Word)
		switch op := redirect.Op; {
		case op == syntax.RdrIn && known && stream == "":
			if target.text != "/dev/null" {
				r.input = []word{target}
			}
		case op == syntax.DplOut && (target.text == "1" || target.text == "2"):
		case op == syntax.RdrAll, op == syntax.AppAll:
			r.hidden, r.muted = true, true
		case op != syntax.RdrOut && op != syntax.AppOut:
			r.unsupported = true
		case stream == "2":
			r.muted = true
		case stream == "" || stream == "1":
			r.hidden = true
		}
	}
	return r
}
