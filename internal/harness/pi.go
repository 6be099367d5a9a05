package harness

import (
	"errors"
	"path"
	"strings"

	"graphside/internal/harness/shell/hits"
	"graphside/internal/harness/shell/scope"
	"graphside/internal/lookup"
)

var pi = Adapter{
	Name: "pi", parse: parsePi, reply: replyToShim,
	Setup: Setup{
		UserDir: ".pi/agent", MovedBy: []DirVariable{{Name: "PI_CODING_AGENT_DIR"}}, ProjectDir: ".pi",
		TrustNote:    "Pi loads a project's extensions once you trust the project",
		Registration: Shim{Dir: "extensions", Module: "pi.ts", Entry: PluginName + "/index.ts", Exports: `{ default } from "./pi.ts"`},
		MCPFiles:     []string{"mcp.json"},
	},
}

type piInput struct {
	Pattern    string  `json:"pattern"`
	Path       string  `json:"path"`
	Glob       string  `json:"glob"`
	IgnoreCase bool    `json:"ignoreCase"`
	Literal    bool    `json:"literal"`
	Context    float64 `json:"context"`
	Offset     float64 `json:"offset"`
	Limit      float64 `json:"limit"`
}

// path drops the @ with which a user mentions a file, as Pi does.
func (in piInput) path() string { return strings.TrimPrefix(in.Path, "@") }

func parsePi(payload []byte) (Event, error) { return parseExtension(payload, piTool) }

func piTool(e *extensionEvent, dir string) (effects, error) {
	switch {
	case e.Tool == "bash":
		return extensionShell(e, dir, posixShell)
	case e.Tool == "powershell":
		return extensionShell(e, dir, powerShell)
	case e.IsError:
	case e.Tool == "grep", e.Tool == "find", e.Tool == "read":
		return lookedUp(piLookup(e, dir))
	case e.Tool == "edit", e.Tool == "write":
		var in piInput
		err := decode(e.Input, &in)
		return edited(in.path()), err
	}
	return effects{}, nil
}

func piLookup(e *extensionEvent, dir string) ([]lookup.Lookup, error) {
	var in piInput
	text, err := e.text()
	if err = errors.Join(err, decode(e.Input, &in)); err != nil {
		return nil, err
	}
	root, ok := scope.Local(in.path())
	switch {
	case !ok:
		return nil, nil
	case e.Tool == "grep":
		return piGrep(in, dir, root, text), nil
	case e.Tool == "find":
		result := hits.Format{Mode: hits.Files}.Parse(withoutPlaceholder(text, "No files found matching pattern"))
		return globLookup(dir, root, in.Pattern, scope.Anywhere, rebase(result, root)), nil
	}
	return piRead(in, dir, root, text), nil
}

func piRead(in piInput, dir, file, text string) []lookup.Lookup {
	_, note := cutTrailer(text, "[Showing lines ")
	if from, to, ok := shownRange(note); ok {
		return readLookup(dir, file, from, to)
	}
	to := 0
	if in.Limit >= 1 {
		to = int(max(in.Offset, 1) + in.Limit - 1)
	}
	// In place of a first line that is too long, Pi gives only advice.
	return inexactIf(strings.HasPrefix(text, "[Line "), readLookup(dir, file, int(in.Offset), to))
}

func piGrep(in piInput, dir, root, text string) []lookup.Lookup {
	l, ok := newGrep(dir, in.Pattern, root)
	if !ok {
		return nil
	}
	l.IgnoreCase = in.IgnoreCase
	if in.Literal {
		l.Dialect = lookup.Fixed
	}
	l.Include, l.Exclude = scope.Globs(scope.From(dir, root), []string{in.Glob})
	l.Result = hits.Format{Naming: hits.Named, Numbered: true, Context: in.Context > 0}.Parse(withoutPlaceholder(text, "No matches found"))
	if l.Result != nil {
		for i := range l.Result.Hits {
			l.Result.Hits[i].Text = strings.TrimPrefix(l.Result.Hits[i].Text, " ")
		}
		// Pi names a file from the searched directory, and a searched file by its base name.
		if len(l.Result.Hits) > 0 && l.Result.Hits[0].File == path.Base(root) {
			root = path.Dir(root)
		}
	}
	rebase(l.Result, root)
	return []lookup.Lookup{l}
}
