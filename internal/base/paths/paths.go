// Package paths says where graphside keeps its files and finds its executables.
// It is part of the hook, so it imports only light parts of the standard library.
package paths

import (
	"os"
	"path/filepath"
	"runtime"
	"strconv"
	"strings"
)

const product = "graphside"

// State is the directory of the socket, lock, cache and log.
func State() string {
	if dir := os.Getenv("AUGMENT_STATE_DIR"); dir != "" {
		if abs, err := filepath.Abs(expand(dir)); err == nil {
			return abs
		}
	}
	if dir, err := os.UserCacheDir(); err == nil && filepath.IsAbs(dir) {
		return filepath.Join(dir, product)
	}
	return Temp()
}

// Temp is a short per-user directory for when no other will do. It ignores TMPDIR,
// which differs between harnesses.
func Temp() string {
	if runtime.GOOS == "windows" {
		return filepath.Join(os.TempDir(), product)
	}
	return "/tmp/" + product + "-" + strconv.Itoa(os.Getuid())
}

// Data is the directory of what cannot be rebuilt, or "" when the user has no home.
func Data() string {
	if runtime.GOOS == "windows" {
		return under(os.Getenv("LOCALAPPDATA"), product, "data")
	}
	return xdg("XDG_DATA_HOME", ".local/share")
}

// Config is the optional configuration file, or "" when the user has no home.
func Config() string {
	if runtime.GOOS == "windows" {
		return under(os.Getenv("APPDATA"), product, "config")
	}
	return under(xdg("XDG_CONFIG_HOME", ".config"), "config")
}

// ManagedCBM is where the active managed copy of CBM is, if there is one.
func ManagedCBM() string { return under(Data(), "cbm", executable(CBMName)) }

// Kept is the list of the repositories that are kept indexed, or "" when the user has no home.
func Kept() string { return under(Data(), "kept.json") }

// Pin is the file whose presence makes the managed copy win over any other.
func Pin() string { return under(Data(), "cbm", "pin") }

func xdg(variable, fallback string) string {
	if dir := under(os.Getenv(variable), product); dir != "" {
		return dir
	}
	return under(home(), fallback, product)
}

func home() string {
	dir, _ := os.UserHomeDir()
	return dir
}

// under joins names to dir, or returns "" when dir is not absolute: a relative one
// would lead into whichever repository is current.
func under(dir string, names ...string) string {
	if !filepath.IsAbs(dir) {
		return ""
	}
	return filepath.Join(dir, filepath.Join(names...))
}

// Within reports whether path is dir or lies below it, by their spelling.
func Within(dir, path string) bool {
	rel, err := filepath.Rel(dir, path)
	return err == nil && filepath.IsLocal(rel)
}

// expand reads a leading ~/ as a shell would, since a harness's settings pass it on as it is.
func expand(path string) string {
	if rest, ok := strings.CutPrefix(path, "~/"); ok && home() != "" {
		return filepath.Join(home(), rest)
	}
	return path
}
