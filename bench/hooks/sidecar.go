package main

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"strconv"
	"strings"
	"time"

	"graphside/bench/internal/machine"
	"graphside/internal/sidecar/status"
)

// coldStarts measures a new sidecar on each corpus alone. CBM's daemon is running.
func (b *bench) coldStarts(ctx context.Context, t table) error {
	t.row("corpus", "sidecar", "first block ms", "at its best ms", "memory", "peak")
	for _, c := range b.corpora {
		e, err := c.grep(ctx)
		if err != nil {
			return err
		}
		for _, start := range []struct {
			name string
			env  []string
		}{{"live only", []string{liveOnly}}, {"nothing cached", nil}, {"mirror cached", nil}} {
			if _, err := machine.Output(b.Augment(ctx, "stop")); err != nil {
				return err
			}
			for _, p := range b.Cache().List() {
				if p.Root == c.root && start.name == "nothing cached" {
					b.Cache().Remove(p)
				}
			}
			began := time.Now()
			for block := ""; block == ""; time.Sleep(2 * time.Millisecond) {
				if block, _, err = b.hook(e, b.newSession(), start.env...); err != nil || ctx.Err() != nil || time.Since(began) > time.Minute {
					return errors.Join(errors.New("no block came"), err)
				}
			}
			first := time.Since(began)
			if err := b.warm(ctx, c, start.env...); err != nil {
				return err
			}
			best := time.Since(began)
			pid, err := b.use(ctx, e, start.env...)
			if err != nil {
				return err
			}
			t.row(c.name, start.name, millis(first), millis(best), machine.Memory(pid, "VmRSS"), machine.Memory(pid, "VmHWM"))
		}
	}
	return nil
}

// use puts the sidecar to work, so that its memory is that of service, and returns its id.
func (b *bench) use(ctx context.Context, e event, env ...string) (int, error) {
	for began := time.Now(); time.Since(began) < 2*time.Second; {
		if _, _, err := b.hook(e, b.newSession(), env...); err != nil {
			return 0, err
		}
	}
	cmd := b.Augment(ctx, "status", "--json", "-C", e.corpus.root)
	cmd.Env = append(cmd.Env, env...)
	out, err := machine.Output(cmd)
	var s status.Status
	if err = errors.Join(err, json.Unmarshal([]byte(out), &s)); err != nil || s.Sidecar == nil {
		return 0, errors.Join(errors.New("status names no sidecar"), err)
	}
	return s.Sidecar.PID, nil
}

// idle measures the sidecar at rest, and the memory of each hook's own process.
func (b *bench) idle(ctx context.Context, t table) error {
	const settle, watch = 10 * time.Second, 30 * time.Second
	e, err := b.corpora[0].grep(ctx)
	if err != nil {
		return err
	}
	pid, err := b.use(ctx, e)
	if err != nil {
		return err
	}
	time.Sleep(settle)
	before, err := cpuTime(pid)
	if err != nil {
		t.row("idle CPU", "unknown: "+err.Error())
		return nil
	}
	time.Sleep(watch)
	after, err := cpuTime(pid)
	t.row("idle sidecar", fmt.Sprintf("%s ms of CPU in %v, holding %s", millis(after-before), watch, machine.Memory(pid, "VmRSS")))
	t.row("peak of "+floor, b.peak(ctx, nil, b.Path("floor")))
	t.row("peak of augment-hook", b.peak(ctx, e.payload("PostToolUse", b.newSession()), b.Path("augment-hook"), "claude"))
	if b.CBM != "" {
		t.row("peak of "+peer, b.peak(ctx, e.payload("PreToolUse", b.newSession()), b.CBM, "hook-augment"))
	}
	return err
}

func cpuTime(pid int) (total time.Duration, err error) {
	threads, _ := filepath.Glob(fmt.Sprintf("/proc/%d/task/*/schedstat", pid))
	if len(threads) == 0 {
		return 0, errors.New("it needs Linux's /proc")
	}
	for _, thread := range threads {
		data, _ := os.ReadFile(thread)
		var ns int64
		if _, err := fmt.Sscan(string(data), &ns); err != nil {
			return 0, err
		}
		total += time.Duration(ns)
	}
	return total, nil
}

// peak asks GNU time, since Linux counts this large process into the peak of its own children.
func (b *bench) peak(ctx context.Context, payload []byte, argv ...string) string {
	report := b.Path("peak")
	cmd := b.Command(ctx, "time", append([]string{"-f", "%M", "-o", report}, argv...)...)
	cmd.Stdin = strings.NewReader(string(payload))
	if err := cmd.Run(); errors.Is(err, exec.ErrNotFound) {
		return "unknown: it needs GNU time"
	}
	data, _ := os.ReadFile(report)
	kib, err := strconv.ParseFloat(strings.TrimSpace(string(data)), 64)
	if err != nil {
		return "unknown"
	}
	return fmt.Sprintf("%.1f MB", kib*1024/1e6)
}
