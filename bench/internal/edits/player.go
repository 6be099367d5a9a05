package edits

import (
	"bytes"
	"cmp"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"time"

	"graphside/bench/internal/machine"
)

// A player makes steps in the copy, through the real programs.
type player struct {
	machine.Machine
	machine.Sources
}

// build returns how long a new sidecar takes to build the copy's graph.
func (p player) build(ctx context.Context) (time.Duration, error) {
	if _, err := p.Restart(ctx); err != nil {
		return 0, err
	}
	return p.Warm(ctx, p.Root)
}

// A block with one of these marks is not yet the whole truth.
var marked = regexp.MustCompile(`\(stale\)|stale: |until the last edit|not resolved`)

// play makes an edit, and searches until the block is true. The time runs from the first write,
// and so includes the edit's own hook and grep. atOnce says that the first block had current rows.
func (p player) play(ctx context.Context, s step) (took time.Duration, atOnce bool, err error) {
	began := time.Now()
	var ext string
	for file, text := range s.texts {
		ext = filepath.Ext(file)
		if err := os.WriteFile(filepath.Join(p.Root, file), []byte(text), 0o600); err != nil {
			return 0, false, err
		}
		if len(s.texts) == 1 { // several files are changed by a command that names none
			if _, err := p.hook(ctx, "Edit", map[string]string{"file_path": filepath.Join(p.Root, file)}, ""); err != nil {
				return 0, false, err
			}
		}
	}
	args := []string{"-nwE", strings.Join(s.names, "|"), "-r", "--include=*" + ext, s.dir}
	for first := true; ; first = false {
		grep := p.Command(ctx, "grep", args...)
		grep.Dir = p.Root
		hits, err := machine.Output(grep)
		if err != nil {
			return 0, false, err
		}
		block, err := p.hook(ctx, "Bash", map[string]string{"command": "grep '" + strings.Join(args, "' '") + "'"}, hits)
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
func (p player) hook(ctx context.Context, tool string, input map[string]string, output string) (string, error) {
	event, err := json.Marshal(map[string]any{
		"hook_event_name": "PostToolUse", "session_id": fmt.Sprint(time.Now().UnixNano()), "cwd": p.Root,
		"tool_name": tool, "tool_input": input, "tool_response": map[string]string{"stdout": output},
	})
	cmd := p.Command(ctx, p.Path("augment-hook"), "claude")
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
