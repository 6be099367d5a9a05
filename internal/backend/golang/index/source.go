package index

import (
	"bytes"
	"go/ast"
	"go/build"
	"go/parser"
	"go/token"
	"io"
	"path/filepath"
	"slices"
	"strconv"
	"strings"
	"sync"

	"graphside/internal/backend/golang/mend"
	"graphside/internal/backend/golang/outline"
	"graphside/internal/backend/survey"
	"graphside/internal/graph"
)

// Without AllErrors the parser gives up on the whole file after ten.
const parseMode = parser.AllErrors | parser.SkipObjectResolution

// A source is a Go file. It keeps its identity through edits, which replace its revision.
type source struct {
	path string
	// rel is the path in the tree, or "" if the file is not indexed.
	rel string
	*revision
}

func (s *source) isTest() bool { return strings.HasSuffix(s.path, "_test.go") }

// A revision is a file's content at one moment, reduced to what other files depend on. Other
// files are checked against that and not against the disk, which may be ahead of the index.
type revision struct {
	stamp graph.Stamp
	sum   uint64
	header

	digested sync.Once
	outline  string
	// names are the identifiers of the whole file. Only an indexed file has them.
	names []outline.Name
	// torn says that the file changed between the reading of the header and that of the rest.
	torn bool
}

// A header is what decides a file's place in the build.
type header struct {
	pkg     string
	imports []importSpec
	// gapKind and gapDetail say why the file is not built, if it is not.
	gapKind, gapDetail string
}

type importSpec struct{ name, path string }

func (h header) equal(other header) bool {
	return h.pkg == other.pkg && h.gapKind == other.gapKind && slices.Equal(h.imports, other.imports)
}

// readRevision reads a file's header.
func readRevision(ctxt build.Context, path string) *revision {
	stamp := graph.StampOf(path)
	text, err := survey.ReadFile(path)
	if err != nil {
		return &revision{stamp: stamp, header: header{gapKind: graph.Skipped, gapDetail: "unreadable"}}
	}
	r := newRevision(ctxt, path, text)
	r.stamp = stamp
	return r
}

func newRevision(ctxt build.Context, path string, text []byte) *revision {
	r := &revision{sum: graph.SumOf(text)}
	ctxt.OpenFile = func(string) (io.ReadCloser, error) { return io.NopCloser(bytes.NewReader(text)), nil }
	// An error is one of syntax, and the full parse will place it.
	if match, err := ctxt.MatchFile(filepath.Split(path)); !match && err == nil {
		r.gapKind, r.gapDetail = graph.Excluded, "build constraints leave it out on "+ctxt.GOOS+"/"+ctxt.GOARCH
		return r
	}
	syntax := parse(token.NewFileSet(), "", text, parseMode|parser.ImportsOnly).syntax
	r.pkg = syntax.Name.Name
	for _, spec := range syntax.Imports {
		if path, err := strconv.Unquote(spec.Path.Value); err == nil {
			if r.imports = append(r.imports, importSpec{path: path}); spec.Name != nil {
				r.imports[len(r.imports)-1].name = spec.Name.Name
			}
		}
	}
	return r
}

// A parsed file has been mended if it needed that.
type parsed struct {
	syntax *ast.File
	text   []byte
	mended []mend.Flaw
	// err holds the errors that are left.
	err error
}

func parse(fset *token.FileSet, name string, text []byte, mode parser.Mode) (p parsed) {
	p.text = text
	if p.syntax, p.err = parser.ParseFile(fset, name, text, mode); p.err != nil {
		fset.RemoveFile(fset.File(p.syntax.FileStart))
		p.text, p.mended = mend.Source(text)
		p.syntax, p.err = parser.ParseFile(fset, name, p.text, mode)
	}
	return p
}

// digest completes the revision, if nothing has yet. read gives the file's text and its syntax.
func (s *source) digest(read func() ([]byte, parsed)) {
	s.digested.Do(func() {
		text, p := read()
		s.outline, s.torn = outline.Of(p.syntax, p.text, p.err), graph.SumOf(text) != s.sum
		if s.torn && p.syntax.Name.Name != s.pkg {
			// The plan follows the header. An importer of a package under another name would show no flaw.
			s.outline = "package " + s.pkg + "\n"
		}
		if s.rel != "" {
			s.names = outline.NamesIn(p.syntax)
		}
	})
}

// outlined returns the file's outline.
func (s *source) outlined() string {
	s.digest(func() ([]byte, parsed) {
		text, _ := survey.ReadFile(s.path) // a file that has gone declares nothing
		return text, parse(token.NewFileSet(), "", text, parseMode)
	})
	return s.outline
}
