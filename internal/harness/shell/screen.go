package shell

import "strings"

// A screening is what one pass over a command's text shows. It spares most commands the parser.
type screening struct {
	// text is what to parse.
	text string
	// mayLookUp and mayWrite are both false for a command that is past the limits.
	mayLookUp, mayWrite bool
}

func (s screening) worthParsing() bool { return s.mayLookUp || s.mayWrite }

// screen looks for our tools and for redirections to files. It counts everything that could
// open a level, quoted or not, so that no quoting can hide depth from it.
func screen(command string) screening {
	text, hasDocument := withoutDocuments(command)
	if len(text) > maxCommand {
		return screening{}
	}
	s := screening{text: text}
	piped, openers := false, 0
	for i := 0; i < len(text); i++ {
		switch c := text[i]; {
		case isWordByte(c):
			start := i
			for i+1 < len(text) && isWordByte(text[i+1]) {
				i++
			}
			if word := text[start : i+1]; opensLevel(word) {
				openers++
			} else {
				s.noteWord(withoutExe(word), piped)
			}
			piped = false
		case c == '|':
			piped = i == 0 || text[i-1] != '|'
		case c == '>':
			target := strings.TrimLeft(text[i+1:min(i+maxTargetGap, len(text))], "> ")
			s.mayWrite = s.mayWrite || !strings.HasPrefix(target, "&") && !strings.HasPrefix(target, "/dev/")
		case c == '(' || c == '{' || c == '[' || c == '`' || c == '!':
			openers++
		}
	}
	if openers > maxNesting {
		return screening{}
	}
	s.mayLookUp = s.mayLookUp && !hasDocument
	return s
}

// maxTargetGap is how far past a > its target is looked for, which keeps the pass linear.
const maxTargetGap = 16

// noteWord passes over a word after a pipe, where a tool only filters, unless it is tee.
func (s *screening) noteWord(word string, piped bool) {
	if piped && word != "tee" {
		return
	}
	_, writes := writers[word]
	s.mayWrite = s.mayWrite || writes || word == applyPatch
	s.mayLookUp = s.mayLookUp || word == "ls-files" || word != "git" && tool(word) != nil
}

func opensLevel(word string) bool {
	switch word {
	case "if", "elif", "while", "until", "for", "select", "case", "time", "coproc", "function":
		return true
	}
	return false
}

func isWordByte(c byte) bool {
	return 'a' <= c|0x20 && c|0x20 <= 'z' || '0' <= c && c <= '9' || c == '-' || c == '_' || c == '.'
}

// withoutDocuments empties a command's here-documents, which are mostly long texts of files,
// and reports whether it may have any. Of a patch it keeps the lines that name files.
func withoutDocuments(command string) (text string, found bool) {
	if _, after, _ := strings.Cut(command, "<<"); !strings.Contains(after, "\n") {
		return command, false
	}
	var kept strings.Builder
	delimiter := ""
	for line := range strings.Lines(command) {
		switch {
		case delimiter == "":
			delimiter = documentDelimiter(line)
		case strings.TrimLeft(strings.TrimSuffix(line, "\n"), "\t") == delimiter:
			delimiter = ""
		case !strings.HasPrefix(line, patchHeader):
			continue
		}
		kept.WriteString(line)
	}
	return kept.String(), true
}

// documentDelimiter returns the word that ends the here-document which a line opens, if it opens one.
func documentDelimiter(line string) string {
	_, rest, _ := strings.Cut(line, "<<")
	rest = strings.TrimLeft(strings.TrimPrefix(rest, "-"), ` '"\`)
	end := 0
	for end < len(rest) && isWordByte(rest[end]) {
		end++
	}
	return rest[:end]
}
