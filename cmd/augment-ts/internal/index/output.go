package index

import (
	"regexp"
	"strings"
)

var (
	sourceMap = regexp.MustCompile(`^//[#@] sourceMappingURL=\S+$`)
	generated = regexp.MustCompile(`(?im)^\s*(//|/?\*|<!--).*(@generated|(auto-?generated|generated (by|from|file|code))\b|do not (edit|modify))`)
)

// excuse tells from a file's text that it is no source, and returns "" if it may be.
func excuse(text string) string {
	if trimmed := strings.TrimSpace(text); sourceMap.MatchString(trimmed[strings.LastIndexByte(trimmed, '\n')+1:]) {
		return "built output"
	} else if isMinified(text) {
		return "minified"
	}
	return ""
}

// isMinified looks for long lines of code. Source may have long lines of data, such as an icon's path.
func isMinified(text string) bool {
	const longLine, bytesPerBracket = 1000, 60
	long, brackets := 0, 0
	for line := range strings.Lines(text) {
		if len(line) > longLine {
			long, brackets = long+len(line), brackets+strings.Count(line, "(")
		}
	}
	return long > len(text)/2 && brackets > long/bytesPerBracket
}

// isGenerated reports whether a file says so in a comment at its start.
func isGenerated(text string) bool {
	const header = 400
	return generated.MatchString(text[:min(len(text), header)])
}
