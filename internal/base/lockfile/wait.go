package lockfile

import (
	"context"
	"fmt"
	"os"
	"time"

	"github.com/gofrs/flock"
)

const tryEvery = 50 * time.Millisecond

// Wait takes the lock on a file, and calls waiting each time that it finds it held.
func Wait(ctx context.Context, name string, waiting func()) (unlock func(), err error) {
	lock := flock.New(name)
	for {
		if locked, err := Try(lock); err != nil {
			return nil, fmt.Errorf("cannot lock %s: %w", name, err)
		} else if locked {
			return func() {
				_ = os.Remove(name) // one that stays is only litter
				_ = lock.Close()
			}, nil
		}
		waiting()
		select {
		case <-time.After(tryEvery):
		case <-ctx.Done():
			return nil, fmt.Errorf("cannot lock %s: %w", name, ctx.Err())
		}
	}
}
