package answer

import "graphside/internal/lookup"

// hits are a result's hits inside the graph's root.
type hits struct {
	files []string // in order of first appearance
	// lines holds the numbers of the matched lines, for the files that show them.
	lines map[string][]int
	count int
}

func (q Question) locateHits() hits {
	h := hits{lines: map[string][]int{}}
	var all []lookup.Hit
	if q.Kind == lookup.Read {
		all = []lookup.Hit{{File: q.Target()}}
	} else if q.Result != nil {
		all = q.Result.Hits
	}
	var file string
	ok, seen := false, map[string]bool{}
	for i, hit := range all {
		if i == 0 || hit.File != all[i-1].File {
			if file, ok = q.locate(hit); ok && !seen[file] {
				h.files, seen[file] = append(h.files, file), true
			}
		}
		if !ok {
			continue
		}
		if h.count++; hit.Line > 0 {
			h.lines[file] = append(h.lines[file], hit.Line)
		}
	}
	return h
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
