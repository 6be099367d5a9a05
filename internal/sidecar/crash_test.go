package sidecar

import (
	"bytes"
	"context"
	"io/fs"
	"os"
	"path/filepath"
	"strings"
	"sync"
	"testing"
	"time"

	"graphside/internal/hook/journal"
	"graphside/internal/hook/wire"
	"graphside/internal/testenv"
)

const (
	crashArgument = "serve-and-crash"
	secret        = "hunter2"
)

// crashIfAsked turns this process into a sidecar that crashes once it is serving.
func crashIfAsked() {
	if len(os.Args) != 4 || os.Args[1] != crashArgument {
		return
	}
	self, how := os.Args[2], os.Args[3]
	go func() {
		for !tell(wire.Find(self), wire.Ping) {
			time.Sleep(time.Millisecond)
		}
		crashBy(how)
	}()
	_, err := Run(context.Background(), self)
	panic(err)
}

func crashBy(how string) {
	if how == "throw" {
		new(sync.Mutex).Unlock()
	}
	panic(secret + "\n\ngoroutine 1 [running]:\nmain." + secret + "()\n\t/src/" + secret + ".go:1 +0x1\n")
}

func TestFatalCrashReachesTheLogWithoutItsValue(t *testing.T) {
	for name, c := range map[string]struct {
		how, build, next string
	}{
		"panic":         {"panic", "augment", "status"},
		"throw":         {"throw", "augment", "status"},
		"then stop":     {"panic", "augment", "stop"},
		"another build": {"panic", "augment-hook", "status"}, // any other file gives another address
	} {
		t.Run(name, func(t *testing.T) {
			env := testenv.New(t)
			env.Set("AUGMENT_GRAPH", "builtin")
			self, err := os.Executable()
			if err != nil {
				t.Fatal(err)
			}
			if out, err := env.Command(self, crashArgument, testenv.Build(t, "./cmd/"+c.build), c.how).CombinedOutput(); err == nil {
				t.Fatalf("it did not crash: %s", out)
			}
			env.Run("augment", c.next)
			if found := filesWith(t, env.State, secret); len(found) > 0 {
				t.Errorf("the panic's value is in %v", found)
			}
			env.Run("augment", "stop")
			log := readEntries(t, env.State)
			if len(log) != 1 || log[0].Outcome != journal.Panicked || !strings.Contains(log[0].Stack, "sidecar.crashBy crash_test.go:") {
				t.Errorf("the log is %+v, want the crash once, with its stack", log)
			}
			if left, _ := filepath.Glob(filepath.Join(env.State, "*"+crashSuffix)); len(left) > 0 {
				t.Errorf("stop left %v", left)
			}
		})
	}
}

func filesWith(t *testing.T, dir, text string) (found []string) {
	err := filepath.WalkDir(dir, func(path string, _ fs.DirEntry, err error) error {
		if data, _ := os.ReadFile(path); bytes.Contains(data, []byte(text)) {
			found = append(found, path)
		}
		return err
	})
	if err != nil {
		t.Fatal(err)
	}
	return found
}
