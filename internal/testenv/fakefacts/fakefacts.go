// Package fakefacts makes facts and mirrors from one-line descriptions, for tests above the seam.
package fakefacts

import (
	"fmt"
	"path/filepath"
	"strings"
	"testing"

	"graphside/internal/graph"
	"graphside/internal/graph/mirror"
	"graphside/internal/testenv/fixture"
)

// Facts writes files below root, and returns their facts. Each description is a file and its
// functions, as in "a.go: Save load>Save", where load calls Save. A function takes ten lines,
// and calls on its second. Names are unique among the files.
func Facts(t testing.TB, root string, descriptions ...string) (files []graph.Facts) {
	t.Helper()
	ids := map[string]graph.ID{}
	id := func(name string) graph.ID {
		if ids[name] == 0 {
			ids[name] = graph.ID(len(ids) + 1)
		}
		return ids[name]
	}
	for _, description := range descriptions {
		path, functions, _ := strings.Cut(description, ":")
		abs := filepath.Join(root, filepath.FromSlash(path))
		if !graph.StampOf(abs).Exists() {
			fixture.Write(t, abs, functions)
		}
		f := graph.Facts{Path: path, Stamp: graph.StampOf(abs)}
		for i, function := range strings.Fields(functions) {
			names, start := strings.Split(function, ">"), int32(10*i+1)
			f.Defs = append(f.Defs, graph.Def{ID: id(names[0]), Name: names[0], Label: "Function", Start: start, End: start + 9})
			for _, callee := range names[1:] {
				f.Refs = append(f.Refs, graph.Ref{From: int32(i), To: id(callee), Line: start + 1, Certainty: graph.Sure})
			}
		}
		files = append(files, f)
	}
	return files
}

// Mirror returns the mirror of files that are described as for Facts.
func Mirror(t testing.TB, p graph.Project, descriptions ...string) *mirror.Mirror {
	t.Helper()
	m, err := mirror.Build(t.Context(), p, nil, func(to graph.Receiver) (s graph.Summary, err error) {
		for _, f := range Facts(t, p.Root, descriptions...) {
			if err := to.Add(f); err != nil {
				return s, err
			}
		}
		return s, nil
	})
	if err != nil {
		t.Fatal(err)
	}
	return m
}

// Rows describes symbols as "a.go:Save=1", with their in-degrees.
func Rows(symbols []graph.Symbol) string {
	rows := make([]string, len(symbols))
	for i, s := range symbols {
		rows[i] = fmt.Sprintf("%s:%s=%d", s.File, s.Name, s.In)
	}
	return strings.Join(rows, " ")
}
