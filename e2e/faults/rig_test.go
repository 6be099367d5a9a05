//go:build linux

// Package faults_test shows that a hook stays harmless whatever goes wrong around it, that
// status names the cause meanwhile, and that service resumes by itself.
package faults_test

import (
	"bytes"
	"encoding/json"
	"flag"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"sync"
	"sync/atomic"
	"testing"
	"time"

	"graphside/internal/sidecar/status"
	"graphside/internal/testenv"
	"graphside/internal/testenv/fakegraph"
)

var long = flag.Bool("long", false, "run the full load, and fail a hook that ends over 50 ms after its deadline")

const grace = 50 * time.Millisecond

func TestMain(m *testing.M) {
	sandboxIfAsked()
	// These tests mostly wait for back-offs. The command line still overrides this.
	_ = flag.Set("test.parallel", "12")
	if flag.Parse(); *long { // a time limit means nothing while other tests start their servers
		_ = flag.Set("test.parallel", "1")
	}
	testenv.Main(m)
}

// A rig is a scratch machine with the sample repository.
type rig struct {
	testing.TB
	*testenv.Env
	repo string
	// hookProgram is the augment-hook to run.
	hookProgram []string
	// editDeadline, if set, replaces AUGMENT_DEADLINE for the events of edits.
	editDeadline string

	sessions atomic.Int64
	mu       sync.Mutex
	slowest  time.Duration
}

func newRig(tb testing.TB) *rig {
	if t, ok := tb.(*testing.T); ok {
		t.Parallel()
	}
	r := &rig{TB: tb, Env: testenv.New(tb), hookProgram: []string{"augment-hook"}}
	r.repo = r.Sample()
	r.Set("AUGMENT_GRAPH", "builtin")
	if *long {
		tb.Cleanup(func() { tb.Logf("the slowest hook took %v", r.slowest.Round(time.Millisecond)) })
	}
	return r
}

// healthy is a script for a server that holds the sample's SaveOrder.
func (r *rig) healthy() fakegraph.Script {
	return fakegraph.Script{Projects: []fakegraph.Project{{
		Name: "shop", Root: r.repo, Generation: "1",
		Nodes: []fakegraph.Node{{Name: "SaveOrder", File: "store/store.go", Lines: "13-19", In: 2}},
	}}}
}

func (r *rig) must(err error) {
	r.Helper()
	if err != nil {
		r.Fatal(err)
	}
}

func (r *rig) write(path, content string) {
	r.Helper()
	r.must(os.MkdirAll(filepath.Dir(path), 0o700))
	r.must(os.WriteFile(path+".new", []byte(content), 0o700))
	r.must(os.Rename(path+".new", path))
}

// event is Claude Code's event for a tool call.
func (r *rig) event(session, dir, tool string, input, response map[string]string) []byte {
	data, err := json.Marshal(map[string]any{
		"hook_event_name": "PostToolUse", "session_id": session, "cwd": dir,
		"tool_name": tool, "tool_input": input, "tool_response": response,
	})
	r.must(err)
	return data
}

// shellEvent is the event for a command, in a session of its own.
func (r *rig) shellEvent(dir, command, output string) []byte {
	return r.event(fmt.Sprint(r.sessions.Add(1)), dir, "Bash", map[string]string{"command": command}, map[string]string{"stdout": output})
}

func (r *rig) searchEvent(dir string) []byte {
	return r.shellEvent(dir, "grep -rn SaveOrder store", "store/store.go:13:func (s *Store) SaveOrder(id string) error {\n")
}

// hook runs the hook, checks what it promises in every case, and returns its block.
func (r *rig) hook(payload []byte, vars ...string) string {
	r.Helper()
	var stdout, stderr bytes.Buffer
	cmd := r.Command(r.hookProgram[0], r.hookProgram[1:]...)
	cmd.Args, cmd.Env = append(cmd.Args, "claude"), slices.Concat(cmd.Env, vars)
	cmd.Stdin, cmd.Stdout, cmd.Stderr = bytes.NewReader(payload), &stdout, &stderr
	cmd.WaitDelay = time.Minute // a sidecar that held the pipes would hold up a harness too
	began := time.Now()
	err := cmd.Run()
	r.checkTime(time.Since(began))
	if err != nil || stderr.Len() > 0 {
		r.Errorf("the hook ended with %v, and said %q", err, &stderr)
	}
	var reply struct {
		SystemMessage      string
		HookSpecificOutput struct{ HookEventName, AdditionalContext string }
	}
	if in := json.NewDecoder(&stdout); stdout.Len() > 0 {
		in.DisallowUnknownFields()
		if err := in.Decode(&reply); err != nil || in.More() {
			r.Errorf("the hook's reply is not valid: %v", err)
		}
	}
	return reply.HookSpecificOutput.AdditionalContext
}

func (r *rig) checkTime(took time.Duration) {
	r.Helper()
	if !*long || r.Get("AUGMENT_DEADLINE") != "" {
		return
	}
	r.mu.Lock()
	defer r.mu.Unlock()
	if r.slowest = max(r.slowest, took); took > 300*time.Millisecond+grace {
		r.Errorf("a hook took %v", took)
	}
}

func (r *rig) search() string {
	r.Helper()
	return r.hook(r.searchEvent(r.repo))
}

// serves waits for a block, with nothing but hooks to bring it about.
func (r *rig) serves() {
	r.Helper()
	r.Eventually("a block", func() bool { return strings.Contains(r.search(), "store/store.go:13-19") })
}

func (r *rig) silent(payload []byte) {
	r.Helper()
	if block := r.hook(payload); block != "" {
		r.Errorf("got a block, want none:\n%s", block)
	}
}

func (r *rig) status() (s status.Status) {
	r.Helper()
	r.must(json.Unmarshal([]byte(r.Run("augment", "status", "--json", "-C", r.repo)), &s))
	return s
}

// names checks that status has a problem with this in its cause, and a fix.
func (r *rig) names(cause string) {
	r.Helper()
	problems := r.status().Problems
	for _, p := range problems {
		if strings.Contains(p.Cause, cause) && p.Fix != "" {
			return
		}
	}
	r.Errorf("status does not name %q: %+v", cause, problems)
}

func (r *rig) log() string {
	data, _ := os.ReadFile(filepath.Join(r.State, "log.ndjson")) // none before the first event
	return string(data)
}

// running returns the ids of the machine's processes whose command line ends so.
func (r *rig) running(ending string) (pids []int) {
	for pid, command := range r.Processes() {
		if strings.HasSuffix(command, ending) {
			pids = append(pids, pid)
		}
	}
	return pids
}

// atOnce runs n copies of work together.
func atOnce(n int, work func(i int)) {
	var all sync.WaitGroup
	for i := range n {
		all.Go(func() { work(i) })
	}
	all.Wait()
}
