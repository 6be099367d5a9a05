package managed

import (
	"context"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"runtime"
	"time"

	"graphside/internal/backend/cbm/release"
)

// stage lies beside the active copy, so that activation is a rename within one file system.
func (s *Store) stage() string { return filepath.Join(s.dir, "stage") }

func (s *Store) download(ctx context.Context, version string) error {
	err := s.replace(ctx, version)
	if err != nil && s.active.CBMVersion != "" {
		return fmt.Errorf("%w; CBM %s stays in place", err, s.active.CBMVersion)
	}
	return err
}

func (s *Store) replace(ctx context.Context, version string) error {
	asset, err := release.Find(ctx, version)
	if err != nil || asset.SHA256 == s.active.ArchiveSHA256 {
		return err
	}
	// A killed download may have left a stage, and on Windows a running old copy cannot be cleared from it.
	_ = os.RemoveAll(s.stage())
	if err := os.MkdirAll(s.stage(), 0o700); err != nil {
		return err
	}
	dir, err := os.MkdirTemp(s.stage(), "")
	if err != nil {
		return err
	}
	candidate, err := asset.Fetch(ctx, dir, s.bar)
	if err != nil {
		return err
	}
	next := record{ArchiveSHA256: asset.SHA256}
	if next.CBMVersion, err = versionOf(ctx, candidate); err != nil {
		return fmt.Errorf("the downloaded executable does not work here: %w", err)
	}
	if version != release.Latest && next.CBMVersion != version {
		return fmt.Errorf("the executable in release %s says that it is %s", version, next.CBMVersion)
	}
	if next.SHA256, err = digestOf(candidate); err != nil {
		return err
	}
	if err := s.writeReceipt(dir, next); err != nil {
		return err
	}
	if err := swap(candidate, s.path); err != nil {
		return err
	}
	s.active = next
	return nil
}

func swap(candidate, path string) error {
	err := os.Rename(candidate, path)
	if err == nil || runtime.GOOS != "windows" {
		return err
	}
	// Windows does not replace a running executable, but lets it be moved aside.
	aside := candidate + ".old"
	if os.Rename(path, aside) != nil {
		return err
	}
	if err = os.Rename(candidate, path); err != nil {
		_ = os.Rename(aside, path)
	}
	return err
}

func versionOf(ctx context.Context, binary string) (string, error) {
	ctx, cancel := context.WithTimeout(ctx, time.Minute)
	defer cancel()
	cmd := exec.CommandContext(ctx, binary, "--version")
	cmd.WaitDelay = time.Second
	out, err := cmd.CombinedOutput()
	if err != nil {
		return "", fmt.Errorf("--version: %w; it printed %.200q", err, out)
	}
	_, version, err := release.ReportedVersion(string(out))
	return version, err
}
