package index

import (
	"bytes"
	"go/build"
	"go/parser"
	"go/token"
	"io"
	"maps"
	"os"
	"path/filepath"
	"slices"
	"strconv"
	"strings"

	"graphside/internal/backend/golang/survey"
	"graphside/internal/graph"
)

// A source is a Go file that the build constraints accept.
type source struct {
	path string
	// rel is the path in the tree, or "" if the file is not indexed.
	rel     string
	pkg     string
	imports []string
	test    bool
}

// A directory is the Go files of one directory, by the part that they play.
type directory struct {
	name string
	// files make up the package, tests join it, and external are its _test package.
	files, tests, external []source
	// strays name another package, as happens in the middle of a rename.
	strays map[string][]source
	// seen are all its Go files, built or not.
	seen map[string]graph.Stamp
	gaps []graph.Gap
}

// readDirectory reads the headers of dir's Go files. indexed maps a path on disk to
// its path in the tree; tests that are not in it are passed over.
func readDirectory(ctxt build.Context, dir string, indexed map[string]string) *directory {
	d := &directory{seen: map[string]graph.Stamp{}, strays: map[string][]source{}}
	entries, _ := os.ReadDir(dir) // A directory that cannot be read holds no package.
	var sources []source
	for _, entry := range entries {
		s := source{path: filepath.Join(dir, entry.Name()), test: strings.HasSuffix(entry.Name(), "_test.go")}
		if s.rel = indexed[s.path]; !strings.HasSuffix(s.path, ".go") || s.test && s.rel == "" {
			continue
		}
		if s.rel == "" {
			d.seen[s.path] = graph.StampOf(s.path)
		}
		if kind, detail := s.readHeader(ctxt); kind == "" {
			sources = append(sources, s)
		} else if s.rel != "" {
			d.gaps = append(d.gaps, graph.Gap{File: s.rel, Kind: kind, Detail: detail})
		}
	}
	d.name = commonestName(sources)
	for _, s := range sources {
		switch {
		case s.pkg == d.name && !s.test:
			d.files = append(d.files, s)
		case s.pkg == d.name:
			d.tests = append(d.tests, s)
		case s.pkg == d.name+"_test" && s.test:
			d.external = append(d.external, s)
		default:
			d.strays[s.pkg] = append(d.strays[s.pkg], s)
		}
	}
	return d
}

// readHeader fills in the package and imports, or returns the gap that keeps the file out.
func (s *source) readHeader(ctxt build.Context) (kind, detail string) {
	var data []byte
	var readErr error
	ctxt.OpenFile = func(path string) (io.ReadCloser, error) {
		data, readErr = survey.ReadFile(path)
		return io.NopCloser(bytes.NewReader(data)), readErr
	}
	// Any other error is one of syntax, and the full parse will place it.
	if match, err := ctxt.MatchFile(filepath.Split(s.path)); readErr != nil {
		return graph.Skipped, "unreadable"
	} else if !match && err == nil {
		return graph.Excluded, "build constraints leave it out on " + ctxt.GOOS + "/" + ctxt.GOARCH
	}
	header, _ := parser.ParseFile(token.NewFileSet(), s.path, data, parser.ImportsOnly|parser.SkipObjectResolution)
	s.pkg = header.Name.Name
	for _, spec := range header.Imports {
		if path, err := strconv.Unquote(spec.Path.Value); err == nil {
			s.imports = append(s.imports, path)
		}
	}
	return "", ""
}

// commonestName chooses the directory's package. Tests only break ties.
func commonestName(sources []source) string {
	votes := map[string]int{}
	for _, s := range sources {
		if s.test {
			votes[strings.TrimSuffix(s.pkg, "_test")]++
		} else {
			votes[s.pkg] += len(sources)
		}
	}
	delete(votes, "")
	var best string
	for _, name := range slices.Sorted(maps.Keys(votes)) {
		if votes[name] > votes[best] {
			best = name
		}
	}
	return best
}

func importsOf(sources []source) []string {
	var paths []string
	for _, s := range sources {
		paths = append(paths, s.imports...)
	}
	slices.Sort(paths)
	return slices.Compact(paths)
}
