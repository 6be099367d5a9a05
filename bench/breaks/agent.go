package main

import (
	"bytes"
	"cmp"
	"context"
	"encoding/json"
	"errors"
	"maps"
	"path/filepath"
	"slices"
	"strconv"
	"time"

	"graphside/bench/breaks/judge"
	"graphside/bench/internal/machine"
)

type object = map[string]any

// An agent is one session of Claude Code in a working tree, as the hook sees it.
type agent struct {
	machine.Machine
	clone
	session string
}

// start opens a session on a new sidecar, and waits for the graph. An empty deadline is the default one.
func (b *bench) start(ctx context.Context, c clone, deadline string) (*agent, error) {
	m, err := b.product(ctx)
	if err != nil {
		return nil, err
	}
	a := &agent{*m, c, strconv.FormatInt(time.Now().UnixNano(), 10)}
	a.Env = append(slices.Clone(a.Env), "AUGMENT_DEADLINE="+deadline)
	if _, err := a.Restart(ctx); err != nil {
		return nil, err
	}
	if _, _, err := a.hook(ctx, object{"hook_event_name": "SessionStart", "source": "startup"}); err != nil {
		return nil, err
	}
	return a, a.warm(ctx)
}

func (a *agent) warm(ctx context.Context) error {
	_, err := a.Warm(ctx, string(a.clone))
	return err
}

// edit writes one file as the Edit tool does, or several as a shell command does.
func (a *agent) edit(ctx context.Context, texts map[string]string) (block string, took time.Duration, err error) {
	write := func() error { return judge.Write(string(a.clone), texts) }
	if len(texts) > 1 || *shell {
		return a.run(ctx, "git apply change.patch", write)
	}
	file := filepath.Join(string(a.clone), slices.Collect(maps.Keys(texts))[0])
	return a.use(ctx, "Edit", object{"file_path": file}, object{"filePath": file}, write)
}

// run reports some work as that of a shell command.
func (a *agent) run(ctx context.Context, command string, work func() error) (block string, took time.Duration, err error) {
	return a.use(ctx, "Bash", object{"command": command}, object{"stdout": "", "stderr": ""}, work)
}

func (a *agent) use(ctx context.Context, tool string, input, response object, work func() error) (block string, took time.Duration, err error) {
	began := time.Now()
	if err := work(); err != nil {
		return "", 0, err
	}
	return a.hook(ctx, object{
		"hook_event_name": "PostToolUse", "tool_name": tool, "tool_input": input, "tool_response": response,
		"duration_ms": time.Since(began).Milliseconds() + 1,
	})
}

// hook returns an event's block, and the time of the hook's process.
func (a *agent) hook(ctx context.Context, event object) (block string, took time.Duration, err error) {
	event["session_id"], event["cwd"] = a.session, a.clone
	payload, err := json.Marshal(event)
	cmd := a.Command(ctx, a.Path("augment-hook"), "claude")
	cmd.Stdin = bytes.NewReader(payload)
	began := time.Now()
	out, runErr := machine.Output(cmd)
	took = time.Since(began)
	var reply struct {
		Output struct {
			Block string `json:"additionalContext"`
		} `json:"hookSpecificOutput"`
	}
	err = errors.Join(err, runErr, json.Unmarshal([]byte(cmp.Or(out, "{}")), &reply))
	return reply.Output.Block, took, err
}

// An impact is what `augment impact --json` says of the working tree.
type impact struct {
	Broken []judge.Place
	Tests  []struct{ Name, File string }
}

func (a *agent) impact(ctx context.Context) (answer impact, err error) {
	cmd := a.Augment(ctx, "impact", "--json")
	cmd.Dir = string(a.clone)
	out, err := machine.Output(cmd)
	if err != nil {
		return answer, err
	}
	return answer, json.Unmarshal([]byte(out), &answer)
}
