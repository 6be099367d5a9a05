package main

import (
	"bytes"
	"cmp"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"maps"
	"math/rand/v2"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"time"

	"graphside/bench/internal/machine"
)

// replayEdits works in a copy of the corpus, through the hook, with the default deadline.
func (b *bench) replayEdits(ctx context.Context, steps int, only string) error {
	e, err := b.newEditor(ctx)
	defer os.RemoveAll(b.Path("edited"))
	if err != nil {
		return err
	}
	rebuild, err := b.timeBuiltin(ctx, false)
	if err != nil {
		return err
	}
	times, current := map[string][]time.Duration{}, map[string]int{}
	for range steps {
		s := e.next(cmp.Or(only, allKinds[e.IntN(len(allKinds))]))
		took, atOnce, err := b.play(ctx, s)
		if err != nil {
			return err
		}
		for _, kind := range []string{s.kind, "all"} {
			if times[kind] = append(times[kind], took); atOnce {
				current[kind]++
			}
		}
	}
	fmt.Println("edit       steps  current at the next search  to a true answer: median, p95, slowest")
	for _, kind := range slices.Sorted(maps.Keys(times)) {
		t := times[kind]
		fmt.Printf("%-10s %5d  %26d  %.0f, %.0f, %.0f ms\n", kind, len(t), current[kind], 1000*median(t), 1000*machine.Percentile(t, 95).Seconds(), 1000*slices.Max(t).Seconds())
	}
	fmt.Printf("a full build takes %.1f times the median\n", rebuild.Seconds()/median(times["all"]))
	return nil
}

// newEditor copies the corpus, and makes that the bench's. A first build tells which files are built without an error.
func (b *bench) newEditor(ctx context.Context) (*editor, error) {
	e := &editor{Rand: rand.New(rand.NewPCG(1, 0)), root: filepath.Join(b.Path("edited"), b.project()), callers: map[string]map[string]bool{}}
	if err := errors.Join(os.RemoveAll(e.root), os.CopyFS(e.root, os.DirFS(b.corpus))); err != nil {
		return nil, err
	}
	b.corpus = e.root
	if _, err := b.timeBuiltin(ctx, false); err != nil {
		return nil, err
	}
	for _, p := range b.Cache().List() {
		m, err := b.Cache().Open(p)
		if err != nil {
			return nil, err
		}
		e.defined = m.CountNamed
		e.files = slices.DeleteFunc(m.FilesIn(""), func(file string) bool { return m.Flawed[file].Kind != "" })
	}
	if len(e.files) == 0 {
		return nil, errors.New("the corpus has no file to edit")
	}
	return e, e.plantProbes()
}

// A block with one of these marks is not yet the whole truth.
var marked = regexp.MustCompile(`stale|until the last edit|not resolved`)

// play makes an edit, and searches until the block is true. The time runs from the first write,
// and so includes the edit's own hook and grep. atOnce says that the first block had current rows.
func (b *bench) play(ctx context.Context, s step) (took time.Duration, atOnce bool, err error) {
	began := time.Now()
	for file, text := range s.texts {
		if err := os.WriteFile(filepath.Join(b.corpus, file), []byte(text), 0o600); err != nil {
			return 0, false, err
		}
		if len(s.texts) == 1 { // several files are changed by a command that names none
			if _, err := b.hook(ctx, "Edit", map[string]string{"file_path": filepath.Join(b.corpus, file)}, ""); err != nil {
				return 0, false, err
			}
		}
	}
	args := []string{"-nwE", strings.Join(s.names, "|"), "-r", "--include=*.go", s.dir}
	for first := true; ; first = false {
		grep := b.Command(ctx, "grep", args...)
		grep.Dir = b.corpus
		hits, err := machine.Output(grep)
		if err != nil {
			return 0, false, err
		}
		block, err := b.hook(ctx, "Bash", map[string]string{"command": "grep '" + strings.Join(args, "' '") + "'"}, hits)
		current := !slices.ContainsFunc(s.rows, func(row *regexp.Regexp) bool { return !row.MatchString(block) })
		if atOnce = atOnce || first && current; err != nil || current && !marked.MatchString(block) {
			return time.Since(began), atOnce, err
		}
		if time.Since(began) > time.Minute {
			return 0, false, fmt.Errorf("after an edit of the kind %s, no block had %q; the last was\n%s", s.kind, s.rows, block)
		}
		time.Sleep(20 * time.Millisecond)
	}
}

// hook gives one event to Claude Code's hook, in a session of its own, and returns the block.
func (b *bench) hook(ctx context.Context, tool string, input map[string]string, output string) (string, error) {
	event, err := json.Marshal(map[string]any{
		"hook_event_name": "PostToolUse", "session_id": fmt.Sprint(time.Now().UnixNano()), "cwd": b.corpus,
		"tool_name": tool, "tool_input": input, "tool_response": map[string]string{"stdout": output},
	})
	cmd := b.Command(ctx, b.Path("augment-hook"), "claude")
	cmd.Stdin = bytes.NewReader(event)
	out, runErr := machine.Output(cmd)
	var reply struct {
		Output struct {
			Block string `json:"additionalContext"`
		} `json:"hookSpecificOutput"`
	}
	err = errors.Join(err, runErr, json.Unmarshal([]byte(cmp.Or(out, "{}")), &reply))
	return reply.Output.Block, err
}
