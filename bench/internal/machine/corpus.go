package machine

import (
	"context"
	"encoding/json"
	"errors"
	"os"
	"os/exec"
	"path"
	"path/filepath"
	"strings"
)

// Standard names the three corpora of the published figures.
var Standard = []string{"small", "medium", "large"}

var sources = map[string]string{
	"small":  "go:github.com/mark3labs/mcp-go@v1.10.0",
	"medium": "npm:@oh-my-pi/pi-coding-agent@18.2.3",
	"large":  "goroot:",
}

// Corpus returns the real path of a corpus, which is one of the Standard ones,
// go:MODULE@VERSION, npm:PACKAGE@VERSION for that package's src/, or a directory.
// All but a directory are copied to the machine.
func (m *Machine) Corpus(ctx context.Context, name string) (string, error) {
	source, standard := sources[name]
	if !standard {
		source = name
	}
	kind, spec, _ := strings.Cut(source, ":")
	find, ok := map[string]func(ctx context.Context, spec, scratch string) (string, error){
		"go": goModule, "npm": npmSource, "goroot": goSource,
	}[kind]
	if !ok {
		return realPath(name)
	}
	root := filepath.Join(m.Path("corpora"), strings.ReplaceAll(path.Base(name), ":", "-"))
	if _, err := os.Stat(root); err == nil {
		return root, nil
	}
	scratch, err := os.MkdirTemp(m.Dir, "download")
	if err != nil {
		return "", err
	}
	defer os.RemoveAll(scratch)
	from, err := find(ctx, spec, scratch)
	if err != nil {
		return "", err
	}
	whole := filepath.Join(scratch, "copy")
	if err := errors.Join(os.CopyFS(whole, os.DirFS(from)), os.MkdirAll(filepath.Dir(root), 0o700)); err != nil {
		return "", err
	}
	if kind == "go" { // go/types needs its dependencies
		if _, err := run(ctx, whole, "go", "mod", "download"); err != nil {
			return "", err
		}
	}
	return root, os.Rename(whole, root)
}

func goModule(ctx context.Context, spec, scratch string) (string, error) {
	out, err := run(ctx, scratch, "go", "mod", "download", "-json", spec)
	var module struct{ Dir string }
	if err == nil {
		err = json.Unmarshal([]byte(out), &module)
	}
	return module.Dir, err
}

func npmSource(ctx context.Context, spec, scratch string) (string, error) {
	archive, err := run(ctx, scratch, "npm", "pack", "--silent", "--ignore-scripts", spec)
	if err == nil {
		_, err = run(ctx, scratch, "tar", "-xzf", archive, "package/src")
	}
	return filepath.Join(scratch, "package", "src"), err
}

func goSource(ctx context.Context, _, scratch string) (string, error) {
	root, err := run(ctx, scratch, "go", "env", "GOROOT")
	return filepath.Join(root, "src"), err
}

func run(ctx context.Context, dir, name string, args ...string) (string, error) {
	cmd := exec.CommandContext(ctx, name, args...)
	cmd.Dir = dir
	return Output(cmd)
}
