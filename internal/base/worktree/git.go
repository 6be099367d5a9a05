package worktree

import (
	"bytes"
	"cmp"
	"context"
	"errors"
	"fmt"
	"io"
	"os"
	"os/exec"
	"slices"
	"strings"
	"time"

	"graphside/internal/base/paths"
)

var errNoGit = errors.New("git is not on PATH")

// A git runs commands in a directory.
type git struct {
	dir string
	// options come before the command's name.
	options []string
}

// A refusal is an exit of git with a status other than zero.
type refusal struct{ command, message string }

func (r *refusal) Error() string { return "git " + r.command + ": " + r.message }

func isRefusal(err error) bool {
	_, ok := errors.AsType[*refusal](err)
	return ok
}

// emptyVariable is set to nothing, for --config-env.
const emptyVariable = "AUGMENT_EMPTY"

// environment keeps, of git's own variables, only those that say where the user's configuration is.
func environment() []string {
	inherited := slices.DeleteFunc(os.Environ(), func(v string) bool {
		name, _, _ := strings.Cut(strings.ToUpper(v), "=")
		return strings.HasPrefix(name, "GIT_") && !slices.Contains([]string{"GIT_CONFIG_GLOBAL", "GIT_CONFIG_SYSTEM", "GIT_CONFIG_NOSYSTEM"}, name)
	})
	// A git that predates GIT_NO_LAZY_FETCH still tries to fetch, and then finds no transport allowed.
	return append(inherited, "GIT_NO_LAZY_FETCH=1", "GIT_ALLOW_PROTOCOL=:", "GIT_OPTIONAL_LOCKS=0", "GIT_TERMINAL_PROMPT=0", "LC_ALL=C", emptyVariable+"=")
}

// run gives git some input, and copies its output to a writer.
func (g git) run(ctx context.Context, input string, output io.Writer, args ...string) error {
	program := paths.OnPath("git")
	if program == "" {
		return errNoGit
	}
	// The monitor is set to nothing, since an old git would take "false" for a program's name.
	guards := []string{"--no-pager", "-c", "core.fsmonitor=", "-c", "core.hooksPath=" + os.DevNull}
	var stderr bytes.Buffer
	cmd := exec.CommandContext(ctx, program, slices.Concat(guards, g.options, args)...)
	cmd.Dir, cmd.Env, cmd.WaitDelay = g.dir, environment(), 5*time.Second
	cmd.Stdin, cmd.Stdout, cmd.Stderr = strings.NewReader(input), output, &stderr
	err := cmd.Run()
	if _, exited := errors.AsType[*exec.ExitError](err); ctx.Err() != nil {
		return ctx.Err()
	} else if exited {
		message := strings.Join(strings.Fields(strings.TrimPrefix(stderr.String(), "fatal: ")), " ")
		return &refusal{args[0], cmp.Or(message, err.Error())}
	} else if err != nil {
		return fmt.Errorf("git %s: %w", args[0], err)
	}
	return nil
}

// line returns a command's output without the last line feed.
func (g git) line(ctx context.Context, args ...string) (string, error) {
	var out strings.Builder
	err := g.run(ctx, "", &out, args...)
	return strings.TrimSuffix(out.String(), "\n"), err
}

// fields returns the output of a command that ends each field with a NUL.
func (g git) fields(ctx context.Context, args ...string) ([]string, error) {
	out, err := g.line(ctx, args...)
	return strings.FieldsFunc(out, func(r rune) bool { return r == 0 }), err
}

// withoutFilters turns off each configured filter. Git would run one on any file that is as new as
// the index, and has no switch for all of them.
func (g git) withoutFilters(ctx context.Context) (git, error) {
	keys, err := g.fields(ctx, "config", "--list", "--name-only", "-z")
	if err != nil {
		return g, err
	}
	for _, key := range keys {
		switch {
		case !strings.HasPrefix(key, "filter."):
		case strings.Contains(key, "="): // -c would end the key there.
			g.options = append(g.options, "--config-env="+key+"="+emptyVariable)
		default:
			g.options = append(g.options, "-c", key+"=")
		}
	}
	return g, nil
}
