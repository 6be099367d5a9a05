package journal

import (
	"runtime"
	"strings"
	"time"

	"graphside/internal/base/paths"
)

// maxStack bounds an entry's stack, of which the innermost frames come first.
const maxStack = 2000

// Panic logs a panic that was just recovered in the named job. Call it from the deferred
// function, while the stack still holds the frames that panicked.
func Panic(job string) {
	trace := make([]byte, 32<<10)
	Crash("a panic in "+job, string(trace[:runtime.Stack(trace, false)]))
}

// Crash logs a failure with the frames of the first goroutine in the Go runtime's trace.
// The panic's value and the calls' arguments are left out, since they can hold a repository's text.
func Crash(cause, trace string) {
	if dir := paths.State(); paths.MakePrivate(dir) == nil {
		Append(dir, Entry{Time: time.Now(), Outcome: Panicked, Cause: cause, Stack: frames(trace)})
	}
}

// frames turns a trace into "function file:line; function file:line".
func frames(trace string) string {
	var all []string
	started, function := false, ""
	for line := range strings.SplitSeq(trace, "\n") {
		place, indented := strings.CutPrefix(line, "\t")
		switch {
		case !started:
			started = strings.HasPrefix(line, "goroutine ") && strings.HasSuffix(line, "]:")
		case line == "":
			return strings.Join(all, "; ")
		case !indented:
			function = line[:max(strings.LastIndexByte(line, '('), 0)]
		case function == "panic":
			all = nil // the frames so far are the recovery's own
		case function != "":
			place, _, _ = strings.Cut(place[strings.LastIndexByte(place, '/')+1:], " ")
			all = append(all, function[strings.LastIndexByte(function, '/')+1:]+" "+place)
		}
	}
	return strings.Join(all, "; ")
}
