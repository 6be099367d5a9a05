package main

import (
	"bytes"
	"context"
	"crypto/rand"
	"encoding/json"
	"errors"
	"fmt"
	"os"
	"os/exec"
	"path"
	"path/filepath"
	"slices"
	"strings"

	"graphside/bench/internal/machine"
)

// replay gives the sessions of one commit to the hook, and passes on each with its blocks. It runs no recorded command.
func replay(ctx context.Context, shared *machine.Machine, sessions []session, done func(session, []string, *checkout) error) error {
	parent := shared.Path("at-" + sessions[0].Commit[:7])
	root := filepath.Join(parent, path.Base(recordedRoot))
	if err := extract(ctx, sessions[0], root); err != nil {
		return err
	}
	// A state directory of its own keeps the commit's mirror for the next run. No block is to be lost to the deadline.
	m := *shared
	m.Env = append(slices.Clip(m.Env), "AUGMENT_STATE_DIR="+filepath.Join(parent, "state"), "AUGMENT_DEADLINE=10s")
	defer func() { _ = m.Augment(context.WithoutCancel(ctx), "stop").Run() }() // it may never have started
	if m.CBM != "" {
		index, err := m.Index(ctx, root)
		if err != nil {
			return err
		}
		index.Close()
	}
	if _, err := m.Warm(ctx, root); err != nil {
		return err
	}
	c, err := openCheckout(root)
	for _, s := range sessions {
		id, blocks := rand.Text(), make([]string, len(s.Steps))
		for i, step := range s.Steps {
			if err == nil && step.Event != nil {
				blocks[i], err = callHook(ctx, &m, step, id, parent)
			}
		}
		if err == nil {
			err = done(s, blocks, c)
		}
	}
	return err
}

// extract makes a repository of the session's commit, unless an earlier run has.
func extract(ctx context.Context, s session, root string) error {
	if _, err := os.Stat(filepath.Join(root, ".git")); err == nil {
		return nil
	}
	owner, name, _ := strings.Cut(s.Repo, "/")
	clone := strings.NewReplacer("{owner}", owner, "{name}", name).Replace(*clones)
	archive := root + ".tar"
	defer os.Remove(archive)
	err := os.MkdirAll(root, 0o700)
	for _, args := range [][]string{
		{"git", "-C", clone, "archive", "-o", archive, s.Commit}, {"tar", "-xf", archive, "-C", root}, {"git", "init", "-q", root},
	} {
		if err == nil {
			_, err = machine.Output(exec.CommandContext(ctx, args[0], args[1:]...))
		}
	}
	return err
}

func callHook(ctx context.Context, m *machine.Machine, s step, sessionID, parent string) (block string, err error) {
	payload, err := s.payload(sessionID, parent)
	hook := m.Command(ctx, m.Path("augment-hook"), s.Host)
	hook.Stdin = bytes.NewReader(payload)
	out, failure := machine.Output(hook)
	if err := errors.Join(err, failure); err != nil || out == "" {
		return "", err
	}
	var reply struct {
		HookSpecificOutput *struct{ AdditionalContext string }
		SystemMessage      string
	}
	if err := json.Unmarshal([]byte(out), &reply); err != nil || reply.HookSpecificOutput == nil && reply.SystemMessage == "" {
		return "", errors.Join(fmt.Errorf("the host %q does not reply as Claude Code, Codex and Gemini CLI do", s.Host), err)
	} else if reply.HookSpecificOutput == nil {
		return "", nil
	}
	return reply.HookSpecificOutput.AdditionalContext, nil
}
