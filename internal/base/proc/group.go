// Package proc starts child processes that cannot outlive this one, and ends them together
// with whatever they have started.
package proc

import (
	"os/exec"
	"sync"
)

// A Group is a child process and its descendants, except for a daemon that detaches itself.
// It ends when this process does, even by SIGKILL. It is safe for concurrent use.
type Group struct {
	mu      sync.Mutex
	members *members // nil once they have been killed, since their ids may then be reused
}

// Start starts cmd in a Group of its own. The caller waits for cmd as usual, and must call
// Kill in the end, even if cmd has exited by itself.
//
// Start replaces cmd.SysProcAttr. If cmd has a context, the end of that kills the whole group.
func Start(cmd *exec.Cmd) (*Group, error) {
	g := new(Group)
	if cmd.Cancel != nil {
		cmd.Cancel = func() error {
			g.Kill()
			return nil
		}
	}
	g.mu.Lock() // the context may end before the group is complete
	defer g.mu.Unlock()
	var err error
	if g.members, err = start(cmd); err != nil {
		return nil, err
	}
	return g, nil
}

// Terminate asks the group's processes to end. Windows has no way to ask, and kills them.
func (g *Group) Terminate() {
	g.mu.Lock()
	defer g.mu.Unlock()
	if g.members != nil {
		g.members.terminate()
	}
}

// Kill ends the group's processes, and releases what watches over them. It may be called
// at any time and more than once, also after the child has been waited for.
func (g *Group) Kill() {
	g.mu.Lock()
	defer g.mu.Unlock()
	if g.members != nil {
		g.members.kill()
		g.members = nil
	}
}
