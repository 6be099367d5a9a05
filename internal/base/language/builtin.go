package language

import (
	"os"
	"path/filepath"
	"strings"
)

// The languages of the built-in graphs. That of TypeScript holds JavaScript and the components that embed it too.
const (
	Go         = "Go"
	Python     = "Python"
	TypeScript = "TypeScript"
)

// Builtin returns the language of the built-in graph that holds a file, or "".
func Builtin(file string) string {
	if name := Of(file); name == Go || name == "" {
		return name
	}
	switch Family(file) {
	case FamilyJS:
		return TypeScript
	case FamilyPython:
		return Python
	}
	return ""
}

// IsModule reports whether a directory is the root of a Go module.
func IsModule(dir string) bool {
	_, err := os.Stat(filepath.Join(dir, "go.mod"))
	return err == nil
}

// IsManifest reports whether a file of this name tells the built-in graph of a language what imports mean.
func IsManifest(builtin, name string) bool {
	switch builtin {
	case Go:
		return name == "go.mod" || name == "go.work"
	case Python:
		return name == "pyproject.toml" || name == "setup.cfg" || name == "setup.py"
	case TypeScript:
		return name == "package.json" || name == "jsconfig.json" || strings.HasPrefix(name, "tsconfig.") && strings.HasSuffix(name, ".json")
	}
	return false
}
