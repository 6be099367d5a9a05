package main

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"time"

	"graphside/bench/internal/machine"
	"graphside/internal/sidecar/status"
)

// The sidecar answers first, and has handed memory back after this long.
const settle = 3 * time.Second

// restart starts a sidecar on the built-in graph with nothing cached, and returns its id.
func (b *bench) restart(ctx context.Context) (pid int, err error) {
	if _, err := machine.Output(b.Augment(ctx, "stop")); err != nil {
		return 0, err
	}
	if err := os.RemoveAll(b.Cache().Dir); err != nil {
		return 0, err
	}
	s, err := b.status(ctx)
	if err != nil || s.Sidecar == nil {
		return 0, errors.Join(errors.New("status names no sidecar"), err)
	}
	return s.Sidecar.PID, nil
}

// status asks from the home directory, which starts no graph.
func (b *bench) status(ctx context.Context) (s status.Status, err error) {
	out, err := machine.Output(b.Augment(ctx, "status", "--json", "-C", b.Path("HOME")))
	return s, errors.Join(err, json.Unmarshal([]byte(out), &s))
}

// resident returns the megabytes of a process and all its descendants, and their number.
// It needs Linux's /proc.
func resident(pid int) (megabytes float64, processes int) {
	var size, pages int
	statm, _ := os.ReadFile(fmt.Sprintf("/proc/%d/statm", pid))
	if _, err := fmt.Sscan(string(statm), &size, &pages); err != nil {
		return 0, 0
	}
	megabytes, processes = float64(pages*os.Getpagesize())/1e6, 1
	lists, _ := filepath.Glob(fmt.Sprintf("/proc/%d/task/*/children", pid))
	for _, list := range lists {
		children, _ := os.ReadFile(list)
		for child := range strings.FieldsSeq(string(children)) {
			if _, err := fmt.Sscan(child, &pid); err == nil {
				more, n := resident(pid)
				megabytes, processes = megabytes+more, processes+n
			}
		}
	}
	return megabytes, processes
}

// peakDuring returns the most that a process and its descendants held together while work ran.
func peakDuring(pid int, work func() error) (megabytes float64, err error) {
	done := make(chan error)
	go func() { done <- work() }()
	for tick := time.Tick(10 * time.Millisecond); ; {
		now, _ := resident(pid)
		megabytes = max(megabytes, now)
		select {
		case <-tick:
		case err := <-done:
			return megabytes, err
		}
	}
}
