package harvest

import (
	"context"
	"encoding/json"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"runtime"

	"golang.org/x/mod/modfile"
)

// holdsAugment reports whether root is a checkout of this project.
func holdsAugment(root string) bool {
	mod, _ := os.ReadFile(filepath.Join(root, "go.mod"))
	_, err := os.Stat(filepath.Join(root, "cmd", "augment"))
	return err == nil && modfile.ModulePath(mod) == "graphside"
}

// fromAugment builds augment from root, so that its guidance shows the command
// tree as it is now, and runs its installer. constants are fresh from CBM, or nil.
func fromAugment(ctx context.Context, root string, constants []byte) (map[string][]byte, error) {
	s, err := newScratch()
	if err != nil {
		return nil, err
	}
	defer s.remove()
	// A deleted output must not stop the build that restores it, as it would if it is embedded.
	standIns := map[string][]byte{}
	for _, path := range pathsOf(augmentOutputs) {
		if _, err := os.Stat(filepath.Join(root, path)); err != nil {
			standIns[path] = []byte("\n")
		}
	}
	augment, err := s.build(ctx, root, standIns)
	if err != nil && constants != nil {
		// The constants on disk may be damaged, or older than the code that uses them.
		standIns[constantsPath] = constants
		augment, err = s.build(ctx, root, standIns)
	}
	if err != nil {
		return nil, err
	}
	s.env = append(s.env, "AUGMENT_GRAPH=builtin") // an install would ask any CBM on PATH about the directory
	if _, err := s.run(ctx, augment, append([]string{"install"}, pluginHosts...)...); err != nil {
		return nil, err
	}
	return reshape("augment", s.home, augmentOutputs)
}

// build compiles augment and its hook, with standIns in place of those files of root.
func (s *scratch) build(ctx context.Context, root string, standIns map[string][]byte) (string, error) {
	// The go command matches an overlay against its own idea of the working directory.
	root, err := filepath.Abs(root)
	if err == nil {
		root, err = filepath.EvalSymlinks(root)
	}
	if err != nil {
		return "", err
	}
	replace := map[string]string{}
	for path, data := range standIns {
		file := filepath.Join(s.dir, fmt.Sprint("stand-in-", len(replace)))
		if err := os.WriteFile(file, data, 0o600); err != nil {
			return "", err
		}
		replace[filepath.Join(root, path)] = file
	}
	overlay := filepath.Join(s.dir, "overlay.json")
	data, _ := json.Marshal(map[string]any{"Replace": replace}) // strings cannot fail
	if err := os.WriteFile(overlay, data, 0o600); err != nil {
		return "", err
	}
	bin := filepath.Join(s.dir, "bin") + string(filepath.Separator)
	cmd := exec.CommandContext(ctx, "go", "build", "-buildvcs=false", "-overlay", overlay, "-o", bin, "./cmd/augment", "./cmd/augment-hook")
	cmd.Dir = root
	if out, err := cmd.CombinedOutput(); err != nil {
		return "", fmt.Errorf("build augment from %s: %w\n%s", root, err, out)
	}
	if runtime.GOOS == "windows" {
		return bin + "augment.exe", nil
	}
	return bin + "augment", nil
}
