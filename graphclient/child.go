package graphclient

import (
	"errors"
	"fmt"
	"io"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"sync/atomic"
	"time"

	"graphside/internal/base/paths"
	"graphside/internal/base/proc"
)

const (
	// CBM refuses to send a reply over 10 MiB, so a working server never comes near this.
	maxReplyBytes = 32 << 20
	stderrKept    = 2048
	// The server gets this long to go after its input closes, and again after SIGTERM.
	exitGrace = 500 * time.Millisecond
)

var errFlood = fmt.Errorf("it sent more than %d MiB for one request", maxReplyBytes>>20)

// A child is the server's process and our ends of its pipes. mcp-go is given only the
// pipes, since it neither reaps a dead child nor bounds a line.
type child struct {
	cmd                   *exec.Cmd
	group                 *proc.Group
	stdin, stdout, stderr *os.File
	scratch               string // its working directory, if that was made for it and must be removed

	allowance atomic.Int64 // bytes that it may still send
	fail      func(error)
	exited    chan struct{}
	tail      chan string // the end of stderr, sent once that has closed
}

// startChild runs the server. fail is told when it exits or floods its output.
func startChild(opts Options, fail func(error)) (_ *child, err error) {
	c := &child{fail: fail, exited: make(chan struct{}), tail: make(chan string, 1)}
	defer func() {
		if err != nil {
			c.release()
		}
	}()
	c.cmd = exec.Command(opts.Command, opts.Args...)
	c.cmd.Env, c.cmd.Dir = opts.Env, opts.Dir
	if opts.Dir == "" {
		if c.cmd.Dir, c.scratch, err = emptyDir(); err != nil {
			return nil, err
		}
	}

	// Plain pipes keep Wait from waiting on a grandchild that holds them.
	var in, out, errOut *os.File
	var errs [3]error
	in, c.stdin, errs[0] = os.Pipe()
	c.stdout, out, errs[1] = os.Pipe()
	c.stderr, errOut, errs[2] = os.Pipe()
	defer closeAll(in, out, errOut)
	if err := errors.Join(errs[:]...); err != nil {
		return nil, err
	}
	c.cmd.Stdin, c.cmd.Stdout, c.cmd.Stderr = in, out, errOut
	if c.group, err = proc.Start(c.cmd); err != nil {
		return nil, err
	}
	c.expectReply()
	go c.keepTail()
	go func() {
		_ = c.cmd.Wait() // ProcessState tells the outcome
		close(c.exited)
		fail(errExited)
	}()
	return c, nil
}

// emptyDir returns a directory for a server to run in, and the same as scratch if that is to
// be removed later. CBM's auto-index makes a project even of an empty directory, but not of one
// that it cannot list. Root can list any, and gets no more than one such project.
func emptyDir() (dir, scratch string, err error) {
	const enterOnly = 0o100
	dir = filepath.Join(paths.Temp(), "empty")
	if paths.MakePrivate(paths.Temp()) == nil && os.MkdirAll(dir, enterOnly) == nil {
		return dir, "", nil
	}
	if dir, err = os.MkdirTemp("", "graphclient-"); err != nil {
		return "", "", err
	}
	return dir, dir, os.Chmod(dir, enterOnly)
}

// expectReply resets the limit on output, which applies to each request.
func (c *child) expectReply() { c.allowance.Store(maxReplyBytes) }

// Read reads the server's output. It reports every failure as EOF, which mcp-go takes quietly.
func (c *child) Read(p []byte) (int, error) {
	n, err := c.stdout.Read(p)
	switch {
	case c.allowance.Add(-int64(n)) < 0:
		c.fail(errFlood)
		return 0, io.EOF
	case err != nil:
		return n, io.EOF
	}
	return n, nil
}

func (c *child) keepTail() {
	var tail []byte
	buf := make([]byte, 64<<10)
	for {
		n, err := c.stderr.Read(buf)
		tail = append(tail, buf[max(0, n-stderrKept):n]...)
		tail = tail[max(0, len(tail)-stderrKept):]
		if err != nil {
			c.tail <- string(tail)
			return
		}
		time.Sleep(time.Millisecond) // a flood must not take a whole core
	}
}

// stop ends the process, gently at first, and returns its last words on stderr.
func (c *child) stop() string {
	closeAll(c.stdin)
	if !c.exitsWithin(exitGrace) {
		c.group.Terminate()
		c.exitsWithin(exitGrace)
	}
	c.group.Kill()
	<-c.exited
	defer c.release()
	select {
	case tail := <-c.tail:
		return lastWords(tail)
	case <-time.After(exitGrace / 5): // a detached grandchild holds the pipe
		closeAll(c.stderr)
		return lastWords(<-c.tail)
	}
}

func (c *child) exitsWithin(d time.Duration) bool {
	select {
	case <-c.exited:
		return true
	case <-time.After(d):
		return false
	}
}

func (c *child) release() {
	closeAll(c.stdin, c.stdout, c.stderr)
	if c.scratch != "" {
		os.RemoveAll(c.scratch)
	}
}

func closeAll(files ...*os.File) {
	for _, f := range files {
		f.Close()
	}
}

// lastWords picks the last lines of stderr that are not routine logging.
func lastWords(stderr string) string {
	var kept []string
	for line := range strings.Lines(stderr) {
		line = strings.TrimSpace(line)
		if line != "" && !strings.HasPrefix(line, "level=info") && !strings.HasPrefix(line, "level=debug") {
			kept = append(kept, line)
		}
	}
	return strings.Join(kept[max(0, len(kept)-3):], "; ")
}
