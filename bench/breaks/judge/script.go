package judge

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"os"
	"os/exec"
	"path/filepath"

	"graphside/bench/breaks/seed"
	"graphside/bench/internal/machine"
)

// A script is a process that answers each line of JSON with another.
type script struct {
	cmd     *exec.Cmd
	in      io.WriteCloser
	answers *json.Decoder
}

func startScript(ctx context.Context, root, program string, args ...string) (*script, error) {
	cmd := exec.CommandContext(ctx, program, args...)
	cmd.Dir, cmd.Stderr = root, os.Stderr
	in, inErr := cmd.StdinPipe()
	out, outErr := cmd.StdoutPipe()
	if err := errors.Join(inErr, outErr); err != nil {
		return nil, err
	}
	return &script{cmd, in, json.NewDecoder(out)}, cmd.Start()
}

func (s *script) ask(request map[string]any, answer any) error {
	err := json.NewEncoder(s.in).Encode(request)
	if err == nil {
		err = s.answers.Decode(answer)
	}
	if err != nil {
		return fmt.Errorf("asking the judge for %s: %w", request["ask"], err)
	}
	return nil
}

// outline is answered with null for a file that does not parse.
func (s *script) outline(file string) (found []seed.Definition, parses bool, err error) {
	err = s.ask(map[string]any{"ask": "outline", "file": file}, &found)
	return found, found != nil, err
}

func (s *script) references(d seed.Definition) (found []Place, err error) {
	err = s.ask(map[string]any{"ask": "references", "file": d.File, "offset": d.NameAt}, &found)
	return found, err
}

func (s *script) close() {
	s.in.Close()
	_ = s.cmd.Wait() // a failure has shown in an answer
}

// pyright judges every Python file, with no packages installed.
type pyright struct {
	*script
	sources []string
}

func openPyright(ctx context.Context, sources machine.Sources, options Options) (compiler, error) {
	if err := Write(sources.Root, map[string]string{"pyrightconfig.json": options.Config}); err != nil {
		return nil, err
	}
	dir, err := machine.JudgeDir(ctx, "python")
	node, nodeErr := exec.LookPath("node")
	if err = errors.Join(err, nodeErr); err != nil {
		return nil, err
	}
	s, err := startScript(ctx, sources.Root, options.Python, append([]string{"-B", filepath.Join(dir, "editing.py"), node}, sources.Files...)...)
	return pyright{s, sources.Files}, err
}

func (p pyright) files() ([]string, error) { return p.sources, nil }

func (p pyright) faults(files []string) (found []Fault, err error) {
	err = p.ask(map[string]any{"ask": "errors", "files": files}, &found)
	return found, err
}
