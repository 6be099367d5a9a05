package harvest

import (
	"errors"
	"fmt"
	"strings"
)

const (
	ruleStart = "<!-- codebase-memory-mcp:start -->"
	ruleEnd   = "<!-- codebase-memory-mcp:end -->"

	readOnlyTools = "read, grep, glob"
)

// A toolSpelling is how one harness lists an agent's tools. names is by Claude Code's name in lower case.
type toolSpelling struct {
	harness, format string
	names           map[string]string
}

var (
	ompTools    = toolSpelling{"OMP", "%s", map[string]string{"read": "read", "grep": "grep", "glob": "glob", "bash": "bash", "lsp": "lsp"}}
	claudeTools = toolSpelling{"Claude Code", "%s", map[string]string{"read": "Read", "grep": "Grep", "glob": "Glob", "bash": "Bash"}}
	geminiTools = toolSpelling{"Gemini CLI", "[%s]", map[string]string{"read": "read_file", "grep": "grep_search", "glob": "glob", "bash": "run_shell_command"}}
)

func skill(name string) func(document) ([]byte, error) {
	return func(d document) ([]byte, error) {
		return header{name: name, description: d.text("description")}.render(d.body)
	}
}

// rule keeps only the description, which makes OMP list it and read it on demand.
func rule(d document) ([]byte, error) {
	return header{description: d.text("description")}.render(d.body)
}

// markedRule takes the text between CBM's markers, which has no description of its own.
func markedRule(description string) func(document) ([]byte, error) {
	return func(d document) ([]byte, error) {
		_, rest, _ := strings.Cut(d.body, ruleStart)
		text, _, closed := strings.Cut(rest, ruleEnd)
		if !closed {
			return nil, fmt.Errorf("it has no text between %s and %s", ruleStart, ruleEnd)
		}
		inner, err := parseDocument(strings.TrimLeft(text, "\n"))
		if err != nil {
			return nil, err
		}
		return header{description: description}.render(inner.body)
	}
}

// handoffAgent accepts only an agent that works from its parent's evidence. CBM
// also emits one that calls MCP tools, whose text is wrong for a child without them.
func handoffAgent(name string) func(document) ([]byte, error) {
	return func(d document) ([]byte, error) {
		if _, err := declaredTools(d, name); err != nil {
			return nil, err
		}
		text := strings.ToLower(d.text("description") + d.body)
		if !strings.Contains(text, "handoff") || !strings.Contains(text, "parent") {
			return nil, errors.New("it is not a parent-handoff agent")
		}
		return header{name, d.text("description"), readOnlyTools}.render(d.body)
	}
}

// agent gives an agent in Claude Code's shape the tools that it declares, as a harness spells them.
func agent(name string, spelling toolSpelling) func(document) ([]byte, error) {
	return func(d document) ([]byte, error) {
		tools, err := declaredTools(d, name)
		if err != nil {
			return nil, err
		}
		if len(tools) == 0 {
			return nil, errors.New("it declares no tools, so it would be given all of them")
		}
		for i, tool := range tools {
			if tools[i] = spelling.names[tool]; tools[i] == "" {
				return nil, fmt.Errorf("its tool %q has no known counterpart in %s", tool, spelling.harness)
			}
		}
		return header{name, d.text("description"), fmt.Sprintf(spelling.format, strings.Join(tools, ", "))}.render(d.body)
	}
}

// declaredTools checks an agent's name and that it needs no MCP server, and
// returns its tools in lower case, whether they are a list or a CSV.
func declaredTools(d document, name string) ([]string, error) {
	if got := d.text("name"); got != name {
		return nil, fmt.Errorf("its name is %q, not %q", got, name)
	}
	if d.has("mcpservers") {
		return nil, errors.New("it declares an MCP server")
	}
	csv := d.text("tools")
	list, _ := d.fields["tools"].([]any)
	for _, item := range list {
		csv += fmt.Sprint(",", item)
	}
	tools := strings.Fields(strings.ReplaceAll(strings.ToLower(csv), ",", " "))
	for _, tool := range tools {
		if strings.Contains(tool, "mcp") {
			return nil, fmt.Errorf("it declares the MCP tool %q", tool)
		}
	}
	return tools, nil
}
