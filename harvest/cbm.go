package harvest

import (
	"context"
	"errors"
	"fmt"
	"os/exec"
	"path/filepath"
	"regexp"
	"slices"
	"strings"

	"graphside/internal/backend/cbm/release"
)

// cbm is a CBM executable in a scratch instance that the daemon guard has cleared.
type cbm struct {
	*scratch
	binary            string
	reported, version string
	clients           []string
}

func openCBM(ctx context.Context, binary string) (*cbm, error) {
	path, err := exec.LookPath(binary)
	if err == nil {
		path, err = filepath.Abs(path)
	}
	if err != nil {
		return nil, fmt.Errorf("cannot run CBM: %w", err)
	}
	s, err := newScratch()
	if err != nil {
		return nil, err
	}
	c := &cbm{scratch: s, binary: path}
	if err := c.probe(ctx); err != nil {
		s.remove()
		return nil, err
	}
	return c, nil
}

func (c *cbm) probe(ctx context.Context) error {
	out, err := c.run(ctx, c.binary, "--version")
	if err != nil {
		return err
	}
	if c.reported, c.version, err = release.ReportedVersion(out); err != nil {
		return fmt.Errorf("%s: %w", c.binary, err)
	}
	// The guard comes before every install call: an old build may take even the probe below for an install.
	switch active, err := c.daemonActive(ctx); {
	case ctx.Err() != nil:
		return context.Cause(ctx)
	case err != nil:
		return fmt.Errorf("%w, which stops every session in its reach: cannot tell whether there is one: %w", ErrDaemon, err)
	case active:
		return fmt.Errorf("%w: CBM %s reaches a live daemon even from a scratch CBM_RUNTIME_DIR, and would stop its sessions; "+
			"close them, run `augment stop` and `codebase-memory-mcp daemon stop`, and try again", ErrDaemon, c.version)
	}
	if out, err = c.run(ctx, c.binary, "install", "--clients"); err != nil {
		return err
	}
	c.clients = parseClients(out)
	for _, name := range sourceClients {
		if !slices.Contains(c.clients, name) {
			return fmt.Errorf("%w: the installer of CBM %s has no client %q; it lists %q", ErrMissing, c.version, name, c.clients)
		}
	}
	return nil
}

func (c *cbm) daemonActive(ctx context.Context) (bool, error) {
	out, err := c.run(ctx, c.binary, "daemon", "status")
	code := 0
	if exit, ok := errors.AsType[*exec.ExitError](err); ok {
		code = exit.ExitCode()
	} else if err != nil {
		return false, err
	}
	return parseDaemonStatus(code, out)
}

// parseDaemonStatus believes only an exit code and a wording that agree.
func parseDaemonStatus(code int, output string) (active bool, err error) {
	active = strings.Contains(output, "daemon: active")
	absent := strings.Contains(output, "daemon: not running")
	if active && !absent && code == 0 || absent && !active && code == 1 {
		return active, nil
	}
	return false, fmt.Errorf("`daemon status` exited with %d and printed %q", code, lastWords(output))
}

// A client is the first word of an indented row; headings and hints are not indented.
var clientRow = regexp.MustCompile(`(?m)^[ \t]+([a-z][a-z0-9_.-]*)(?:[ \t\r]|$)`)

func parseClients(output string) []string {
	var names []string
	for _, m := range clientRow.FindAllStringSubmatch(output, -1) {
		names = append(names, m[1])
	}
	slices.Sort(names)
	return slices.Compact(names)
}

// guidance runs the installer and reshapes its Markdown.
func (c *cbm) guidance(ctx context.Context) (map[string][]byte, error) {
	_, err := c.run(ctx, c.binary, "install", "-y", "--force", "--skip-binary", "--clients="+strings.Join(sourceClients, ","))
	if err != nil {
		return nil, err
	}
	return reshape("CBM", c.home, cbmOutputs)
}
