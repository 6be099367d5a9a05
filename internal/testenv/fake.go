package testenv

import (
	"encoding/json"
	"os"
	"path/filepath"
	"strings"
	"time"

	"graphside/internal/testenv/fakegraph"
)

// UseFake makes the scripted server the only graph, and returns its path. Called again, it
// changes the script under a running server.
func (e *Env) UseFake(script fakegraph.Script) string {
	e.t.Helper()
	file := filepath.Join(e.Root, "script")
	data, err := json.Marshal(script)
	if err == nil {
		err = os.WriteFile(file+".new", data, 0o600)
	}
	if err == nil {
		err = os.Rename(file+".new", file)
	}
	if err != nil {
		e.t.Fatal(err)
	}
	server := Build(e.t, "./internal/testenv/fakegraph/fakegraph")
	if e.Get(fakegraph.Variable) == "" {
		e.Set(fakegraph.Variable, file)
		e.Set("AUGMENT_GRAPH", server)
	}
	return server
}

// Requests returns the scripted server's log lines that start with prefix: "start", or a
// tool's name, which its arguments follow.
func (e *Env) Requests(prefix string) (lines []string) {
	data, _ := os.ReadFile(filepath.Join(e.Root, "script.log")) // none before the first start
	for line := range strings.Lines(string(data)) {
		if strings.HasPrefix(line, prefix) {
			lines = append(lines, line)
		}
	}
	return lines
}

// Eventually waits until done is true, and fails the test if that takes two minutes.
func (e *Env) Eventually(what string, done func() bool) {
	e.t.Helper()
	for limit := time.Now().Add(2 * time.Minute); !done(); time.Sleep(50 * time.Millisecond) {
		if time.Now().After(limit) {
			e.t.Fatalf("gave up waiting for %s", what)
		}
	}
}
