package harvest

import (
	"bufio"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"graphside/internal/backend/cbm/release/releasetest"
	"graphside/internal/testenv"
)

func TestMain(m *testing.M) {
	if os.Getenv("HARVEST_TEST_ROOT") != "" {
		os.Exit(m.Run()) // a child that is to be killed could not clean up
	}
	testenv.Main(m)
}

// liveSession opens an MCP session on a scratch machine, and returns a check that it still answers.
func liveSession(t *testing.T, env *testenv.Env, binary string) (answers func() bool) {
	cmd := env.Command(binary)
	stdin, replies := must(cmd.StdinPipe()), bufio.NewReader(must(cmd.StdoutPipe()))
	if err := cmd.Start(); err != nil {
		t.Fatal(err)
	}
	t.Cleanup(func() {
		stdin.Close()
		_ = cmd.Wait()
	})
	ask := func(method, params string) bool {
		fmt.Fprintf(stdin, `{"jsonrpc":"2.0","id":%q,"method":%[1]q,"params":%s}`+"\n", method, params)
		reply, _ := replies.ReadString('\n')
		return strings.Contains(reply, `"result"`)
	}
	if !ask("initialize", `{"protocolVersion":"2025-06-18","capabilities":{},"clientInfo":{"name":"test","version":"1"}}`) {
		t.Fatal("CBM refused the handshake")
	}
	return func() bool { return ask("tools/call", `{"name":"list_projects","arguments":{}}`) }
}

// lockedCBM returns the real CBM if it is the release that the lock pins.
func lockedCBM(t *testing.T, env *testenv.Env) string {
	binary := env.UseCBM()
	if got, want := strings.Fields(env.Run(binary, "--version"))[1], must(LockedVersion("..")); got != want {
		t.Skipf("CBM_BIN is %s, and this test is about the locked %s", got, want)
	}
	return binary
}

func TestRealCBMBesideALiveSession(t *testing.T) {
	testenv.CBM(t) // skip before paying for the scratch machine's binaries
	env := testenv.New(t)
	binary := lockedCBM(t, env)
	answers := liveSession(t, env, binary)
	// The caller's environment leads to the live session, and to the decoy.
	decoy := decoys(t)
	t.Setenv("CBM_RUNTIME_DIR", env.Get("CBM_RUNTIME_DIR"))
	t.Setenv("CBM_CACHE_DIR", env.Get("CBM_CACHE_DIR"))

	root := t.TempDir()
	must(must(Collect(t.Context(), root, binary)).Write())
	if changes := must(must(Collect(t.Context(), root, binary)).Write()); len(changes) > 0 {
		t.Errorf("a second run changed %v", changes)
	}
	got, committed := must(openTree(root)).lock, must(openTree("..")).lock
	for _, path := range cbmPaths() {
		if got.SHA256[path] != committed.SHA256[path] {
			t.Errorf("%s is not what the committed lock pins", path)
		}
	}
	if !answers() {
		t.Error("the live session did not survive")
	}
	if left := must(os.ReadDir(decoy)); len(left) > 0 {
		t.Errorf("the decoy HOME holds %v", left)
	}
}

func TestRealCBMInputs(t *testing.T) {
	c := must(openCBM(t.Context(), testenv.CBM(t)))
	defer c.remove()
	files := must(c.guidance(t.Context()))
	if tools := must(c.tools(t.Context())); len(tools["search_graph"]) == 0 {
		t.Errorf("tools: %v", tools)
	}
	wantNoProcess(t, c.home)
	skill := cbmOutputs[0]
	if must(parseDocument(get(c.home, skill.from))).body != must(parseDocument(string(files[skill.path]))).body {
		t.Error("the skill's body is not verbatim")
	}
	// The installer also writes agents that call MCP tools, which must not pass for the right ones.
	_, err := apply(handoffAgent("codebase-memory"), get(c.home, ".claude/agents/codebase-memory.md"))
	wantError(t, err, "MCP")
	if c.version == "0.10.8" {
		for i, size := range []int{5137, 2862, 933, 956, 969} {
			if got := len(get(c.home, cbmOutputs[i].from)); got != size {
				t.Errorf("%s has %d bytes, want %d", cbmOutputs[i].from, got, size)
			}
		}
	}
}

func TestRealCBMThatIgnoresItsRuntimeDir(t *testing.T) {
	binary := os.Getenv("CBM_UNISOLATED_BIN")
	if binary == "" {
		t.Skip("CBM_UNISOLATED_BIN does not name a CBM that ignores CBM_RUNTIME_DIR, such as 0.11-pre; it needs the user's daemon to itself")
	}
	root := t.TempDir()
	put(t, root, lockPath, get("..", lockPath))
	put(t, root, constantsPath, get("..", constantsPath))
	t.Run("alone it is drift", func(t *testing.T) {
		drift := must(must(Collect(t.Context(), root, binary)).Compare())
		wantDrift(t, drift[:1], lockPath, "but the binary is")
	})
	t.Run("beside a live daemon it is refused", func(t *testing.T) {
		answers := liveSession(t, testenv.New(t), binary)
		logged := releasetest.NewCBM(t, "", fmt.Sprintf(`main() { echo "$*" >>"$calls"; exec %q "$@"; }`, must(filepath.Abs(binary))))
		_, err := Collect(t.Context(), root, logged.Path)
		wantError(t, err, "live daemon")
		if calls := strings.Join(logged.Calls(), ";"); !errors.Is(err, ErrDaemon) || strings.Contains(calls, "install") {
			t.Errorf("got %v after the calls %s", err, calls)
		}
		if !answers() {
			t.Error("the live session did not survive")
		}
	})
}
