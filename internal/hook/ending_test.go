//go:build unix

package hook

import (
	"encoding/json"
	"net"
	"os"
	"path/filepath"
	"strings"
	"testing"
	"time"

	"graphside/internal/hook/journal"
	"graphside/internal/hook/wire"
	"graphside/internal/testenv"
)

const (
	panicArgument = "panic"
	secret        = "hunter2"
)

func TestMain(m *testing.M) {
	if len(os.Args) == 2 && os.Args[1] == panicArgument {
		panicInHook()
	}
	testenv.Main(m)
}

func panicInHook() {
	h := &hook{Hook: wire.Hook{Host: "claude"}}
	defer h.survive()
	panic(secret)
}

func readLog(env *testenv.Env) []byte {
	log, _ := os.ReadFile(journal.Files(env.State)[1]) // none before the first entry
	return log
}

func TestPanicIsSilentAndLogsItsStack(t *testing.T) {
	env := testenv.New(t)
	self, err := os.Executable()
	if err != nil {
		t.Fatal(err)
	}
	if out, err := env.Command(self, panicArgument).CombinedOutput(); err != nil || len(out) > 0 {
		t.Errorf("it ended with %v, and said %q", err, out)
	}
	var e journal.Entry
	log := readLog(env)
	if json.Unmarshal(log, &e) != nil || e.Host != "claude" || e.Outcome != journal.Panicked ||
		!strings.HasPrefix(e.Stack, "hook.panicInHook ending_test.go:") || strings.Contains(string(log), secret) {
		t.Errorf("the log is %s", log)
	}
}

// The test stands in for the sidecar.
func TestReceiptSaysWhatTheAgentGot(t *testing.T) {
	for name, c := range map[string]struct {
		reply       wire.Kind
		stopReading bool
		receipt     wire.Kind
		logged      bool
	}{
		"printed":               {reply: wire.Reply, receipt: wire.Delivered},
		"no reply":              {reply: wire.Failure, receipt: wire.GaveUp, logged: true},
		"harness stops reading": {reply: wire.Reply, stopReading: true},
	} {
		t.Run(name, func(t *testing.T) {
			env := testenv.New(t)
			env.Set("AUGMENT_DEADLINE", "1m")
			env.Adopt()
			must := func(err error) {
				t.Helper()
				if err != nil {
					t.Fatal(err)
				}
			}
			listener, err := net.Listen("unix", wire.Find(filepath.Join(testenv.Bin(t), "augment")).Socket())
			must(err)
			defer listener.Close()
			must(listener.(*net.UnixListener).SetDeadline(time.Now().Add(2 * time.Minute)))
			cmd := env.Command("augment-hook", "claude")
			stdout, err := cmd.StdoutPipe()
			must(err)
			must(cmd.Start())
			if c.stopReading {
				stdout.Close()
			}
			conn, err := listener.Accept()
			must(err)
			defer conn.Close()
			_, _, err = wire.Read(conn, 1<<10)
			must(err)
			must(wire.Write(conn, c.reply, []byte("{}")))
			receipt, _, _ := wire.Read(conn, 0) // zero at the end of the connection
			must(cmd.Wait())
			if log := readLog(env); receipt != c.receipt || len(log) > 0 != c.logged {
				t.Errorf("the receipt is %q, want %q, and the log is %q", receipt, c.receipt, log)
			}
		})
	}
}
