package worker

import (
	"context"
	"errors"
	"fmt"
	"os"
	"runtime"
	"strings"
	"testing"
	"testing/synctest"
	"time"

	"graphside/internal/base/paths"
	"graphside/internal/graph"
	"graphside/internal/hook/journal"
	"graphside/internal/testenv"
)

const megabyte = 1_000_000

// A task is what the test's own executable does when it is run as a worker.
type task struct {
	Hold              int
	Panic, Hang, Stay bool
}

func TestMain(m *testing.M) {
	if len(os.Args) < 2 || os.Args[1] != Command {
		testenv.Main(m)
	}
	if err := Serve(os.Stdin, os.Stdout, perform); err != nil {
		fmt.Fprintln(os.Stderr, err)
	}
}

func perform(_ context.Context, t task, to graph.Receiver) (graph.Summary, *Resident, error) {
	err := to.Add(graph.Facts{Path: "a.go"})
	held := make([]byte, t.Hold)
	time.Sleep(20 * watchEvery)
	if t.Panic {
		panic("a repository's secret")
	}
	for t.Hang {
		to.Progress("hanging")
		time.Sleep(time.Hour)
	}
	runtime.KeepAlive(held)
	if !t.Stay {
		return graph.Summary{Generation: "built"}, nil, err
	}
	return graph.Summary{Generation: "built"}, &Resident{Update: func(_ context.Context, changed []string, to graph.Receiver) (graph.Summary, error) {
		if len(changed) == 0 {
			return graph.Summary{}, errors.New("only a build can tell")
		}
		if changed[0] == "endless" {
			<-to.Hurry
		}
		return graph.Summary{Generation: "updated", Pending: to.IsHurried()}, to.Add(graph.Facts{Path: changed[0]})
	}}, err
}

func build(ctx context.Context, t *testing.T, limit int64, input task, progress func(string)) (files, restarts int, err error) {
	self, err := os.Executable()
	if err != nil {
		t.Fatal(err)
	}
	s, err := NewPool(self, limit).Build(ctx, Job{Input: input, Memory: 60 * megabyte}, graph.Receiver{
		Progress: progress, Restart: func() { files, restarts = 0, restarts+1 },
		Add: func(graph.Facts) error {
			files++
			return nil
		},
	})
	if (err == nil) != (s.Generation == "built") {
		t.Errorf("got %+v and %v", s, err)
	}
	return files, restarts, err
}

func quiet(string) {}

func TestABuildThatOutgrowsItsEstimateGetsMoreUpToTheLimit(t *testing.T) {
	if files, restarts, err := build(t.Context(), t, 400*megabyte, task{Hold: 80 * megabyte}, quiet); files != 1 || restarts != 1 || err != nil {
		t.Errorf("within the limit: %d files after %d restarts, %v", files, restarts, err)
	}
	_, _, err := build(t.Context(), t, 200*megabyte, task{Hold: 180 * megabyte, Hang: true}, quiet)
	if !errors.Is(err, graph.ErrTooLarge) || !strings.Contains(err.Error(), "memory limit of 200 MB") {
		t.Errorf("past the limit: %v", err)
	}
}

func TestACrashLogsItsStackAndNotItsText(t *testing.T) {
	_, _, err := build(t.Context(), t, 400*megabyte, task{Panic: true}, quiet)
	log, _ := os.ReadFile(journal.Files(paths.State())[1])
	if graph.AsProblem(err).Reason != graph.Panicked || !strings.Contains(string(log), "worker.perform worker_test.go:") || strings.Contains(string(log)+err.Error(), "secret") {
		t.Errorf("got %v, and the log %s", err, log)
	}
}

func TestABuildEndsWithItsContext(t *testing.T) {
	ctx, cancel := context.WithCancel(t.Context())
	defer cancel()
	_, _, err := build(ctx, t, 400*megabyte, task{Hang: true}, func(step string) {
		if step == "hanging" {
			cancel()
		}
	})
	if !errors.Is(err, context.Canceled) {
		t.Errorf("got %v", err)
	}
}

func TestSessionsFollowEditsUntilABuildNeedsTheirMemory(t *testing.T) {
	self, err := os.Executable()
	if err != nil {
		t.Fatal(err)
	}
	var last string
	to := graph.Receiver{Progress: quiet, Add: func(f graph.Facts) error {
		last = f.Path
		return nil
	}}
	p, job := NewPool(self, 300*megabyte), Job{Input: task{Stay: true}, Memory: 100 * megabyte}
	open := func() graph.Session {
		s, err := p.Build(t.Context(), job, to)
		if err != nil {
			t.Fatal(err)
		}
		t.Cleanup(s.Session.Close)
		return s.Session
	}
	first, second := open(), open()
	if s, err := first.Update(t.Context(), []string{"b.go"}, to); err != nil || s.Generation != "updated" || last != "b.go" {
		t.Errorf("an update gave %+v, %q and %v", s, last, err)
	}
	if !first.Keep() || p.HasRoom(job) {
		t.Error("two sessions should be kept, and fill the pool")
	}
	third := open()
	if _, err := second.Update(t.Context(), []string{"b.go"}, to); err == nil || second.Keep() || !first.Keep() {
		t.Error("the session that was wanted longest ago should have given way")
	}
	if _, err := third.Update(t.Context(), nil, to); err == nil || third.Keep() || !p.HasRoom(job) {
		t.Error("a failed update should end its session")
	}
}

func TestBuildsShareTheirNumberAndTheirMemory(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		p, started := NewPool("", 1000), make(chan int64, 9)
		ask := func(grants ...int64) {
			for _, grant := range grants {
				go func() {
					if p.acquire(t.Context(), grant) == nil {
						started <- grant
					}
				}()
				synctest.Wait()
			}
		}
		expect := func(want string) {
			t.Helper()
			synctest.Wait()
			var got []int64
			for len(started) > 0 {
				got = append(got, <-started)
			}
			if fmt.Sprint(got) != want {
				t.Fatalf("%v started, want %s", got, want)
			}
		}
		ask(600, 500, 100, 50)
		expect("[600 100]") // the second lacks the memory, and the last a turn
		p.release(100)
		expect("[50]")
		p.release(600)
		expect("[500]")

		ask(800)
		time.Sleep(overtakeFor + time.Second)
		p.release(50)
		ask(60)
		expect("[]") // the large one has been overtaken for long enough
		p.release(500)
		expect("[800]")
		p.release(800)
		expect("[60]")
	})
}

func TestHurryReachesOneUpdate(t *testing.T) {
	self, err := os.Executable()
	if err != nil {
		t.Fatal(err)
	}
	to := graph.Receiver{Progress: func(string) {}, Add: func(graph.Facts) error { return nil }}
	built, err := NewPool(self, 1000*megabyte).Build(t.Context(), Job{Input: task{Stay: true}, Memory: 200 * megabyte}, to)
	if err != nil {
		t.Fatal(err)
	}
	defer built.Session.Close()
	hurry := make(chan struct{})
	close(hurry)
	for _, file := range []string{"endless", "a.go"} {
		if to.Hurry = nil; file == "endless" {
			to.Hurry = hurry
		}
		if s, err := built.Session.Update(t.Context(), []string{file}, to); err != nil || s.Pending != (to.Hurry != nil) {
			t.Errorf("%s: got %+v and %v", file, s, err)
		}
	}
}
