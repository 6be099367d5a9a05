package wire

import (
	"errors"
	"io"
	"io/fs"
	"os"
	"path/filepath"
	"strings"
	"time"

	"graphside/internal/base/paths"
)

const (
	// A sidecar that is not listening this long after its start counts as having failed.
	startLimit = time.Second
	maxPause   = 30 * time.Second
)

// errHeldBack says that recent starts have failed, so no other is tried for now.
var errHeldBack = errors.New("the sidecar failed to start a moment ago")

// Connect reaches the sidecar, and starts it when there is none. It gives up at until.
func (a Address) Connect(augment string, until time.Time) (io.ReadWriteCloser, error) {
	conn, err := a.Dial()
	if !absent(err) {
		return conn, err
	}
	if err := a.Revive(augment); err != nil {
		return nil, err
	}
	for pause := time.Millisecond; absent(err) && time.Until(until) > pause; pause = min(2*pause, 8*time.Millisecond) {
		time.Sleep(pause)
		conn, err = a.Dial()
	}
	return conn, err
}

// Revive starts a sidecar, unless another hook has just done so. The size of a marker
// file counts the starts that failed, and each doubles the pause before the next.
func (a Address) Revive(augment string) error {
	if err := a.Prepare(); err != nil {
		return err
	}
	marker := a.file(".start")
	f, err := os.OpenFile(marker, os.O_WRONLY|os.O_CREATE|os.O_EXCL, 0o600)
	if err == nil {
		f.Close()
	} else if errors.Is(err, fs.ErrExist) {
		var info fs.FileInfo
		if info, err = os.Stat(marker); err != nil {
			return nil // the sidecar has just come up
		}
		age := time.Since(info.ModTime()).Abs()
		if age < startLimit {
			return nil
		}
		if age < min(startLimit<<min(info.Size(), 8), maxPause) {
			return errHeldBack
		}
		err = os.Truncate(marker, info.Size()+1)
	}
	if err != nil {
		return err
	}
	p, err := a.Start(augment)
	if err != nil {
		return err
	}
	return p.Release()
}

// Serving notes that the sidecar answers, so that the next start need not be held back.
func (a Address) Serving() { os.Remove(a.file(".start")) }

// Start runs the sidecar detached, with none of this process's descriptors, because a harness
// waits until every holder of the hook's pipes has closed them.
func (a Address) Start(augment string) (*os.Process, error) {
	null, err := os.OpenFile(os.DevNull, os.O_RDWR, 0)
	if err != nil {
		return nil, err
	}
	defer null.Close()
	env := []string{"AUGMENT_STATE_DIR=" + a.Dir}
	// The sidecar runs outside the checkout, so it could not tell which entries are the checkout's.
	if dirs := paths.SearchPath(); len(dirs) > 0 {
		env = append(env, "PATH="+strings.Join(dirs, string(filepath.ListSeparator)))
	}
	for _, v := range os.Environ() {
		if name, _, _ := strings.Cut(v, "="); name != "AUGMENT_STATE_DIR" && !strings.EqualFold(name, "PATH") {
			env = append(env, v)
		}
	}
	return os.StartProcess(augment, []string{augment, "serve"}, &os.ProcAttr{
		Dir: a.Dir, Env: env, Files: []*os.File{null, null, null}, Sys: detach(),
	})
}

// Prepare makes the state directory and the socket's, private to the user.
func (a Address) Prepare() error {
	if err := paths.MakePrivate(a.Dir); err != nil {
		return err
	}
	return paths.MakePrivate(filepath.Dir(a.Socket()))
}
