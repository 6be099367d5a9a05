//go:build linux

package faults_test

import (
	"math/rand/v2"
	"syscall"
	"testing"
	"time"
)

// forEachBuild runs a test for each built-in graph, once that is in service. builds lists the builds' processes.
func forEachBuild(t *testing.T, test func(r *rig, l language, builds func() []int)) {
	t.Parallel()
	for _, l := range languages {
		t.Run(l.name, func(t *testing.T) {
			r := newRig(t)
			r.useAllLanguages(r.repo)
			r.servesFully(l)
			builds := func() []int { return r.running(" " + r.repo) }
			if len(builds()) == 0 {
				t.Fatalf("no build stayed to follow the edits: %v", r.Processes())
			}
			test(r, l, builds)
		})
	}
}

func TestBuildKilledWhileItChecksEdits(t *testing.T) {
	forEachBuild(t, func(r *rig, l language, builds func() []int) {
		random, kills := rand.New(rand.NewPCG(1, 1)), 2
		if *long {
			kills = 20
		}
		for n := range kills {
			pause := time.Duration(random.IntN(20)) * time.Millisecond
			atOnce(2, func(i int) {
				if i == 0 {
					r.edit(r.repo, l, n%2 == 1)
				} else {
					time.Sleep(pause)
					signal(builds(), syscall.SIGKILL)
				}
			})
			r.Eventually("a block from the graph that was built", func() bool { return r.finds(r.repo, l) })
		}
		r.servesFully(l)
	})
}

func TestFrozenBuildHoldsUpNoSearch(t *testing.T) {
	forEachBuild(t, func(r *rig, l language, builds func() []int) {
		frozen := builds()
		signal(frozen, syscall.SIGSTOP)
		r.edit(r.repo, l, false)
		r.edit(r.repo, l, true)
		r.Eventually("a block from the graph that was built", func() bool { return r.finds(r.repo, l) })
		signal(frozen, syscall.SIGCONT)
		r.servesFully(l)
	})
}
