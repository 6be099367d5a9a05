package harness

import (
	"strconv"
	"strings"

	"graphside/internal/harness/shell"
	"graphside/internal/harness/shell/hits"
	"graphside/internal/harness/shell/scope"
	"graphside/internal/lookup"
)

var gemini = Adapter{
	Name: "gemini", parse: geminiProtocol.parse, reply: geminiProtocol.reply, escapes: true,
	Setup: Setup{
		UserDir: ".gemini", MovedBy: []DirVariable{{Name: "GEMINI_CLI_HOME", Below: ".gemini"}}, ProjectDir: ".gemini",
		TrustNote: "Gemini CLI loads a project's settings once you trust the folder",
		Registration: Hooks{
			File: "settings.json",
			// An automatic PreCompress precedes every request, so only a manual one means that context was lost.
			Events:       geminiProtocol.events(HookEvent{Name: preCompress, Matcher: manualTrigger}),
			Timeout:      hookSeconds * 1000,
			PowerShell:   true,
			Tolerates:    Leniency{Comments: true},
			OffSwitches:  []Switch{{Path: []string{"hooksConfig", "enabled"}, When: false}},
			DisabledList: []string{"hooksConfig", "disabled"},
		},
		Plugin:   &NativePlugin{Manager: GeminiExtensions, Hooks: "hooks/hooks.json", Remove: "gemini extensions uninstall"},
		MCPFiles: []string{"settings.json"},
	},
}

var geminiProtocol = nativeProtocol{toolEvent: "AfterTool", needsAnchors: true, tools: []nativeTool{
	{"run_shell_command", geminiShell},
	{"grep_search", geminiFileTool(geminiGrep)},
	{"glob", geminiFileTool(geminiGlob)},
	{"read_file", geminiFileTool(geminiRead)},
}, editTools: []nativeTool{
	{"replace", geminiEdit},
	{"write_file", geminiEdit},
}}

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

// geminiOutput is what a tool gave the model, and what it showed the user.
type geminiOutput struct {
	text    string
	display rawJSON
}

// geminiResponse returns nil for a call that failed, or whose result is not text.
func geminiResponse(e *nativeEvent) (*geminiOutput, error) {
	var r struct {
		Content any     `json:"llmContent"` // a string, or the parts of an image
		Display rawJSON `json:"returnDisplay"`
		Error   any     `json:"error"`
	}
	err := decode(e.Response.raw, &r)
	text, isText := r.Content.(string)
	if err != nil || !isText || r.Error != nil {
		return nil, err
	}
	if inner, ok := strings.CutPrefix(text, "<untrusted_context>\n"); ok {
		text, _ = cutTrailer(inner, "</untrusted_context>")
	}
	return &geminiOutput{text, r.Display}, nil
}

// geminiFileTool decodes a call's input and response for read.
func geminiFileTool(read func(dir string, in *geminiInput, out *geminiOutput) ([]lookup.Lookup, error)) toolReader {
	return func(e *nativeEvent) (effects, error) {
		var in geminiInput
		if err := decode(e.Input, &in); err != nil {
			return effects{}, err
		}
		out, err := geminiResponse(e)
		if out == nil {
			return effects{}, err
		}
		return lookedUp(read(e.Dir, &in, out))
	}
}

func geminiGlob(dir string, in *geminiInput, out *geminiOutput) ([]lookup.Lookup, error) {
	return globLookup(dir, in.Dir, in.Pattern, scope.Under, geminiFiles(out.text, "No files found")), nil
}

func geminiRead(dir string, in *geminiInput, out *geminiOutput) ([]lookup.Lookup, error) {
	note, truncated := strings.CutPrefix(strings.TrimLeft(out.text, "\n"), "IMPORTANT: The file content has been truncated.")
	if from, to, ok := shownRange(strings.TrimPrefix(note, "\nStatus: Showing lines ")); truncated && ok {
		return readLookup(dir, in.File, from, to), nil
	}
	return inexactIf(truncated, readLookup(dir, in.File, int(in.From), int(in.To))), nil
}

// geminiEdit takes the file from what the user was shown, since Gemini corrects a path that
// the model got wrong. After a failure the user is shown only a message.
func geminiEdit(e *nativeEvent) (effects, error) {
	var r struct {
		Display rawJSON `json:"returnDisplay"`
		Error   any     `json:"error"`
	}
	if err := decode(e.Response.raw, &r); err != nil || r.Error != nil || r.Display.Kind() != '{' {
		return effects{}, err
	}
	var shown struct {
		File     string `json:"filePath"`
		Original string `json:"originalContent"`
		Result   string `json:"newContent"`
	}
	err := decode(r.Display, &shown)
	return effects{edited: []string{shown.File}, original: shown.Original, result: shown.Result}, err
}

func geminiShell(e *nativeEvent) (effects, error) {
	var in geminiInput
	if err := decode(e.Input, &in); err != nil {
		return effects{}, err
	}
	return ran(systemShell(e.Dir).below(in.Command, e.Dir, in.Dir), func() (shell.Output, bool, error) { return geminiShellOutput(e) })
}

func geminiShellOutput(e *nativeEvent) (shell.Output, bool, error) {
	out, err := geminiResponse(e)
	if out == nil {
		return shell.Output{}, false, err
	}
	text, finished := strings.CutPrefix(out.text, "Output: ")
	text, _ = cutTrailer(text, "Process Group PGID: ")
	text, _ = cutTrailer(text, "Background PIDs: ")
	text, signal := cutTrailer(text, "Signal: ")
	text, code := cutTrailer(text, "Exit Code: ")
	exit, _ := strconv.Atoi(code) // Gemini leaves out a status of 0
	return shell.Output{Text: withoutPlaceholder(text, "(empty)"), Exit: exit}, finished && signal == "", nil
}

// geminiFiles reads the list of files below a line that counts them.
func geminiFiles(text, nothing string) *lookup.Result {
	_, files, _ := strings.Cut(text, "\n")
	if strings.HasPrefix(text, "Found ") && files != "" {
		return hits.Format{Mode: hits.Files}.Parse(files)
	}
	return hits.List(nil).Result(strings.HasPrefix(text, nothing))
}

func geminiGrep(dir string, in *geminiInput, out *geminiOutput) ([]lookup.Lookup, error) {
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
	if out.display.Kind() == '{' {
		if err := decode(out.display, &shown); err != nil {
			return nil, err
		}
	}
	var list hits.List
	for _, m := range shown.Matches {
		list.Add(m.File, m.Line, m.Text)
	}
	switch {
	case strings.HasPrefix(out.text, "No matches found"):
		l.Result = list.Result(in.DropLines == "")
	case in.NamesOnly:
		l.Result = rebase(geminiFiles(out.text, "No matches found"), in.Dir)
	default:
		addGeminiContext(list, out.text)
		l.Result = list.Result(false)
	}
	return []lookup.Lookup{l}, nil
}

// addGeminiContext counts the context that text, which is what the model got, shows around these hits.
func addGeminiContext(list hits.List, text string) {
	if !strings.Contains(text, "- ") {
		return
	}
	var shown hits.Collector
	file := ""
	for line := range hits.Lines(text) {
		if name, ok := strings.CutPrefix(line, "File: "); ok {
			file = name
		} else if n, rest, ok := hits.Number(strings.TrimPrefix(line, "L"), ':'); ok {
			shown.Hit(file, n, rest)
		} else if n, rest, ok := hits.Number(strings.TrimPrefix(line, "L"), '-'); ok {
			shown.Context(file, n, rest)
		}
	}
	for i, hit := range shown.List[:min(len(shown.List), len(list))] {
		if hit.Line == list[i].Line && strings.HasSuffix(list[i].File, hit.File) {
			list[i].Before, list[i].After = hit.Before, hit.After
		}
	}
}
