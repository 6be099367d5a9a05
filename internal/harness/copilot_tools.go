package harness

import (
	"strconv"
	"strings"

	"graphside/internal/harness/shell"
	"graphside/internal/harness/shell/hits"
	"graphside/internal/harness/shell/scope"
	"graphside/internal/lookup"
)

const copilotTooLarge = "Output too large to read at once"

type copilotReader func(dir string, in *copilotArgs, output string) effects

// copilotTools has Copilot's own names, and those that it gives the same tools in Claude Code's hooks.
var copilotTools = map[string]copilotReader{
	"bash": copilotShell, "powershell": copilotShell, "Bash": copilotShell,
	"grep": copilotGrep, "rg": copilotGrep, "Grep": copilotGrep,
	"glob": copilotGlob, "Glob": copilotGlob,
	"view": copilotView, "Read": copilotView,
	"edit": copilotEdit, "apply_patch": copilotEdit, "Edit": copilotEdit,
	"create": copilotEdit, "Write": copilotEdit,
}

type copilotArgs struct {
	Command    string    `json:"command"`
	Pattern    string    `json:"pattern"`
	Path       string    `json:"path"`
	Paths      oneOrMore `json:"paths"`
	Range      []float64 `json:"view_range"`
	Mode       string    `json:"output_mode"`
	Glob       string    `json:"glob"`
	Type       string    `json:"type"`
	IgnoreCase bool      `json:"-i"`
	Numbered   bool      `json:"-n"`
	After      float64   `json:"-A"`
	Before     float64   `json:"-B"`
	Around     float64   `json:"-C"`
	Patch      string    `json:"input"`
}

// readCopilotCall decodes the arguments for read. They are an object, the JSON text of one, or a patch.
func readCopilotCall(read copilotReader, dir string, args rawJSON, output string) (effects, error) {
	var in copilotArgs
	if args.Kind() == '"' {
		if err := decode(args, &in.Patch); err != nil {
			return effects{}, err
		}
		if args = nil; strings.HasPrefix(in.Patch, "{") {
			args, in.Patch = rawJSON(in.Patch), ""
		}
	}
	if err := decode(args, &in); err != nil {
		return effects{}, err
	}
	return read(dir, &in, output), nil
}

// roots returns the searched paths, where an empty one is the working directory.
func (in *copilotArgs) roots() []string {
	if len(in.Paths) == 0 {
		return []string{in.Path}
	}
	return in.Paths
}

// copilotShell reads a command, whose output ends in a status only once it has finished.
// On Windows, Copilot has a powershell tool in place of bash.
func copilotShell(dir string, in *copilotArgs, output string) effects {
	text, trailer := cutTrailer(output, "<shellId: ")
	_, code, _ := strings.Cut(trailer, " completed with exit code ")
	exit, err := strconv.Atoi(strings.TrimSuffix(code, ">"))
	if err != nil {
		return effects{}
	}
	truncated := strings.HasPrefix(text, copilotTooLarge)
	if truncated {
		_, preview, _ := strings.Cut(text, " chars):\n")
		text, _ = cutTrailer(preview, "") // it ends in the middle of a line
	}
	return finished(systemShell(dir)(in.Command, dir), shell.Output{Text: text, Exit: exit, Truncated: truncated})
}

func copilotGrep(dir string, in *copilotArgs, output string) effects {
	l, ok := ripgrepLookup(dir, in.Pattern, in.roots(), in.Glob, in.Type)
	if !ok {
		return effects{}
	}
	l.IgnoreCase = in.IgnoreCase
	f := hits.Format{Mode: hits.Files, Naming: hits.Named, Operands: l.Paths, Numbered: in.Numbered, Context: in.After+in.Before+in.Around > 0}
	switch in.Mode {
	case "content":
		f.Mode = hits.Matches
	case "count":
		f.Mode = hits.Counts
	}
	l.Result = copilotResult(f, output, "No matches found.")
	return effects{lookups: []lookup.Lookup{l}}
}

func copilotGlob(dir string, in *copilotArgs, output string) effects {
	result := copilotResult(hits.Format{Mode: hits.Files}, output, "No files matched the pattern.")
	return effects{lookups: globsLookup(dir, in.roots(), []string{in.Pattern}, scope.Anywhere, result)}
}

// copilotResult is nil for a long output, of which Copilot shows only a summary or the start.
func copilotResult(f hits.Format, output, nothing string) *lookup.Result {
	if strings.HasPrefix(output, "[grep") || strings.HasPrefix(output, "[glob") || strings.HasPrefix(output, copilotTooLarge) {
		return nil
	}
	return f.Parse(withoutPlaceholder(output, nothing))
}

func copilotView(dir string, in *copilotArgs, output string) effects {
	if strings.HasPrefix(output, "File too large to read at once") {
		return effects{}
	}
	from, to := 0, 0
	if len(in.Range) == 2 {
		from, to = int(in.Range[0]), max(int(in.Range[1]), 0) // -1 is the end of the file
	}
	if _, note := cutTrailer(output, "[Output truncated."); note != "" {
		_, note, _ = strings.Cut(note, "view_range=[")
		next, _, _ := hits.Number(note, ',')
		return effects{lookups: cutRead(dir, in.Path, from, next-1)}
	}
	return effects{lookups: inexactIf(strings.HasPrefix(output, copilotTooLarge), readLookup(dir, in.Path, from, to))}
}

func copilotEdit(_ string, in *copilotArgs, _ string) effects {
	return edited(append(shell.PatchFiles(in.Patch), in.Path)...)
}
