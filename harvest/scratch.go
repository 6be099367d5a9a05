package harvest

import (
	"context"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"runtime"
	"strings"
	"sync"
	"time"

	"graphside/internal/base/proc"
)

// stepLimit bounds each run of an installer or server.
var stepLimit = time.Minute

// inherited is an allow-list, because dozens of variables lead an installer out
// of HOME and each release adds more. All but PATH are what Windows needs to start a process.
var inherited = []string{"PATH", "SYSTEMROOT", "WINDIR", "COMSPEC", "PATHEXT"}

// scratch is a throwaway HOME, and the environment that keeps a program inside it.
type scratch struct {
	dir, home string
	env       []string
}

func newScratch() (*scratch, error) {
	parent := os.TempDir()
	if runtime.GOOS != "windows" && len(parent) > 20 {
		parent = "/tmp" // CBM's socket lies below, and its path may have only 103 bytes
	}
	dir, err := os.MkdirTemp(parent, "harvest")
	if err == nil {
		dir, err = filepath.Abs(dir)
	}
	if err != nil {
		return nil, fmt.Errorf("make a scratch directory: %w", err)
	}
	s := &scratch{dir: dir, home: filepath.Join(dir, "home")}
	for _, name := range inherited {
		if value, ok := os.LookupEnv(name); ok {
			s.env = append(s.env, name+"="+value)
		}
	}
	for sub, names := range map[string][]string{
		"home":          {"HOME", "USERPROFILE"},
		"home/AppData":  {"APPDATA", "LOCALAPPDATA"},
		"tmp":           {"TMPDIR", "TEMP", "TMP"},
		"cache":         {"CBM_CACHE_DIR"},
		"run":           {"CBM_RUNTIME_DIR"},
		"state":         {"AUGMENT_STATE_DIR"},
		"empty":         nil, // the working directory, so that auto-indexing finds nothing
		"home/.claude":  nil, // installers skip a client that they do not detect
		"home/.augment": nil,
	} {
		path := filepath.Join(dir, sub)
		if err == nil {
			err = os.MkdirAll(path, 0o700)
		}
		for _, name := range names {
			s.env = append(s.env, name+"="+path)
		}
	}
	if err == nil {
		err = os.WriteFile(filepath.Join(s.home, ".claude", "settings.json"), []byte("{}\n"), 0o600)
	}
	if err != nil {
		s.remove()
		return nil, err
	}
	return s, nil
}

func (s *scratch) remove() { os.RemoveAll(s.dir) }

// command prepares a program for proc.Start, which ends its whole process group with ctx.
func (s *scratch) command(ctx context.Context, program string, args ...string) *exec.Cmd {
	cmd := exec.CommandContext(ctx, program, args...)
	cmd.Env, cmd.Dir = s.env, filepath.Join(s.dir, "empty")
	cmd.WaitDelay = 5 * time.Second
	return cmd
}

// run returns what the program printed on both streams, also when it fails.
func (s *scratch) run(ctx context.Context, program string, args ...string) (string, error) {
	ctx, cancel := limited(ctx)
	defer cancel()
	var out transcript
	cmd := s.command(ctx, program, args...)
	cmd.Stdout, cmd.Stderr = &out, &out
	group, err := proc.Start(cmd)
	if err == nil {
		defer group.Kill()
		err = cmd.Wait()
	}
	if err != nil {
		return out.String(), fmt.Errorf("`%s`: %w", strings.Join(cmd.Args, " "), out.explain(ctx, err))
	}
	return out.String(), nil
}

func limited(ctx context.Context) (context.Context, context.CancelFunc) {
	return context.WithTimeoutCause(ctx, stepLimit, fmt.Errorf("it did not finish within %s and was killed", stepLimit))
}

// transcript keeps the end of a program's output, which is where it says why it failed.
type transcript struct {
	mu   sync.Mutex
	text []byte
}

func (t *transcript) Write(p []byte) (int, error) {
	t.mu.Lock()
	defer t.mu.Unlock()
	t.text = append(t.text, p...)
	t.text = t.text[max(0, len(t.text)-64<<10):]
	return len(p), nil
}

func (t *transcript) String() string {
	t.mu.Lock()
	defer t.mu.Unlock()
	return string(t.text)
}

// explain adds the program's last words to err, or names the deadline that caused it.
func (t *transcript) explain(ctx context.Context, err error) error {
	if ctx.Err() != nil {
		err = context.Cause(ctx)
	}
	if said := lastWords(t.String()); said != "" {
		return fmt.Errorf("%w; it printed %q", err, said)
	}
	return err
}

func lastWords(output string) string {
	output = strings.Join(strings.Fields(output), " ")
	return strings.ToValidUTF8(output[max(0, len(output)-400):], "")
}
