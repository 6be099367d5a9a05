package harness

import (
	"cmp"
	"errors"
	"strings"

	"graphside/internal/harness/shell/hits"
	"graphside/internal/harness/shell/scope"
	"graphside/internal/lookup"
)

var claude = Adapter{
	Name: "claude", parse: claudeProtocol.parse, reply: claudeProtocol.reply,
	Setup: Setup{
		UserDir: ".claude", MovedBy: []DirVariable{{Name: "CLAUDE_CONFIG_DIR"}}, ProjectDir: ".claude",
		Registration: Hooks{
			File:        "settings.json",
			Local:       "settings.local.json",
			Events:      claudeProtocol.events(),
			Timeout:     hookSeconds,
			Tolerates:   Leniency{BOM: true},
			TakesAgent:  true,
			OffSwitches: []Switch{{Path: []string{"disableAllHooks"}, When: true}},
		},
		Plugin:   &NativePlugin{Manager: ClaudePlugins, Hooks: "hooks/hooks.json", Remove: "claude plugin uninstall"},
		MCPFiles: []string{".claude.json", "../.claude.json", ".mcp.json"},
	},
}

var claudeProtocol = nativeProtocol{toolEvent: postToolUse, tools: []nativeTool{
	{"Bash", claudeShellTool(posixShell, claudeCommand)},
	{"PowerShell", claudeShellTool(powerShell, claudeCommand)},
	{"Grep", claudeFileTool(claudeGrep)},
	{"Glob", claudeFileTool(claudeGlob)},
	{"Read", claudeFileTool(claudeRead)},
}, editTools: []nativeTool{
	{"Edit", claudeEdit},
	{"MultiEdit", claudeEdit},
	{"NotebookEdit", claudeEdit},
	{"Write", claudeEdit},
}, failedTools: []nativeTool{
	{"Bash", claudeShellTool(posixShell, claudeFailedCommand)},
	{"PowerShell", claudeShellTool(powerShell, claudeFailedCommand)},
}, shapeOf: func(tool string) any {
	if tool == "Grep" || tool == "Glob" || tool == "Read" {
		return new(claudeResponse)
	}
	return nil
}}

type claudeInput struct {
	Command    string  `json:"command"`
	Background bool    `json:"run_in_background"`
	Pattern    string  `json:"pattern"`
	Path       string  `json:"path"`
	Glob       string  `json:"glob"`
	Type       string  `json:"type"`
	IgnoreCase bool    `json:"-i"`
	Only       bool    `json:"-o"`
	Numbered   *bool   `json:"-n"`
	After      rawJSON `json:"-A"`
	Before     rawJSON `json:"-B"`
	Around     rawJSON `json:"-C"`
	Context    rawJSON `json:"context"`
	Offset     rawJSON `json:"offset"`
}

func isNonZero(count rawJSON) bool {
	return count != nil && string(count) != "0" && string(count) != "null"
}

type claudeResponse struct {
	Stdout      string `json:"stdout"`
	Stderr      string `json:"stderr"`
	Interrupted bool   `json:"interrupted"`
	Task        string `json:"backgroundTaskId"`
	// Saved is the file that holds a long output, of which the model gets only a preview.
	Saved string `json:"persistedOutputPath"`
	// Meaning is set when the command exited with 1 and Claude does not count that as an error.
	Meaning string `json:"returnCodeInterpretation"`

	Mode    string   `json:"mode"`
	Files   []string `json:"filenames"`
	Content string   `json:"content"`

	Type string `json:"type"`
	File struct {
		Path  string `json:"filePath"`
		Start int    `json:"startLine"`
		Lines int    `json:"numLines"`
	} `json:"file"`
}

// claudeFileTool decodes a call's input and response for read.
func claudeFileTool(read func(dir string, in *claudeInput, r *claudeResponse) []lookup.Lookup) toolReader {
	return func(e *nativeEvent) (effects, error) {
		var in claudeInput
		r, _ := e.Response.decoded.(*claudeResponse)
		r = cmp.Or(r, new(claudeResponse))
		if err := errors.Join(decode(e.Input, &in), decode(e.Response.raw, r)); err != nil {
			return effects{}, err
		}
		return effects{lookups: read(e.Dir, &in, r)}, nil
	}
}

// claudeEdit need not look for a failure, which is another event than PostToolUse.
func claudeEdit(e *nativeEvent) (effects, error) {
	var in struct {
		File     string `json:"file_path"`
		Notebook string `json:"notebook_path"`
	}
	// The response has what was really written, which the user may have changed.
	var r struct {
		Original string `json:"originalFile"`
		Content  string `json:"content"`
		Old      string `json:"oldString"`
		New      string `json:"newString"`
		All      bool   `json:"replaceAll"`
	}
	err := decode(e.Input, &in)
	_ = decode(e.Response.raw, &r) // the sidecar mostly has the texts itself
	if n := strings.Count(r.Original, r.Old); r.Old != "" && r.New != "" && (n == 1 || n > 1 && r.All) {
		r.Content = strings.ReplaceAll(r.Original, r.Old, r.New)
	}
	return effects{edited: []string{in.File, in.Notebook}, original: r.Original, result: r.Content}, err
}

func claudeGlob(dir string, in *claudeInput, r *claudeResponse) []lookup.Lookup {
	return globLookup(dir, in.Path, in.Pattern, scope.Anywhere, r.listing())
}

func claudeRead(dir string, _ *claudeInput, r *claudeResponse) []lookup.Lookup {
	if r.Type != "text" {
		return nil
	}
	return inexactIf(r.File.Lines == 0, readLookup(dir, r.File.Path, r.File.Start, r.File.Start+r.File.Lines-1))
}

func (r *claudeResponse) listing() *lookup.Result {
	if r.Files == nil {
		return nil
	}
	return resultOfFiles(r.Files)
}

func claudeGrep(dir string, in *claudeInput, r *claudeResponse) []lookup.Lookup {
	l, ok := newGrep(dir, in.Pattern, in.Path)
	if !ok {
		return nil
	}
	l.IgnoreCase = in.IgnoreCase
	var globs []string
	for field := range strings.FieldsSeq(in.Glob) {
		globs = append(globs, splitOutsideBraces(field, ',')...)
	}
	if !narrow(&l, scope.From(dir, in.Path), globs, in.Type) {
		return nil
	}
	f := hits.Format{
		Numbered: in.Numbered == nil || *in.Numbered, Partial: in.Only,
		Context: isNonZero(in.After) || isNonZero(in.Before) || isNonZero(in.Around) || isNonZero(in.Context),
	}
	if len(l.Paths) > 0 {
		// Claude shortens the paths that are inside its working directory.
		relative, _ := strings.CutPrefix(l.Paths[0]+"/", scope.Literal(dir)+"/")
		f.Operands = []string{l.Paths[0], scope.Under(".", strings.TrimSuffix(relative, "/"))}
	}
	switch r.Mode {
	case "count":
		f.Mode = hits.Counts
		fallthrough
	case "content":
		if f.Context {
			// Claude shortens the path only on lines that hold a colon, which context may lack.
			r.Content = strings.ReplaceAll(strings.TrimPrefix(r.Content, dir+"/"), "\n"+dir+"/", "\n")
		}
		l.Result = f.ParseSearch(l, r.Content)
	default:
		l.Result = r.listing()
	}
	if isNonZero(in.Offset) && l.Result != nil && len(l.Result.Hits) == 0 {
		l.Result = nil // a page past the end
	}
	return []lookup.Lookup{l}
}
