package judge

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"os/exec"
	"path/filepath"
	"regexp"
	"strconv"
	"strings"

	"graphside/bench/internal/machine"
)

const tsconfig = "tsconfig.judge.json"

// tsc checks the whole project after each edit with this repository's own TypeScript, which is native
// and fast enough for that. Outlines and references come from the version that has a JavaScript API.
type tsc struct {
	*script
	ctx           context.Context
	root, program string
}

func openTSC(ctx context.Context, root, config string) (compiler, error) {
	dir, err := machine.JudgeDir(ctx, "typescript")
	program, pathErr := filepath.Abs(filepath.Join("node_modules", ".bin", "tsc"))
	if err = errors.Join(err, pathErr); err == nil && config != "" {
		err = Write(root, map[string]string{tsconfig: config})
	}
	if err != nil {
		return nil, err
	}
	s, err := startScript(ctx, root, "node", filepath.Join(dir, "editing.ts"), tsconfig)
	return tsc{s, ctx, root, program}, err
}

func (t tsc) run(args ...string) (string, error) {
	cmd := exec.CommandContext(t.ctx, t.program, append(args, "--project", tsconfig, "--pretty", "false", "--singleThreaded")...)
	cmd.Dir = t.root
	out, err := cmd.Output()
	if exit, ok := errors.AsType[*exec.ExitError](err); ok && exit.Exited() && len(out) > 0 { // it found errors
		err = nil
	} else if err != nil {
		err = fmt.Errorf("tsc, which `npm ci` installs: %w", err)
	}
	return string(out), cmp.Or(t.ctx.Err(), err)
}

func (t tsc) files() (files []string, err error) {
	out, err := t.run("--listFilesOnly")
	for path := range strings.Lines(out) {
		if file, err := filepath.Rel(t.root, strings.TrimSpace(path)); err == nil {
			files = append(files, filepath.ToSlash(file))
		}
	}
	return files, err
}

var (
	tscError = regexp.MustCompile(`(?m)^(\S.*?)\((\d+),\d+\): error (TS\d+): (.*)$`)
	// After one of these tsc checks no types, and every edit would look harmless.
	tscGivesUp = regexp.MustCompile(`(?m)^(\S+\.json\(\d+,\d+\): )?error TS.*`)
	// No test runner is installed, so each test that a commit adds would otherwise look broken.
	testGlobal = regexp.MustCompile(`^Cannot find name '(describe|it|test|expect\w*|assertType|vi|(before|after)(Each|All))'`)
)

func (t tsc) faults([]string) (found []Fault, err error) {
	out, err := t.run("--noEmit", "--noUnusedLocals", "false", "--noUnusedParameters", "false")
	if fatal := tscGivesUp.FindString(out); fatal != "" {
		return nil, errors.New("tsc rejects the configuration: " + fatal)
	}
	for _, match := range tscError.FindAllStringSubmatch(out, -1) {
		line, _ := strconv.Atoi(match[2]) // these are digits
		if !testGlobal.MatchString(match[4]) {
			found = append(found, Fault{Place: Place{match[1], line}, Code: match[3], Message: match[4]})
		}
	}
	return found, err
}
