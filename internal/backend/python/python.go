// Package python is the built-in backend for Python.
package python

import (
	"io"
	"path/filepath"

	"graphside/internal/backend/python/index"
	"graphside/internal/backend/survey"
	"graphside/internal/backend/tree"
	"graphside/internal/base/language"
	"graphside/internal/graph"
)

var markers = []string{"pyproject.toml", "setup.py", "setup.cfg", "requirements.txt"}

// Language describes the backend to the tree package.
var Language = &tree.Language{
	Language: survey.Language{Name: language.Python, Excuse: excuse},
	Limits:   survey.Limits{Files: 30_000, Bytes: 96 << 20, FileBytes: 2 << 20, Entries: 500_000},
	Worker:   "python", Markers: markers,
	Memory: func(t *survey.Tree) (estimate, least int64) { return 250_000_000 + 16*t.Bytes, 10 * t.Bytes },
}

// Work is the build process.
func Work(in io.Reader, out io.Writer) error { return tree.Work(in, out, Language, index.New) }

func excuse(path string, isDir bool) string {
	if !isDir {
		return ""
	}
	// Setuptools copies the packages to build/lib, where each definition would have a twin.
	if parent := filepath.Dir(path); filepath.Base(path) == "lib" && filepath.Base(parent) == "build" && tree.IsBeside(parent, markers...) {
		return graph.Built
	}
	return tree.ExcuseDir(path)
}
