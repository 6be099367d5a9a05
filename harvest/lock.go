package harvest

import (
	"bytes"
	"crypto/sha256"
	"encoding/hex"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"maps"
	"regexp"
	"slices"
	"strings"
)

const lockFormat = 1

// lock is harvest.json.
type lock struct {
	Version         int               `json:"version"`
	CBMVersion      string            `json:"cbmVersion"`
	ReportedVersion string            `json:"reportedVersion"`
	SourceClients   []string          `json:"sourceClients"`
	Generated       []string          `json:"generated"`
	SHA256          map[string]string `json:"sha256"`
}

var (
	// A lock decides what is deleted, so it may name only plain paths in harvest's own directories, or a plugin's known files.
	outputPath    = regexp.MustCompile(`^(skills|rules|agents|generated)(/\w[\w.-]*)+$`)
	digestPattern = regexp.MustCompile(`^[0-9a-f]{64}$`)
)

func isOutput(path string) bool {
	return outputPath.MatchString(path) || slices.Contains(pathsOf(pluginOutputs), path)
}

func parseLock(data []byte) (lock, error) {
	data = bytes.TrimPrefix(data, []byte(bom))
	var l lock
	dec := json.NewDecoder(bytes.NewReader(data))
	dec.DisallowUnknownFields()
	err := dec.Decode(&l)
	if l.Version > lockFormat {
		return lock{}, fmt.Errorf("%w: it has format %d and this harvest reads %d; use a newer graphside", ErrLock, l.Version, lockFormat)
	}
	if syntax, ok := errors.AsType[*json.SyntaxError](err); ok {
		err = fmt.Errorf("line %d: %w", 1+bytes.Count(data[:syntax.Offset], []byte("\n")), err)
	}
	switch {
	case errors.Is(err, io.EOF), errors.Is(err, io.ErrUnexpectedEOF):
		err = errors.New("it is empty or cut short")
	case err == nil && len(bytes.TrimSpace(data[dec.InputOffset():])) > 0:
		err = errors.New("text follows its closing brace")
	case err == nil:
		err = l.validate()
	}
	if err != nil {
		return lock{}, fmt.Errorf("%w: %w; restore it with `git checkout -- %s`, or delete it and harvest again", ErrLock, err, lockPath)
	}
	return l, nil
}

func (l lock) validate() error {
	if l.Version != lockFormat {
		return errors.New("it has no format version")
	}
	if len(l.Generated) == 0 {
		return errors.New("it lists no files")
	}
	for _, path := range l.Generated {
		if !isOutput(path) {
			return fmt.Errorf("it lists %q, which is not a file in skills/, rules/, agents/ or generated/", path)
		}
		if !digestPattern.MatchString(l.SHA256[path]) {
			return fmt.Errorf("it has no valid SHA-256 for %s", path)
		}
	}
	if !slices.Equal(slices.Sorted(slices.Values(l.Generated)), slices.Sorted(maps.Keys(l.SHA256))) {
		return errors.New(`"generated" and "sha256" list different files`)
	}
	return nil
}

func (l lock) encode() []byte {
	data, _ := json.MarshalIndent(l, "", "  ") // strings and integers cannot fail
	return append(data, '\n')
}

// lock is the lock that describes o, with the entries of skipped sources taken from old.
func (o *Outputs) lock(old lock) lock {
	l := lock{Version: lockFormat, CBMVersion: o.CBMVersion, ReportedVersion: o.reported, SourceClients: sourceClients, SHA256: map[string]string{}}
	if o.CBMVersion == "" {
		l.CBMVersion, l.ReportedVersion, l.SourceClients = old.CBMVersion, old.ReportedVersion, append([]string{}, old.SourceClients...)
	}
	for _, path := range slices.Sorted(slices.Values(knownPaths())) {
		sum := old.SHA256[path]
		if data, ok := o.files[path]; ok {
			sum = digest(data)
		}
		if sum != "" {
			l.Generated, l.SHA256[path] = append(l.Generated, path), sum
		}
	}
	return l
}

// digest ignores line ends, which git may convert on checkout.
func digest(data []byte) string {
	sum := sha256.Sum256(withLF(data))
	return hex.EncodeToString(sum[:])
}

func withLF(data []byte) []byte { return []byte(strings.ReplaceAll(string(data), "\r\n", "\n")) }
