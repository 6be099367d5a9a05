// Package typescript is the built-in backend for TypeScript and JavaScript, as far as the sidecar
// needs it. Its compiler is large, so the builds run in a program of their own, cmd/augment-ts.
package typescript

import (
	"path"
	"path/filepath"
	"slices"
	"strings"

	"graphside/internal/backend/survey"
	"graphside/internal/backend/tree"
	"graphside/internal/base/language"
	"graphside/internal/graph"
)

// Language describes the backend to the tree package.
var Language = &tree.Language{
	Language: survey.Language{Name: language.TypeScript, Excuse: excuse},
	Limits:   survey.Limits{Files: 20_000, Bytes: 128 << 20, FileBytes: 4 << 20, Entries: 500_000},
	Worker:   "typescript", Program: "augment-ts",
	Markers: []string{"package.json", "tsconfig.json", "jsconfig.json", "deno.json"},
	Memory:  memory,
}

// memory follows from the compiler's syntax trees, which take about 22 times their text.
func memory(t *survey.Tree) (estimate, least int64) {
	estimate = 350_000_000 + 25*t.Bytes
	if slices.ContainsFunc(t.LeftOut, func(gap graph.Gap) bool { return path.Base(gap.File) == "node_modules" }) {
		estimate += 300_000_000
	}
	return estimate, 25 * t.Bytes
}

// excuse knows built output by its place and its name. The build tells the rest by its text.
func excuse(file string, isDir bool) string {
	name := filepath.Base(file)
	switch stem, _ := strings.CutSuffix(strings.TrimSuffix(name, filepath.Ext(name)), ".d"); {
	case isDir && name == "dist" && tree.IsBeside(file, "package.json"):
		return graph.Built
	case isDir:
		return tree.ExcuseDir(file)
	case strings.HasSuffix(stem, ".min"), strings.HasSuffix(stem, ".bundle"):
		return "minified or bundled"
	case strings.HasPrefix(name, ".pnp."):
		return "a tool's own file"
	case (strings.HasSuffix(name, ".js") || strings.HasSuffix(name, ".d.ts")) && tree.IsBeside(file, stem+".ts", stem+".tsx"):
		return graph.Built + " of the TypeScript beside it"
	case strings.HasSuffix(name, "js") || strings.HasSuffix(name, ".d.ts"):
		return builtFromSrc(filepath.Dir(file), stem)
	}
	return ""
}

var outputDirs = []string{"build", "lib", "out", "es", "esm", "cjs", "types"}

// builtFromSrc knows a file such as lib/a/b.js by its package's src/a/b.ts.
func builtFromSrc(dir, stem string) string {
	for ; dir != filepath.Dir(dir); dir, stem = filepath.Dir(dir), filepath.Join(filepath.Base(dir), stem) {
		if !slices.Contains(outputDirs, filepath.Base(dir)) {
			continue
		}
		for slices.Contains(outputDirs, filepath.Base(filepath.Dir(dir))) && !tree.IsBeside(dir, "package.json") {
			dir = filepath.Dir(dir) // as in lib/esm
		}
		if source := filepath.Join("src", stem); tree.IsBeside(dir, source+".ts", source+".tsx") && tree.IsBeside(dir, "package.json") {
			return graph.Built
		}
	}
	return ""
}
