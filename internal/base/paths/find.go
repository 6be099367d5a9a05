package paths

import (
	"errors"
	"os"
	"path/filepath"
	"runtime"
	"slices"
	"strings"
)

// CBMName is the name of CBM's executable.
const CBMName = "codebase-memory-mcp"

// The values of AUGMENT_GRAPH that are not the path of an executable.
const (
	Auto    = "auto"
	Builtin = "builtin"
)

// ErrNoCBM says that CBM is in none of the usual places.
var ErrNoCBM = errors.New(CBMName + " is not on PATH or in ~/.local/bin")

// Graph returns AUGMENT_GRAPH: Auto, Builtin or the path of a CBM executable.
func Graph() string {
	value := strings.TrimSpace(os.Getenv("AUGMENT_GRAPH"))
	switch {
	case value == "" || strings.EqualFold(value, Auto):
		return Auto
	case strings.EqualFold(value, Builtin):
		return Builtin
	}
	return expand(value)
}

// CBM finds the executable that AUGMENT_GRAPH names, or else the pinned managed copy,
// the one on PATH, the one in ~/.local/bin, or the managed copy.
func CBM() (string, error) {
	if named := Graph(); named != Auto && named != Builtin {
		return namedCBM(named)
	}
	managed := ManagedCBM()
	if !runnable(managed) {
		managed = ""
	} else if _, err := os.Stat(Pin()); err == nil {
		return managed, nil
	}
	if path := OnPath(CBMName); path != "" {
		return path, nil
	}
	if path := under(home(), ".local", "bin", executable(CBMName)); runnable(path) {
		return path, nil
	}
	if managed == "" {
		return "", ErrNoCBM
	}
	return managed, nil
}

func namedCBM(named string) (string, error) {
	if filepath.Base(named) == named {
		if path := OnPath(named); path != "" {
			return path, nil
		}
	}
	switch {
	case !filepath.IsAbs(named):
		return "", errors.New("AUGMENT_GRAPH is " + named + ", which is not auto, builtin or an absolute path")
	case !runnable(named):
		return "", errors.New("AUGMENT_GRAPH names " + named + ", which is not an executable file")
	}
	return named, nil
}

// Sibling finds another of graphside's programs beside the running executable, then on PATH.
func Sibling(name string) (string, error) {
	self, _ := os.Executable() // without it, PATH is left
	return SiblingOf(self, name)
}

// SiblingOf finds a program beside another, then on PATH.
func SiblingOf(program, name string) (string, error) {
	if path := filepath.Join(filepath.Dir(program), executable(name)); filepath.IsAbs(path) && runnable(path) {
		return path, nil
	}
	if path := OnPath(name); path != "" {
		return path, nil
	}
	return "", errors.New(name + " is neither beside this program nor on PATH")
}

// OnPath finds a program in SearchPath, or returns "".
func OnPath(name string) string {
	for _, dir := range filepath.SplitList(os.Getenv("PATH")) {
		if path := under(dir, executable(name)); runnable(path) && !fromRepository(dir) {
			return path
		}
	}
	return ""
}

// SearchPath returns PATH without the entries that a repository fills.
func SearchPath() []string {
	return slices.DeleteFunc(filepath.SplitList(os.Getenv("PATH")), fromRepository)
}

// fromRepository is true for a relative directory, for the node_modules/.bin that package
// runners add, and for any in the checkout that holds the working directory, such as
// .venv/bin. A home directory under version control is no such checkout.
func fromRepository(dir string) bool {
	if !filepath.IsAbs(dir) || strings.Contains(dir, "node_modules") {
		return true
	}
	root, _ := os.Getwd() // a deleted directory is in no checkout
	for ; root != filepath.Dir(root) && !Within(root, home()); root = filepath.Dir(root) {
		if Within(root, dir) {
			if _, err := os.Lstat(filepath.Join(root, ".git")); err == nil {
				return true
			}
		}
	}
	return false
}

func executable(name string) string {
	if runtime.GOOS == "windows" && filepath.Ext(name) == "" {
		return name + ".exe"
	}
	return name
}

func runnable(path string) bool {
	info, err := os.Stat(path)
	return err == nil && info.Mode().IsRegular() && (runtime.GOOS == "windows" || info.Mode()&0o111 != 0)
}
