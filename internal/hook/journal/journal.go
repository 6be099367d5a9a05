// Package journal keeps the size-bounded log of what each hook did. It holds no file
// contents, patterns or commands. It is part of the hook, so it imports only light parts
// of the standard library.
package journal

import (
	"os"
	"path/filepath"
	"strconv"
	"time"

	"graphside/internal/base/plain"
)

// Version is the format of an entry.
const Version = 1

// The log is two files of about this size at most.
const maxBytes = 2 << 20

// The outcomes of an event. Any other is a reason for silence that the engine names.
const (
	Appended    = "appended"
	Shadowed    = "shadowed"
	Warmed      = "warmed"
	Noted       = "noted" // a session event, which gets no block
	NoSearch    = "no-search"
	NoMatch     = "no-match"
	Repeated    = "repeated"
	Late        = "deadline"
	Undelivered = "undelivered" // the hook was killed, or its harness had stopped reading
	BadEvent    = "bad-event"
	TooLarge    = "too-large"
	NoSidecar   = "no-sidecar"
	Panicked    = "panic"
	Unjudged    = "unjudged" // what an edit broke could not be found out
)

// An Entry is one line of the log.
type Entry struct {
	Version int `json:"v"`
	// Time is when the hook started. With Host, it identifies the event.
	Time time.Time `json:"time"`
	Host string    `json:"host"`
	// Event is grep, glob, read, edit, tool, start, reset or warm.
	Event   string `json:"event,omitempty"`
	Outcome string `json:"outcome"`
	// Source is live or mirror.
	Source string `json:"source,omitempty"`
	// Micros runs from the hook's start to its answer.
	Micros int64 `json:"us"`
	// Bytes is the size of the block.
	Bytes int `json:"bytes,omitempty"`
	// Cause and Fix explain a failure.
	Cause string `json:"cause,omitempty"`
	Fix   string `json:"fix,omitempty"`
	// Stack holds the functions and lines that led to a panic.
	Stack string `json:"stack,omitempty"`
}

// Files returns the log's files in a state directory, the older first.
func Files(dir string) [2]string {
	return [2]string{filepath.Join(dir, "log.1.ndjson"), filepath.Join(dir, "log.ndjson")}
}

// Append adds an entry in one write, so that processes can share the log. A log that
// cannot be written must not cost an answer, so failures are dropped.
func Append(dir string, e Entry) {
	files := Files(dir)
	f, err := os.OpenFile(files[1], os.O_WRONLY|os.O_APPEND|os.O_CREATE, 0o600)
	if err != nil {
		return
	}
	_, _ = f.Write(e.encode())
	info, err := f.Stat()
	f.Close()
	if err == nil && info.Size() > maxBytes {
		// Another writer may have rotated the log since.
		if now, err := os.Stat(files[1]); err == nil && os.SameFile(info, now) {
			_ = os.Rename(files[1], files[0])
		}
	}
}

func (e Entry) encode() []byte {
	line := strconv.AppendInt(append(make([]byte, 0, 192), `{"v":`...), Version, 10)
	line = append(e.Time.UTC().AppendFormat(append(line, `,"time":"`...), "2006-01-02T15:04:05.000000Z"), '"')
	for _, field := range [...][2]string{
		{"host", e.Host}, {"event", e.Event}, {"outcome", e.Outcome}, {"source", e.Source}, {"cause", e.Cause}, {"fix", e.Fix},
	} {
		if field[1] != "" {
			line = append(append(append(line, `,"`...), field[0]...), `":`...)
			// Once text is plain, Go's quoting is JSON's.
			line = strconv.AppendQuoteToGraphic(line, plain.Cut(field[1], 600))
		}
	}
	if e.Stack != "" {
		line = strconv.AppendQuoteToGraphic(append(line, `,"stack":`...), plain.Cut(e.Stack, maxStack))
	}
	line = strconv.AppendInt(append(line, `,"us":`...), e.Micros, 10)
	if e.Bytes > 0 {
		line = strconv.AppendInt(append(line, `,"bytes":`...), int64(e.Bytes), 10)
	}
	return append(line, "}\n"...)
}
