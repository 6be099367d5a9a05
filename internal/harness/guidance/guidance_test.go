package guidance

import (
	"bytes"
	"strings"
	"testing"

	"github.com/spf13/cobra"
	"go.yaml.in/yaml/v3"

	"graphside/internal/graph"
	"graphside/internal/graph/answer"
	"graphside/internal/graph/block"
	"graphside/internal/lookup"
)

func render(t *testing.T) Files {
	root := &cobra.Command{Use: "augment"}
	callers := &cobra.Command{Use: "callers NAME", Short: "List who calls"}
	callers.Flags().Int("hops", 1, "follow `N` hops")
	callers.Flags().Bool("secret", false, "")
	callers.Flag("secret").Hidden = true
	root.AddCommand(callers, &cobra.Command{Use: "stop", Short: "End the sidecar"})
	files, err := Render(root)
	if err != nil {
		t.Fatal(err)
	}
	return files
}

func TestTheReferenceComesFromTheCommandTree(t *testing.T) {
	files := render(t)
	for _, doc := range []string{string(files.Skill), string(files.Rule)} {
		if !strings.Contains(doc, "- `augment callers NAME [--hops N]`: List who calls\n") {
			t.Errorf("no reference in:\n%s", doc)
		}
		if strings.Contains(doc, "secret") || strings.Contains(doc, "augment stop") {
			t.Errorf("a hidden flag, or a command that does more than read, in:\n%s", doc)
		}
	}
	if !bytes.Contains(files.Skill, []byte("`--hops N`: follow N hops")) {
		t.Errorf("the flag is not explained in:\n%s", files.Skill)
	}
}

func TestFrontmatter(t *testing.T) {
	files := render(t)
	for _, tt := range []struct {
		doc         []byte
		name, tools string
	}{
		{files.Skill, Name, ""},
		{files.Rule, "", ""},
		{files.Agent, Name, "Read, Grep, Glob"},
		{files.ForOMP().Agent, Name, "read, grep, glob"},
	} {
		var front struct{ Name, Description, Tools string }
		dec := yaml.NewDecoder(bytes.NewReader(bytes.Split(tt.doc, []byte("---\n"))[1]))
		dec.KnownFields(true) // so alwaysApply fails
		if err := dec.Decode(&front); err != nil || front.Name != tt.name || front.Tools != tt.tools || front.Description == "" {
			t.Errorf("%+v, %v in:\n%s", front, err, tt.doc)
		}
	}
}

func TestTheExampleIsARealBlock(t *testing.T) {
	b := block.Write(answer.Findings{
		Subject: answer.Named, Terms: []lookup.Term{{Text: "Invoice"}}, Total: 7,
		Symbols: []graph.Symbol{
			{
				Name: "SendInvoice", Label: "Function", File: "billing/send.go", Start: 40, End: 71, In: 12, Reach: 60,
				CallerCount: 11, UnsureCount: 10, Callers: []graph.Caller{
					{Name: "closeMonth", File: "billing/month.go", Line: 88, Sure: true},
					{Name: "retry", Owner: "Job", File: "jobs/retry.go", Line: 19},
				},
			},
			{Name: "InvoiceLine", Label: "Struct", File: "billing/model.go", Stale: true},
		},
		Around: graph.Matches{Total: 2, Top: []graph.Symbol{
			{Name: "total", Owner: "Report", File: "billing/report.go", Start: 20, End: 48},
			{Name: "print", Owner: "Report", File: "billing/report.go", Start: 50, End: 64},
		}},
		Gaps: []graph.Gap{{File: "billing/tax.go", Kind: graph.Partial, Ranges: [][2]int{{61, 61}}}},
	}, block.Options{Graph: "cbm", Budget: 1200})
	if !bytes.Contains(render(t).Skill, []byte("```\n"+b.Text+"\n```")) {
		t.Errorf("the example in text/skill.md should be:\n%s", b.Text)
	}
}
