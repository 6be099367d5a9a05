package loader

import (
	"context"
	"os"
	"path/filepath"

	"graphside/internal/backend/cbm/evidence"
	"graphside/internal/base/language"
	"graphside/internal/graph"
)

// maxSource is the largest file that is read as evidence.
const maxSource = 8 << 20

// A source reads a project's files, and nothing that a link leads to outside it.
type source struct{ root *os.Root }

// openSource returns a source without files if the directory cannot be opened.
func openSource(dir string) source {
	root, _ := os.OpenRoot(dir)
	return source{root}
}

func (s source) close() {
	if s.root != nil {
		s.root.Close()
	}
}

// read returns a file's content, or nil.
func (s source) read(file string) []byte {
	if s.root == nil {
		return nil
	}
	file = filepath.FromSlash(file)
	if info, err := s.root.Stat(file); err != nil || !info.Mode().IsRegular() || info.Size() > maxSource {
		return nil
	}
	text, _ := s.root.ReadFile(file)
	return text
}

// A judge holds what the source says of each file, to weigh the edges with.
type judge struct {
	reader   *evidence.Reader
	readings []evidence.Reading
}

// readSource reads the files that are still as they were indexed.
func (l *loader) readSource(ctx context.Context, s source) (judge, error) {
	j := judge{readings: make([]evidence.Reading, len(l.files))}
	j.reader = evidence.NewReader(s.read, l.paths, l.defs)
	for f, path := range l.paths {
		if err := ctx.Err(); err != nil {
			return judge{}, err
		}
		if l.files[f].Count == 0 || !language.IsSource(path) || !l.files[f].asIndexed() {
			continue
		}
		if text := s.read(path); graph.StampOf(l.project.Abs(path)) == l.files[f].Stamp {
			j.readings[f] = j.reader.Read(int32(f), text)
		}
	}
	j.reader.Done()
	return j, nil
}
