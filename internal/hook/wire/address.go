package wire

import (
	"os"
	"path/filepath"
	"strconv"
	"strings"

	"graphside/internal/base/paths"
)

// macOS allows the shortest socket path.
const maxSocketPath = 103

// idPrefix tells our files from any others in the state directory.
const idPrefix = "augment-"

// An Address is where one sidecar lives. There is one for each user, build of augment,
// and graph server with its environment, so that an upgrade of either starts a new one.
type Address struct {
	// Dir is the state directory.
	Dir string
	ID  string
}

// Find returns the address for an augment executable in this process's environment.
func Find(augment string) Address {
	graph := paths.Graph()
	parts := []string{stamp(augment), graph, paths.Config()}
	if graph != paths.Builtin {
		cbm, _ := paths.CBM() // having no CBM is part of the identity too
		parts = append(parts, cbm, stamp(cbm), os.Getenv("HOME"), os.Getenv("CBM_CACHE_DIR"), os.Getenv("CBM_RUNTIME_DIR"))
	}
	// A harness without go on its PATH, or with other build tags, needs a built-in graph of its own.
	if graph == paths.Auto || graph == paths.Builtin {
		parts = append(parts, strconv.FormatBool(paths.OnPath("go") == ""), os.Getenv("GOOS"), os.Getenv("GOARCH"), os.Getenv("GOFLAGS"))
	}
	return Address{Dir: paths.State(), ID: idPrefix + digest(append(parts, os.Getenv("AUGMENT_MIRROR"))...)}
}

// All returns the address of each sidecar that has run from the state directory and not
// ended cleanly.
func All() []Address {
	dir := paths.State()
	entries, _ := os.ReadDir(dir) // no directory, no sidecars
	var all []Address
	for _, entry := range entries {
		if id, ok := strings.CutSuffix(entry.Name(), ".lock"); ok && IsSidecarFile(id) {
			all = append(all, Address{dir, id})
		}
	}
	return all
}

// IsSidecarFile reports whether a name in the state directory belongs to some sidecar's address.
func IsSidecarFile(name string) bool { return strings.HasPrefix(name, idPrefix) }

// Socket is in the state directory, unless that makes its path too long.
func (a Address) Socket() string {
	if path := a.file(".sock"); len(path) <= maxSocketPath {
		return path
	}
	return filepath.Join(paths.Temp(), digest(a.Dir, a.ID)+".sock")
}

// Lock is the file that the sidecar holds locked for its whole life.
func (a Address) Lock() string { return a.file(".lock") }

func (a Address) file(ext string) string { return filepath.Join(a.Dir, a.ID+ext) }

func stamp(path string) string {
	info, err := os.Stat(path)
	if err != nil {
		return ""
	}
	return strconv.FormatInt(info.Size(), 16) + "@" + strconv.FormatInt(info.ModTime().UnixNano(), 16)
}

// digest is FNV-1a, which need not withstand an attacker: the directory is private.
func digest(parts ...string) string {
	sum := uint64(14695981039346656037)
	for _, b := range []byte(strings.Join(parts, "\x00")) {
		sum = (sum ^ uint64(b)) * 1099511628211
	}
	return strconv.FormatUint(sum, 16)
}
