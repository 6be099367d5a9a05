package index

import (
	"context"
	"fmt"
	"runtime"
	"slices"
	"sync"
	"sync/atomic"

	"golang.org/x/sync/errgroup"
)

// A task is one unit's part in a run.
type task struct {
	// wanted are its files to resolve.
	wanted []*source
	// importers counts the tasks that have yet to use its types.
	importers atomic.Int32
	imported  bool
	// after holds the tasks that must end first.
	after []*task
	done  chan struct{}
}

// checkAll has check go through the wanted files of each task, on all cores, after the types that they need and lack.
func checkAll[T any](ctx context.Context, c *checker, tasks map[*unit]*task, check func(*unit, []*source) []T, progress func(string)) (results []T) {
	cores := make(chan struct{}, runtime.GOMAXPROCS(0))
	var mu sync.Mutex
	var all sync.WaitGroup
	var finished atomic.Int32
	for u, t := range tasks {
		all.Go(func() {
			defer close(t.done)
			for _, earlier := range t.after {
				<-earlier.done
			}
			cores <- struct{}{}
			defer func() { <-cores }()
			if ctx.Err() != nil {
				return
			}
			var found []T
			if len(t.wanted) > 0 {
				found = check(u, t.wanted)
			}
			if t.imported && u.types == nil {
				c.checkOutlines(u)
			} else {
				c.release(u, tasks)
			}
			progress(fmt.Sprintf("type-checked %d of %d packages", finished.Add(1), len(tasks)))
			mu.Lock()
			defer mu.Unlock()
			results = append(results, found...)
		})
	}
	all.Wait()
	return results
}

// release is for a unit that needs its imports no longer. A variant's types go with their last importer.
func (c *checker) release(u *unit, tasks map[*unit]*task) {
	for _, dep := range u.imports {
		if dep.variant && tasks[dep] != nil && tasks[dep].importers.Add(-1) == 0 {
			c.forget(dep)
			c.release(dep, tasks)
		}
	}
}

func (p *plan) tasks(wanted []*source) map[*unit]*task {
	tasks := map[*unit]*task{}
	var need func(u *unit) *task
	need = func(u *unit) *task {
		if tasks[u] == nil {
			t := &task{done: make(chan struct{})}
			tasks[u] = t
			for _, dep := range u.imports {
				if dep.types == nil {
					earlier := need(dep)
					earlier.importers.Add(1)
					earlier.imported, t.after = true, append(t.after, earlier)
				}
			}
		}
		return tasks[u]
	}
	for _, s := range wanted {
		t := need(p.home[s])
		t.wanted = append(t.wanted, s)
	}
	// A package's tests go after the package, which gives its files their outlines as it parses them.
	for u, t := range tasks {
		if plain := p.home[u.files[0]]; plain != u && tasks[plain] != nil && slices.ContainsFunc(t.wanted, (*source).isTest) {
			t.after = append(t.after, tasks[plain])
		}
	}
	return tasks
}

// inParallel calls do with each number below n, on all cores.
func inParallel(n int, do func(i int)) {
	var group errgroup.Group
	group.SetLimit(runtime.GOMAXPROCS(0))
	for i := range n {
		group.Go(func() error {
			do(i)
			return nil
		})
	}
	_ = group.Wait() // None fails.
}
