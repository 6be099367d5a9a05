//go:build linux

package faults_test

import (
	"math/rand/v2"
	"os"
	"path/filepath"
	"strings"
	"syscall"
	"testing"
	"time"

	"graphside/internal/testenv"
)

const sidecarCommand = "augment serve"

func (r *rig) signal(s syscall.Signal) { signal(r.running(sidecarCommand), s) }

func signal(pids []int, s syscall.Signal) {
	for _, pid := range pids {
		_ = syscall.Kill(pid, s) // it may have ended since
	}
}

func (r *rig) stateFiles(pattern string) []string {
	r.Helper()
	files, err := filepath.Glob(filepath.Join(r.State, pattern))
	if err != nil || len(files) == 0 {
		r.Fatalf("no %s in the state directory: %v", pattern, err)
	}
	return files
}

// install copies a program into a directory of the test's own, as an upgrade does.
func (r *rig) install(program string) string {
	r.Helper()
	data, err := os.ReadFile(program)
	r.must(err)
	path := filepath.Join(r.Root, "bin", filepath.Base(program))
	// A child that was forked meanwhile would hold a file that this process had open.
	syscall.ForkLock.RLock()
	defer syscall.ForkLock.RUnlock()
	r.write(path, string(data))
	return path
}

func TestFiftyHooksFromColdShareOneSession(t *testing.T) {
	r := newRig(t)
	r.Set("AUGMENT_MIRROR", "off")
	r.UseFake(r.healthy())
	atOnce(50, func(int) { r.search() })
	for range 20 {
		r.serves()
	}
	r.Eventually("one sidecar", func() bool { return len(r.running(sidecarCommand)) == 1 })
	if starts := len(r.Requests("start")); starts != 1 {
		t.Errorf("the server was started %d times", starts)
	}
	r.Run("augment", "stop")
	if left := r.running("fakegraph"); len(left) > 0 {
		t.Errorf("stop returned before the server had ended: %v", left)
	}
}

func TestKilledAtAnyPoint(t *testing.T) {
	r := newRig(t)
	r.useAllLanguages(r.repo)
	random, kills := rand.New(rand.NewPCG(1, 1)), 8
	if *long {
		kills = 100
	}
	for range kills {
		r.must(os.RemoveAll(filepath.Join(r.State, "mirrors"))) // so that each life writes the cache
		r.Eventually("a sidecar", func() bool {
			r.search()
			return len(r.running(sidecarCommand)) > 0
		})
		end := time.Now().Add(time.Duration(random.IntN(300)) * time.Millisecond)
		l := languages[random.IntN(len(languages))]
		atOnce(3, func(i int) {
			for n := 0; i > 0 && time.Now().Before(end); n++ {
				if i == 1 {
					r.finds(r.repo, l)
				} else {
					r.edit(r.repo, l, n%2 == 0)
				}
			}
			time.Sleep(time.Until(end))
			r.signal(syscall.SIGKILL)
		})
	}
	for _, l := range languages {
		r.servesFully(l)
	}
}

func TestFrozenSidecarIsReplaced(t *testing.T) {
	r := newRig(t)
	r.serves()
	frozen := r.status().Sidecar.PID
	r.signal(syscall.SIGSTOP)
	r.silent(r.searchEvent(r.repo))
	r.serves()
	r.Eventually("the frozen one to end", func() bool { return r.Processes()[frozen] == "" })
	r.contains(r.log(), "the sidecar did not answer in time")

	r.signal(syscall.SIGSTOP)
	r.Run("augment", "stop")
}

func TestStaleAndDamagedState(t *testing.T) {
	t.Parallel()
	for name, damage := range map[string]func([]byte) []byte{
		"empty": func([]byte) []byte { return nil },
		"cut":   func(data []byte) []byte { return data[:len(data)/2] },
		"flipped": func(data []byte) []byte {
			return append(data[:len(data)/2:len(data)/2], strings.Repeat("\xff", len(data)/2+1)...)
		},
	} {
		t.Run(name, func(t *testing.T) {
			r := newRig(t)
			r.Run("augment", "warm", "-C", r.repo)
			r.serves()
			r.signal(syscall.SIGKILL)
			r.Eventually("the end", func() bool { return len(r.Processes()) == 0 })
			for _, file := range append(r.stateFiles("*.*"), r.stateFiles("mirrors/*")...) {
				data, _ := os.ReadFile(file) // the socket becomes a plain file
				r.write(file, string(damage(data)))
			}
			r.serves()
			r.contains(r.Run("augment", "warm", "-C", r.repo), "mirror of")
			if appends := r.status().Counters.Appends; appends == 0 {
				t.Errorf("a torn line cost the log its later entries:\n%s", r.log())
			}
		})
	}
}

func TestStateDirectoryRemovedUnderIt(t *testing.T) {
	r := newRig(t)
	r.serves()
	old := r.status().Sidecar.PID
	r.must(os.RemoveAll(r.State))
	r.serves()
	r.Eventually("the unreachable sidecar to end", func() bool { return r.Processes()[old] == "" })
}

func TestSidecarThatStopCannotFindEnds(t *testing.T) {
	r := newRig(t)
	r.serves()
	old := r.status().Sidecar.PID
	locks, err := filepath.Glob(filepath.Join(r.State, "*.lock"))
	r.must(err)
	r.must(os.Remove(locks[0]))
	r.Eventually("the sidecar to end", func() bool { return r.Processes()[old] == "" })
	r.serves()
}

func TestOlderSidecarYieldsToAnUpgrade(t *testing.T) {
	r := newRig(t)
	augment := filepath.Join(testenv.Bin(t), "augment")
	r.install(augment)
	r.hookProgram = []string{r.install(augment + "-hook")}
	r.serves()
	old := r.running(sidecarCommand)
	r.install(augment)
	r.serves()
	r.Eventually("the older sidecar to end", func() bool { return r.Processes()[old[0]] == "" })
	r.serves()
}

func TestSidecarThatCannotStartIsNotRespawned(t *testing.T) {
	r := newRig(t)
	augment, starts := filepath.Join(testenv.Bin(t), "augment"), filepath.Join(r.Root, "starts")
	r.hookProgram = []string{r.install(augment + "-hook")}
	r.write(filepath.Join(r.Root, "broken", "augment"), "#!/bin/sh\necho >> "+starts+"\nexit 1\n")
	r.install(filepath.Join(r.Root, "broken", "augment"))
	began := time.Now()
	for range 200 {
		r.silent(r.searchEvent(r.repo))
	}
	if n, most := len(r.Run("/bin/cat", starts)), 1+int(time.Since(began)/time.Second); n == 0 || n > most {
		t.Errorf("it was started %d times, want 1 to %d", n, most)
	}
	r.names("claude's last event")
	r.install(augment)
	r.serves()
}

func TestEndsWhenIdle(t *testing.T) {
	r := newRig(t)
	r.Set("AUGMENT_IDLE", "2s")
	r.serves()
	r.Eventually("the last process to end", func() bool { return len(r.Processes()) == 0 })
	r.serves()
}

func TestStopLeavesOtherFilesAlone(t *testing.T) {
	r := newRig(t)
	theirs := filepath.Join(r.State, "db.lock")
	r.write(theirs, "kept")
	r.serves()
	r.Run("augment", "stop")
	r.contains(r.Run("/bin/cat", theirs), "kept")
}

func TestAHarnessWithoutGoSpoilsNoOther(t *testing.T) {
	r := newRig(t)
	path := r.Get("PATH")
	r.Set("PATH", r.Home)
	r.names("no usable go command")
	r.Set("PATH", path)
	r.serves()
}

func TestEachSetOfBuildTagsHasItsGraph(t *testing.T) {
	r := newRig(t)
	r.write(filepath.Join(r.repo, "store", "slow.go"), "//go:build slow\n\npackage store\n\nfunc Tagged() {}\n")
	r.serves()
	r.Set("GOFLAGS", "-tags=slow")
	r.Run("augment", "warm", "-C", r.repo)
	r.contains(r.Run("augment", "grep", "-C", r.repo, "Tagged"), "store/slow.go:5")
}

func TestStatusNamesAMisspeltHost(t *testing.T) {
	r := newRig(t)
	r.serves()
	hook := r.Command("augment-hook", "claud")
	hook.Stdin = strings.NewReader("{}")
	r.must(hook.Run())
	r.Eventually("the log's line", func() bool { return strings.Contains(r.log(), "unknown host") })
	r.names(`unknown host "claud"`)
}

func TestStatusNotesACacheThatCannotBeWritten(t *testing.T) {
	r := newRig(t)
	r.write(filepath.Join(r.State, "mirrors"), "")
	r.Run("augment", "warm", "-C", r.repo)
	r.serves()
	r.contains(strings.Join(r.status().Notes, "\n"), "could not be cached")
}

func TestStatusNamesAHookThatWasTakenOut(t *testing.T) {
	r := newRig(t)
	r.Run("augment", "install", "claude")
	r.serves()
	r.write(filepath.Join(r.Home, ".claude", "settings.json"), "{}")
	r.names("claude: the hook is not registered")
}
