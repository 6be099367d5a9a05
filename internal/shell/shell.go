// Package shell finds the searches, listings and reads in a shell command.
package shell

import "graphside/internal/lookup"

// MaxLookups is the most lookups that one event yields.
const MaxLookups = 16

// ExitUnknown is the exit status of a command whose harness reports none.
const ExitUnknown = -1

// Output is what a command printed, on both streams, and how it ended.
type Output struct {
	Text string
	Exit int
}

// A Script is a parsed command.
type Script struct{}

// Parse does not recognise any command yet.
func Parse(_, _ string) *Script { return nil }

// EndedIn says where the command ended.
func (s *Script) EndedIn(_ string) {}

// Lookups returns the command's lookups.
func (s *Script) Lookups(Output) []lookup.Lookup { return nil }
