// Package harness holds the registry of coding harnesses, with one Adapter for each. An
// adapter reads its harness's payload into an Event, writes text into the reply that the
// harness expects, and describes how to register with it.
package harness

import (
	"cmp"
	"errors"
	"fmt"
	"hash/crc32"
	"strings"
	"time"

	"github.com/go-json-experiment/json"
	"github.com/go-json-experiment/json/jsontext"

	"graphside/internal/harness/shell/scope"
	"graphside/internal/lookup"
)

// Kind is what an event asks of the sidecar.
type Kind uint8

// The kinds of event.
const (
	Other Kind = iota // nothing to do
	Start             // a session began: warm up, and forget what it was told
	Reset             // the session lost its context
	Tool              // a tool returned
)

// An Event is one hook call, in terms that no harness owns.
type Event struct {
	Kind Kind
	// Host is the harness that sent the event, which need not be the one whose hook it ran.
	Host    string
	Session string
	// Call is the same in each hook that runs after one tool call, and empty if the harness gives it no identity.
	// CallRecurs says that Call is only a digest of the payload, which a later call may have too.
	Call       string
	CallRecurs bool
	// Agent is set for a subagent that shares its Session.
	Agent string
	// Dir is the harness's working directory.
	Dir string
	// Lookups is empty for a tool call that is not a search, or that failed.
	Lookups []lookup.Lookup
	// Edited holds the files that a tool call wrote, created, deleted or moved, as clean absolute
	// paths with links unresolved, and at most MaxEdited of them. A shell command may name a
	// directory, or a file that it left as it was, and may have Lookups too.
	Edited []string
	// Original and Result are the texts of the one edited file before and after, where the harness tells them.
	Original, Result string
	// Command is set for a shell command that has ended, which may have changed files that it does not name.
	// It is left empty for a PowerShell command that plainly changes none.
	Command string
	// Took is how long the tool ran, if the harness tells it.
	Took time.Duration
	// Unread says that the model will not see the reply, since a script made the call.
	Unread bool
	// Escaped says that the model will see the reply's angle brackets as HTML entities.
	Escaped bool

	// failed marks the event that a harness has for a tool's failure, which the reply must name.
	failed bool
}

// MaxEdited is the most files that one event names as edited.
const MaxEdited = 256

// Parse reads one payload of the named harness. Well-formed JSON that it does not
// recognise is an event of kind Other. An error never quotes the payload's values.
func Parse(name string, payload []byte) (Event, error) {
	a, ok := adapterNamed(name)
	if !ok {
		return Event{}, fmt.Errorf("unknown host %q: use one of %s", name, strings.Join(Names(), ", "))
	}
	a = a.sender(payload)
	ev, err := a.parse(payload)
	ev.Host = a.Name
	if err == nil && ev.Kind != Other && ev.Kind != Reset && !scope.IsAbs(ev.Dir) {
		err = errors.New("it names no absolute working directory")
	}
	if err != nil {
		return Event{}, fmt.Errorf("reading a %s event: %w", a.Name, err)
	}
	ev.Escaped = a.escapes
	return ev, nil
}

// callID makes an event's Call from the harness's id or time for a tool call, and from the call's input.
func callID(id string, input rawJSON) string {
	if id == "" {
		return ""
	}
	return fmt.Sprintf("%.100s/%x", id, crc32.ChecksumIEEE(input))
}

// rawJSON is a part of a payload that is decoded only once the tool is known to need it.
type rawJSON = jsontext.Value

// Tool output can be any bytes, and checking for repeated names would only cost time.
var lenient = json.JoinOptions(jsontext.AllowInvalidUTF8(true), jsontext.AllowDuplicateNames(true))

// decode reads data into v. An absent part leaves v as it is.
func decode(data []byte, v any) error {
	if data == nil {
		return nil
	}
	err := json.Unmarshal(data, v, lenient)
	if mismatch, ok := errors.AsType[*json.SemanticError](err); ok {
		return fmt.Errorf("the value at %q has the wrong type", mismatch.JSONPointer)
	}
	return err
}

// Reply returns what the hook prints for ev: text for the model, and a notice for the
// user alone. It is nil when there is nothing to say.
func Reply(name string, ev Event, text, notice string) []byte {
	a, ok := adapterNamed(cmp.Or(ev.Host, name))
	if ev.Kind != Tool && ev.Kind != Start {
		text = ""
	}
	if !ok || ev.Kind == Other || text == "" && notice == "" {
		return nil
	}
	out, err := json.Marshal(a.reply(ev, text, notice), lenient)
	if err != nil {
		return nil
	}
	return append(out, '\n')
}
