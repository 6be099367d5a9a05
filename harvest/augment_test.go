package harvest

import (
	"strings"
	"testing"
)

// A miniature of this module: its augment uses a generated constant and embeds its own rule.
const miniAugment = `package main

import (
	"os"

	_ "graphside"
	"graphside/generated"
)

func main() {
	os.Chdir(os.Getenv("HOME") + "/.claude")
	for _, path := range []string{"skills/code-graph/SKILL.md", "skills/code-graph/rule.md", "agents/code-graph.md"} {
		os.MkdirAll("skills/code-graph", 0o755)
		os.MkdirAll("agents", 0o755)
		os.WriteFile(path, []byte("---\nname: code-graph\ndescription: d\ntools: Read\n---\n"+generated.ToolSearchGraph), 0o644)
	}
}
`

func TestAugmentSource(t *testing.T) {
	root := harvested(t)
	cbmLock := must(openTree(root)).lock
	put(t, root, "go.mod", "module graphside\n\ngo 1.26\n")
	put(t, root, "embed.go", "package graphside\n\nimport _ \"embed\"\n\n//go:embed rules/code-graph.md\nvar Rule string\n")
	put(t, root, "cmd/augment/main.go", miniAugment)
	put(t, root, "cmd/augment-hook/main.go", "package main\n\nfunc main() {}\n")

	// With no CBM, and although the embedded rule does not exist.
	ours := must(Collect(t.Context(), root, ""))
	must(ours.Write())
	wantClean(t, root, ours)
	if got := get(root, "agents/code-graph.md"); got != "---\nname: code-graph\ndescription: \"d\"\ntools: read\n---\nsearch_graph" {
		t.Errorf("the agent is %q", got)
	}
	if l := must(openTree(root)).lock; l.CBMVersion != "1.0.0" || l.SHA256[constantsPath] != cbmLock.SHA256[constantsPath] || len(l.Generated) != 9 {
		t.Errorf("skipping CBM changed its part of the lock: %+v", l)
	}
	whole := snapshot(t, root)

	drop(t, root, "rules/code-graph.md")
	wantDrift(t, must(Verify(root)), "rules/code-graph.md", "missing\nfix: go run ./cmd/harvest")

	// Constants that no longer compile are repaired too, given a CBM.
	put(t, root, constantsPath, strings.ReplaceAll(get(root, constantsPath), "ToolSearchGraph", "ToolOld"))
	must(collect(t, root, "1.0.0").Write())
	wantTree(t, root, whole)
}

func TestNothingToHarvest(t *testing.T) {
	_, err := Collect(t.Context(), t.TempDir(), "")
	wantError(t, err, "nothing to harvest")
}
