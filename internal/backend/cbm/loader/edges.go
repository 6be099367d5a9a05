package loader

import (
	"context"
	"fmt"
	"maps"
	"slices"
	"strconv"
	"strings"

	"graphside/internal/backend/cbm/evidence"
	"graphside/internal/graph"
)

const (
	// edgesPerReply is about half of what the servers send at once.
	edgesPerReply = 40_000
	// elsewhere is the target of an edge that leaves the project's files.
	elsewhere = -1
	// degreeTypes are the edges that count towards the server's own degrees.
	degreeTypes = "CALLS|USAGE|CALL_REFERENCE|INHERITS|IMPLEMENTS"
)

// readEdges reads the edges that start in the wanted files.
func (l *loader) readEdges(ctx context.Context, wanted []bool) error {
	byLabel := map[string][]item{}
	for f, path := range l.paths {
		for _, d := range l.defsOf(f) {
			if !wanted[f] {
				break
			}
			files := byLabel[d.Label]
			if len(files) == 0 || files[len(files)-1].text != path {
				files = append(files, item{text: path})
			}
			files[len(files)-1].rows += guessEdges(d)
			byLabel[d.Label] = files
		}
	}
	all := !slices.Contains(wanted, false)
	b := &batcher{
		l: l, columns: 6, target: edgesPerReply, take: l.takeEdges,
		returns: "id(a), id(b), type(r), r.confidence, r.line, r.strategy",
	}
	for _, group := range slices.Sorted(maps.Keys(byLabel)) {
		names := func(path string) []item {
			f, _ := slices.BinarySearch(l.paths, path)
			rows := map[string]int{}
			for _, d := range l.defsOf(f) {
				rows[d.Name] += guessEdges(d)
			}
			var items []item
			for name, n := range rows {
				items = append(items, item{name, n})
			}
			return items
		}
		b.match = pattern(group) + "-[r:" + degreeTypes + "]->(b)"
		if err := b.byFile(ctx, byLabel[group], all, names); err != nil {
			return fmt.Errorf("reading the references: %w", err)
		}
	}
	return nil
}

func guessEdges(d evidence.Def) int {
	switch d.Label {
	case "Function", "Method":
		return int(min(2+max(d.End-d.Start, 0)/2, 100))
	case "File", "Module":
		return 10
	}
	return 1
}

func (l *loader) takeEdges(rows [][]string) error {
	if len(l.edges)+len(rows) > maxEdges {
		return fmt.Errorf("%w: it has over %d edges", graph.ErrTooLarge, maxEdges)
	}
	for _, row := range rows {
		var ends [2]int32
		for i := range ends {
			id, err := parseID(row[i])
			if err != nil {
				return err
			}
			var ok bool
			if ends[i], ok = l.ids[id]; !ok {
				ends[i] = elsewhere
			}
		}
		e := evidence.Edge{From: ends[0], To: ends[1], Type: evidence.Reference}
		switch row[2] {
		case "USAGE":
			e.Type = evidence.Usage
		case "CALLS":
			confidence, _ := strconv.ParseFloat(row[3], 64)
			e.Type, e.Line, e.Typed = evidence.Calls, parseLine(row[4]), strings.HasPrefix(row[5], "lsp_")
			e.Confidence = uint8(min(max(confidence, 0), 1)*100 + 0.5)
		}
		if e.From != elsewhere {
			l.edges = append(l.edges, e)
		}
	}
	l.progress(fmt.Sprintf("reading the references: %d so far", len(l.edges)))
	return nil
}
