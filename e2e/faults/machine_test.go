//go:build linux

package faults_test

import (
	"io/fs"
	"os"
	"path/filepath"
	"runtime"
	"strings"
	"syscall"
	"testing"
	"unsafe"

	"golang.org/x/sys/unix"

	"graphside/internal/testenv"
)

// inDirectory returns a hook that runs in dir, after a shell command.
func (r *rig) inDirectory(dir, first string) []string {
	hook := filepath.Join(testenv.Bin(r), "augment-hook")
	return []string{"/bin/sh", "-c", `cd "$1" && eval "$2" && exec "$0" "$3"`, hook, dir, first}
}

func TestOddMachines(t *testing.T) {
	t.Parallel()
	for name, prepare := range map[string]func(*rig){
		"no HOME":        func(r *rig) { r.Set("HOME", "") },
		"no TMPDIR":      func(r *rig) { r.Set("TMPDIR", filepath.Join(r.Root, "absent")) },
		"long state":     func(r *rig) { r.Set("AUGMENT_STATE_DIR", filepath.Join(r.State, strings.Repeat("long 中文", 20))) },
		"open state":     func(r *rig) { r.must(os.Chmod(r.State, 0o777)) },
		"deleted cwd":    func(r *rig) { r.hookProgram = r.inDirectory(r.Root, "mkdir gone && cd gone && rmdir ../gone") },
		"no stderr":      func(r *rig) { r.hookProgram = r.inDirectory(r.Root, "exec 2>&-") },
		"lax umask":      func(r *rig) { r.hookProgram = r.inDirectory(r.Root, "umask 0") },
		"wrong deadline": func(r *rig) { r.Set("AUGMENT_DEADLINE", "soon") },
	} {
		t.Run(name, func(t *testing.T) {
			r := newRig(t)
			prepare(r)
			r.serves()
			r.Run("augment", "warm", "-C", r.repo)
			r.must(filepath.Walk(r.State, func(path string, info fs.FileInfo, err error) error {
				if err == nil && info.Mode().Perm()&0o077 != 0 {
					t.Errorf("%s has mode %v", path, info.Mode())
				}
				return nil // a draft may be gone by now
			}))
		})
	}
}

// mountState makes the state directory a small file system of its own.
func (r *rig) mountState() {
	if err := unix.Mount("tmpfs", r.State, "tmpfs", 0, "size=256k,mode=700"); err != nil {
		r.Skipf("needs the right to mount: %v", err)
	}
	r.Cleanup(func() {
		r.Run("augment", "stop")
		r.must(unix.Unmount(r.State, unix.MNT_DETACH))
	})
}

func TestFullStateDirectory(t *testing.T) {
	r := newRig(t)
	r.mountState()
	filler := filepath.Join(r.State, "filler")
	if os.WriteFile(filler, make([]byte, 1<<20), 0o600) == nil {
		t.Fatal("the directory is not full")
	}
	r.serves()
	r.names("no space left")
	r.must(os.Remove(filler))
	r.serves()
	r.Eventually("the log", func() bool { return strings.Contains(r.log(), "appended") })
}

func TestReadOnlyStateDirectory(t *testing.T) {
	r := newRig(t)
	lock := func(on bool) error { return os.Chmod(r.State, map[bool]fs.FileMode{true: 0o500, false: 0o700}[on]) }
	if os.Geteuid() == 0 { // whom modes do not bind
		r.mountState()
		lock = func(on bool) error {
			return unix.Mount("", r.State, "", unix.MS_REMOUNT|map[bool]uintptr{true: unix.MS_RDONLY}[on], "")
		}
	}
	r.must(lock(true))
	r.silent(r.searchEvent(r.repo))
	r.names("nothing can be logged or cached")
	r.contains(r.grep("SaveOrder"), "store/store.go:13-19")
	r.must(lock(false))
	r.serves()
}

func TestAnotherUsersFilesAreRefused(t *testing.T) {
	t.Parallel()
	if os.Geteuid() != 0 {
		t.Skip("needs root, to give files away")
	}
	const nobody = 65534
	for name, target := range map[string]func(*rig) string{
		"directory": func(r *rig) string { return r.State },
		"socket":    func(r *rig) string { return r.stateFiles("*.sock")[0] },
	} {
		t.Run(name, func(t *testing.T) {
			r := newRig(t)
			r.serves()
			path := target(r)
			r.must(os.Chown(path, nobody, nobody))
			r.silent(r.searchEvent(r.repo))
			r.names("belongs to another user")
			r.must(os.Chown(path, 0, 0))
			r.serves()
		})
	}
}

func TestSandboxWithoutSockets(t *testing.T) {
	r := newRig(t)
	r.Run("augment", "warm", "-C", r.repo)
	sidecar := r.status().Sidecar.PID
	self, err := os.Executable()
	r.must(err)
	augment := filepath.Join(testenv.Bin(t), "augment")

	r.hookProgram = []string{self, sandboxArgument, augment + "-hook"}
	r.silent(r.searchEvent(r.repo))
	r.contains(r.Run(self, sandboxArgument, augment, "callers", "-C", r.repo, "SaveOrder"), "checkout cmd/shop/main.go:5")
	r.contains(r.Run(self, sandboxArgument, augment, "status", "-C", r.repo), "operation not permitted")
	if now := r.status().Sidecar.PID; now != sidecar {
		t.Errorf("the sidecar outside was %d, and is now %d", sidecar, now)
	}
}

const sandboxArgument = "without-sockets"

// sandboxIfAsked turns this process into the program in its arguments, with socket(2) refused.
func sandboxIfAsked() {
	if len(os.Args) < 3 || os.Args[1] != sandboxArgument {
		return
	}
	runtime.LockOSThread()
	filter := []unix.SockFilter{
		{Code: unix.BPF_LD | unix.BPF_W | unix.BPF_ABS}, // the call's number
		{Code: unix.BPF_JMP | unix.BPF_JEQ | unix.BPF_K, K: unix.SYS_SOCKET, Jf: 1},
		{Code: unix.BPF_RET | unix.BPF_K, K: unix.SECCOMP_RET_ERRNO | uint32(unix.EPERM)},
		{Code: unix.BPF_RET | unix.BPF_K, K: unix.SECCOMP_RET_ALLOW},
	}
	program := unix.SockFprog{Len: uint16(len(filter)), Filter: &filter[0]}
	if err := unix.Prctl(unix.PR_SET_NO_NEW_PRIVS, 1, 0, 0, 0); err != nil {
		panic(err)
	}
	if _, _, errno := unix.Syscall(unix.SYS_PRCTL, unix.PR_SET_SECCOMP, unix.SECCOMP_MODE_FILTER, uintptr(unsafe.Pointer(&program))); errno != 0 {
		panic(errno)
	}
	panic(syscall.Exec(os.Args[2], os.Args[2:], os.Environ()))
}
