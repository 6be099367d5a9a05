package hits

import "strings"

// groupSeparator stands between the groups of lines that grep prints with context.
const groupSeparator = "--"

// minCutLine is the fewest bytes that any tool shortens a line to.
const minCutLine = 500

func isCut(text string) bool {
	if len(text) < minCutLine && !strings.HasSuffix(text, "]") {
		return false
	}
	return strings.HasPrefix(text, "[Omitted long ") || strings.HasSuffix(text, "... [truncated]") ||
		strings.HasSuffix(text, "[... omitted end of long line]") || strings.HasSuffix(text, " more matches]") ||
		len(text) >= minCutLine && (strings.HasSuffix(text, "...") || strings.HasSuffix(text, "…"))
}

// IsNote reports whether line is a remark by a tool or a harness and not output proper.
func IsNote(line string) bool {
	if line == "" || line == groupSeparator {
		return true
	}
	if strings.HasPrefix(line, "Binary file ") || strings.Contains(line, `(found "\0" byte around offset`) {
		return true
	}
	if strings.Contains(line, "truncated") {
		// Codex cuts in mid-line, which joins the halves of two lines.
		if strings.Contains(line, " truncated…") || strings.HasPrefix(line, "Warning: ") {
			return true
		}
	}
	switch line[0] {
	case '[', '(':
		return strings.Contains(line, " ") && strings.IndexByte("])", line[len(line)-1]) >= 0 && isRemark(line[1:])
	case '.':
		return strings.HasPrefix(line, "...")
	}
	return strings.HasPrefix(line, "Total output lines: ") || strings.HasPrefix(line, "Full output saved to: ")
}

// isRemark tells the words inside brackets from a path such as [id]/page.tsx:3:f(x).
func isRemark(s string) bool {
	word, _, _ := strings.Cut(s, " ")
	return !strings.ContainsAny(word, "])")
}

// CutHeader removes the lines with which Codex says that it left out a part of the output.
func CutHeader(text string) (rest string, found bool) {
	for _, prefix := range []string{"Warning: truncated output", "Total output lines: "} {
		if strings.HasPrefix(text, prefix) {
			_, text, _ = strings.Cut(text, "\n")
			found = true
		}
	}
	if found {
		text = strings.TrimPrefix(text, "\n")
	}
	return text, found
}

// SaysTruncated reports whether a harness has noted in text that it left out some lines.
func SaysTruncated(text string) bool {
	if strings.Contains(text, "…") && (strings.Contains(text, " truncated…") || strings.Contains(text, " elided…]")) {
		return true
	}
	last := text[strings.LastIndexByte(strings.TrimRight(text, "\n"), '\n')+1:]
	return strings.HasPrefix(last, "[Showing ") || strings.HasPrefix(text, "...output truncated") ||
		strings.Contains(text, "] ...") && strings.Contains(text, " truncated] ...")
}
