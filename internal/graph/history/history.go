// Package history remembers the text of a project's files, so that a change can be compared with
// what was there before it. A hook hears of an edit only once the old text is gone.
package history

import (
	"bytes"
	"cmp"
	"context"
	"maps"
	"slices"
	"sync"
	"time"

	"github.com/klauspost/compress/s2"

	"graphside/internal/base/language"
	"graphside/internal/graph"
	"graphside/internal/graph/mirror"
)

const (
	// Once the compressed texts are this large, a file is kept only when it is read or changed.
	maxBytes = 48 << 20
	// A change that nobody has claimed is forgotten after this time, or after this many more of its file.
	keepFor, maxOfFile = 10 * time.Minute, 8
)

// A Log is safe for concurrent use.
type Log struct {
	project graph.Project

	mu    sync.Mutex
	texts map[string]text
	bytes int
	// changes holds those that nobody has claimed, the oldest first.
	changes map[string][]change
	// version counts the changes, and latest is when the last was noted.
	version int
	latest  time.Time
	// last is the graph that Follow was last given.
	last *mirror.Overlay
}

// A text is compressed. The zero value stands for no file.
type text struct {
	sum    uint64
	packed []byte
}

func pack(content []byte) text {
	return text{graph.SumOf(content), bytes.Clone(s2.Encode(nil, content))}
}

func (t text) content() graph.Content {
	unpacked, _ := s2.Decode(nil, t.packed) // only no file fails
	return graph.Content{Text: string(unpacked), Exists: t.sum != 0}
}

type change struct {
	before, after text
	at            time.Time
	was           *mirror.Overlay
}

// New returns a Log that knows no file yet.
func New(p graph.Project) *Log {
	return &Log{project: p, texts: map[string]text{}, changes: map[string][]change{}}
}

// Bytes returns the size of the texts.
func (l *Log) Bytes() int {
	l.mu.Lock()
	defer l.mu.Unlock()
	return l.bytes
}

// Version grows with each change that is noted.
func (l *Log) Version() int {
	l.mu.Lock()
	defer l.mu.Unlock()
	return l.version
}

// Fill keeps the text of a graph's files.
func (l *Log) Fill(ctx context.Context, g *mirror.Overlay) {
	for _, file := range g.Mirror().FilesIn("") {
		if ctx.Err() == nil && g.Holds(file) && l.Bytes() < maxBytes {
			l.Keep(file)
		}
	}
}

// Keep takes a file's text, unless it has one.
func (l *Log) Keep(file string) {
	l.mu.Lock()
	defer l.mu.Unlock()
	if _, kept := l.texts[file]; !kept && language.IsSource(file) {
		if content, ok := graph.ReadText(l.project.Abs(file)); ok {
			l.put(file, pack(content))
		}
	}
}

func (l *Log) put(file string, t text) {
	l.bytes += len(t.packed) - len(l.texts[file].packed)
	l.texts[file] = t
}

// Follow notes the changes that lead from the last graph to this one.
func (l *Log) Follow(g *mirror.Overlay) {
	l.mu.Lock()
	defer l.mu.Unlock()
	last := l.last
	defer func() { l.last = g }()
	maps.DeleteFunc(l.changes, func(_ string, c []change) bool { return time.Since(c[len(c)-1].at) > keepFor })
	if last == nil || last == g {
		return
	}
	files := slices.AppendSeq(slices.Collect(maps.Keys(g.Files)), maps.Keys(last.Files))
	if g.Mirror() != last.Mirror() {
		files = slices.Concat(files, g.Mirror().FilesIn(""), last.Mirror().FilesIn(""))
	}
	for _, file := range files {
		was, _ := last.Record(file)
		if is, _ := g.Record(file); is.Sum != was.Sum || is.Stamp.Exists() != was.Stamp.Exists() {
			l.note(file, last)
		}
	}
}

// note compares a file with its text. The graphs are those that may not know of the change, the best first.
func (l *Log) note(file string, graphs ...*mirror.Overlay) {
	abs := l.project.Abs(file)
	stamp, now := graph.StampOf(abs), text{}
	before, kept := l.texts[file]
	if content, ok := graph.ReadText(abs); !language.IsSource(file) || ok && graph.SumOf(content) == before.sum || !ok && stamp.Exists() {
		return
	} else if ok {
		now = pack(content)
	}
	l.put(file, now)
	c := change{before: before, after: now, at: time.Now()}
	if stamp.Exists() {
		c.at = time.Unix(0, cmp.Or(stamp.Changed, stamp.Modified))
	}
	isNew := false
	for _, g := range slices.Backward(graphs) {
		if g != nil {
			if r, known := g.Record(file); c.was == nil || r.Sum == before.sum {
				c.was, isNew = g, !known
			}
		}
	}
	if l.version, l.latest = l.version+1, time.Now(); before.sum != now.sum && (kept || isNew) {
		earlier := l.changes[file]
		l.changes[file] = append(earlier[max(len(earlier)-maxOfFile, 0):], c)
	}
}
