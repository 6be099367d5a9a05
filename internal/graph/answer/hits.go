package answer

import (
	"bytes"
	"iter"
	"slices"
	"strings"

	"graphside/internal/base/language"
	"graphside/internal/graph"
	"graphside/internal/lookup"
)

// Hits without numbers are looked for in their files, if the result has no more files than this.
const maxFilesToSearch = 8

// hits are a result's hits inside the graph's root.
type hits struct {
	files []string // in order of first appearance
	// shown holds the matched lines whose numbers are known.
	shown graph.Shown
	// inSource counts the hits in source files, and unplaced those of them that shown lacks.
	inSource, unplaced int
	// unnumbered says that the result itself gave no numbers, and onlyListed that it gave no lines either.
	unnumbered, onlyListed bool
}

func (q Question) locateHits() hits {
	h := hits{shown: graph.Shown{}}
	h.gather(q)
	for file, lines := range h.shown {
		placed := lines
		if q.Result != nil && q.Result.Unseen || slices.ContainsFunc(lines, func(hit lookup.Hit) bool { return hit.Line == 0 }) {
			lines, placed = h.place(q, file, lines)
		}
		byLine := func(a, b lookup.Hit) int { return a.Line - b.Line }
		if !slices.IsSortedFunc(placed, byLine) {
			placed = slices.SortedFunc(slices.Values(placed), byLine)
		}
		if h.shown[file] = placed; len(placed) == 0 {
			delete(h.shown, file)
		}
		if language.IsSource(file) {
			h.inSource, h.unplaced = h.inSource+len(lines), h.unplaced+len(lines)-len(placed)
		}
	}
	return h
}

// gather sorts the hits by file.
func (h *hits) gather(q Question) {
	var all []lookup.Hit
	if q.Kind == lookup.Read {
		all = []lookup.Hit{{File: q.Target()}}
	} else if q.Result != nil {
		all = q.Result.Hits
	}
	for len(all) > 0 {
		n := 1
		for n < len(all) && all[n].File == all[0].File {
			n++
		}
		if file, ok := q.locate(all[0]); ok && h.shown[file] == nil {
			h.files, h.shown[file] = append(h.files, file), all[:n:n]
		} else if ok {
			h.shown[file] = append(h.shown[file], all[:n]...)
		}
		all = all[n:]
	}
}

func (q Question) locate(hit lookup.Hit) (file string, ok bool) {
	switch {
	case hit.File != "":
		file, ok = q.Locate(q.Abs(hit.File))
	case len(q.Paths) == 1: // a search of one file does not name it
		file, ok = q.Locate(q.Target())
	}
	return file, ok && file != "." && q.Allowed.Contains(file)
}

// place returns a file's hits, and those of them whose lines it could find. Where a search for a definition
// only listed the file, it is run again on that.
func (h *hits) place(q Question, file string, given []lookup.Hit) (all, placed []lookup.Hit) {
	h.unnumbered = true
	switch {
	case q.Kind != lookup.Grep || q.Result.Unseen || len(h.files) > maxFilesToSearch || !language.IsSource(file):
	case given[0].Text != "":
		return given, number(given, q.lines(file))
	case q.Declares():
		if found := q.search(file); len(found) > 0 {
			h.onlyListed = true
			return found, found
		}
	}
	return given, nil
}

func (q Question) search(file string) (found []lookup.Hit) {
	pattern, err := q.Regexp()
	for number, line := range q.lines(file) {
		if err == nil && len(found) < lookup.MaxHits && pattern.Match(line) {
			found = append(found, lookup.Hit{Line: number, Text: string(line)})
		}
	}
	return found
}

// number finds the hits among a file's lines. A text that the file has more often than the result is left out,
// since a filter may have dropped any of them.
func number(hits []lookup.Hit, lines iter.Seq2[int, []byte]) (placed []lookup.Hit) {
	const space = " \t\r"
	text := func(hit lookup.Hit) string { return strings.TrimRight(strings.TrimPrefix(hit.Text, "\ufeff"), space) }
	surplus, places := map[string]int{}, map[string][]int{}
	for _, hit := range hits {
		surplus[text(hit)]--
	}
	for at, line := range lines {
		line = bytes.TrimRight(line, space)
		if _, isHit := surplus[string(line)]; isHit && len(line) > 0 {
			surplus[string(line)]++
			places[string(line)] = append(places[string(line)], at)
		}
	}
	for _, hit := range hits {
		if at := places[text(hit)]; surplus[text(hit)] == 0 {
			hit.Line, places[text(hit)] = at[0], at[1:]
			placed = append(placed, hit)
		}
	}
	return placed
}

// contexts returns the ranges that the result shows around its hits.
func (h *hits) contexts() map[string][][2]int {
	ranges := map[string][][2]int{}
	for file, lines := range h.shown {
		for _, hit := range lines {
			if hit.Before+hit.After > 0 {
				ranges[file] = append(ranges[file], [2]int{hit.Line - hit.Before, hit.Line + hit.After})
			}
		}
	}
	return ranges
}

func (h *hits) declare(s graph.Symbol) bool {
	_, declared := s.Declaration(h.shown[s.File])
	return declared
}
