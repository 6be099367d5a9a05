// Package typescript is the built-in backend for TypeScript and JavaScript, as far as the sidecar
// needs it. Its compiler is large, so the builds run in a program of their own, cmd/augment-ts.
package typescript

import (
	"path/filepath"
	"strings"

	"graphside/internal/backend/survey"
	"graphside/internal/backend/tree"
	"graphside/internal/base/language"
)

// Language describes the backend to the tree package.
var Language = &tree.Language{
	Language: survey.Language{Name: language.TypeScript, Excuse: excuse},
	Limits:   survey.Limits{Files: 20_000, Bytes: 64 << 20, FileBytes: 4 << 20, Entries: 500_000},
	Worker:   "typescript", Program: "augment-ts",
	Markers:    []string{"package.json", "tsconfig.json", "jsconfig.json", "deno.json"},
	BaseMemory: 350_000_000, MemoryPerByte: 25,
}

// excuse knows built output by its place and its name. The build tells the rest by its text.
func excuse(path string, isDir bool) string {
	name := filepath.Base(path)
	switch stem, _ := strings.CutSuffix(strings.TrimSuffix(name, filepath.Ext(name)), ".d"); {
	case isDir && name == "dist" && tree.IsBeside(path, "package.json"):
		return "built output"
	case isDir:
		return tree.ExcuseDir(path)
	case strings.HasSuffix(stem, ".min"), strings.HasSuffix(stem, ".bundle"):
		return "minified or bundled"
	case strings.HasPrefix(name, ".pnp."):
		return "a tool's own file"
	case (strings.HasSuffix(name, ".js") || strings.HasSuffix(name, ".d.ts")) && tree.IsBeside(path, stem+".ts", stem+".tsx"):
		return "built from the TypeScript beside it"
	}
	return ""
}
