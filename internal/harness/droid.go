package harness

import (
	"bytes"
	"cmp"
	"path/filepath"
	"strconv"
	"strings"

	"graphside/internal/harness/shell"
	"graphside/internal/harness/shell/hits"
	"graphside/internal/harness/shell/scope"
	"graphside/internal/lookup"
)

var droid = Adapter{
	Name: "droid", parse: parseDroid, reply: droidProtocol.reply,
	// Droid can install Claude Code's plugins.
	guestOf: claude.Name, recognises: isFromDroid,
	Setup: Setup{
		UserDir: ".factory", MovedBy: []DirVariable{{Name: "FACTORY_HOME_OVERRIDE", Below: ".factory"}}, ProjectDir: ".factory",
		Registration: Hooks{
			File:         "settings.json",
			OverriddenBy: []string{"hooks.json", "hooks/hooks.json"},
			Events:       droidProtocol.events(),
			Timeout:      hookSeconds,
			Tolerates:    Leniency{Comments: true},
			KeepsFirst:   true,
			OffSwitches:  []Switch{{Path: []string{"hooks", "hooksDisabled"}, When: true}, {File: "hooks.json", Path: []string{"hooksDisabled"}, When: true}},
		},
		MCPFiles: []string{"mcp.json"},
	},
}

// Droid calls no hook after a tool that failed, and counts any status but 0 as a failure.
var droidProtocol = nativeProtocol{toolEvent: postToolUse, needsAnchors: true, tools: []nativeTool{
	{"Execute", droidTool(droidExecute)},
	{"Grep", droidTool(droidGrep)},
	{"Glob", droidTool(droidGlob)},
	{"Read", droidTool(droidRead)},
}, editTools: []nativeTool{
	{"Edit", droidTool(droidEdit)},
	{"Create", droidTool(droidEdit)},
	{"ApplyPatch", droidTool(droidEdit)},
}}

func parseDroid(payload []byte) (Event, error) {
	ev, err := droidProtocol.parse(payload)
	if ev.Kind == Tool && ev.Call == "" {
		ev.Call, ev.CallRecurs = callID("payload", payload), true
	}
	return ev, err
}

// isFromDroid goes by where the transcript is, since the rest of an event is as Claude Code's.
func isFromDroid(payload []byte) bool {
	var e struct {
		Transcript string `json:"transcript_path"`
	}
	likely := bytes.Contains(payload, []byte(".factory/sessions")) || bytes.Contains(payload, []byte(`.factory\\sessions`))
	return likely && decode(payload, &e) == nil && strings.Contains(filepath.ToSlash(e.Transcript), "/.factory/sessions/")
}

type droidInput struct {
	Command    string    `json:"command"`
	Pattern    string    `json:"pattern"`
	Path       string    `json:"path"`
	Glob       string    `json:"glob_pattern"`
	Type       string    `json:"type"`
	Mode       string    `json:"output_mode"`
	IgnoreCase bool      `json:"case_insensitive"`
	Fixed      bool      `json:"fixed_string"`
	Numbered   bool      `json:"line_numbers"`
	After      float64   `json:"context_after"`
	Before     float64   `json:"context_before"`
	Around     float64   `json:"context"`
	Patterns   oneOrMore `json:"patterns"`
	Excluded   oneOrMore `json:"excludePatterns"`
	Folder     string    `json:"folder"`
	File       string    `json:"file_path"`
	Offset     float64   `json:"offset"`
	Limit      float64   `json:"limit"`
	Patch      string    `json:"input"`
}

// droidTool decodes a call for read. The response is a string, or the parts of an image.
func droidTool(read func(dir string, in *droidInput, output string) effects) toolReader {
	return func(e *nativeEvent) (effects, error) {
		if e.Response.raw.Kind() != '"' {
			return effects{}, nil
		}
		var in droidInput
		var output string
		if err := cmp.Or(decode(e.Input, &in), decode(e.Response.raw, &output)); err != nil {
			return effects{}, err
		}
		return read(e.Dir, &in, output), nil
	}
}

// droidExecute reads a command, whose output ends in a status unless it went to the background.
func droidExecute(dir string, in *droidInput, output string) effects {
	text, code := cutTrailer(output, "[Process exited with code ")
	exit, err := strconv.Atoi(strings.TrimSuffix(code, "]"))
	if err != nil {
		return effects{}
	}
	text, saved := cutTrailer(text, "Full command output saved to: ")
	text = withoutPlaceholder(strings.TrimSuffix(text, "\n\n"), "Command completed successfully")
	return finished(systemShell(dir)(in.Command, dir), shell.Output{Text: text, Exit: exit, Truncated: saved != ""})
}

// droidResult reads the output of ripgrep, which Droid runs inside the searched directory.
func droidResult(f hits.Format, search lookup.Lookup, output, root string) *lookup.Result {
	output = withoutPlaceholder(withoutPlaceholder(output, "No matching files found"), "No matches found")
	if start, _, isCut := strings.Cut(output, "\n\n[... truncated "); isCut {
		output, _ = cutTrailer(start, "") // it ends in the middle of a line
	}
	switch {
	case output == "" || strings.HasPrefix(output, "./"):
		return rebase(f.Parse(output), root)
	case f.Mode == hits.Files: // root is one file
		return resultOfFiles([]string{root})
	}
	f.Naming = hits.Unnamed
	return f.ParseSearch(search, output)
}

func droidGrep(dir string, in *droidInput, output string) effects {
	l, ok := newGrep(dir, in.Pattern, in.Path)
	if !ok || !narrow(&l, scope.From(dir, in.Path), []string{in.Glob}, in.Type) {
		return effects{}
	}
	if l.IgnoreCase = in.IgnoreCase; in.Fixed {
		l.Dialect = lookup.Fixed
	}
	f := hits.Format{Mode: hits.Files, Naming: hits.Named, Numbered: in.Numbered, Context: in.After+in.Before+in.Around > 0}
	if in.Mode == "content" {
		f.Mode = hits.Matches
	}
	l.Result = droidResult(f, l, output, in.Path)
	return effects{lookups: []lookup.Lookup{l}}
}

func droidGlob(dir string, in *droidInput, output string) effects {
	result := droidResult(hits.Format{Mode: hits.Files}, lookup.Lookup{}, output, in.Folder)
	found := globsLookup(dir, []string{in.Folder}, in.Patterns, scope.Anywhere, result)
	for i := range found {
		found[i].Exclude, _ = scope.Globs(scope.From(dir, in.Folder), in.Excluded)
	}
	return effects{lookups: found}
}

func droidRead(dir string, in *droidInput, output string) effects {
	_, note := cutTrailer(output, "<system-reminder>[") // a whole file has none
	from, to, ranged := shownRange(strings.TrimPrefix(note, "Showing lines "))
	if strings.Contains(note, "truncated") {
		return effects{lookups: cutRead(dir, in.File, from, to)}
	}
	partial := note != "" || in.Offset > 0 || in.Limit > 0
	return effects{lookups: inexactIf(!ranged && partial, readLookup(dir, in.File, from, to))}
}

func droidEdit(_ string, in *droidInput, _ string) effects {
	return edited(append(shell.PatchFiles(in.Patch), in.File)...)
}
