package index

import (
	"regexp"
	"strings"

	"graphside/internal/base/language"
	"graphside/internal/graph"
)

var (
	sourceMap = regexp.MustCompile(`^//[#@] sourceMappingURL=\S+$`)
	generated = regexp.MustCompile(`(?im)^\s*(//|/?\*|<!--).*(@generated|(auto-?generated|generated (by|from|file|code))\b|do not (edit|modify))`)
)

// excuse tells from a file's text that it is no source, and returns "" if it may be.
func excuse(file, text string) string {
	if trimmed := strings.TrimSpace(text); sourceMap.MatchString(trimmed[strings.LastIndexByte(trimmed, '\n')+1:]) {
		return graph.Built
	} else if language.IsMinified(file, text) {
		return "minified"
	}
	return ""
}

// isGenerated reports whether a file says so in a comment at its start.
func isGenerated(text string) bool {
	const header = 400
	return generated.MatchString(text[:min(len(text), header)])
}
