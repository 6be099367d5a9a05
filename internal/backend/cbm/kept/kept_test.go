package kept

import (
	"fmt"
	"os"
	"path/filepath"
	"runtime"
	"strings"
	"sync"
	"testing"

	"graphside/internal/base/paths"
	"graphside/internal/testenv"
)

func TestMain(m *testing.M) { testenv.Main(m) }

func TestWritersAtOnceLoseNothing(t *testing.T) {
	t.Setenv("XDG_DATA_HOME", t.TempDir())
	t.Setenv("LOCALAPPDATA", t.TempDir())
	const n = 8
	for _, keep := range []bool{true, false} {
		var writers sync.WaitGroup
		for i := range n {
			writers.Go(func() {
				if changed, err := Set(t.Context(), fmt.Sprint("/repo", i), keep); !changed || err != nil {
					t.Error(changed, err)
				}
			})
		}
		writers.Wait()
		if got, err := Read(); err != nil || keep && len(got) != n || !keep && got != nil {
			t.Errorf("got %q, %v", got, err)
		}
	}
	// Windows cannot remove a lock while it is held.
	if left, _ := os.ReadDir(paths.Data()); len(left) > 0 && runtime.GOOS != "windows" {
		t.Errorf("an empty list leaves %v", left)
	}
}

func TestAListThatCannotBeReadIsLeftAlone(t *testing.T) {
	t.Setenv("XDG_DATA_HOME", t.TempDir())
	t.Setenv("LOCALAPPDATA", t.TempDir())
	if _, err := Set(t.Context(), "/shop", true); err != nil {
		t.Fatal(err)
	}
	for content, want := range map[string]string{
		"": "is damaged", `{"version":1,"repos`: "is damaged", `{"repositories":[]}`: "is damaged",
		`{"version":1,"repositories":7}`: "is damaged", `{"version":2,"repositories":[{}]}`: "newer augment",
	} {
		if err := os.WriteFile(paths.Kept(), []byte(content), 0o600); err != nil {
			t.Fatal(err)
		}
		_, err := Set(t.Context(), "/bank", true)
		if after, _ := os.ReadFile(paths.Kept()); err == nil || !strings.Contains(err.Error(), want) || string(after) != content {
			t.Errorf("%q became %q: %v", content, after, err)
		}
	}
}

func TestCheckoutOf(t *testing.T) {
	env := testenv.New(t)
	env.Adopt()
	at := func(name string) string { return filepath.Join(env.Root, name) }
	for _, name := range []string{"shop", "home", "tmp"} {
		env.Run("git", "init", "-q", name)
	}
	env.Run("git", "-C", "shop", "-c", "user.name=t", "-c", "user.email=t@example.com", "commit", "-q", "--allow-empty", "-m", "first")
	env.Run("git", "-C", "shop", "worktree", "add", "-q", at("tree"))
	if err := os.MkdirAll(at("hollow/.git"), 0o700); err != nil {
		t.Fatal(err)
	}
	for dir, root := range map[string]string{"shop": "shop", "shop/web": "shop", "tree/web": "tree"} {
		if got, err := CheckoutOf(at(dir)); got != (Checkout{at(root), at("shop/.git")}) {
			t.Errorf("%s: got %+v, %v", dir, got, err)
		}
	}
	for dir, want := range map[string]string{
		at("home"): "never indexed", at("tmp"): "never indexed", filepath.VolumeName(env.Root) + string(filepath.Separator): "never indexed",
		at("home/notes"): "no git repository", at("hollow"): "no git repository",
	} {
		if got, err := CheckoutOf(dir); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("%s: got %+v, %v", dir, got, err)
		}
	}
	env.Run("git", "init", "-q", ".")
	if got, err := CheckoutOf(env.Root); err == nil || !strings.Contains(err.Error(), "holds the home directory") {
		t.Errorf("above the home directory: got %+v, %v", got, err)
	}
}
