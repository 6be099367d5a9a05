package sidecar

import (
	"context"
	"errors"
	"fmt"
	"net"
	"os"
	"strconv"
	"time"

	"github.com/gofrs/flock"

	"graphside/internal/base/lockfile"
	"graphside/internal/base/paths"
	"graphside/internal/hook/wire"
)

// A sidecar that holds its lock and neither answers nor leaves in this time is frozen.
const frozenAfter = 4 * time.Second

var errRunning = errors.New("a sidecar is already running; end it with: augment stop")

// A claim is the sole right to serve at an address: its lock, and the socket that the lock guards.
type claim struct {
	address  wire.Address
	lock     *flock.Flock
	listener *net.UnixListener
	socket   os.FileInfo
}

func claimAddress(ctx context.Context, address wire.Address) (*claim, error) {
	if err := address.Prepare(); err != nil {
		return nil, err
	}
	lock, err := takeLock(ctx, address, func() bool { return tell(address, wire.Ping) })
	if err != nil {
		return nil, err
	}
	logCrashes(address.Dir)
	c := &claim{address: address, lock: lock}
	// With the lock held, any file at the socket's path was left by a sidecar that has ended.
	path := address.Socket()
	os.Remove(path)
	if c.listener, err = net.ListenUnix("unix", &net.UnixAddr{Name: path, Net: "unix"}); err == nil {
		c.listener.SetUnlinkOnClose(false)
		_ = os.Chmod(path, 0o600) // the directory is private in any case
		c.socket, err = os.Stat(path)
	}
	if err != nil {
		vacate(address, lock)
		return nil, err
	}
	_ = os.WriteFile(pidFile(address), []byte(strconv.Itoa(os.Getpid())), 0o600) // a full disk must not stop the service
	captureCrash(address)
	return c, nil
}

// held reports whether hooks can still reach this sidecar, and StopAll still find it.
func (c *claim) held() bool {
	info, err := os.Stat(c.address.Socket())
	return err == nil && os.SameFile(info, c.socket) && lockfile.Named(c.lock)
}

// release gives the address up.
func (c *claim) release() {
	endCapture()
	if !c.held() {
		c.lock.Close() // any files there now belong to the next sidecar
		return
	}
	c.address.Serving()
	vacate(c.address, c.lock)
}

// vacate removes a sidecar's files, and then lets go of its lock.
func vacate(address wire.Address, lock *flock.Flock) {
	os.Remove(address.Socket())
	os.Remove(crashFile(address))
	os.Remove(pidFile(address))
	os.Remove(address.Lock())
	lock.Close()
}

// pidFile holds the id of the lock's holder. Windows would not let others read it from the lock file.
func pidFile(address wire.Address) string { return address.Lock() + ".pid" }

// takeLock waits for the address's lock, and kills a holder that is frozen. It gives up
// when the holder is healthy.
func takeLock(ctx context.Context, address wire.Address, healthy func() bool) (*flock.Flock, error) {
	lock := flock.New(address.Lock(), flock.SetPermissions(0o600))
	holder, since := "", time.Now()
	for ctx.Err() == nil {
		locked, err := lockfile.Try(lock)
		if err != nil {
			return nil, err
		}
		if locked {
			os.Remove(pidFile(address))
			return lock, nil
		}
		if healthy() {
			return nil, errRunning
		}
		if pid, _ := os.ReadFile(pidFile(address)); string(pid) != holder {
			holder, since = string(pid), time.Now()
		}
		if time.Since(since) > frozenAfter {
			if err := kill(holder); err != nil || time.Since(since) > 2*frozenAfter {
				return nil, fmt.Errorf("%s is locked by a process that does not answer", address.Lock())
			}
		}
		time.Sleep(5 * time.Millisecond)
	}
	return nil, ctx.Err()
}

func kill(pid string) error {
	n, err := strconv.Atoi(pid)
	if err != nil || n <= 1 {
		return errors.New("no process id")
	}
	p, err := os.FindProcess(n)
	if err == nil {
		if err = p.Kill(); errors.Is(err, os.ErrProcessDone) {
			return nil
		}
	}
	return err
}

// tell sends a request without a body, and reports whether a reply came within a second.
func tell(address wire.Address, kind wire.Kind) bool {
	if paths.Trusted(address.Dir) != nil {
		return false
	}
	conn, err := net.DialTimeout("unix", address.Socket(), time.Second)
	if err != nil {
		return false
	}
	defer conn.Close()
	_ = conn.SetDeadline(time.Now().Add(time.Second))
	if wire.Write(conn, kind, nil) != nil {
		return false
	}
	_, _, err = wire.Read(conn, 0)
	return err == nil
}

// StopAll ends every sidecar of the state directory, whichever its build, and waits until
// they and their servers are gone. It returns how many there were.
func StopAll(ctx context.Context) (stopped int, err error) {
	for _, address := range wire.All() {
		if err := paths.Trusted(address.Dir); err != nil {
			return 0, err
		}
		running := false
		lock, lockErr := takeLock(ctx, address, func() bool {
			running = true
			tell(address, wire.Stop)
			return false
		})
		if lockErr != nil {
			err = errors.Join(err, lockErr)
			continue
		}
		logCrashes(address.Dir)
		address.Serving()
		vacate(address, lock)
		if running {
			stopped++
		}
	}
	return stopped, err
}
