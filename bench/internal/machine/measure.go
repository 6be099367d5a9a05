package machine

import (
	"fmt"
	"os"
	"slices"
	"strings"
	"time"
)

// Memory reads one of a process's sizes, such as VmRSS, where Linux's /proc has it.
func Memory(pid int, field string) string {
	status, _ := os.ReadFile(fmt.Sprintf("/proc/%d/status", pid))
	_, rest, _ := strings.Cut(string(status), field+":")
	var kib int
	if _, err := fmt.Sscan(rest, &kib); err != nil {
		return "unknown"
	}
	return fmt.Sprintf("%d MB", kib*1024/1e6)
}

// Percentile returns the time that p in a hundred of the times are below.
func Percentile(times []time.Duration, p int) time.Duration {
	return slices.Sorted(slices.Values(times))[len(times)*p/100]
}
