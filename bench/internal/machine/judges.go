package machine

import (
	"context"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
)

// JudgeDir returns the directory of a language's judge, after installing the packages that its lock file names.
func JudgeDir(ctx context.Context, name string) (string, error) {
	dir, err := filepath.Abs(filepath.Join("bench", "ranking", "judges", name))
	if err != nil {
		return "", err
	}
	if _, err := os.Stat(dir); err != nil {
		return "", fmt.Errorf("run this from the repository's root: %w", err)
	}
	if _, missing := os.Stat(filepath.Join(dir, "package.json")); missing == nil {
		install := exec.CommandContext(ctx, "npm", "install", "--no-save", "--ignore-scripts", "--no-audit", "--no-fund")
		install.Dir = dir
		_, err = Output(install)
	}
	return dir, err
}
