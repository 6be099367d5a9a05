package proc

import (
	"bufio"
	"context"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"os"
	"os/exec"
	"runtime"
	"strings"
	"syscall"
	"testing"
	"time"
)

const (
	ownerArgument = "own"
	// A child prints its id and that of each process that it starts, on one line.
	stubbornFamily = `trap '' TERM; /bin/sleep 600 & echo $$ $!; wait`
)

func TestMain(m *testing.M) {
	if len(os.Args) > 1 && os.Args[1] == ownerArgument {
		own(os.Args[2], os.Args[3:])
	}
	os.Exit(m.Run())
}

// own is a program that starts a command in a group, sends it SIGTERM for each line of
// input, and never calls Kill.
func own(watcherShell string, args []string) {
	shell = watcherShell
	cmd := exec.Command(args[0], args[1:]...)
	cmd.Stdout = os.Stdout
	g, err := Start(cmd)
	if err != nil {
		panic(err)
	}
	for in := bufio.NewScanner(os.Stdin); in.Scan(); {
		g.Terminate()
		fmt.Println(os.Getpid())
	}
	os.Exit(0)
}

func must[T any](value T, err error) T {
	if err != nil {
		panic(err)
	}
	return value
}

// readProcesses reads a line of ids. Those that a failed test leaves running are killed.
func readProcesses(t *testing.T, out io.Reader) (all []*os.Process) {
	t.Helper()
	for word := range strings.FieldsSeq(must(bufio.NewReader(out).ReadString('\n'))) {
		var pid int
		must(fmt.Sscan(word, &pid))
		p := must(os.FindProcess(pid))
		t.Cleanup(func() { _ = p.Kill() })
		all = append(all, p)
	}
	return all
}

// running is false for a zombie too, since a container's first process may reap none.
func running(pid int) bool {
	stat, err := os.ReadFile(fmt.Sprintf("/proc/%d/stat", pid))
	return err == nil && !strings.Contains(string(stat), ") Z ")
}

func awaitEnd(t *testing.T, all ...*os.Process) {
	t.Helper()
	limit := time.Now().Add(time.Minute)
	for _, p := range all {
		for ; running(p.Pid); time.Sleep(5 * time.Millisecond) {
			if time.Now().After(limit) {
				t.Fatalf("process %d is still running", p.Pid)
			}
		}
	}
}

func startFamily(t *testing.T, cmd *exec.Cmd) (*Group, []*os.Process) {
	t.Helper()
	out := must(cmd.StdoutPipe())
	g := must(Start(cmd))
	t.Cleanup(func() {
		g.Kill()
		_ = cmd.Wait()
	})
	return g, readProcesses(t, out)
}

func startOwner(t *testing.T, watcherShell string, args ...string) (owner *exec.Cmd, in io.Writer, out io.Reader) {
	owner = exec.Command(must(os.Executable()), append([]string{ownerArgument, watcherShell}, args...)...)
	owner.Env = []string{"PATH="}
	in, out = must(owner.StdinPipe()), must(owner.StdoutPipe())
	if err := owner.Start(); err != nil {
		t.Fatal(err)
	}
	t.Cleanup(func() {
		_ = owner.Process.Kill()
		_ = owner.Wait()
	})
	return owner, in, out
}

func TestGroupEndsWithAKilledOwner(t *testing.T) {
	for _, terminateFirst := range []bool{false, true} {
		t.Run(fmt.Sprint("after Terminate: ", terminateFirst), func(t *testing.T) {
			owner, in, out := startOwner(t, shell, "/bin/sh", "-c", stubbornFamily)
			family := readProcesses(t, out)
			watcher := must(os.FindProcess(must(syscall.Getpgid(family[0].Pid))))
			if terminateFirst {
				must(fmt.Fprintln(in))
				readProcesses(t, out)
			}
			_ = owner.Process.Kill()
			awaitEnd(t, append(family, watcher)...)
		})
	}
}

func TestWithoutAShellTheChildStillEndsWithItsOwner(t *testing.T) {
	owner, _, out := startOwner(t, "/no/such/shell", "/bin/sh", "-c", "echo $$; exec /bin/sleep 600")
	child := readProcesses(t, out)
	_ = owner.Process.Kill()
	awaitEnd(t, child...)
}

func TestDetachedDaemonIsLeftAlone(t *testing.T) {
	g, family := startFamily(t, exec.Command("/bin/sh", "-c", `setsid sh -c "echo $$ \$\$; exec sleep 600" & wait`))
	g.Kill()
	awaitEnd(t, family[0])
	if !running(family[1].Pid) {
		t.Error("the daemon was killed")
	}
}

func TestTerminateReachesAGrandchild(t *testing.T) {
	g, family := startFamily(t, exec.Command("/bin/sh", "-c", "sleep 600 & echo $$ $!; wait"))
	g.Terminate()
	awaitEnd(t, family...)
}

func TestKillReachesAGroupThatTheChildMade(t *testing.T) {
	g, family := startFamily(t, exec.Command("timeout", "600", "/bin/sh", "-c", stubbornFamily))
	g.Kill()
	awaitEnd(t, family...)
}

func TestEndOfTheContextKillsTheGroup(t *testing.T) {
	ctx, cancel := context.WithCancel(t.Context())
	_, family := startFamily(t, exec.CommandContext(ctx, "/bin/sh", "-c", stubbornFamily))
	cancel()
	awaitEnd(t, family...)
}

func TestKillAfterTheChildWasWaitedFor(t *testing.T) {
	cmd := exec.Command("/bin/sh", "-c", "sleep 600 & echo $!")
	g, orphan := startFamily(t, cmd)
	if err := cmd.Wait(); err != nil {
		t.Fatal(err)
	}
	g.Kill()
	awaitEnd(t, orphan...)
	g.Terminate()
	g.Kill()
	expectNoChildren(t)
}

func TestFailedStartLeavesNoWatcher(t *testing.T) {
	if _, err := Start(exec.Command("/no/such/program")); !errors.Is(err, fs.ErrNotExist) {
		t.Errorf("got %v, want the missing program named", err)
	}
	expectNoChildren(t)
}

func expectNoChildren(t *testing.T) {
	t.Helper()
	if pid, err := syscall.Wait4(-1, nil, syscall.WNOHANG, nil); !errors.Is(err, syscall.ECHILD) {
		t.Errorf("a child is running or was not reaped: wait4 gives %d, %v", pid, err)
	}
}

// The main thread never ends, so it is kept from the goroutine of the test below.
func init() { runtime.LockOSThread() }

func TestChildOutlivesTheThreadThatCalledStart(t *testing.T) {
	cmd := exec.Command("cat")
	in, out := must(cmd.StdinPipe()), must(cmd.StdoutPipe())
	var g *Group
	thread := make(chan int)
	go func() {
		runtime.LockOSThread() // and never unlocked, so the thread ends with this goroutine
		g = must(Start(cmd))
		thread <- syscall.Gettid()
	}()
	awaitEnd(t, &os.Process{Pid: <-thread})
	defer g.Kill()
	_, _ = io.WriteString(in, "alive")
	in.Close()
	if echo, _ := io.ReadAll(out); cmd.Wait() != nil || string(echo) != "alive" {
		t.Errorf("the child said %q, and ended with %v", echo, cmd.ProcessState)
	}
}
