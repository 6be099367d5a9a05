//go:build unix

package released

import (
	"crypto/sha256"
	"encoding/binary"
	"fmt"
	"hash/crc32"
	"path/filepath"
	"slices"
	"testing"
)

// The build may open the old mirror or discard it, as long as its answers are right.
func TestOldMirrorDoesNoHarm(t *testing.T) {
	m := upgradedMachine(t)
	m.restoreMirror()
	if got := m.callersOf("SaveOrder"); !slices.Equal(got, []string{"checkout"}) {
		t.Errorf("got the callers %q", got)
	}

	m = upgradedMachine(t)
	m.restoreMirror()
	m.write(m.path("shop/store/refund.go"), []byte("package store\n\nfunc refund(s *Store) { s.SaveOrder(\"a\") }\n"), 0o644)
	m.augment("warm")
	if got := m.callersOf("SaveOrder"); !slices.Equal(got, []string{"checkout", "refund"}) {
		t.Errorf("with a caller that is newer than the mirror, got %q", got)
	}
}

func (m *machine) callersOf(name string) (names []string) {
	for _, symbol := range m.query("callers", name).Symbols {
		for _, caller := range symbol.Callers {
			names = append(names, caller.Name)
		}
	}
	slices.Sort(names)
	return names
}

func (m *machine) saveMirror() {
	files, err := filepath.Glob(m.path("state/mirrors/*.mirror"))
	if err != nil || len(files) != 1 {
		m.t.Fatalf("got the mirrors %q and %v, want one", files, err)
	}
	moved, _ := editProject(m.read(files[0]), m.withPlaceholders)
	m.write(mirrorFile, moved, 0o644)
}

// restoreMirror stores the mirror where the release would look for this machine's repository.
func (m *machine) restoreMirror() {
	moved, text := editProject(m.read(mirrorFile), m.withPaths)
	var project struct{ Graph, Name, Root string }
	m.decode(text, &project)
	key := sha256.Sum256([]byte(project.Graph + "\x00" + project.Name + "\x00" + project.Root))
	m.write(m.path(fmt.Sprintf("state/mirrors/%x.mirror", key[:12])), moved, 0o600)
}

// editProject changes the first two sections of a mirror of version 1, which name the project
// in JSON, and also returns the first. Sections follow the magic and the version, and each
// opens with its length and its checksum.
func editProject(mirror []byte, edit func(string) string) (edited, project []byte) {
	const headerSize, sectionHeaderSize = len("graphside mirror") + 4, 8
	edited, rest := slices.Clone(mirror[:headerSize]), mirror[headerSize:]
	for i := range 2 {
		end := sectionHeaderSize + binary.LittleEndian.Uint32(rest)
		body := []byte(edit(string(rest[sectionHeaderSize:end])))
		edited = binary.LittleEndian.AppendUint32(edited, uint32(len(body)))
		edited = binary.LittleEndian.AppendUint32(edited, crc32.Checksum(body, crc32.MakeTable(crc32.Castagnoli)))
		edited, rest = append(edited, body...), rest[end:]
		if i == 0 {
			project = body
		}
	}
	return append(edited, rest...), project
}
