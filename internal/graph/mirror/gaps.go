package mirror

import (
	"context"
	"io/fs"
	"os"
	"path"
	"path/filepath"

	"graphside/graphclient"
	"graphside/internal/base/language"
	"graphside/internal/base/paths"
	"graphside/internal/graph"
)

// excludedDir is the server's word for a directory that it did not enter.
const excludedDir = "not_indexed_dir"

// A stamp is what the server compares to tell that a file has changed.
type stamp struct{ size, modified int64 }

var absent = stamp{size: -1}

func stampOf(info fs.FileInfo, err error) stamp {
	if err != nil {
		return absent
	}
	return stamp{info.Size(), info.ModTime().UnixNano()}
}

func (p Project) abs(file string) string { return filepath.Join(p.Root, filepath.FromSlash(file)) }

// Gaps reports what the server recorded of some files, and which have changed since. It costs a stat each.
func (m *Mirror) Gaps(ctx context.Context, files []string) ([]graph.Gap, error) {
	var gaps []graph.Gap
	for _, file := range files {
		if err := ctx.Err(); err != nil {
			return nil, err
		}
		if !filepath.IsLocal(filepath.FromSlash(file)) {
			continue
		}
		coverage := graphclient.PathCoverage{Freshness: graphclient.Missing}
		if now := stampOf(os.Stat(m.Of.abs(file))); now != absent {
			coverage = m.coverage(path.Clean(file), now)
		}
		coverage.Path = file
		gaps = append(gaps, graph.GapsOf(coverage)...)
	}
	return gaps, nil
}

// coverage returns what the server would say of a file that is on disk.
func (m *Mirror) coverage(file string, now stamp) graphclient.PathCoverage {
	id, known := m.paths.find(file)
	if !known {
		coverage := m.unknownFile(file)
		if coverage.Path = file; len(graph.GapsOf(coverage)) > 0 && m.Of.holds(file) {
			return coverage
		}
		return graphclient.PathCoverage{}
	}
	coverage := m.Flawed[file]
	if coverage.Freshness != graphclient.Untracked && m.files[id].stamp != now {
		coverage.Freshness = graphclient.Changed
	}
	return coverage
}

func (m *Mirror) unknownFile(file string) graphclient.PathCoverage {
	lang := language.Of(file)
	if m.Of.exact() && lang == "" {
		return graphclient.PathCoverage{}
	}
	for dir := file; dir != "."; dir = path.Dir(dir) {
		if coverage, ok := m.Unvisited[dir]; ok {
			return coverage
		}
	}
	if m.Of.exact() && lang != language.Go {
		return graphclient.PathCoverage{Status: graph.Skipped, Entries: []graphclient.CoverageEntry{{Detail: language.Foreign(lang)}}}
	}
	return graphclient.PathCoverage{Freshness: graphclient.Untracked}
}

// holds says that no link leads a file out of the project.
func (p Project) holds(file string) bool {
	root, err := filepath.EvalSymlinks(p.Root)
	if err != nil {
		return false
	}
	target, err := filepath.EvalSymlinks(p.abs(file))
	return err == nil && paths.Within(root, target)
}
