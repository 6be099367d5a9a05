package graphclient_test

import (
	"context"
	"errors"
	"fmt"
	"strings"
	"sync"
	"testing"
	"time"

	"go.uber.org/goleak"

	"graphside/graphclient"
	"graphside/internal/testenv"
	"graphside/internal/testenv/fakegraph"
)

func TestMain(m *testing.M) { testenv.Main(m) }

var shop = fakegraph.Project{Name: "shop", Root: "/shop", Nodes: []fakegraph.Node{{Name: "Save", File: "a.go", Lines: "1-2"}}}

func open(t *testing.T, script fakegraph.Script, opts graphclient.Options) (*graphclient.Client, *testenv.Env) {
	env := testenv.New(t)
	opts.Command = env.UseFake(script)
	opts.Env = env.Vars
	c := graphclient.Open(opts)
	t.Cleanup(func() { c.Close() })
	return c, env
}

func ready(t *testing.T, script fakegraph.Script) (*graphclient.Client, *testenv.Env) {
	c, env := open(t, script, graphclient.Options{Stall: 200 * time.Millisecond, Backoff: 50 * time.Millisecond})
	if err := c.Ready(t.Context()); err != nil {
		t.Fatal(err)
	}
	return c, env
}

func search(c *graphclient.Client, limit time.Duration, pattern string) (graphclient.SearchPage, error) {
	ctx, cancel := context.WithTimeout(context.Background(), limit)
	defer cancel()
	return c.Search(ctx, graphclient.SearchRequest{Project: "shop", NamePattern: pattern})
}

func TestNoCallWaitsForTheHandshake(t *testing.T) {
	c, _ := open(t, fakegraph.Script{On: "initialize", Fault: fakegraph.Hang}, graphclient.Options{Handshake: time.Hour})
	if _, err := c.Projects(t.Context()); !errors.Is(err, graphclient.ErrStarting) {
		t.Errorf("got %v, want ErrStarting", err)
	}
}

func TestFailedHandshakeIsTriedThriceAndExplained(t *testing.T) {
	c, env := open(t, fakegraph.Script{On: "initialize", Fault: fakegraph.Exit}, graphclient.Options{Backoff: time.Hour})
	err := c.Ready(t.Context())
	if err == nil || !strings.Contains(err.Error(), fakegraph.LastWords) || strings.Contains(err.Error(), "level=info") {
		t.Errorf("got %v, want the server's last words alone", err)
	}
	if n := len(env.Requests("start")); n != 3 {
		t.Errorf("started %d times before the back-off, want 3", n)
	}
	env.UseFake(fakegraph.Script{})
	c.Retry()
	if err := c.Ready(t.Context()); err != nil {
		t.Errorf("after Retry: %v", err)
	}
}

func TestHungHandshakeEnds(t *testing.T) {
	c, _ := open(t, fakegraph.Script{On: "initialize", Fault: fakegraph.Hang}, graphclient.Options{Handshake: 50 * time.Millisecond})
	if err := c.Ready(t.Context()); err == nil || !strings.Contains(err.Error(), "handshake") {
		t.Errorf("got %v, want the handshake named", err)
	}
}

func TestHungCallEndsWithoutADeadline(t *testing.T) {
	c, _ := open(t, fakegraph.Script{On: "list_projects", Fault: fakegraph.Hang}, graphclient.Options{Reply: 50 * time.Millisecond})
	if err := c.Ready(t.Context()); err != nil {
		t.Fatal(err)
	}
	if _, err := c.Projects(t.Context()); err == nil || !strings.Contains(err.Error(), "did not answer a call in 50ms") {
		t.Errorf("got %v, want the silence named", err)
	}
}

func TestMissedDeadlineKeepsTheSession(t *testing.T) {
	script := fakegraph.Script{Projects: []fakegraph.Project{shop}, On: "search_graph", Delay: 300 * time.Millisecond}
	c, env := open(t, script, graphclient.Options{Stall: time.Hour})
	if err := c.Ready(t.Context()); err != nil {
		t.Fatal(err)
	}
	for range 5 {
		if _, err := search(c, 10*time.Millisecond, "nothing"); !errors.Is(err, context.DeadlineExceeded) {
			t.Fatalf("got %v, want a missed deadline", err)
		}
	}
	if page, err := search(c, time.Minute, "Save"); err != nil || len(page.Nodes) != 1 {
		t.Errorf("the next call got %v, %v; want its own answer", page, err)
	}
	if n := len(env.Requests("start")); n != 1 {
		t.Errorf("started %d times, want 1", n)
	}
}

func TestRecoversFromEachFault(t *testing.T) {
	for _, fault := range []fakegraph.Fault{
		fakegraph.Hang, fakegraph.Deaf, fakegraph.Exit, fakegraph.DieMidReply, fakegraph.FloodStdout, fakegraph.FloodStderr,
		fakegraph.EndlessLine, fakegraph.NotJSON, fakegraph.WrongTypes, fakegraph.WrongColumns,
	} {
		t.Run(string(fault), func(t *testing.T) {
			t.Parallel()
			script := fakegraph.Script{Projects: []fakegraph.Project{shop}, On: "search_graph", Fault: fault, Stubborn: true, Grandchild: true}
			c, env := ready(t, script)
			if page, err := search(c, 300*time.Millisecond, "Save"); err == nil {
				t.Fatalf("got %v from a faulty server", page)
			}
			env.Eventually("the fault", func() bool { return len(env.Requests("search_graph")) > 0 })
			env.UseFake(fakegraph.Script{Projects: script.Projects})
			env.Eventually("an answer", func() bool {
				page, _ := search(c, 5*time.Second, "Save")
				return len(page.Nodes) == 1
			})
		})
	}
}

func TestServerThatStopsReadingBlocksNoWriter(t *testing.T) {
	c, _ := ready(t, fakegraph.Script{Projects: []fakegraph.Project{shop}, On: "search_graph", Fault: fakegraph.Deaf})
	for range 3 {
		// More than a pipe holds.
		if _, err := search(c, 50*time.Millisecond, strings.Repeat("x", 1<<20)); err == nil {
			t.Fatal("got an answer from a deaf server")
		}
	}
}

func TestConcurrentCallsAreNotMixed(t *testing.T) {
	p := fakegraph.Project{Name: "shop"}
	for i := range 50 {
		p.Nodes = append(p.Nodes, fakegraph.Node{Name: fmt.Sprintf("n%dx", i), File: "a.go"})
	}
	c, _ := ready(t, fakegraph.Script{Projects: []fakegraph.Project{p}})
	var wg sync.WaitGroup
	for _, n := range p.Nodes {
		wg.Go(func() {
			if page, err := search(c, time.Minute, n.Name); err != nil || len(page.Nodes) != 1 || page.Nodes[0].Name != n.Name {
				t.Errorf("%s: got %v, %v", n.Name, page, err)
			}
		})
	}
	wg.Wait()
}

func TestCloseLeavesNothing(t *testing.T) {
	before := goleak.IgnoreCurrent()
	c, env := ready(t, fakegraph.Script{Stubborn: true, Grandchild: true})
	c.Close()
	env.Eventually("the server's end", func() bool { return len(env.Processes()) == 0 })
	if _, err := c.Projects(t.Context()); !errors.Is(err, graphclient.ErrClosed) {
		t.Errorf("got %v, want ErrClosed", err)
	}
	goleak.VerifyNone(t, before)
}
