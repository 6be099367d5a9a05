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
// go:MODULE@VERSION, npm:PACKAGE@VERSION for that package's src/, git:URL@REV, or a directory.
// All but a directory are copied to the machine.
func (m *Machine) Corpus(ctx context.Context, name string) (string, error) {
	source, standard := sources[name]
	if !standard {
		source = name
	}
	kind, spec, _ := strings.Cut(source, ":")
	find, ok := map[string]func(ctx context.Context, spec, scratch string) (string, error){
		"go": goModule, "npm": npmSource, "git": gitRevision, "goroot": goSource,
	}[kind]
	if !ok {
		return realPath(name)
	}
	root := filepath.Join(m.Path("corpora"), directoryFor(name))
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
	if _, err := os.Stat(filepath.Join(whole, "go.mod")); err == nil && kind != "goroot" { // go/types needs its dependencies
		if _, err := run(ctx, whole, "go", "mod", "download"); err != nil {
			return "", err
		}
	}
	return root, os.Rename(whole, root)
}

// directoryFor returns the last part of a corpus's name, with its version, in which a branch may have slashes.
func directoryFor(name string) string {
	source, version := cutVersion(name)
	if name = path.Base(source); version != "" {
		name = strings.TrimSuffix(name, ".git") + "@" + version
	}
	return strings.NewReplacer(":", "-", "/", "-").Replace(name)
}

func cutVersion(spec string) (source, version string) {
	if at := strings.LastIndex(spec, "@"); at >= 0 {
		return spec[:at], spec[at+1:]
	}
	return spec, ""
}

// gitRevision takes a tag, a branch or the full hash of a commit, and fetches none of its history.
func gitRevision(ctx context.Context, spec, scratch string) (string, error) {
	url, revision := cutVersion(spec)
	if revision == "" {
		return "", errors.New("name a repository as git:URL@REV")
	}
	for _, args := range [][]string{
		{"init", "--quiet", "clone"},
		{"-C", "clone", "fetch", "--quiet", "--depth=1", "--", url, revision},
		{"-C", "clone", "checkout", "--quiet", "FETCH_HEAD"},
	} {
		if _, err := run(ctx, scratch, "git", args...); err != nil {
			return "", err
		}
	}
	return filepath.Join(scratch, "clone"), nil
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
