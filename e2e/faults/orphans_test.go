//go:build linux

package faults_test

import (
	"strings"
	"syscall"
	"testing"

	"graphside/internal/testenv"
)

// CBM's daemon serves the user's other sessions too, so it must outlive the sidecar that started it.
func TestKilledSidecarLeavesOnlyCBMsDaemon(t *testing.T) {
	testenv.CBM(t)
	r := newRig(t)
	cbm := r.UseCBM()
	r.Index(r.repo)
	r.Eventually("the indexing's daemon to end", func() bool { return len(r.Processes()) == 0 })
	r.Run("augment", "warm", "-C", r.repo)
	r.serves()
	daemon := 0
	for pid, command := range r.Processes() {
		if strings.HasPrefix(command, cbm+" ") {
			daemon = pid
		}
	}

	// The daemon ends with its last session, so the user's own session has to be open.
	session := r.Command(cbm)
	in, err := session.StdinPipe()
	r.must(err)
	out, err := session.StdoutPipe()
	r.must(err)
	r.must(session.Start())
	defer func() {
		in.Close()
		_ = session.Wait()
	}()
	_, err = in.Write([]byte(`{"jsonrpc":"2.0","id":1,"method":"initialize","params":{"protocolVersion":"2025-06-18"}}` + "\n"))
	r.must(err)
	_, err = out.Read(make([]byte, 1<<16))
	r.must(err)

	r.signal(syscall.SIGKILL)
	r.Eventually("all else to end", func() bool {
		left := r.Processes()
		delete(left, daemon)
		delete(left, session.Process.Pid)
		return len(left) == 0
	})
	if r.Processes()[daemon] == "" {
		t.Errorf("the daemon, process %d, ended with the sidecar", daemon)
	}
}
