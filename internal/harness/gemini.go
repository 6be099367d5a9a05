package harness

import (
	"strconv"
	"strings"

	"graphside/internal/harness/shell"
	"graphside/internal/harness/shell/hits"
	"graphside/internal/harness/shell/scope"
	"graphside/internal/lookup"
)

type geminiInput struct {
	Command       string  `json:"command"`
	Pattern       string  `json:"pattern"`
	Dir           string  `json:"dir_path"`
	Include       string  `json:"include_pattern"`
	DropLines     string  `json:"exclude_pattern"`
	NamesOnly     bool    `json:"names_only"`
	CaseSensitive bool    `json:"case_sensitive"`
	Fixed         bool    `json:"fixed_strings"`
	File          string  `json:"file_path"`
	From          float64 `json:"start_line"`
	To            float64 `json:"end_line"`
}

func parseGemini(payload []byte) (Event, error) { return parseNative(payload, afterTool, geminiTool) }

func geminiTool(e *nativeEvent) ([]lookup.Lookup, error) {
	const shellTool = "run_shell_command"
	if e.Tool != shellTool && e.Tool != "grep_search" && e.Tool != "glob" && e.Tool != "read_file" {
		return nil, nil
	}
	var in geminiInput
	if err := decode(e.Input, &in); err != nil {
		return nil, err
	}
	var s *shell.Script
	if e.Tool == shellTool {
		if s = script(in.Command, e.Dir, in.Dir); s == nil {
			return nil, nil
		}
	}
	var r struct {
		Content any `json:"llmContent"` // a string, or the parts of an image
		Display raw `json:"returnDisplay"`
		Error   any `json:"error"`
	}
	err := decode(e.Response, &r)
	text, isText := r.Content.(string)
	if err != nil || !isText || r.Error != nil {
		return nil, err
	}
	if inner, ok := strings.CutPrefix(text, "<untrusted_context>\n"); ok {
		text, _ = cutTrailer(inner, "</untrusted_context>")
	}
	switch e.Tool {
	case shellTool:
		return geminiShell(s, text), nil
	case "grep_search":
		return geminiGrep(e.Dir, &in, text, r.Display)
	case "glob":
		return globUnder(e.Dir, in.Dir, in.Pattern, scope.Under, geminiFiles(text, "No files found")), nil
	}
	return readOf(e.Dir, in.File, int(in.From), int(in.To)), nil
}

func geminiShell(s *shell.Script, text string) []lookup.Lookup {
	text, finished := strings.CutPrefix(text, "Output: ")
	text, _ = cutTrailer(text, "Process Group PGID: ")
	text, _ = cutTrailer(text, "Background PIDs: ")
	text, signal := cutTrailer(text, "Signal: ")
	text, code := cutTrailer(text, "Exit Code: ")
	if !finished || signal != "" {
		return nil
	}
	exit, _ := strconv.Atoi(code) // Gemini leaves out a status of 0
	return s.Lookups(shell.Output{Text: orNothing(text, "(empty)"), Exit: exit})
}

// geminiFiles reads the list of files below a line that counts them.
func geminiFiles(text, nothing string) *lookup.Result {
	_, files, _ := strings.Cut(text, "\n")
	if strings.HasPrefix(text, "Found ") && files != "" {
		return hits.Format{Mode: hits.Files}.Parse(files)
	}
	return hits.List(nil).Result(strings.HasPrefix(text, nothing))
}

func geminiGrep(dir string, in *geminiInput, text string, display raw) ([]lookup.Lookup, error) {
	l, ok := newGrep(dir, in.Pattern, in.Dir)
	if !ok {
		return nil, nil
	}
	l.IgnoreCase = !in.CaseSensitive
	if in.Fixed {
		l.Dialect = lookup.Fixed
	}
	l.Include, l.Exclude = scope.Globs(".", []string{in.Include})
	var shown struct {
		Matches []struct {
			File string `json:"absolutePath"`
			Line int    `json:"lineNumber"`
			Text string `json:"line"`
		} `json:"matches"`
	}
	if display.Kind() == '{' {
		if err := decode(display, &shown); err != nil {
			return nil, err
		}
	}
	var list hits.List
	for _, m := range shown.Matches {
		list.Add(m.File, m.Line, m.Text)
	}
	switch {
	case strings.HasPrefix(text, "No matches found"):
		l.Result = list.Result(in.DropLines == "")
	case in.NamesOnly:
		l.Result = rebase(geminiFiles(text, "No matches found"), in.Dir)
	default:
		l.Result = list.Result(false)
	}
	return []lookup.Lookup{l}, nil
}
