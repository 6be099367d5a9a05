package main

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
	for _, dir := range []string{"../.codex", "../.gemini"} {
		os.MkdirAll(dir, 0o755)
	}
	for _, path := range []string{"settings.json", "../.codex/hooks.json", "../.gemini/settings.json"} {
		os.WriteFile(path, []byte(`{"hooks":{"After":[{"matcher":"m","hooks":[{"type":"command","command":"/here/augment-hook","timeout":7}]}]}}`), 0o644)
	}
}
