package managed

import (
	"crypto/sha256"
	"encoding/hex"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"os"
	"path/filepath"
)

const receiptFormat = 1

// receipt names the executables that we put in place. It is written before a
// swap and lists both sides, so that it is true wherever the swap is killed.
type receipt struct {
	Version int      `json:"version"`
	Copies  []record `json:"copies"`
}

type record struct {
	CBMVersion    string `json:"cbmVersion"`
	SHA256        string `json:"sha256"`
	ArchiveSHA256 string `json:"archiveSha256"`
}

func (s *Store) receiptPath() string { return filepath.Join(s.dir, "receipt.json") }

// identify returns the record of the executable in place, and fails if it is not one of ours.
func (s *Store) identify() (record, error) {
	info, err := os.Lstat(s.path)
	if errors.Is(err, fs.ErrNotExist) {
		return record{}, nil
	} else if err != nil {
		return record{}, err
	}
	foreign := func(why string) (record, error) {
		return record{}, fmt.Errorf("%s is left alone, because %s; move or delete it, and try again", s.path, why)
	}
	if !info.Mode().IsRegular() {
		return foreign("it is a link or directory that augment did not make")
	}
	var r receipt
	data, err := os.ReadFile(s.receiptPath())
	switch {
	case errors.Is(err, fs.ErrNotExist):
		return foreign("augment did not install it")
	case err != nil:
		return record{}, err
	case json.Unmarshal(data, &r) != nil || r.Version != receiptFormat:
		return foreign("the receipt.json beside it is damaged or from a newer augment")
	}
	sum, err := digestOf(s.path)
	if err != nil {
		return record{}, err
	}
	for _, c := range r.Copies {
		if c.SHA256 == sum {
			return c, nil
		}
	}
	return foreign("it has changed since augment installed it")
}

// writeReceipt goes through a file in dir, so that the receipt is never half written.
func (s *Store) writeReceipt(dir string, next record) error {
	r := receipt{receiptFormat, []record{next}}
	if s.active.CBMVersion != "" {
		r.Copies = append(r.Copies, s.active)
	}
	f, err := os.Create(filepath.Join(dir, "receipt"))
	if err != nil {
		return err
	}
	if err := errors.Join(json.NewEncoder(f).Encode(r), f.Sync(), f.Close()); err != nil {
		return err
	}
	return os.Rename(f.Name(), s.receiptPath())
}

func digestOf(path string) (string, error) {
	f, err := os.Open(path)
	if err != nil {
		return "", err
	}
	defer f.Close()
	hash := sha256.New()
	_, err = io.Copy(hash, f)
	return hex.EncodeToString(hash.Sum(nil)), err
}
