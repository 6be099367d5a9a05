//go:build !linux

package watch

// No other system reports changes in step with them, so there is never a kernel.
type kernel struct{}

// New returns nil.
func New() *Watcher { return nil }

// Close has nothing to end.
func (*Watcher) Close() {}

func (*kernel) add(string) (id int32, refused bool) { return -1, true }
func (*kernel) remove(int32)                        {}
func (*kernel) read(func(event))                    {}
