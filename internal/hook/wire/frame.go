// Package wire is how a hook or a command reaches the sidecar: where it listens, how it is
// started, and what is sent. It is part of the hook, so it imports only light parts of
// the standard library.
package wire

import (
	"errors"
	"io"
	"strconv"
	"strings"
	"time"
)

// MaxEventBytes bounds a harness's event. A larger one gets silence.
const MaxEventBytes = 8 << 20

// A Kind is the first byte of a frame, which goes on with the length and the body.
type Kind byte

// One request frame is answered by any number of Progress frames, then one Reply or Failure.
const (
	Event    Kind = 'e' // a Hook, then the harness's payload
	Command  Kind = 'c'
	Ping     Kind = 'i'
	Stop     Kind = 's'
	Progress Kind = 'p'
	Reply    Kind = 'r'
	Failure  Kind = 'f'
)

// A hook ends its exchange with a receipt. Only the hook knows what the agent got, so the
// receipt decides what the sidecar remembers, and which of the two logs the event.
const (
	Delivered Kind = 'd' // the hook printed the reply
	GaveUp    Kind = 'g' // the hook printed nothing, and has logged why
)

// HeaderBytes is the room that Seal needs before a body.
const HeaderBytes = 5

// Seal fills in the first HeaderBytes of a frame whose body follows them.
func Seal(kind Kind, frame []byte) []byte {
	n := len(frame) - HeaderBytes
	frame[0], frame[1], frame[2], frame[3], frame[4] = byte(kind), byte(n>>24), byte(n>>16), byte(n>>8), byte(n)
	return frame
}

// Write sends one frame.
func Write(w io.Writer, kind Kind, body []byte) error {
	_, err := w.Write(Seal(kind, append(make([]byte, HeaderBytes, HeaderBytes+len(body)), body...)))
	return err
}

// Read receives one whole frame with a body of at most limit bytes.
func Read(r io.Reader, limit int) (Kind, []byte, error) {
	var h [HeaderBytes]byte
	if _, err := io.ReadFull(r, h[:]); err != nil {
		return 0, nil, err
	}
	n := int64(h[1])<<24 | int64(h[2])<<16 | int64(h[3])<<8 | int64(h[4])
	if n > int64(limit) {
		return 0, nil, errors.New("a message of " + strconv.FormatInt(n, 10) + " bytes is over the limit")
	}
	body := make([]byte, n)
	_, err := io.ReadFull(r, body)
	return Kind(h[0]), body, err
}

// A Hook is what the hook's process adds to an event.
type Hook struct {
	Host   string
	Shadow bool
	// Began is when the hook started, so that queueing counts against its deadline.
	Began    time.Time
	Deadline time.Duration
	// NoReceipt marks a hook of the first release, which may be left beside a newer augment.
	NoReceipt bool
}

// receiptMark starts the line of a hook that sends a receipt. An older sidecar takes it for a sign.
const receiptMark = "+"

// Append writes h as one line.
func (h Hook) Append(frame []byte) []byte {
	if !h.NoReceipt {
		frame = append(frame, receiptMark...)
	}
	frame = append(strconv.AppendInt(frame, h.Began.UnixMicro(), 10), ' ')
	frame = append(strconv.AppendInt(frame, int64(h.Deadline), 10), ' ')
	frame = append(strconv.AppendBool(frame, h.Shadow), ' ')
	return append(append(frame, h.Host...), '\n')
}

// ParseEvent splits the body of an Event frame into the hook's header and the harness's payload.
func ParseEvent(body []byte) (h Hook, payload []byte, err error) {
	line, _, ok := strings.Cut(string(body[:min(len(body), 128)]), "\n")
	fields := strings.SplitN(line, " ", 4)
	if !ok || len(fields) != 4 {
		return h, nil, errors.New("an event without its header")
	}
	began, err1 := strconv.ParseInt(fields[0], 10, 64)
	deadline, err2 := strconv.ParseInt(fields[1], 10, 64)
	h = Hook{Host: fields[3], Shadow: fields[2] == "true", Began: time.UnixMicro(began), Deadline: time.Duration(deadline)}
	h.NoReceipt = !strings.HasPrefix(line, receiptMark)
	return h, body[len(line)+1:], errors.Join(err1, err2)
}
