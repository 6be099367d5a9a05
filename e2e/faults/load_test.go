//go:build linux

package faults_test

import (
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"sync/atomic"
	"testing"
	"time"
)

type usage struct{ megabytes, peakMB, descriptors, goroutines int }

func (r *rig) measure(pid int) (u usage) {
	r.Helper()
	status, err := os.ReadFile(fmt.Sprintf("/proc/%d/status", pid))
	r.must(err)
	for field, into := range map[string]*int{"VmRSS:": &u.megabytes, "VmHWM:": &u.peakMB} {
		_, rest, _ := strings.Cut(string(status), field)
		_, err := fmt.Sscan(rest, into)
		r.must(err)
		*into /= 1024
	}
	open, err := os.ReadDir(fmt.Sprintf("/proc/%d/fd", pid))
	r.must(err)
	u.descriptors = len(open)
	return u
}

// TestLoad sends events from 32 clients over 20 projects while their files change.
func TestLoad(t *testing.T) {
	t.Run("builtin", func(t *testing.T) { runLoad(newRig(t), false) })
	if *long {
		t.Run("cbm", func(t *testing.T) { runLoad(newRig(t), true) })
	}
}

func runLoad(r *rig, onCBM bool) {
	const clients, projects, laps = 32, 20, 5
	events := 2000
	if *long {
		events = 100_000
	} else {
		// With time enough, every search must get its block, however busy the machine is.
		r.Set("AUGMENT_DEADLINE", "1m")
	}
	var roots []string
	for i := range projects {
		root := fmt.Sprint(r.repo, i)
		r.must(os.Rename(r.Sample(), root))
		if roots = append(roots, root); onCBM {
			r.Index(root)
		}
	}
	for _, r.repo = range roots {
		r.Run("augment", "warm", "-C", r.repo)
	}
	sidecar := r.status().Sidecar.PID

	var searches, blocks atomic.Int64
	send := func(n int64) {
		root := roots[n%projects]
		switch n / projects % 5 {
		case 0:
			r.silent(r.shellEvent(root, "go test ./... | grep SaveOrder", "ok\n"))
		case 1:
			r.hook(r.shellEvent(root, "cat store/edited.go", "package store\n"))
		default:
			if searches.Add(1); strings.Contains(r.hook(r.searchEvent(root)), "store/store.go:13-19") {
				blocks.Add(1)
			}
		}
		if n%41 == 0 {
			r.must(os.WriteFile(filepath.Join(root, "store", "edited.go"), fmt.Appendf(nil, "package store\n\nfunc edit%d() {}\n", n), 0o600))
		}
	}
	var first usage
	var sent atomic.Int64
	for lap := 1; lap <= laps; lap++ {
		began := time.Now()
		atOnce(clients, func(int) {
			for n := sent.Add(1); n <= int64(lap*events/laps); n = sent.Add(1) {
				send(n)
			}
		})
		sent.Store(int64(lap * events / laps))
		took, s := time.Since(began), r.status()
		now := r.measure(sidecar)
		now.goroutines = s.Sidecar.Goroutines
		r.Logf("%d events, %v: %+v, %d bytes of mirrors", sent.Load(), took.Round(time.Millisecond), now, s.MirrorBytes)
		if lap == 1 {
			first = now
		}
		// A rebuild or load that is under way holds a few descriptors and goroutines.
		if now.megabytes > first.megabytes+20 || now.descriptors > first.descriptors+30 || now.goroutines > first.goroutines+60 {
			r.Errorf("the sidecar grew from %+v to %+v", first, now)
		}
	}
	r.Logf("%d of %d searches got their block", blocks.Load(), searches.Load())
	want := searches.Load()
	if *long {
		want = want * 99 / 100
	}
	if blocks.Load() < want {
		r.Errorf("%d searches got their block, want at least %d", blocks.Load(), want)
	}
	if !*long { // the long run outgrows the log
		r.Eventually("the last event's line", func() bool { return r.status().Counters.Events >= events })
		if c := r.status().Counters; c.Events != events || c.Appends < int(want) {
			r.Errorf("status counts %+v, want %d events and at least %d appends", c, events, want)
		}
	}
}
