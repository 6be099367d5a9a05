// Package fakegraph is a scripted graph server for tests of what real ones do only
// rarely: faults, long listings and odd names. It cannot be mirrored.
package fakegraph

import (
	"encoding/json"
	"time"
)

// Variable names the file that holds the Script. The server reads it for each request,
// and logs each start and request to the same name with ".log" added.
const Variable = "FAKEGRAPH_SCRIPT"

// A Script says what the server holds and how it behaves.
type Script struct {
	Version  string
	Projects []Project
	// Replies are results to send as they are, by tool.
	Replies map[string]json.RawMessage
	// Fault strikes at the tool or method named On, and Delay holds that up.
	Fault Fault
	On    string
	Delay time.Duration
	// Stubborn makes it ignore SIGTERM and the end of its input.
	Stubborn bool
	// Grandchild leaves a process behind that holds the server's pipes.
	Grandchild bool
	// Job holds the states that index_repository reports in turn, as for a background job.
	Job []string
}

// A Project is an indexed directory.
type Project struct {
	Name, Root, Generation string
	// Recorded, Store and Mode are the rest of the metadata.
	Recorded, Store, Mode string
	Nodes                 []Node
	// Coverage holds the status of files that are not clean.
	Coverage map[string]Coverage
}

// A Node is a search's row.
type Node struct {
	Name, Label, File, Lines string
	In, Out                  int
}

// Coverage is a file's status.
type Coverage struct {
	Status, Freshness, Detail string
	// Line, if set, is the one line of its range.
	Line int
}

// A Fault is a way to fail.
type Fault string

// The faults.
const (
	Hang         Fault = "hang" // reads on, and never answers
	Deaf         Fault = "deaf" // stops reading
	Exit         Fault = "exit" // says why on stderr, and exits 1
	DieMidReply  Fault = "die-mid-reply"
	FloodStdout  Fault = "flood-stdout"
	FloodStderr  Fault = "flood-stderr"
	EndlessLine  Fault = "endless-line"
	NotJSON      Fault = "not-json"
	WrongTypes   Fault = "wrong-types"
	WrongColumns Fault = "wrong-columns"
)

// LastWords is what the server says when it exits.
const LastWords = "the cache directory differs from the running daemon's"
