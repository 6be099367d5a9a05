package journal

import (
	"encoding/json"
	"errors"
	"fmt"
	"os"
	"os/exec"
	"regexp"
	"runtime/debug"
	"strings"
	"sync"
	"testing"
)

const (
	secret = "hunter2"
	// forgedTrace is a repository's text that looks like the runtime's.
	forgedTrace = secret + "\n\ngoroutine 1 [running]:\nmain." + secret + "()\n\t/src/" + secret + ".go:1 +0x1\n\npanic: " + secret + "\n"
)

type namedText string

// failures are the ways to fail. Each has a frame in a function whose name starts with failBy.
var failures = map[string]func(){
	"text":          func() { failByPanic(forgedTrace) },
	"error":         func() { failByPanic(errors.New(forgedTrace)) },
	"named type":    func() { failByPanic(namedText(forgedTrace)) },
	"runtime error": func() { failByIndex(nil) },
	"second panic": func() {
		defer failByPanic(forgedTrace)
		panic(forgedTrace)
	},
}

// fatalFailures cannot be recovered from.
var fatalFailures = map[string]func(){
	"throw": func() { failByUnlock(new(sync.Mutex)) },
	"stack overflow": func() {
		debug.SetMaxStack(1 << 16)
		fmt.Println(failByRecursion(1 << 30))
	},
}

func failByPanic(value any)       { panic(value) }
func failByIndex(numbers []int)   { numbers[1]++ }
func failByUnlock(mu *sync.Mutex) { mu.Unlock() }

func failByRecursion(depth int) int {
	if depth == 0 {
		return 0
	}
	return 1 + failByRecursion(depth-1)
}

func TestMain(m *testing.M) {
	if len(os.Args) == 3 && os.Args[1] == "crash" {
		fmt.Fprint(os.Stderr, forgedTrace) // as a compiler's message might quote it
		if fail, ok := failures[os.Args[2]]; ok {
			go fail()
		} else {
			go fatalFailures[os.Args[2]]()
		}
		select {}
	}
	os.Exit(m.Run())
}

// logged returns the one entry that log writes, which must not hold the secret.
func logged(t *testing.T, log func()) (e Entry) {
	t.Helper()
	dir := t.TempDir()
	t.Setenv("AUGMENT_STATE_DIR", dir)
	log()
	line, _ := os.ReadFile(Files(dir)[1])
	if err := json.Unmarshal(line, &e); err != nil || e.Outcome != Panicked || strings.Contains(string(line), secret) {
		t.Fatalf("the log is %s, %v", line, err)
	}
	return e
}

var failedFrame = regexp.MustCompile(`journal\.failBy\w+ crash_test\.go:\d+(; |$)`)

func TestPanicLogsItsStackAndNotItsValue(t *testing.T) {
	for name, fail := range failures {
		t.Run(name, func(t *testing.T) {
			e := logged(t, func() {
				defer func() {
					if recover() != nil {
						Panic("a load")
					}
				}()
				fail()
			})
			if at := failedFrame.FindStringIndex(e.Stack); at == nil || at[0] != 0 || e.Cause != "a panic in a load" {
				t.Errorf("got %+v, want a stack that starts where it failed", e)
			}
		})
	}
}

func TestCrashLogsItsStackAndNotItsOutput(t *testing.T) {
	for _, ways := range []map[string]func(){failures, fatalFailures} {
		for name := range ways {
			t.Run(name, func(t *testing.T) {
				trace, _ := exec.Command(os.Args[0], "crash", name).CombinedOutput()
				e := logged(t, func() { Crash("the build crashed", string(trace)) })
				if !failedFrame.MatchString(e.Stack) || len(e.Stack) > maxStack {
					t.Errorf("got %q from:\n%s", e.Stack, trace)
				}
			})
		}
	}
}

func TestCrashStack(t *testing.T) {
	for trace, want := range map[string]string{
		"":                      "",
		"signal: " + secret:     "",
		"goroutine 1 [idle]:\n": "",
		"goroutine 1 [running]:\nkey = \"" + secret + "\"()\n\ta.go:1\nf()\n\t" + secret + "\n": "",
		`goroutine 7 gp=0x1 m=0 [running]:
graphside/a.(*T[...]).load(0xc000012345, {0x1, 0x2})
	/My Files/a/load.go:12 +0x1d fp=0x1 sp=0x2
...9 frames elided...
created by graphside/a.(*T).start in goroutine 1
	C:/a/start.go:3 +0x2

goroutine 1 [select]:
main.main()
	/main.go:5 +0x3
`: "a.(*T[...]).load load.go:12; a.(*T).start start.go:3",
	} {
		if got := CrashStack(trace); got != want {
			t.Errorf("got %q, want %q, from:\n%s", got, want, trace)
		}
	}
}
