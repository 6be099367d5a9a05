package harness

import (
	"cmp"
	"errors"
	"strings"

	"graphside/internal/harness/shell"
	"graphside/internal/harness/shell/hits"
	"graphside/internal/harness/shell/scope"
	"graphside/internal/lookup"
)

var openCode = Adapter{
	Name: "opencode", parse: parseOpenCode, reply: replyToShim,
	Setup: Setup{
		UserDir:      ".config/opencode",
		MovedBy:      []DirVariable{{Name: "OPENCODE_CONFIG_DIR"}, {Name: "XDG_CONFIG_HOME", Below: "opencode"}},
		ProjectDir:   ".opencode",
		Registration: openCodeShim("graphside"),
		MCPFiles:     []string{"opencode.json", "opencode.jsonc"},
	},
}

// openCodeShim registers the plugin that extension/opencode.ts exports under this name. OpenCode
// runs every file directly in plugins/, so the modules go one level down.
func openCodeShim(export string) Shim {
	return Shim{
		Dir: "plugins", Module: "opencode.ts", CBMEntry: "cbm-augment.ts",
		Entry: PluginName + ".ts", Exports: `{ ` + export + ` } from "./` + PluginName + `/opencode.ts"`,
	}
}

type openCodePayload struct {
	Hook  string `json:"hook"`
	Dir   string `json:"directory"`
	Event struct {
		Type       string `json:"type"`
		Properties struct {
			Session string `json:"sessionID"`
			Info    struct {
				ID  string `json:"id"`
				Dir string `json:"directory"`
			} `json:"info"`
		} `json:"properties"`
	} `json:"event"`
	Input struct {
		Tool    string  `json:"tool"`
		Session string  `json:"sessionID"`
		Args    rawJSON `json:"args"`
	} `json:"input"`
	Output rawJSON `json:"output"`
}

type openCodeArgs struct {
	Command string `json:"command"`
	Workdir string `json:"workdir"`
	Pattern string `json:"pattern"`
	Path    string `json:"path"`
	Include string `json:"include"`
	// Only Kilo has these.
	IgnoreCase bool `json:"ignoreCase"`
	Literal    bool `json:"literal"`
}

type openCodeOutput struct {
	Text     string `json:"output"`
	Metadata struct {
		Exit    *int `json:"exit"` // null after a timeout
		Display struct {
			Type string `json:"type"`
			Path string `json:"path"`
			From int    `json:"lineStart"`
			To   int    `json:"lineEnd"`
		} `json:"display"`
	} `json:"metadata"`
}

func parseOpenCode(payload []byte) (Event, error) {
	var p openCodePayload
	err := decode(payload, &p)
	if err != nil {
		return Event{}, err
	}
	about := p.Event.Properties
	ev := Event{Session: cmp.Or(p.Input.Session, about.Session, about.Info.ID), Dir: cmp.Or(p.Dir, about.Info.Dir)}
	switch {
	case p.Hook == "init", p.Event.Type == "session.created":
		ev.Kind = Start
	case p.Event.Type == "session.compacted":
		ev.Kind = Reset
	case p.Hook == "tool.execute.after":
		ev.Kind = Tool
		var did effects
		did, err = openCodeTool(&p)
		ev.record(did)
	}
	return ev, err
}

// openCodeTool need not look for a failure, after which OpenCode calls no plugin.
func openCodeTool(p *openCodePayload) (effects, error) {
	switch p.Input.Tool {
	case "bash":
		return openCodeBash(p)
	case "grep", "glob", "read":
		return lookedUp(openCodeLookup(p))
	case "edit", "write", "apply_patch":
		return openCodeEdit(p)
	}
	return effects{}, nil
}

func openCodeBash(p *openCodePayload) (effects, error) {
	var in openCodeArgs
	if err := decode(p.Input.Args, &in); err != nil {
		return effects{}, err
	}
	return ran(dialect(posixShell).below(in.Command, p.Dir, in.Workdir), func() (shell.Output, bool, error) {
		var out openCodeOutput
		if err := decode(p.Output, &out); err != nil || out.Metadata.Exit == nil {
			return shell.Output{}, false, err
		}
		return shell.Output{Text: withoutPlaceholder(out.Text, "(no output)"), Exit: *out.Metadata.Exit}, true, nil
	})
}

func openCodeEdit(p *openCodePayload) (effects, error) {
	var out struct {
		Metadata struct {
			Written string `json:"filepath"`
			Edited  struct {
				File string `json:"file"`
			} `json:"filediff"`
			Patched []struct {
				File    string `json:"filePath"`
				MovedTo string `json:"movePath"`
			} `json:"files"`
		} `json:"metadata"`
	}
	err := decode(p.Output, &out)
	files := []string{out.Metadata.Written, out.Metadata.Edited.File}
	for _, f := range out.Metadata.Patched {
		files = append(files, f.File, f.MovedTo)
	}
	return edited(files...), err
}

func openCodeLookup(p *openCodePayload) ([]lookup.Lookup, error) {
	var in openCodeArgs
	var out openCodeOutput
	if err := errors.Join(decode(p.Input.Args, &in), decode(p.Output, &out)); err != nil {
		return nil, err
	}
	switch shown := out.Metadata.Display; {
	case p.Input.Tool == "grep":
		return openCodeGrep(p.Dir, in, out.Text), nil
	case p.Input.Tool == "glob":
		result := hits.Format{Mode: hits.Files}.Parse(withoutPlaceholder(out.Text, "No files found"))
		return globLookup(p.Dir, in.Path, in.Pattern, scope.Anywhere, result), nil
	case shown.Type == "file":
		return readLookup(p.Dir, shown.Path, shown.From, shown.To), nil
	}
	return nil, nil
}

func openCodeGrep(dir string, in openCodeArgs, text string) []lookup.Lookup {
	l, ok := newGrep(dir, in.Pattern, in.Path)
	if !ok {
		return nil
	}
	if l.IgnoreCase = in.IgnoreCase; in.Literal {
		l.Dialect = lookup.Fixed
	}
	l.Include, l.Exclude = scope.Globs(scope.From(dir, in.Path), []string{in.Include})
	var list hits.Collector
	file := ""
	for line := range hits.Lines(text) {
		// Kilo's grep can show context, and then labels each line.
		label, numbered, _ := strings.Cut(line, " Line ")
		n, rest, ok := hits.Number(numbered, ':')
		switch rest = strings.TrimPrefix(rest, " "); {
		case ok && label == "  [context]":
			list.Context(file, n, rest)
		case ok && (label == " " || label == "  [match]"):
			list.Hit(file, n, rest)
		case strings.HasSuffix(line, ":"):
			file = line[:len(line)-1]
		}
	}
	l.Result = list.Result(strings.HasPrefix(text, "No files found") || strings.HasPrefix(text, "No matches found"))
	return []lookup.Lookup{l}
}
