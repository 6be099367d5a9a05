package sidecar

import (
	"bytes"
	"encoding/json"
	"fmt"
	"io"
	"os"
	"strings"
	"testing"
	"time"

	"graphside/internal/hook/journal"
	"graphside/internal/hook/wire"
	"graphside/internal/testenv"
	"graphside/internal/testenv/fakegraph"
)

const savedRow = "store/store.go:13-19"

// useMachine gives this process the environment of a scratch machine, and returns the
// address of that machine's sidecar.
func useMachine(t *testing.T, env *testenv.Env) wire.Address {
	env.Adopt()
	return wire.Find(testenv.Build(t, "./cmd/augment"))
}

func readEntries(t *testing.T, dir string) (log []journal.Entry) {
	t.Helper()
	data, _ := os.ReadFile(journal.Files(dir)[1]) // none before the first entry
	for line := range bytes.Lines(data) {
		var e journal.Entry
		if err := json.Unmarshal(line, &e); err != nil {
			t.Fatal(err)
		}
		log = append(log, e)
	}
	return log
}

// The test stands in for the hook, so that it decides what becomes of each reply.
func TestOnlyADeliveredReplyIsRememberedAndLoggedAsAppended(t *testing.T) {
	env := testenv.New(t)
	repo := env.Sample()
	env.UseFake(fakegraph.Script{Projects: []fakegraph.Project{{
		Name: "shop", Root: repo, Nodes: []fakegraph.Node{{Name: "SaveOrder", File: "store/store.go", Lines: "13-19", In: 2}},
	}}})
	env.Run("augment", "warm", "-C", repo)
	address := useMachine(t, env)

	// search returns the reply once the sidecar has finished with the event.
	search := func(t *testing.T, began time.Time, receipt wire.Kind, oldHook bool) string {
		t.Helper()
		conn, err := address.Dial()
		if err != nil {
			t.Fatal(err)
		}
		defer conn.Close()
		body := fmt.Appendf(wire.Hook{Host: "claude", Began: began, Deadline: time.Minute, NoReceipt: oldHook}.Append(nil),
			`{"hook_event_name":"PostToolUse","session_id":%q,"cwd":%q,"tool_name":"Bash","tool_input":{"command":"grep -rn SaveOrder store"},
			"tool_response":{"stdout":"store/store.go:13:func (s *Store) SaveOrder(id string) error {\n"}}`, t.Name(), repo)
		if err := wire.Write(conn, wire.Event, body); err != nil {
			t.Fatal(err)
		}
		_, reply, err := wire.Read(conn, 1<<16)
		if err == nil && !oldHook {
			err = wire.Write(conn, receipt, nil)
		}
		if err != nil {
			t.Fatal(err)
		}
		_, _ = io.Copy(io.Discard, conn) // until the sidecar hangs up
		return string(reply)
	}
	const noReceipt = wire.Kind(0)
	for name, c := range map[string]struct {
		age      time.Duration
		receipt  wire.Kind
		outcomes string
		oldHook  bool
	}{
		"delivered":       {0, wire.Delivered, "appended repeated", false},
		"given up":        {0, wire.GaveUp, "appended", false},
		"no receipt":      {0, noReceipt, "undelivered appended", false},
		"late":            {time.Hour, wire.GaveUp, "appended", false},
		"late no receipt": {time.Hour, noReceipt, "deadline appended", false},
		"older hook":      {0, noReceipt, "appended repeated", true},
	} {
		t.Run(name, func(t *testing.T) {
			before := len(readEntries(t, env.State))
			if first := search(t, time.Now().Add(-c.age), c.receipt, c.oldHook); c.age == 0 && !strings.Contains(first, savedRow) {
				t.Fatalf("the first reply is %q", first)
			}
			second := search(t, time.Now(), wire.Delivered, false)
			if want := c.receipt != wire.Delivered && !c.oldHook; strings.Contains(second, savedRow) != want {
				t.Errorf("the second reply is %q; should it hold the row: %v", second, want)
			}
			var outcomes []string
			for _, e := range readEntries(t, env.State)[before:] {
				outcomes = append(outcomes, e.Outcome)
			}
			if got := strings.Join(outcomes, " "); got != c.outcomes {
				t.Errorf("the sidecar logged %q, want %q", got, c.outcomes)
			}
		})
	}
}
