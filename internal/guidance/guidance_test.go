package guidance

import (
	"bytes"
	"strings"
	"testing"

	"github.com/spf13/cobra"
	"go.yaml.in/yaml/v3"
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
