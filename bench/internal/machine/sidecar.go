package machine

import (
	"context"
	"encoding/json"
	"errors"
	"os"
	"time"

	"graphside/internal/sidecar/status"
)

// Settle is how long after its answer a sidecar has handed memory back.
const Settle = 3 * time.Second

// Restart starts a sidecar with nothing cached, and returns its id.
func (m *Machine) Restart(ctx context.Context) (pid int, err error) {
	if _, err := Output(m.Augment(ctx, "stop")); err != nil {
		return 0, err
	}
	if err := os.RemoveAll(m.Cache().Dir); err != nil {
		return 0, err
	}
	s, err := m.Status(ctx)
	if err != nil || s.Sidecar == nil {
		return 0, errors.Join(errors.New("status names no sidecar"), err)
	}
	return s.Sidecar.PID, nil
}

// Status asks from the home directory, which starts no graph.
func (m *Machine) Status(ctx context.Context) (s status.Status, err error) {
	out, err := Output(m.Augment(ctx, "status", "--json", "-C", m.Path("HOME")))
	return s, errors.Join(err, json.Unmarshal([]byte(out), &s))
}

// Warm returns how long the sidecar takes to have the mirrors of a directory ready.
func (m *Machine) Warm(ctx context.Context, dir string) (time.Duration, error) {
	began := time.Now()
	_, err := Output(m.Augment(ctx, "warm", "-C", dir))
	return time.Since(began), err
}
