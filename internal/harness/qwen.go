package harness

import (
	"cmp"
	"strconv"
	"strings"

	"graphside/internal/harness/shell"
	"graphside/internal/harness/shell/hits"
	"graphside/internal/harness/shell/scope"
	"graphside/internal/lookup"
)

var qwen = Adapter{
	Name: "qwen", parse: qwenProtocol.parse, reply: qwenProtocol.reply, escapes: true,
	Setup: Setup{
		UserDir: ".qwen", MovedBy: []DirVariable{{Name: "QWEN_HOME"}}, ProjectDir: ".qwen",
		Registration: Hooks{
			File:   "settings.json",
			Events: qwenProtocol.events(),
			// Older releases count in milliseconds, and newer ones still do so from 1000 up.
			Timeout:     hookSeconds * 1000,
			Tolerates:   Leniency{BOM: true, Comments: true},
			OffSwitches: []Switch{{Path: []string{"disableAllHooks"}, When: true}},
		},
		MCPFiles: []string{"settings.json"},
	},
}

// Qwen Code grew out of Gemini CLI, whose edit results it has kept. Its events are Claude Code's.
var qwenProtocol = nativeProtocol{toolEvent: postToolUse, needsAnchors: true, tools: []nativeTool{
	{"run_shell_command", qwenTool(qwenShell)},
	{"grep_search", qwenTool(qwenGrep)},
	{"glob", qwenTool(qwenGlob)},
	{"read_file", qwenTool(qwenRead)},
}, editTools: []nativeTool{
	{"edit", geminiEdit},
	{"write_file", geminiEdit},
}, failedTools: []nativeTool{
	{"run_shell_command", qwenTool(qwenShell)},
}}

type qwenInput struct {
	Command    string  `json:"command"`
	Background bool    `json:"is_background"`
	Workdir    string  `json:"directory"`
	Pattern    string  `json:"pattern"`
	Path       string  `json:"path"`
	Glob       string  `json:"glob"`
	File       string  `json:"file_path"`
	Offset     float64 `json:"offset"`
	Limit      float64 `json:"limit"`
}

// qwenTooLarge opens a result of which only the start and the end are shown.
const qwenTooLarge = "Tool output was too large"

// qwenTool decodes a call for read, with the text that the model got: the result, or else the error.
func qwenTool(read func(dir string, in *qwenInput, output string) effects) toolReader {
	return func(e *nativeEvent) (effects, error) {
		var in qwenInput
		var r struct {
			Content any `json:"llmContent"` // a string, or the parts of an image
		}
		if err := cmp.Or(decode(e.Input, &in), decode(e.Response.raw, &r)); err != nil {
			return effects{}, err
		}
		if r.Content == nil {
			_ = decode(e.Error, &r.Content) // any value fits
		}
		output, isText := r.Content.(string)
		if !isText {
			return effects{}, nil
		}
		return read(e.Dir, &in, output), nil
	}
}

// qwenShell reads a report that has the command and its directory, the output, and how it ended.
func qwenShell(dir string, in *qwenInput, report string) effects {
	if in.Background {
		return effects{}
	}
	_, text, _ := strings.Cut(strings.TrimPrefix(report, "Command: "+in.Command), "\nOutput: ")
	end := strings.LastIndex(text, "\nExit Code: ")
	code, _, _ := strings.Cut(strings.TrimPrefix(text[max(end, 0):], "\nExit Code: "), "\n")
	exit, err := strconv.Atoi(code)
	if end < 0 || err != nil {
		return effects{command: in.Command} // it was cancelled, or its report was cut
	}
	text, _ = cutTrailer(text[:end], "Error: ")
	out := shell.Output{Text: withoutPlaceholder(text, "(empty)"), Exit: exit, Truncated: strings.HasPrefix(report, qwenTooLarge)}
	return finished(dialect(posixShell).below(in.Command, dir, in.Workdir), out)
}

// qwenResult reads the list between a line that counts it and any note that it was cut.
func qwenResult(f hits.Format, output, nothing string) *lookup.Result {
	_, list, found := strings.Cut(output, ":\n---\n")
	if list, _, _ = strings.Cut(list, "\n---\n"); !found || list == "" {
		return hits.List(nil).Result(strings.HasPrefix(output, nothing))
	}
	return f.Parse(list)
}

func qwenGrep(dir string, in *qwenInput, output string) effects {
	l, ok := ripgrepLookup(dir, in.Pattern, []string{in.Path}, in.Glob, "")
	if !ok {
		return effects{}
	}
	l.IgnoreCase = true
	l.Result = qwenResult(hits.Format{Naming: hits.Named, Numbered: true}, output, "No matches found")
	return effects{lookups: []lookup.Lookup{l}}
}

func qwenGlob(dir string, in *qwenInput, output string) effects {
	return effects{lookups: globLookup(dir, in.Path, in.Pattern, scope.Under, qwenResult(hits.Format{Mode: hits.Files}, output, "No files found"))}
}

func qwenRead(dir string, in *qwenInput, output string) effects {
	var from, to int
	if note, ok := strings.CutPrefix(output, "Showing lines "); ok { // a whole file has no such line
		from, to, _ = shownRange(note)
	}
	if strings.HasSuffix(output, "... [truncated]") {
		return effects{lookups: cutRead(dir, in.File, from, to)}
	}
	partial := in.Offset > 0 || in.Limit > 0 || strings.HasPrefix(output, qwenTooLarge)
	return effects{lookups: inexactIf(to == 0 && partial, readLookup(dir, in.File, from, to))}
}
