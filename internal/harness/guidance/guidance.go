// Package guidance renders the code-graph skill, rule and scout agent, which
// teach a model to read a block and to choose between grep and the graph.
package guidance

import (
	"bytes"
	"embed"
	"fmt"
	"strings"
	"text/template"

	"github.com/spf13/cobra"
	"github.com/spf13/pflag"
)

// Name is the name of the skill, the rule and the agent.
const Name = "code-graph"

// Files are the three documents in Claude Code's shape. They hold no machine's path.
type Files struct {
	Skill, Rule, Agent []byte
}

// The frontmatter. A description is all that a model sees until it asks for more.
const (
	named      = "name: " + Name + "\n"
	scoutTools = "tools: Read, Grep, Glob\n"

	skillDescription = "How to read the code graph block under a search or read, and how to find references and callers with augment. " +
		"Use when such a block appears, before a rename, after a change, or to learn who calls a function or what a change could break."
	ruleDescription  = "When to trust the code graph, and when to use grep instead."
	agentDescription = "Read-only scout that finds the definitions and callers behind a question, and reports them with file and line."
)

// ForOMP returns the documents in OMP's shape, which names its tools in lower case.
func (f Files) ForOMP() Files {
	f.Agent = bytes.Replace(f.Agent, []byte(scoutTools), []byte(strings.ToLower(scoutTools)), 1)
	return f
}

//go:embed text/*.md
var texts embed.FS

// forModels are the commands that only read, in the order that a model needs them.
var forModels = []string{"refs", "callers", "impact", "grep", "glob", "read", "status"}

// Render writes the documents, with the command reference taken from root's subcommands.
func Render(root *cobra.Command) (Files, error) {
	var files Files
	commands := reference(root)
	for _, doc := range []struct {
		into                           *[]byte
		kind, name, description, tools string
	}{
		{&files.Skill, "skill", named, skillDescription, ""},
		{&files.Rule, "rule", "", ruleDescription, ""},
		{&files.Agent, "agent", named, agentDescription, scoutTools},
	} {
		t, err := template.New(doc.kind).Parse(text(doc.kind) + `{{define "choice"}}` + text("choice") + "{{end}}")
		if err != nil {
			return Files{}, err
		}
		out := bytes.NewBuffer(fmt.Appendf(nil, "---\n%sdescription: %q\n%s---\n\n", doc.name, doc.description, doc.tools))
		if err := t.Execute(out, commands); err != nil {
			return Files{}, err
		}
		*doc.into = append(out.Bytes(), '\n')
	}
	return files, nil
}

// text gives the same bytes from a CRLF checkout, since harvest pins them by digest.
func text(name string) string {
	b, _ := texts.ReadFile("text/" + name + ".md") // embedded, so it cannot fail
	return strings.TrimSpace(strings.ReplaceAll(string(b), "\r\n", "\n"))
}

type command struct {
	Usage, Short string
	Flags        []string
}

// reference describes the commands for models. A flag is explained once, where it first appears.
func reference(root *cobra.Command) []command {
	var all []command
	explained := map[string]bool{}
	for _, name := range forModels {
		c, _, err := root.Find([]string{name})
		if err != nil || c == root {
			continue
		}
		entry := command{Usage: root.Name() + " " + c.Use, Short: c.Short}
		c.LocalFlags().VisitAll(func(f *pflag.Flag) {
			if f.Hidden || f.Name == "help" {
				return
			}
			value, usage := pflag.UnquoteUsage(f)
			spelled := "--" + f.Name
			if f.Shorthand != "" {
				spelled = "-" + f.Shorthand
			}
			spelled = strings.TrimSpace(spelled + " " + strings.ToUpper(value))
			entry.Usage += " [" + spelled + "]"
			if line := fmt.Sprintf("`%s`: %s", spelled, usage); !explained[line] {
				explained[line] = true
				entry.Flags = append(entry.Flags, line)
			}
		})
		all = append(all, entry)
	}
	return all
}
