package harvest

import (
	"io/fs"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"

	"graphside/internal/backend/cbm/release/releasetest"
)

func must[T any](v T, err error) T {
	if err != nil {
		panic(err)
	}
	return v
}

func wantError(t *testing.T, err error, want string) {
	t.Helper()
	if err == nil || !strings.Contains(err.Error(), want) {
		t.Fatalf("got the error %v, want one with %q", err, want)
	}
}

func collect(t *testing.T, root, version string) *Outputs {
	t.Helper()
	return must(Collect(t.Context(), root, releasetest.NewCBM(t, version, "").Path))
}

// harvested returns a root that holds the outputs of the stand-in CBM 1.0.0.
func harvested(t *testing.T) string {
	t.Helper()
	root := t.TempDir()
	must(collect(t, root, "1.0.0").Write())
	return root
}

func put(t *testing.T, root, path, text string) {
	t.Helper()
	path = filepath.Join(root, path)
	if err := os.MkdirAll(filepath.Dir(path), 0o755); err != nil {
		t.Fatal(err)
	}
	if err := os.WriteFile(path, []byte(text), 0o644); err != nil {
		t.Fatal(err)
	}
}

func get(root, path string) string { return string(must(os.ReadFile(filepath.Join(root, path)))) }

func drop(t *testing.T, root string, paths ...string) {
	t.Helper()
	for _, path := range paths {
		if err := os.Remove(filepath.Join(root, path)); err != nil {
			t.Fatal(err)
		}
	}
}

func editLock(t *testing.T, root string, change func(*lock)) {
	t.Helper()
	l := must(parseLock([]byte(get(root, lockPath))))
	change(&l)
	put(t, root, lockPath, string(l.encode()))
}

// snapshot returns everything under root, with "/" for a directory's contents.
func snapshot(t *testing.T, root string) map[string]string {
	t.Helper()
	all := map[string]string{}
	err := fs.WalkDir(os.DirFS(root), ".", func(path string, d fs.DirEntry, err error) error {
		if all[path] = "/"; err == nil && d.Type().IsRegular() {
			all[path] = get(root, path)
		}
		return err
	})
	if err != nil {
		t.Fatal(err)
	}
	return all
}

func wantTree(t *testing.T, root string, want map[string]string) {
	t.Helper()
	if diff := cmp.Diff(want, snapshot(t, root)); diff != "" {
		t.Fatalf("the tree differs (-want +got):\n%s", diff)
	}
}
