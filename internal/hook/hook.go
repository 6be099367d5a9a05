// Package hook is the whole of augment-hook. Its start is most of a hook's cost, so it
// imports only light parts of the standard library and never looks inside the event.
package hook

import (
	"errors"
	"io"
	"os"
	"slices"
	"strings"
	"sync"
	"sync/atomic"
	"syscall"
	"time"

	"graphside/internal/base/config"
	"graphside/internal/base/paths"
	"graphside/internal/hook/journal"
	"graphside/internal/hook/wire"
)

const (
	maxReplyBytes = 64 << 10
	// Whatever is still going on this long after the deadline is cut off.
	grace = 20 * time.Millisecond
)

var errTooLarge = errors.New("the event is over 8 MiB")

type hook struct {
	wire.Hook
	// sidecar is set once the event has been read, after which any delay is the sidecar's.
	sidecar atomic.Pointer[sidecar]
	// conn is set once the whole event has been sent on it.
	conn atomic.Pointer[io.ReadWriteCloser]
	// ending is taken, and never released, by whichever comes first: the reply or a failure.
	ending sync.Mutex
}

type sidecar struct {
	wire.Address
	augment string
}

// Run forwards standard input for a host, and exits 0.
func Run(host string) {
	h := &hook{Hook: wire.Hook{Host: strings.ToLower(host[:min(len(host), 16)]), Began: time.Now()}}
	defer h.survive()
	settings, _ := config.Load() // status names the mistakes
	h.Shadow, h.Deadline = settings.Mode == config.Shadow, settings.Deadline
	if settings.Mode == config.Off {
		time.AfterFunc(h.Deadline, exit)
		_, _ = io.Copy(io.Discard, os.Stdin) // spare the harness a broken pipe
		exit()
	}
	time.AfterFunc(h.Deadline, h.expire)

	// Spare capacity costs nothing until it is used, while growing the buffer would copy the event.
	frame, err := readEvent(h.Append(make([]byte, wire.HeaderBytes, 256<<10)))
	if errors.Is(err, errTooLarge) {
		_, _ = io.Copy(io.Discard, os.Stdin)
		h.fail(journal.TooLarge, err)
	} else if err != nil {
		h.fail(journal.BadEvent, err)
	}
	reply, err := h.exchange(wire.Seal(wire.Event, frame))
	if err != nil {
		h.fail(journal.NoSidecar, err)
	}
	h.ending.Lock()
	if printReply(reply) {
		h.sendReceipt(wire.Delivered)
	}
	exit()
}

// printReply avoids os.Stdout, which would turn a closed pipe into death by SIGPIPE.
func printReply(reply []byte) (whole bool) {
	for len(reply) > 0 {
		n, err := syscall.Write(syscall.Stdout, reply)
		if err != nil && !errors.Is(err, syscall.EINTR) {
			return false
		}
		reply = reply[max(n, 0):]
	}
	return true
}

func readEvent(frame []byte) ([]byte, error) {
	for limit := len(frame) + wire.MaxEventBytes; len(frame) <= limit; {
		if len(frame) == cap(frame) {
			frame = slices.Grow(frame, 3*len(frame))
		}
		n, err := os.Stdin.Read(frame[len(frame):cap(frame)])
		frame = frame[:len(frame)+n]
		if errors.Is(err, io.EOF) {
			return frame, nil
		} else if err != nil {
			return nil, err
		}
	}
	return nil, errTooLarge
}

func (h *hook) exchange(frame []byte) ([]byte, error) {
	augment, err := paths.Sibling("augment")
	if err != nil {
		return nil, err
	}
	s := &sidecar{wire.Find(augment), augment}
	h.sidecar.Store(s)
	conn, err := s.Connect(augment, h.Began.Add(h.Deadline))
	if err != nil {
		return nil, err
	}
	if _, err := conn.Write(frame); err != nil {
		return nil, err
	}
	h.conn.Store(&conn)
	kind, reply, err := wire.Read(conn, maxReplyBytes)
	if err != nil || kind != wire.Reply {
		return nil, errors.New("the sidecar hung up without a reply")
	}
	return reply, nil
}

// expire runs at the deadline. A sidecar always answers before that, so a silent one may
// be frozen: a new one is started, which takes over only if that is so.
func (h *hook) expire() {
	defer h.survive()
	time.AfterFunc(grace, exit)
	s := h.sidecar.Load()
	if s == nil {
		h.fail(journal.Late, errors.New("the event did not end before the deadline"))
	}
	h.giveUp(journal.Entry{Outcome: journal.Late, Cause: "the sidecar did not answer in time"})
	_ = s.Revive(s.augment) // a later hook tries again
	exit()
}

// survive is deferred, and turns a panic into a line of the log and a silent exit.
func (h *hook) survive() {
	if recover() == nil {
		return
	}
	entry := journal.Entry{Time: time.Now(), Outcome: journal.Panicked, Cause: "augment-hook panicked", Stack: journal.PanicStack()}
	if h.ending.TryLock() {
		h.log(entry)
	} else {
		journal.Record(entry) // the event already has its outcome, so this line names no host
	}
	exit()
}

func (h *hook) fail(outcome string, cause error) {
	h.giveUp(journal.Entry{Outcome: outcome, Cause: cause.Error()})
	exit()
}

// giveUp rules out any reply, and logs why.
func (h *hook) giveUp(e journal.Entry) {
	h.ending.Lock()
	h.log(e)
}

// log writes the event's line, and tells the sidecar not to write another.
func (h *hook) log(e journal.Entry) {
	e.Time, e.Host, e.Micros = h.Began, h.Host, time.Since(h.Began).Microseconds()
	journal.Record(e)
	h.sendReceipt(wire.GaveUp)
}

// sendReceipt tells the sidecar, if it has the event, what became of it.
func (h *hook) sendReceipt(kind wire.Kind) {
	if conn := h.conn.Load(); conn != nil {
		_ = wire.Write(*conn, kind, nil) // a sidecar that has gone needs none
	}
}

func exit() { os.Exit(0) }
