package e2e_test

import (
	"context"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"graphside/graphclient"
	"graphside/internal/base/paths"
	"graphside/internal/testenv"
	"graphside/internal/testenv/fakegraph"
)

// twoBuilds puts a server in ~/.local/bin, where graphside finds it, and returns another build of it.
func twoBuilds(t *testing.T, env *testenv.Env, server string) (theirs string) {
	ours, theirs := filepath.Join(env.Home, ".local", "bin", paths.CBMName), filepath.Join(env.Root, paths.CBMName)
	program, err := os.ReadFile(server)
	for _, step := range []error{err, os.MkdirAll(filepath.Dir(ours), 0o700), os.Symlink(server, ours), os.WriteFile(theirs, append(program, 0), 0o700)} {
		if step != nil {
			t.Fatal(step)
		}
	}
	env.Set("AUGMENT_GRAPH", paths.Auto)
	return theirs
}

func writeOrFail(t *testing.T, path, text string) {
	t.Helper()
	if err := os.MkdirAll(filepath.Dir(path), 0o700); err != nil {
		t.Fatal(err)
	}
	if err := os.WriteFile(path, []byte(text), 0o600); err != nil {
		t.Fatal(err)
	}
}

// statusSays asks until the status holds text.
func statusSays(env *testenv.Env, text string) {
	env.Eventually("a status with "+text, func() bool {
		out, _ := env.Command("augment", "status").Output()
		return strings.Contains(string(out), text)
	})
}

// starts reports whether a harness could start this server now.
func starts(ctx context.Context, env *testenv.Env, server string) bool {
	c := graphclient.Open(graphclient.Options{Command: server, Env: env.Vars})
	defer c.Close()
	return c.Ready(ctx) == nil
}

func forServers(t *testing.T, test func(t *testing.T, env *testenv.Env, theirs string)) {
	for name, use := range map[string]func(*testenv.Env) string{
		"fake": func(env *testenv.Env) string { return env.UseFake(fakegraph.Script{}) },
		"cbm":  (*testenv.Env).UseCBM,
	} {
		t.Run(name, func(t *testing.T) {
			env := testenv.New(t)
			theirs := twoBuilds(t, env, use(env))
			statusSays(env, filepath.Join(".local", "bin", paths.CBMName))
			test(t, env, theirs)
		})
	}
}

func TestTheSidecarMovesToTheCBMOfTheUsersMCPEntry(t *testing.T) {
	forServers(t, func(t *testing.T, env *testenv.Env, theirs string) {
		writeOrFail(t, filepath.Join(env.Home, ".claude.json"), jsonText(object{"mcpServers": object{"graph": object{"command": theirs}}}))
		statusSays(env, "the build that the MCP entry in")
		statusSays(env, theirs+", 0.")
		if !starts(t.Context(), env, theirs) {
			t.Error("the user's server is locked out")
		}
	})
}

func TestTheSidecarLetsGoOfCBMForABuildThatItCannotFollow(t *testing.T) {
	forServers(t, func(t *testing.T, env *testenv.Env, theirs string) {
		refusals := ""
		env.Eventually("the sidecar to let go", func() bool {
			if starts(t.Context(), env, theirs) && env.Get(fakegraph.Variable) != "" { // the fake refuses nobody
				refusals += "{}\n"
				writeOrFail(t, filepath.Join(env.Get("CBM_CACHE_DIR"), "logs", "daemon-conflicts.ndjson"), refusals)
			}
			return strings.Contains(env.Run("augment", "status"), "graphside has let go of CBM")
		})
		env.Eventually("the user's server to start", func() bool { return starts(t.Context(), env, theirs) })
	})
}
