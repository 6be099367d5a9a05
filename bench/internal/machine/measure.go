package machine

import (
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"time"
)

// Megabytes reads one of a process's sizes, such as VmRSS. It is zero without Linux's /proc.
func Megabytes(pid int, field string) float64 {
	status, _ := os.ReadFile(fmt.Sprintf("/proc/%d/status", pid))
	_, rest, _ := strings.Cut(string(status), field+":")
	var kib float64
	_, _ = fmt.Sscan(rest, &kib) // a process that has ended has no size
	return kib * 1024 / 1e6
}

// Memory is Megabytes for a report.
func Memory(pid int, field string) string {
	if megabytes := Megabytes(pid, field); megabytes > 0 {
		return fmt.Sprintf("%.0f MB", megabytes)
	}
	return "unknown"
}

// Descendants returns the processes below one. It needs Linux's /proc.
func Descendants(pid int) (all []int) {
	lists, _ := filepath.Glob(fmt.Sprintf("/proc/%d/task/*/children", pid))
	for _, list := range lists {
		children, _ := os.ReadFile(list)
		for child := range strings.FieldsSeq(string(children)) {
			if _, err := fmt.Sscan(child, &pid); err == nil {
				all = append(append(all, pid), Descendants(pid)...)
			}
		}
	}
	return all
}

// Resident returns the megabytes of a process and all its descendants, and their number.
func Resident(pid int) (megabytes float64, processes int) {
	for _, pid := range append(Descendants(pid), pid) {
		if size := Megabytes(pid, "VmRSS"); size > 0 {
			megabytes, processes = megabytes+size, processes+1
		}
	}
	return megabytes, processes
}

// PeakDuring returns the highest of the samples that it takes every 10 ms while work runs, and once after.
func PeakDuring(sample func() float64, work func() error) (peak float64, err error) {
	done := make(chan error)
	go func() { done <- work() }()
	for tick := time.Tick(10 * time.Millisecond); ; {
		select {
		case <-tick:
			peak = max(peak, sample())
		case err := <-done:
			return max(peak, sample()), err
		}
	}
}

// Percentile returns the time that p in a hundred of the times are below.
func Percentile(times []time.Duration, p int) time.Duration {
	return slices.Sorted(slices.Values(times))[len(times)*p/100]
}
