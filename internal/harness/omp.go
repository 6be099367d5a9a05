package harness

import (
	"errors"
	"path"
	"strings"

	"graphside/internal/harness/shell"
	"graphside/internal/harness/shell/hits"
	"graphside/internal/harness/shell/scope"
	"graphside/internal/lookup"
)

// OMP is the name of oh-my-pi, which alone also gets CBM's guidance and MCP server.
const OMP = "omp"

var omp = Adapter{
	Name: OMP, parse: parseOMP, reply: replyToShim,
	Setup: Setup{ProjectDir: ".omp", Registration: OMPPlugin{}, MCPFiles: []string{"mcp.json", ".mcp.json"}},
}

type ompInput struct {
	Pattern string `json:"pattern"`
	Path    string `json:"path"`
	Case    *bool  `json:"case"`
}

type ompSearchDetails struct {
	Scope   string   `json:"scopePath"`
	Files   []string `json:"files"`
	Missing []string `json:"missingPaths"`
}

func parseOMP(payload []byte) (Event, error) { return parseExtension(payload, ompTool) }

func ompTool(e *extensionEvent, dir string) (effects, error) {
	switch {
	case e.Tool == "bash":
		return extensionShell(e, dir, posixShell)
	case e.IsError:
	case e.Tool == "grep", e.Tool == "glob":
		return lookedUp(ompSearch(e, dir))
	case e.Tool == "read":
		return lookedUp(ompRead(e, dir))
	case e.Tool == "edit":
		return ompEdit(e)
	case e.Tool == "write":
		return ompWrite(e)
	case e.Tool == "lsp":
		return ompRefactoring(e)
	}
	return effects{}, nil
}

// extensionBash reads a bash call of OMP or Pi.
func extensionShell(e *extensionEvent, dir string, parse dialect) (effects, error) {
	var in struct {
		Command string `json:"command"`
		Dir     string `json:"cwd"`
		Async   bool   `json:"async"`
	}
	if err := decode(e.Input, &in); err != nil || in.Async {
		return effects{}, err
	}
	return ran(parse.below(in.Command, dir, in.Dir), func() (shell.Output, bool, error) {
		text, err := e.text()
		out, ok := extensionOutput(text, e.IsError)
		return out, ok, err
	})
}

func ompSearch(e *extensionEvent, dir string) ([]lookup.Lookup, error) {
	var in ompInput
	var details ompSearchDetails
	text, err := e.text()
	if err = errors.Join(err, decode(e.Input, &in), decode(e.Details, &details)); err != nil {
		return nil, err
	}
	l := lookup.Lookup{Kind: lookup.Kind(e.Tool), Dir: dir}
	entries := ompPaths(in.Path, strings.Contains(details.Scope, ", ") || len(details.Missing) > 0)
	for _, entry := range entries {
		if entry, ok := scope.Local(entry); ok {
			l.Paths = append(l.Paths, ompPattern(entry, l.Kind))
		}
	}
	switch {
	case len(entries) > 0 && len(l.Paths) == 0, l.Kind == lookup.Grep && in.Pattern == "":
		return nil, nil
	case l.Kind == lookup.Grep:
		l.Patterns, l.IgnoreCase = []string{in.Pattern}, in.Case != nil && !*in.Case
		l.Result = ompHits(text, details.Files).Result(strings.HasPrefix(text, "No matches found"))
	case len(details.Files) > 0 || strings.HasPrefix(text, "No files found"):
		l.Result = resultOfFiles(details.Files)
	}
	return []lookup.Lookup{l}, nil
}

// ompPattern returns what OMP makes of one entry of a path list: its glob tool searches at
// any depth for a pattern that opens with a wildcard, and its grep for one that ends in one.
func ompPattern(entry string, kind lookup.Kind) string {
	entry, _ = cutSelector(entry)
	pattern := scope.Guess(entry)
	if pattern == "/" {
		return "." // OMP's name for the workspace
	}
	first, _, _ := strings.Cut(pattern, "/")
	parent, last := path.Split(pattern)
	switch {
	case kind == lookup.Glob && hasWildcard(first) && first != "**":
		return "**/" + pattern
	case kind == lookup.Grep && hasWildcard(last) && !hasWildcard(parent) && last != "**":
		return parent + "**/" + last
	}
	return pattern
}

func hasWildcard(pattern string) bool { return strings.ContainsAny(pattern, "*?{") }

// ompPaths splits a path argument. Commas and spaces separate paths only if OMP found
// several, since it first tries the whole as one name.
func ompPaths(arg string, several bool) []string {
	var list []string
	if strings.HasPrefix(arg, "[") && decode([]byte(arg), &list) == nil {
		return list
	}
	separator := byte(';')
	if several && !strings.Contains(arg, ";") {
		if list = splitOutsideBraces(arg, ','); len(list) > 1 {
			return list
		}
		separator = ' '
	}
	return splitOutsideBraces(arg, separator)
}

func splitOutsideBraces(s string, separator byte) (parts []string) {
	depth, start := 0, 0
	for i := 0; i <= len(s); i++ {
		switch {
		case i == len(s) || s[i] == separator && depth <= 0:
			if part := strings.TrimSpace(s[start:i]); part != "" {
				parts = append(parts, part)
			}
			start = i + 1
		case s[i] == '{':
			depth++
		case s[i] == '}':
			depth--
		}
	}
	return parts
}

// ompHits reads OMP's tree of headings, one # for each level, its starred matches and their context.
func ompHits(text string, files []string) hits.List {
	var found hits.Collector
	var dirs []string
	file := ""
	if len(files) == 1 {
		file = files[0]
	}
	for line := range hits.Lines(text) {
		if strings.HasPrefix(line, "*") || strings.HasPrefix(line, " ") {
			numbered := strings.TrimLeft(line[1:], " ")
			n, rest, ok := hits.Number(numbered, ':')
			if !ok {
				n, rest, ok = hits.Number(numbered, '|')
			}
			if ok && line[0] == ' ' {
				found.Context(file, n, rest)
			} else if ok && !found.Hit(file, n, rest) {
				break
			}
			continue
		}
		name := strings.TrimLeft(line, "#")
		depth := len(line) - len(name)
		if depth == 0 || !strings.HasPrefix(name, " ") || len(files) == 1 {
			continue
		}
		dirs = dirs[:min(depth-1, len(dirs))]
		if len(dirs) > 0 {
			name = " " + dirs[len(dirs)-1] + name[1:]
		}
		if strings.HasSuffix(name, "/") {
			dirs = append(dirs, name[1:])
		} else {
			file = cutTag(name[1:])
		}
	}
	return found.List
}

// cutTag removes the snapshot tag from a heading such as main.go#C8C5.
func cutTag(name string) string {
	const size = len("#C8C5")
	if i := len(name) - size; i > 0 && name[i] == '#' && strings.Trim(name[i+1:], "0123456789ABCDEF") == "" {
		return name[:i]
	}
	return name
}
