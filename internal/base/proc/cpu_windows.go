package proc

import (
	"syscall"
	"time"
)

// CPUTime is the processor time that this process has used.
func CPUTime() (total time.Duration) {
	var created, exited, kernel, user syscall.Filetime
	self, _ := syscall.GetCurrentProcess() // Neither call fails for the process itself.
	_ = syscall.GetProcessTimes(self, &created, &exited, &kernel, &user)
	for _, t := range []syscall.Filetime{kernel, user} {
		total += time.Duration(int64(t.HighDateTime)<<32|int64(t.LowDateTime)) * 100
	}
	return total
}
