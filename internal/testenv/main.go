package testenv

import (
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"testing"
)

// Main runs a package's tests with a scratch HOME, and exits.
func Main(m *testing.M) {
	dir, err := os.MkdirTemp("", "graphside-test-")
	if err == nil {
		err = isolate(dir)
	}
	if err != nil {
		fmt.Fprintln(os.Stderr, "testenv:", err)
		os.Exit(1)
	}
	code := m.Run()
	os.RemoveAll(dir)
	os.Exit(code)
}

func isolate(dir string) error {
	built.dir, built.done = filepath.Join(dir, "bin"), map[string]error{}
	// Tests that run go themselves keep its caches, which it would look for below HOME.
	kept := []string{"GOCACHE", "GOMODCACHE", "GOPATH", "GOENV"}
	out, err := Go(append([]string{"env"}, kept...)...).Output()
	if err != nil {
		return fmt.Errorf("go env: %w", err)
	}
	for i, value := range strings.SplitN(strings.TrimSpace(string(out)), "\n", len(kept)) {
		os.Setenv(kept[i], value)
	}
	os.Setenv("GO_TELEMETRY_CHILD", "2") // or go, in a new HOME, leaves a process behind
	for _, v := range os.Environ() {
		name, _, _ := strings.Cut(v, "=")
		if strings.HasPrefix(name, "XDG_") || strings.HasPrefix(name, "AUGMENT_") {
			os.Unsetenv(name)
		}
	}
	for _, name := range []string{"HOME", "USERPROFILE", "APPDATA", "LOCALAPPDATA", "CBM_CACHE_DIR", "CBM_RUNTIME_DIR"} {
		scratch := filepath.Join(dir, strings.ToLower(name))
		if err := os.Mkdir(scratch, 0o700); err != nil {
			return err
		}
		os.Setenv(name, scratch)
	}
	return nil
}
