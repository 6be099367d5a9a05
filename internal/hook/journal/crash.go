package journal

import (
	"runtime"
	"slices"
	"strings"
	"time"

	"graphside/internal/base/paths"
)

// maxStack bounds an entry's stack, of which the innermost frames come first.
const maxStack = 2000

// Panic logs a panic that was just recovered in the named job. Call it from the deferred
// function, while the stack still holds the frames that panicked.
func Panic(job string) {
	Record(Entry{Time: time.Now(), Outcome: Panicked, Cause: "a panic in " + job, Stack: PanicStack()})
}

// Crash logs the failure of a Go process, with the stack in what that wrote to standard error.
func Crash(cause, trace string) {
	Record(Entry{Time: time.Now(), Outcome: Panicked, Cause: cause, Stack: CrashStack(trace)})
}

// Record appends an entry to the log in the user's state directory, if that is private.
func Record(e Entry) {
	if dir := paths.State(); paths.MakePrivate(dir) == nil {
		Append(dir, e)
	}
}

// PanicStack returns the frames that led to the panic which its caller is recovering from.
func PanicStack() string {
	trace := make([]byte, 32<<10)
	all := frames(string(trace[:runtime.Stack(trace, false)]))
	// The frames down to the call of panic belong to the recovery.
	panicked := slices.IndexFunc(all, func(frame string) bool { return strings.HasPrefix(frame, "panic ") })
	return strings.Join(all[panicked+1:], "; ")
}

// CrashStack returns the frames of the goroutine that failed, from the Go runtime's trace.
// The panic's value and the calls' arguments are left out, since they can hold a repository's text.
func CrashStack(trace string) string {
	// Whatever the process printed before it failed could imitate a trace. The failure's own
	// message cannot, because the runtime indents each of its later lines.
	start := max(strings.LastIndex(trace, "\npanic: "), strings.LastIndex(trace, "\nfatal error: "), 0)
	return strings.Join(frames(trace[start:]), "; ")
}

// frames returns "function file:line" for each call of the first goroutine in a trace.
func frames(trace string) (all []string) {
	started, function := false, ""
	for line := range strings.SplitSeq(trace, "\n") {
		place, indented := strings.CutPrefix(line, "\t")
		switch {
		case !started:
			started = strings.HasPrefix(line, "goroutine ") && strings.HasSuffix(line, "]:")
		case line == "":
			return all
		case indented:
			if place, _, _ = strings.Cut(lastElement(place), " "); isWord(function) && isWord(place) && strings.Contains(place, ":") {
				all = append(all, function+" "+place)
			}
			function = ""
		case strings.HasPrefix(line, "created by "):
			function, _, _ = strings.Cut(lastElement(line[len("created by "):]), " ")
		default:
			function = lastElement(line[:max(strings.LastIndexByte(line, '('), 0)])
		}
	}
	return all
}

func lastElement(path string) string { return path[strings.LastIndexByte(path, '/')+1:] }

// isWord reports whether text could be a function's name or a file and line.
func isWord(text string) bool {
	return text != "" && !strings.ContainsFunc(text, func(c rune) bool {
		return (c < 'a' || c > 'z') && (c < 'A' || c > 'Z') && (c < '0' || c > '9') && !strings.ContainsRune("_.-:%(*)[]", c)
	})
}
