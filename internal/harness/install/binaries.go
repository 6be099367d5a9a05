package install

import (
	"errors"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"

	"graphside/internal/base/paths"
)

const goInstall = "run `go install ./cmd/augment ./cmd/augment-hook ./cmd/augment-ts` in the source tree, then `augment install`"

// binaries is the format of installed.json, from which the shims learn what to run.
type binaries struct {
	Version int    `json:"version"`
	Hook    string `json:"hook"`
	Augment string `json:"augment"`
}

const (
	binariesFile    = "installed.json"
	binariesVersion = 1
)

func (b binaries) dir() string { return filepath.Dir(b.Augment) }

// goRun matches where `go run` keeps an executable: its work directory, or the build cache.
var goRun = regexp.MustCompile(`/go-build\d+/b\d+/exe/[^/]+$|/[0-9a-f]{2}/[0-9a-f]{64}-d/[^/]+$`)

func locateBinaries() (binaries, error) {
	self, err := os.Executable()
	if err != nil {
		return binaries{}, err
	}
	if goRun.MatchString(filepath.ToSlash(self)) {
		return binaries{}, errors.New("`go run` builds a binary that will vanish, so it cannot be registered; " + goInstall)
	}
	hook, err := paths.Sibling("augment-hook")
	if err != nil {
		return binaries{}, fmt.Errorf("augment-hook is neither beside %s nor on PATH; %s", self, goInstall)
	}
	return binaries{binariesVersion, stablePath(hook), stablePath(self)}, nil
}

// stablePath prefers the name that PATH has for a binary: package managers link it
// there from a versioned directory, which the next upgrade deletes.
func stablePath(path string) string {
	if linked := paths.OnPath(filepath.Base(path)); sameFile(linked, path) {
		return linked
	}
	return path
}

// runnable reports whether path names an executable, by itself or through PATH.
func runnable(path string) bool {
	_, err := exec.LookPath(path)
	return err == nil
}
