//go:build linux

package faults_test

import (
	"os"
	"path/filepath"
	"strings"
	"syscall"
	"testing"

	"graphside/internal/testenv"
)

func TestRealCBM(t *testing.T) {
	t.Parallel()
	testenv.CBM(t)
	for name, fault := range map[string]func(r *rig, cbm string){
		"session killed": func(r *rig, _ string) { r.must(syscall.Kill(r.status().CBM.PID, syscall.SIGKILL)) },
		"daemon killed": func(r *rig, cbm string) {
			for pid, command := range r.Processes() {
				if strings.HasPrefix(command, cbm+" ") {
					r.must(syscall.Kill(pid, syscall.SIGKILL))
					return
				}
			}
			r.Fatalf("no daemon among %v", r.Processes())
		},
		"drained by its installer": func(r *rig, cbm string) {
			r.must(os.Mkdir(filepath.Join(r.Home, ".claude"), 0o700))
			// On a busy machine the installer gives up on any session, with or without a sidecar.
			for tries := 1; ; tries++ {
				out, err := r.Command(cbm, "install", "-y", "--force", "--skip-binary", "--clients=claude").CombinedOutput()
				if err == nil {
					return
				}
				if *long || tries == 5 || !strings.Contains(string(out), "could not be stopped safely") {
					r.Fatalf("the installer: %v\n%s", err, out)
				}
			}
		},
		"upgraded": func(r *rig, cbm string) {
			old := r.status().CBM.PID
			r.install(cbm)
			r.Eventually("the replaced CBM to be let go", func() bool { return r.Processes()[old] == "" })
		},
		"reindexing": func(r *rig, _ string) {
			done := make(chan struct{})
			go func() {
				defer close(done)
				r.Index(r.repo)
			}()
			for {
				select {
				case <-done:
					return
				default:
					r.search()
				}
			}
		},
		"project deleted": func(r *rig, cbm string) {
			r.Run(cbm, "cli", "delete_project", `{"project":"shop"}`)
			r.Eventually("silence", func() bool { return r.search() == "" })
			r.names("is not indexed")
			r.Index(r.repo)
		},
	} {
		for _, mirror := range []string{"on", "off"} {
			t.Run(name+"/mirror "+mirror, func(t *testing.T) {
				r := newRig(t)
				r.Set("AUGMENT_MIRROR", mirror)
				cbm := r.UseCBMAt(r.install(testenv.CBM(t)))
				r.Index(r.repo)
				r.Run("augment", "warm", "-C", r.repo)
				r.serves()
				fault(r, cbm)
				r.serves()

				// A mirror would answer without CBM, so an edit must be followed too.
				r.write(filepath.Join(r.repo, "store", "later.go"), "package store\n\nfunc SaveOrderLater() {}\n")
				r.Index(r.repo)
				r.Eventually("the new definition", func() bool {
					return strings.Contains(r.hook(r.shellEvent(r.repo, "grep -rl SaveOrder store", "store/later.go\n")), "store/later.go:3")
				})
			})
		}
	}
}

func TestAutoIndexGainsNoProjectsFromOurSessions(t *testing.T) {
	testenv.CBM(t)
	r := newRig(t)
	cbm := r.UseCBM()
	r.Index(r.repo)
	r.Run(cbm, "config", "set", "auto_index", "true")
	for range 3 {
		r.Run("augment", "warm", "-C", r.repo)
		r.Index(r.repo) // which leaves time for any other indexing to end
		r.Run("augment", "stop")
	}
	most := 1
	if os.Geteuid() == 0 { // who can list the directory that the sessions run in
		most++
	}
	if listed := r.Run(cbm, "cli", "list_projects"); strings.Count(listed, "root_path") > most {
		t.Errorf("CBM now has: %s", listed)
	}
}
