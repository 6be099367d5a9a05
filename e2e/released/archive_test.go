//go:build unix

package released

import (
	"io/fs"
	"maps"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"golang.org/x/tools/txtar"
)

// A tree is a set of files, by name below the machine's root. A name may be followed by a
// space and a mark. Trees are kept in archives, since a harness would load the settings and
// skills of a real directory, and git ignores node_modules.
type tree map[string]string

const (
	linkMark       = "(link)"
	executableMark = "(executable)"

	// The placeholders stand for the directories that differ between machines.
	rootPlaceholder = "@ROOT@"
	binPlaceholder  = "@BIN@"
)

func (m *machine) withPlaceholders(text string) string {
	return strings.NewReplacer(m.Root, rootPlaceholder, m.bin, binPlaceholder).Replace(text)
}

func (m *machine) withPaths(text string) string {
	return strings.NewReplacer(rootPlaceholder, m.Root, binPlaceholder, m.bin).Replace(text)
}

// snapshot reads the files and links at or below these names.
func (m *machine) snapshot(names ...string) tree {
	m.t.Helper()
	files := tree{}
	for _, name := range names {
		m.must(filepath.Walk(m.path(name), func(path string, info fs.FileInfo, err error) error {
			if err != nil || info.IsDir() {
				return err
			}
			name := strings.TrimPrefix(path, m.Root+"/")
			if target, err := os.Readlink(path); err == nil {
				files[name+" "+linkMark] = target + "\n"
				return nil
			}
			if info.Mode()&0o100 != 0 {
				name += " " + executableMark
			}
			files[name] = m.withPlaceholders(string(m.read(path)))
			return nil
		}))
	}
	return files
}

// save writes files to an archive.
func (m *machine) save(archive, comment string, files tree) {
	m.t.Helper()
	a := &txtar.Archive{Comment: []byte(comment + "\n\n")}
	for _, name := range slices.Sorted(maps.Keys(files)) {
		if data := files[name]; data != "" && !strings.HasSuffix(data, "\n") {
			m.t.Fatalf("%s lacks a final line end, which the archive would add", name)
		}
		a.Files = append(a.Files, txtar.File{Name: name, Data: []byte(files[name])})
	}
	m.write(archive, txtar.Format(a), 0o644)
}

// restore puts the files of an archive on the machine.
func (m *machine) restore(archive string) {
	m.t.Helper()
	for _, f := range txtar.Parse(m.read(archive)).Files {
		name, mark, _ := strings.Cut(f.Name, " ")
		path, data := m.path(name), m.withPaths(string(f.Data))
		switch mark {
		case linkMark:
			m.must(os.MkdirAll(filepath.Dir(path), 0o700))
			m.must(os.Symlink(strings.TrimSuffix(data, "\n"), path))
		case executableMark:
			m.write(path, []byte(data), 0o755)
		default:
			m.write(path, []byte(data), 0o644)
		}
	}
}

func (m *machine) saveLines(file string, lines []string) {
	m.t.Helper()
	m.write(file, []byte(strings.Join(lines, "\n")+"\n"), 0o644)
}

func (m *machine) readLines(file string) []string {
	m.t.Helper()
	return strings.Split(strings.TrimSpace(string(m.read(file))), "\n")
}
