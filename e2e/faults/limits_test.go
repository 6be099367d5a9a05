//go:build linux

package faults_test

import (
	"bytes"
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"graphside/internal/hook/wire"
	"graphside/internal/testenv/fakegraph"
)

const savedLine = "store/store.go:13:func (s *Store) SaveOrder(id string) error {\n"

func TestInputThatIsNoEvent(t *testing.T) {
	r := newRig(t)
	r.serves()
	event := r.searchEvent(r.repo)
	for _, payload := range [][]byte{
		nil, []byte("null"), []byte("[]"), []byte("\x00\xff\xfe"), event[:len(event)/2],
		bytes.Repeat([]byte("["), 1<<20), []byte(`{"hook_event_name":7}`),
	} {
		r.silent(payload)
	}
	r.Eventually("the log", func() bool { return strings.Contains(r.log(), "bad-event") })
	r.names("claude's last event")
	r.serves()
}

func TestInputThatNeverEnds(t *testing.T) {
	r := newRig(t)
	for _, source := range []string{"exec </dev/zero", "mkfifo pipe && exec <>pipe"} {
		r.hookProgram = r.inDirectory(r.Root, source)
		r.silent(nil)
	}
	r.names("missed the deadline")
	r.contains(r.log(), "the event did not end")
}

func TestPastALimitComesSilence(t *testing.T) {
	r := newRig(t)
	r.serves()
	sidecar := r.status().Sidecar.PID
	for _, command := range []string{
		"grep -rn SaveOrder" + strings.Repeat("x", 5000) + " store",
		"grep -rn SaveOrder store #" + strings.Repeat("x", 1<<20),
		strings.Repeat("( ", 3000) + "grep -rn SaveOrder store" + strings.Repeat(" )", 3000),
	} {
		r.hook(r.shellEvent(r.repo, command, ""))
	}
	r.silent(r.shellEvent(r.repo, "grep -rn SaveOrder store", strings.Repeat(savedLine, 1+wire.MaxEventBytes/len(savedLine))))
	if s := r.status(); s.Counters.Appends != 1 || s.Sidecar.PID != sidecar {
		t.Errorf("%d blocks were appended, and the sidecar went from %d to %d", s.Counters.Appends, sidecar, s.Sidecar.PID)
	}
	if peak := r.measure(sidecar).peakMB; peak > 100 {
		t.Errorf("the sidecar grew to %d MB", peak)
	}

	r.Set("AUGMENT_DEADLINE", "1m")
	r.contains(r.hook(r.shellEvent(r.repo, "grep -rn SaveOrder store", strings.Repeat(savedLine, 100_000))), "store/store.go:13-19")
}

// manyProjects scripts n projects, and returns their roots.
func (r *rig) manyProjects(n int) (roots []string) {
	var script fakegraph.Script
	for i := range n {
		p := r.healthy().Projects[0]
		p.Name, p.Root = fmt.Sprint(i), filepath.Join(r.Root, fmt.Sprint("project", i))
		r.must(os.Mkdir(p.Root, 0o700))
		script.Projects, roots = append(script.Projects, p), append(roots, p.Root)
	}
	r.Set("AUGMENT_MIRROR", "off")
	r.UseFake(script)
	return roots
}

func TestProjectsHeldAreBounded(t *testing.T) {
	r := newRig(t)
	for _, r.repo = range r.manyProjects(40) {
		r.serves()
	}
	if held := r.status().Projects; held != 32 {
		t.Errorf("%d projects are held", held)
	}
}

// BenchmarkTenfold shows how a hook's cost grows with its job. The middle size of each is
// ten times the first, which is usual.
func BenchmarkTenfold(b *testing.B) {
	for _, job := range []struct {
		name  string
		usual int
		event func(r *rig, n int) []byte
	}{
		{"hits", 100, func(r *rig, n int) []byte {
			return r.shellEvent(r.repo, "grep -rn SaveOrder store", strings.Repeat(savedLine, n))
		}},
		{"pattern bytes", 40, func(r *rig, n int) []byte {
			return r.shellEvent(r.repo, "grep -rnE 'SaveOrder"+strings.Repeat(`\s*`, n/3-3)+"' store", savedLine)
		}},
		{"nesting", 2, func(r *rig, n int) []byte {
			return r.shellEvent(r.repo, strings.Repeat("( ", n)+"grep -rn SaveOrder store"+strings.Repeat(" )", n), savedLine)
		}},
		{"reply rows", 5, func(r *rig, n int) []byte {
			script := r.crowded()
			script.Projects[0].Nodes = script.Projects[0].Nodes[:n]
			r.Set("AUGMENT_MIRROR", "off")
			r.UseFake(script)
			return r.shellEvent(r.repo, "grep -rlE 'SaveOrder|task' store", "store/store.go\n")
		}},
		{"projects", 5, func(r *rig, n int) []byte {
			r.repo = r.manyProjects(n)[n-1]
			return r.searchEvent(r.repo)
		}},
	} {
		for _, n := range []int{job.usual, 10 * job.usual, 100 * job.usual} {
			b.Run(fmt.Sprint(job.name, "/", n), func(b *testing.B) {
				r := newRig(b)
				event := bytes.Replace(job.event(r, n), []byte(`"session_id":"1"`), []byte(`"session_id":""`), 1)
				r.Run("augment", "warm", "-C", r.repo)
				for b.Loop() {
					if r.hook(event) == "" {
						b.Fatal("no block")
					}
				}
			})
		}
	}
}
