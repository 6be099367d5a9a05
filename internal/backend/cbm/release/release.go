// Package release downloads a published codebase-memory-mcp (CBM) executable.
// Nothing is unpacked before it matches the release's checksums.txt, and every
// read is bounded in size and in time.
package release

import (
	"bytes"
	"context"
	"crypto/sha256"
	"encoding/hex"
	"errors"
	"fmt"
	"io"
	"net/url"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"runtime"
	"strings"

	"graphside/internal/base/paths"
)

// EnvURL names the variable that replaces the address of CBM's releases, for a mirror.
const EnvURL = "AUGMENT_RELEASES_URL"

// Latest stands for the newest release wherever a version is asked for.
const Latest = "latest"

const (
	program    = paths.CBMName
	defaultURL = "https://github.com/DeusData/" + program + "/releases"

	maxChecksums = 1 << 20
	maxArchive   = 1 << 30
	maxUnpacked  = 2 << 30
)

// ErrChecksum reports an archive that is not the one its release lists.
var ErrChecksum = errors.New("checksum mismatch")

// Asset is this platform's archive in one release.
type Asset struct {
	SHA256 string // as checksums.txt lists it
	url    *url.URL
}

// Find looks up a release, which is a version or Latest, without downloading its archive.
func Find(ctx context.Context, version string) (Asset, error) {
	dir, err := releaseURL(os.Getenv(EnvURL), version)
	if err != nil {
		return Asset{}, err
	}
	var sums bytes.Buffer
	list := dir.JoinPath("checksums.txt")
	if err := get(ctx, list, &sums, maxChecksums, nil); err != nil {
		return Asset{}, fmt.Errorf("find CBM release %s: %w", version, err)
	}
	name := ArchiveName(runtime.GOOS, runtime.GOARCH)
	sum, err := checksumOf(sums.String(), name)
	if err != nil {
		return Asset{}, fmt.Errorf("%s: %w", list.Redacted(), err)
	}
	return Asset{SHA256: sum, url: dir.JoinPath(name)}, nil
}

// Fetch downloads and verifies the archive, unpacks the executable into dir and
// returns its path. A failure leaves nothing in dir. progress may be nil.
func (a Asset) Fetch(ctx context.Context, dir string, progress *Bar) (string, error) {
	archive, err := os.CreateTemp(dir, "archive-")
	if err != nil {
		return "", err
	}
	defer os.Remove(archive.Name())
	defer archive.Close()

	hash := sha256.New()
	if err := get(ctx, a.url, io.MultiWriter(archive, hash), maxArchive, progress); err != nil {
		return "", err
	}
	if got := hex.EncodeToString(hash.Sum(nil)); got != a.SHA256 {
		return "", fmt.Errorf("%w: %s has SHA-256 %s, but checksums.txt lists %s", ErrChecksum, a.url.Redacted(), got, a.SHA256)
	}
	path := filepath.Join(dir, ExecutableName(runtime.GOOS))
	if err := unpack(archive, path); err != nil {
		return "", fmt.Errorf("unpack %s: %w", a.url.Redacted(), err)
	}
	if runtime.GOOS == "darwin" {
		// macOS kills an executable without a valid signature. If signing fails, running it says so.
		_ = exec.CommandContext(ctx, "/usr/bin/codesign", "--force", "--sign", "-", path).Run()
	}
	return path, nil
}

func unpack(archive *os.File, path string) error {
	info, err := archive.Stat()
	if err != nil {
		return err
	}
	out, err := os.OpenFile(path, os.O_WRONLY|os.O_CREATE|os.O_EXCL, 0o755)
	if err != nil {
		return err
	}
	err = extract(out, io.NewSectionReader(archive, 0, info.Size()), filepath.Base(path), maxUnpacked)
	if err = errors.Join(err, out.Sync(), out.Close()); err != nil {
		os.Remove(path)
	}
	return err
}

// ArchiveName is what a release calls its archive for a platform.
func ArchiveName(goos, goarch string) string {
	name := program + "-" + goos + "-" + goarch
	switch goos {
	case "windows":
		return name + ".zip"
	case "linux":
		name += "-portable"
	}
	return name + ".tar.gz"
}

// ExecutableName is what an archive calls the executable.
func ExecutableName(goos string) string {
	if goos == "windows" {
		return program + ".exe"
	}
	return program
}

var versionPattern = regexp.MustCompile(`^[vV]?(\d+\.\d+\.\d+(?:[-+][0-9A-Za-z][0-9A-Za-z.+-]*)?)$`)

// CleanVersion turns "v0.10.8" or "0.10.8" into "0.10.8", and rejects what is no version.
func CleanVersion(version string) (string, error) {
	m := versionPattern.FindStringSubmatch(version)
	if m == nil {
		return "", fmt.Errorf("%.80q is not a version of the form 1.2.3", version)
	}
	return m[1], nil
}

// ReportedVersion finds CBM's line in the output of --version, and the version
// on it. A build from source may report a word such as "dev".
func ReportedVersion(output string) (line, version string, err error) {
	for line := range strings.Lines(output) {
		if words := strings.Fields(line); len(words) >= 2 && words[0] == program {
			if version, err = CleanVersion(words[1]); err != nil {
				version = words[1]
			}
			return strings.TrimSpace(line), version, nil
		}
	}
	return "", "", fmt.Errorf("it is not %s: --version printed %.200q", program, strings.TrimSpace(output))
}

// releaseURL is the directory that holds a release's files.
func releaseURL(base, version string) (*url.URL, error) {
	if base == "" {
		base = defaultURL
	}
	u, err := url.Parse(base)
	if err == nil {
		err = checkSecure(u)
	}
	if err != nil {
		return nil, fmt.Errorf("%s: %w", EnvURL, err)
	}
	if version == Latest {
		return u.JoinPath("latest", "download"), nil
	}
	if version, err = CleanVersion(version); err != nil {
		return nil, err
	}
	return u.JoinPath("download", "v"+version), nil
}

// checksumOf reads the format of sha256sum.
func checksumOf(sums, name string) (string, error) {
	var found string
	for line := range strings.Lines(strings.TrimPrefix(sums, "\ufeff")) {
		words := strings.Fields(line)
		if len(words) != 2 || strings.TrimPrefix(strings.TrimPrefix(words[1], "*"), "./") != name {
			continue
		}
		sum := strings.ToLower(words[0])
		if raw, err := hex.DecodeString(sum); err != nil || len(raw) != sha256.Size {
			return "", fmt.Errorf("the entry for %s is not a SHA-256", name)
		}
		if found != "" && found != sum {
			return "", fmt.Errorf("two different checksums for %s", name)
		}
		found = sum
	}
	if found == "" {
		return "", fmt.Errorf("no checksum for %s: the release may have no build for this platform", name)
	}
	return found, nil
}
