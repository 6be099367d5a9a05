package sidecar

import (
	"fmt"
	"net"
	"os"
	"regexp"
	"testing"
	"time"

	"graphside/internal/hook/journal"
	"graphside/internal/hook/wire"
	"graphside/internal/testenv"
)

func TestMain(m *testing.M) {
	crashIfAsked()
	testenv.Main(m)
}

func TestPanicCostsOneRequest(t *testing.T) {
	// With no engine, any command panics.
	s := &server{address: wire.Address{Dir: t.TempDir()}, ctx: t.Context()}
	t.Setenv("AUGMENT_STATE_DIR", s.address.Dir)
	request := func(command string) error {
		ours, theirs := net.Pipe()
		defer ours.Close()
		served := make(chan struct{})
		go func() {
			defer close(served)
			s.serve(theirs)
		}()
		body := wire.Hook{Host: "claude", Began: time.Now(), Deadline: time.Minute}.Append(nil)
		body = fmt.Appendf(body, `{"hook_event_name":"PostToolUse","cwd":%q,"tool_name":"Bash","tool_input":{"command":%q},"tool_response":{"stdout":""}}`, s.address.Dir, command)
		if err := wire.Write(ours, wire.Event, body); err != nil {
			t.Fatal(err)
		}
		_, _, err := wire.Read(ours, 1<<10)
		_ = wire.Write(ours, wire.Delivered, nil) // after a panic, the sidecar has hung up
		<-served
		return err
	}
	if request("rg SaveOrder") == nil {
		t.Error("the search got a reply")
	}
	if err := request(""); err != nil {
		t.Errorf("the next request: %v", err)
	}
	log, err := os.ReadFile(journal.Files(s.address.Dir)[1])
	if err != nil || !regexp.MustCompile(`"outcome":"panic".*"stack":".*serveEvent event.go:\d+`).Match(log) || s.busy.Load() != 0 {
		t.Errorf("%d requests are open, and the log is %q, %v", s.busy.Load(), log, err)
	}
}

func TestMemoryIsBoundedAndKeepsTheRecent(t *testing.T) {
	var m memory
	steady := reader{session: "steady"}
	for i := range 10 * maxKeys {
		key := fmt.Sprint(i)
		l := lesson{keys: []string{key}, seen: sights{key: {}, "one file": {ranges: [][2]int{{i, i}}}}}
		m.remember(reader{session: key}, l)
		m.remember(steady, l)
	}
	known, _ := m.readers.get(hash(steady))
	if s, _ := m.sight(steady, "one file"); len(known.seen.young)+len(known.seen.old) > maxFilesSeen || len(s.ranges) != maxRangesSeen {
		t.Errorf("it holds %d files, and %d ranges for one", len(known.seen.young)+len(known.seen.old), len(s.ranges))
	}
	if readers, n := len(m.readers.young)+len(m.readers.old), len(known.keys.young)+len(known.keys.old); readers > maxReaders || n > maxKeys {
		t.Errorf("it holds %d readers, and %d keys for one", readers, n)
	}
	if m.has(steady, "0") || !m.has(steady, fmt.Sprint(10*maxKeys-maxKeys/2)) {
		t.Error("it should forget the oldest keys, and keep the last half")
	}
}
