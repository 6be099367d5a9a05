package modules

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"go/build"
	"go/version"
	"os"
	"os/exec"
	"path/filepath"
	"strconv"
	"strings"
	"time"

	"graphside/internal/base/paths"
)

// ErrNoGo reports that no usable Go installation was found.
var ErrNoGo = errors.New("no usable go command")

// A Toolchain is the user's Go installation.
type Toolchain struct {
	Command                                     string `json:"-"`
	GOROOT, GOMODCACHE, GOVERSION, GOOS, GOARCH string
	GOFLAGS                                     string
}

// FindToolchain asks the first go command on PATH that root cannot have supplied.
func FindToolchain(ctx context.Context, root string) (Toolchain, error) {
	t := Toolchain{Command: trustedGo(root)}
	if t.Command == "" {
		return t, fmt.Errorf("%w on PATH", ErrNoGo)
	}
	ctx, cancel := context.WithTimeout(ctx, 30*time.Second)
	defer cancel()
	cmd := exec.CommandContext(ctx, t.Command, "env", "-json", "GOROOT", "GOMODCACHE", "GOVERSION", "GOOS", "GOARCH", "GOFLAGS")
	// Away from the repository, no version manager reads its files either.
	cmd.Dir = filepath.Dir(t.Command)
	cmd.Env = append(os.Environ(), inert(t.Command)...)
	cmd.WaitDelay = time.Second
	var stderr strings.Builder
	cmd.Stderr = &stderr
	out, err := cmd.Output()
	if err == nil {
		err = json.Unmarshal(out, &t)
	}
	if err == nil {
		_, err = os.Stat(filepath.Join(t.GOROOT, "src", "runtime"))
	}
	if err != nil {
		return t, fmt.Errorf("%w: %s env: %w %s", ErrNoGo, t.Command, err, strings.TrimSpace(stderr.String()))
	}
	return t, nil
}

// inert are the settings that keep a go command from fetching or starting other programs.
func inert(command string) []string {
	return []string{
		"GOTOOLCHAIN=local", "GOWORK=off", "GO111MODULE=on", "CGO_ENABLED=0",
		"GOPROXY=off", "GOSUMDB=off", "GOVCS=*:off", "GOPACKAGESDRIVER=off",
		"GO_TELEMETRY_CHILD=2", // or it leaves a telemetry process behind
		"PATH=" + strings.Join(append([]string{filepath.Dir(command)}, systemPath...), string(filepath.ListSeparator)),
	}
}

// systemPath lets a version manager's shim find its shell.
var systemPath = []string{"/usr/local/bin", "/opt/homebrew/bin", "/usr/bin", "/bin"}

func trustedGo(root string) string {
	for _, dir := range paths.SearchPath() {
		command, err := exec.LookPath(filepath.Join(dir, "go"))
		if err == nil && !leadsInto(root, dir) && !leadsInto(root, command) {
			return command
		}
	}
	return ""
}

func leadsInto(root, path string) bool {
	resolved, err := filepath.EvalSymlinks(path)
	return err != nil || paths.Within(root, path) || paths.Within(root, resolved)
}

// Context decides which files are built. Cgo files count: they are read, never compiled.
func (t Toolchain) Context() build.Context {
	ctxt := build.Default
	ctxt.GOOS, ctxt.GOARCH, ctxt.CgoEnabled = t.GOOS, t.GOARCH, true
	for _, flag := range strings.Fields(t.GOFLAGS) {
		if tags, ok := strings.CutPrefix(strings.TrimLeft(flag, "-"), "tags="); ok {
			ctxt.BuildTags = strings.Split(tags, ",")
		}
	}
	release, _, _ := strings.Cut(t.GOVERSION, " ")
	if minor, err := strconv.Atoi(strings.TrimPrefix(version.Lang(release), "go1.")); err == nil {
		ctxt.ReleaseTags = nil
		for i := 1; i <= minor; i++ {
			ctxt.ReleaseTags = append(ctxt.ReleaseTags, "go1."+strconv.Itoa(i))
		}
	}
	return ctxt
}
