//go:build linux

package faults_test

import (
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"sync"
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

// A load is searches, reads and edits in three languages, from 32 clients.
type load struct {
	repositories, events int
	onCBM                bool
}

// Up to this many repositories, each project's build has room to stay, and no edit waits for another.
const fewRepositories = 2

func TestLoad(t *testing.T) {
	events := 2000
	if *long {
		events = 100_000
		t.Run("cbm", func(t *testing.T) { load{9, events, true}.run(newRig(t)) })
	}
	t.Run("builtin", func(t *testing.T) { load{9, events, false}.run(newRig(t)) })
	t.Run("few", func(t *testing.T) { load{fewRepositories, events / 5, false}.run(newRig(t)) })
}

func (load load) run(r *rig) {
	const clients, laps = 32, 5
	repositories, events := load.repositories, load.events
	if !*long {
		// With time enough, every search must get its block, however busy the machine is.
		r.Set("AUGMENT_DEADLINE", "1m")
		if repositories > fewRepositories {
			r.editDeadline = "1s" // an edit may have to wait for a build's rest
		}
	}
	var roots []string
	for i := range repositories {
		root := fmt.Sprint(r.repo, i)
		r.must(os.Rename(r.Sample(), root))
		r.useAllLanguages(root)
		if roots = append(roots, root); load.onCBM {
			r.Index(root)
		}
	}
	for _, r.repo = range roots {
		r.Run("augment", "warm", "-C", r.repo)
	}
	sidecar := r.status().Sidecar.PID

	var searches, blocks, breaks, warnings atomic.Int64
	editors := make([]struct {
		sync.Mutex
		edits int
	}, repositories*len(languages))
	send := func(n int64) {
		project := int(n) % len(editors)
		root, l := roots[project%repositories], languages[project/repositories]
		switch int(n) / len(editors) % 10 {
		case 0:
			r.silent(r.shellEvent(root, "go test ./... | grep SaveOrder", "ok\n"))
		case 1, 2:
			r.hook(r.shellEvent(root, "cat "+l.user, l.userText))
		case 3:
			editor := &editors[project]
			editor.Lock()
			defer editor.Unlock()
			editor.edits++
			breaking := editor.edits%2 == 1
			if breaking {
				breaks.Add(1)
			}
			if r.edit(root, l, breaking) {
				warnings.Add(1)
			}
		default:
			if searches.Add(1); r.finds(root, l) {
				blocks.Add(1)
			}
		}
		if n%41 == 0 { // as from an editor, which sends no event
			r.must(os.WriteFile(filepath.Join(root, "store", "other.go"), fmt.Appendf(nil, "package store\n\nfunc other%d() {}\n", n), 0o600))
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
		// A rebuild or load that is under way holds a few descriptors and goroutines, and an editor may be owed two verdicts.
		if now.megabytes > first.megabytes+20 || now.descriptors > first.descriptors+30 || now.goroutines > first.goroutines+60+2*len(editors) {
			r.Errorf("the sidecar grew from %+v to %+v", first, now)
		}
	}
	r.Logf("%d of %d searches got their block", blocks.Load(), searches.Load())
	r.Logf("%d of %d breaking edits got their warning at once", warnings.Load(), breaks.Load())
	if repositories <= fewRepositories && (warnings.Load() == 0 || !*long && warnings.Load() < breaks.Load()) {
		r.Error("too few edits got their warning")
	}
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
