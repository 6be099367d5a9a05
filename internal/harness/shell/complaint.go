package shell

import (
	"path"
	"strings"
)

// A severity is how much an error message in the output undoes. The messages have to be
// read, since a pipeline hides its commands' exit statuses and Codex reports none.
type severity uint8

const (
	none    severity = iota
	remark           // no error, and no hit either
	warning          // a tool failed on some file
	fatal            // a command did not run, or not where we think
)

// longestName is how far into a line the name of a complaining program may reach.
const longestName = 40

func severityOf(line string) severity {
	line = strings.TrimRight(line, "\r\n")
	if strings.HasSuffix(line, ")") && strings.Contains(line, " (os error ") {
		return warning
	}
	if line == "regex parse error:" || strings.HasPrefix(line, "No files were searched") {
		return fatal
	}
	colon := strings.IndexByte(line[:min(len(line), longestName)], ':')
	if colon < 1 {
		return none
	}
	name, spaced := line[:colon], strings.HasPrefix(line[colon:], ": ")
	if name[0] == '/' {
		name = path.Base(name)
	}
	switch name {
	case "zsh", "(eval)":
		return fatal
	case "bash", "sh", "dash", "cd", "env", "xargs", "error", "fatal", "usage", "Usage", "ERR", "[fd error]":
		if spaced {
			return fatal
		}
	}
	switch {
	case !spaced || tool(name) == nil:
		return none
	case strings.HasSuffix(line, "binary file matches"), strings.HasSuffix(line, "Broken pipe"), strings.Contains(line, ": warning: "):
		return remark
	}
	return warning
}

// withoutComplaints takes the error messages out of text, and returns the worst of them.
func withoutComplaints(text string) (string, severity) {
	var kept strings.Builder
	worst, start, offset := none, 0, 0
	for line := range strings.Lines(text) {
		if s := severityOf(line); s != none {
			kept.WriteString(text[start:offset])
			worst, start = max(worst, s), offset+len(line)
		}
		offset += len(line)
	}
	if worst == none {
		return text, none
	}
	return kept.String() + text[start:], worst
}
