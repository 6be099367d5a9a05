package impact

import (
	"slices"

	"graphside/internal/graph"
	"graphside/internal/graph/carry"
	"graphside/internal/graph/mention"
	"graphside/internal/graph/mirror"
)

// A placer finds where the lines of an earlier graph are now, if they still hold a name.
type placer struct {
	q     Question
	was   *mirror.Overlay
	name  string
	files map[string]*placedFile
}

type placedFile struct {
	// holding are the present lines with the name.
	holding []int
	// moves is nil if the file is as it was.
	moves *carry.Moves
}

func newPlacer(q Question, was *mirror.Overlay, name string) placer {
	return placer{q, was, name, map[string]*placedFile{}}
}

// now returns a Place without a Line for one that is gone.
func (p placer) now(at graph.Place) graph.Place {
	f := p.file(at.File)
	if f.moves != nil {
		at.Line = f.moves.Now(at.Line)
	}
	if _, holds := slices.BinarySearch(f.holding, at.Line); !holds {
		at.Line = 0
	}
	return at
}

func (p placer) file(file string) *placedFile {
	if f := p.files[file]; f != nil {
		return f
	}
	text := p.q.Text(file)
	f := &placedFile{holding: mention.Of(file, text, p.name)}
	if r, _ := p.was.Record(file); r.Sum != graph.SumOf(text) && (r.Sum != 0 || r.Stamp == graph.Outdated) {
		f.moves = new(carry.Match(p.linesOf(file, r.Sum), text))
	}
	p.files[file] = f
	return f
}

// linesOf returns the hashes of the text that the graph had of a file, if that can still be told.
func (p placer) linesOf(file string, sum uint64) []uint16 {
	for _, e := range p.q.Edits {
		if before := []byte(e.Before.Text); e.Path == file && graph.SumOf(before) == sum {
			return graph.HashLines(graph.SplitLines(before))
		}
	}
	if facts := p.was.Mirror().FactsOf([]string{file})[file]; facts != nil && facts.Text.Sum == sum {
		return facts.Text.Lines
	}
	return nil
}

// unplaced returns the new lines with the name, in the files that were asked about.
func (p placer) unplaced() (places []graph.Place) {
	for file, f := range p.files {
		for _, line := range f.holding {
			if f.moves != nil && f.moves.Was(line) == 0 {
				places = append(places, graph.Place{File: file, Line: line})
			}
		}
	}
	return places
}
