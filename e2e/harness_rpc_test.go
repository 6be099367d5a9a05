package e2e_test

import (
	"encoding/json"
	"fmt"
	"os"
	"strings"
	"testing"
)

// rpcSession is OMP in RPC mode, where it has a UI and takes many prompts.
type rpcSession struct {
	*rig
	commands *os.File
	events   *json.Decoder
	wait     func() error
	notices  []string
}

func (r *rig) startRPC() *rpcSession {
	r.Helper()
	stdin, commands, err := os.Pipe()
	r.must(err)
	events, stdout, err := os.Pipe()
	r.must(err)
	r.Cleanup(func() { events.Close() })
	s := &rpcSession{rig: r, commands: commands, events: json.NewDecoder(events)}
	s.wait = r.start(stdin, stdout, r.Output(), r.omp("--model", "mock/m", "--mode", "rpc")...)
	stdin.Close()
	stdout.Close()
	s.await("ready")
	return s
}

// await reads events up to one of the given type, and collects notices on the way.
func (s *rpcSession) await(kind string) {
	s.Helper()
	for {
		var event object
		if err := s.events.Decode(&event); err != nil {
			s.Fatalf("waiting for %s: %v", kind, err)
		}
		if event["method"] == "notify" {
			s.notices = append(s.notices, fmt.Sprint(event["message"]))
		}
		if event["success"] == false {
			s.Fatalf("OMP refused a command: %v", event)
		}
		if event["type"] == kind || event["type"] == "response" && event["command"] == kind {
			return
		}
	}
}

func (s *rpcSession) send(command object, until string) {
	s.Helper()
	s.must(json.NewEncoder(s.commands).Encode(command))
	s.await(until)
}

func (s *rpcSession) prompt(steps ...step) {
	s.Helper()
	s.model.play(moves(steps)...)
	s.send(object{"type": "prompt", "message": prompt}, "agent_end")
	s.checkSteps(steps)
}

func (s *rpcSession) close() {
	s.Helper()
	s.must(s.commands.Close())
	s.must(s.wait())
}

func TestOMPRepeatsOnlyAfterLosingContext(t *testing.T) {
	t.Parallel()
	r := newRig(t)
	r.install(omp)
	r.warmSample()

	s, search := r.startRPC(), grepSearch(omp)
	s.prompt(search)
	s.prompt(silent(search)...)
	for _, loss := range []string{"compact", "new_session"} {
		r.model.play()
		s.send(object{"type": loss}, loss)
		s.prompt(search, silent(search)[0])
	}
	s.close()
}

func TestOMPNotifiesThroughItsUI(t *testing.T) {
	t.Parallel()
	r := newRig(t)
	r.install(omp)
	r.removeBinaries()

	s := r.startRPC()
	s.prompt(silent(grepSearch(omp))...)
	s.send(object{"type": "new_session"}, "new_session")
	s.prompt(silent(grepSearch(omp))...)
	s.close()
	if len(s.notices) != 1 || !strings.Contains(s.notices[0], missingHook) {
		t.Errorf("the notices are %q, want one of the missing hook", s.notices)
	}
}
