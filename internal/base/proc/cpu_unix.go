//go:build unix

package proc

import (
	"syscall"
	"time"
)

// CPUTime is the processor time that this process and its finished children have used.
func CPUTime() (total time.Duration) {
	for _, who := range []int{syscall.RUSAGE_SELF, syscall.RUSAGE_CHILDREN} {
		var usage syscall.Rusage
		_ = syscall.Getrusage(who, &usage) // It fails only for a bad argument.
		total += time.Duration(usage.Utime.Nano() + usage.Stime.Nano())
	}
	return total
}
