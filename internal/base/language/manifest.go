package language

import (
	"os"
	"path/filepath"
)

// IsModule reports whether a directory is the root of a module in a language that has a built-in graph.
func IsModule(dir string) bool {
	_, err := os.Stat(filepath.Join(dir, "go.mod"))
	return err == nil
}

// IsManifest reports whether a file of this name tells a built-in graph what imports mean.
func IsManifest(name string) bool { return name == "go.mod" || name == "go.work" }
