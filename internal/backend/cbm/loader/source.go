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

// readSource reads the files that are still as they were indexed, one at a time.
func (l *loader) readSource(ctx context.Context, s source) (judge, error) {
	j := judge{readings: make([]evidence.Reading, len(l.files))}
	j.reader = evidence.NewReader(l.paths, l.defs)
	for f, path := range l.paths {
		if err := ctx.Err(); err != nil {
			return judge{}, err
		}
		now := l.files[f]
		isEvidence := now.Count > 0 && language.IsSource(path)
		lacksPrint := now.Sum == 0 && !now.Untracked && !language.IsData(path)
		if !now.asIndexed() || !isEvidence && !lacksPrint {
			continue
		}
		text := l.readAt(s, f, now.Stamp)
		if lacksPrint {
			l.fingerprint(f, text)
		}
		if isEvidence {
			j.readings[f] = j.reader.Read(int32(f), text)
		}
	}
	return j, nil
}

// readAt returns a file's content, or nil unless it still has the stamp.
func (l *loader) readAt(s source, f int, stamp graph.Stamp) []byte {
	if text := s.read(l.paths[f]); graph.StampOf(l.project.Abs(l.paths[f])) == stamp {
		return text
	}
	return nil
}

// fingerprint records that a file's nodes are of this text, if there is one.
func (l *loader) fingerprint(f int, text []byte) {
	if text == nil {
		return
	}
	var facts graph.Facts
	for _, d := range l.defsOf(f) {
		facts.Defs = append(facts.Defs, l.defOf(d))
	}
	facts.Fingerprint(text)
	heads := make([]uint32, len(facts.Defs))
	for i, d := range facts.Defs {
		heads[i] = d.Head
	}
	l.files[f].Sum, l.prints[f] = facts.Text.Sum, fingerprint{facts.Text.Lines, heads}
}
