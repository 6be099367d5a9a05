//go:build linux

package faults_test

import (
	"fmt"
	"strings"
	"syscall"
	"testing"
	"time"

	"graphside/internal/testenv/fakegraph"
)

const (
	handshake = "initialize"
	listing   = "list_projects"
	search    = "search_graph"
	coverage  = "check_index_coverage"
)

func TestFaultyServer(t *testing.T) {
	t.Parallel()
	const missed = "missed the deadline"
	for _, c := range []struct {
		fault     fakegraph.Fault
		on, cause string
	}{
		{fakegraph.Hang, handshake, "handshake"},
		{fakegraph.Exit, handshake, fakegraph.LastWords},
		{fakegraph.EndlessLine, handshake, "more than 32 MiB"},
		{fakegraph.Hang, listing, "has not listed its projects"},
		{fakegraph.WrongTypes, listing, "unreadable reply"},
		{fakegraph.Hang, search, missed},
		{fakegraph.Deaf, search, missed},
		{fakegraph.FloodStderr, search, missed},
		{fakegraph.Exit, search, "it exited"},
		{fakegraph.DieMidReply, search, "it exited"},
		{fakegraph.FloodStdout, search, "more than 32 MiB"},
		{fakegraph.EndlessLine, search, "more than 32 MiB"},
		{fakegraph.NotJSON, search, "unreadable reply"},
		{fakegraph.WrongTypes, search, "unreadable reply"},
		{fakegraph.WrongColumns, search, "column"},
	} {
		t.Run(fmt.Sprint(c.fault, "/", c.on), func(t *testing.T) {
			r := newRig(t)
			script := r.healthy()
			script.Fault, script.On = c.fault, c.on
			// On a busy machine the deadline could come before the fault shows, and be named instead.
			if c.on == search && c.cause != missed && !*long {
				r.Set("AUGMENT_DEADLINE", "1m")
			}
			r.UseFake(script)
			r.Eventually("the fault", func() bool {
				r.silent(r.searchEvent(r.repo))
				return len(r.Requests(c.on)) > 0
			})
			for range 4 {
				r.silent(r.searchEvent(r.repo))
			}
			r.names(c.cause)
			r.UseFake(r.healthy())
			r.serves()
		})
	}
}

func TestSlowServer(t *testing.T) {
	r := newRig(t)
	script := r.healthy()
	script.On, script.Delay = search, 350*time.Millisecond
	r.UseFake(script)
	r.Run("augment", "warm", "-C", r.repo)
	for range 5 {
		r.silent(r.searchEvent(r.repo))
	}
	r.Eventually("the last event's line", func() bool { return r.status().Counters.Events >= 5 })
	r.names("5 of the last 5 searches missed the deadline")
	if c := r.status().Counters; c.Events != 5 || c.DeadlineMisses != 5 {
		t.Errorf("status counts %+v, want 5 events and 5 misses", c)
	}

	r.Set("AUGMENT_DEADLINE", "1m") // as status advises, with room for a slow machine
	r.serves()
	s := r.status()
	if s.CBM.Starts != 1 {
		t.Errorf("the session was opened %d times, but a miss should not cost it", s.CBM.Starts)
	}
	r.contains(strings.Join(s.Notes, "\n"), "missed the deadline")
}

func TestRowsOutliveAHungCoverageCall(t *testing.T) {
	r := newRig(t)
	script := r.healthy()
	r.UseFake(script)
	r.serves()
	script.On, script.Delay = coverage, time.Second
	r.UseFake(script)
	r.Eventually("a block that says what it lacks", func() bool { return strings.Contains(r.search(), "not checked for edits") })
}

func TestCrashLoopIsNotFedByHooks(t *testing.T) {
	r := newRig(t)
	r.UseFake(fakegraph.Script{Fault: fakegraph.Exit, On: handshake})
	began := time.Now()
	for range 200 {
		r.silent(r.searchEvent(r.repo))
	}
	if starts, most := len(r.Requests("start")), 3+int(time.Since(began)/(10*time.Second)); starts > most {
		t.Errorf("the server was started %d times, want at most %d", starts, most)
	}
}

// The machine's clean-up fails a test that leaves a process.
func TestStubbornServerWithAGrandchild(t *testing.T) {
	t.Parallel()
	for name, end := range map[string]func(*rig){
		"stop":    func(r *rig) { r.Run("augment", "stop") },
		"idle":    func(r *rig) { r.write(r.Home+"/.config/graphside/config", "idle = 1s") },
		"SIGTERM": func(r *rig) { r.signal(syscall.SIGTERM) },
		"SIGKILL": func(r *rig) { r.signal(syscall.SIGKILL) },
		"crash":   func(r *rig) { r.signal(syscall.SIGABRT) },
	} {
		t.Run(name, func(t *testing.T) {
			r := newRig(t)
			script := r.healthy()
			script.Stubborn, script.Grandchild = true, true
			r.UseFake(script)
			r.serves()
			end(r)
			r.Eventually("the last process to end", func() bool { return len(r.Processes()) == 0 })
		})
	}
}

func TestNoGraphAtAll(t *testing.T) {
	r := newRig(t)
	r.Set("AUGMENT_GRAPH", "auto")
	r.Set("PATH", r.Home)
	r.repo = r.Home
	r.silent(r.searchEvent(r.repo))
	r.names("codebase-memory-mcp is not on PATH")
}
