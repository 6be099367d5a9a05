package shell

import (
	"path"
	"slices"
	"strings"
)

// A severity is how much doubt an error message casts on the output. The messages have to be
// read, since a pipeline hides its commands' exit statuses and Codex reports none.
type severity uint8

const (
	harmless severity = iota
	remark            // neither an error nor a hit
	warning           // a tool could not open some file, and went on
	failure           // a tool failed in another way
	fatal             // a command did not run, or not where we think
)

// maxProgramName is how far into a line the name of a complaining program may reach.
const maxProgramName = 40

func severityOf(line string) severity {
	if line[0] == ' ' || line[0] == '\t' { // as most lines of a read do, and no message
		return harmless
	}
	line = strings.TrimSuffix(strings.TrimSuffix(line, "\n"), "\r")
	if strings.HasSuffix(line, ")") && strings.Contains(line, " (os error ") {
		return warning
	}
	if line == "regex parse error:" || strings.HasPrefix(line, "No files were searched") || strings.HasSuffix(line, " is not allowed in a regex") {
		return fatal
	}
	colon := strings.IndexByte(line[:min(len(line), maxProgramName)], ':')
	if colon < 1 {
		return harmless
	}
	name, spaced := line[:colon], strings.HasPrefix(line[colon:], ": ")
	if name[0] == '/' {
		name = path.Base(name)
	}
	switch name = withoutExe(name); name {
	case "zsh", "(eval)":
		return fatal
	case "ls", "wc":
		if spaced {
			return remark
		}
	case "bash", "sh", "dash", "cd", "env", "xargs", "error", "fatal", "usage", "Usage", "ERR", "[fd error]":
		if spaced {
			return fatal
		}
	}
	switch {
	case !spaced || tool(name) == nil:
		return harmless
	case strings.HasSuffix(line, "binary file matches"), strings.HasSuffix(line, "Broken pipe"), strings.Contains(line, ": warning: "):
		return remark
	case slices.Contains(fileErrors, line[strings.LastIndex(line, ": ")+2:]):
		return warning
	}
	return failure
}

var fileErrors = []string{
	"No such file or directory", "Is a directory", "Not a directory", "Permission denied", "Operation not permitted",
	"No such device or address", "Too many levels of symbolic links",
}

// withoutComplaints takes the error messages out of text, and returns the worst of them.
func withoutComplaints(text string) (string, severity) {
	var kept strings.Builder
	worst, start, offset := harmless, 0, 0
	for line := range strings.Lines(text) {
		if s := severityOf(line); s != harmless {
			kept.WriteString(text[start:offset])
			worst, start = max(worst, s), offset+len(line)
		}
		offset += len(line)
	}
	if worst == harmless {
		return text, harmless
	}
	return kept.String() + text[start:], worst
}
