package harvest

import (
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
)

const (
	lockPath      = "harvest.json"
	constantsPath = "generated/cbm.go"
)

// sourceClients are the clients of CBM's installer whose files are taken.
var sourceClients = []string{"claude", "augment"}

// An output is one file: where an installer leaves it under HOME, where
// it goes under the root, and what happens in between.
type output struct {
	from, path string
	transform  func(document) ([]byte, error)
}

// cbmOutputs are CBM's own words, so they are git-ignored and may be absent.
var cbmOutputs = []output{
	{".claude/skills/codebase-memory/SKILL.md", "skills/codebase-memory/SKILL.md", skill("codebase-memory")},
	{".augment/rules/codebase-memory.md", "rules/codebase-memory.md", markedRule(
		"Read before querying the codebase-memory graph: which tool answers what, and how much evidence a claim needs.")},
	{".augment/agents/codebase-memory.md", "agents/codebase-memory.md", handoffAgent("codebase-memory")},
	{".augment/agents/codebase-memory-scout.md", "agents/codebase-memory-scout.md", handoffAgent("codebase-memory-scout")},
	{".augment/agents/codebase-memory-auditor.md", "agents/codebase-memory-auditor.md", handoffAgent("codebase-memory-auditor")},
}

// augmentOutputs are committed.
var augmentOutputs = append([]output{
	{".claude/skills/code-graph/SKILL.md", "skills/code-graph/SKILL.md", skill("code-graph")},
	{".claude/skills/code-graph/rule.md", "rules/code-graph.md", rule},
	// OMP and Gemini CLI both read agents/, and no list of tools suits both. Gemini passes over a
	// file that starts with an underscore, and of two agents with one name OMP keeps the first.
	{".claude/agents/code-graph.md", "agents/_code-graph.md", agent("code-graph", ompTools)},
}, pluginOutputs...)

func pathsOf(outputs []output) []string {
	var paths []string
	for _, o := range outputs {
		paths = append(paths, o.path)
	}
	return paths
}

func cbmPaths() []string { return append(pathsOf(cbmOutputs), constantsPath) }

func knownPaths() []string { return append(cbmPaths(), pathsOf(augmentOutputs)...) }

// pathsIn returns the known paths that are ours in root. Outside a checkout, a hooks/hooks.json is someone else's.
func pathsIn(root string) []string {
	if holdsAugment(root) {
		return knownPaths()
	}
	return slices.DeleteFunc(knownPaths(), func(path string) bool { return !outputPath.MatchString(path) })
}

func gitIgnored(path string) bool { return slices.Contains(pathsOf(cbmOutputs), path) }

// reshape reads what an installer left under home and transforms it.
func reshape(installer, home string, outputs []output) (map[string][]byte, error) {
	files := map[string][]byte{}
	for _, o := range outputs {
		data, err := os.ReadFile(filepath.Join(home, o.from))
		if errors.Is(err, fs.ErrNotExist) {
			return nil, fmt.Errorf("%w: %s's installer did not write ~/%s", ErrMissing, installer, o.from)
		}
		if err != nil {
			return nil, err
		}
		doc, err := parseDocument(string(data))
		if err == nil {
			files[o.path], err = o.transform(doc)
		}
		if err != nil {
			return nil, fmt.Errorf("%w in ~/%s from %s's installer: %w", ErrShape, o.from, installer, err)
		}
	}
	return files, nil
}
