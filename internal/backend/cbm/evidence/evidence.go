// Package evidence decides which definitions really refer to which.
//
// A graph that links by name joins every ".length" to one method called length. The text of a
// file tells more: what stands before the dot, which names are local, which are imported. A Reader
// notes that much about each mention of a defined name, and weighs the graph's edges with it.
//
// It reads every language in the same way, one file at a time. Following aliases and re-exports,
// and inferring types, is the work of the built-in backends.
package evidence

import (
	"path"
	"strings"

	"graphside/internal/backend/cbm/reply"
	"graphside/internal/graph"
)

// A Def is a node of the graph, or a declaration that the graph lacks.
type Def struct {
	Name, Owner string
	// Label is the graph's, and empty for a declaration that only the source has.
	Label            string
	File, Start, End int32
}

// An Edge is the graph's claim that one Def refers to another.
type Edge struct {
	From, To, Line int32
	Type           EdgeType
	// Confidence is a call's, in percent.
	Confidence uint8
	// Typed says that the graph resolved a call by types and not by its name.
	Typed bool
}

// EdgeType is the sort of reference that an Edge claims.
type EdgeType uint8

// The sorts of Edge.
const (
	Usage     EdgeType = iota // the name occurs
	Calls                     // it is called
	Reference                 // it is passed as a function, inherited or implemented
)

// A Link is a reference that the evidence supports. Its Line is zero where only an Edge tells of it.
type Link struct {
	From, To, Line int32
	Kind           Kind
}

// Kind says what a Link is, as a set of bits.
type Kind uint8

// The bits of a Kind.
const (
	Counts Kind = 1 << iota // it adds to the degree
	Call                    // From is listed as a caller
	Sure                    // there is no doubt

	use          = Counts
	sureUse      = Counts | Sure
	possibleCall = Call
	likelyCall   = Call | Counts
	sureCall     = Call | Counts | Sure
)

// Ref returns the link as a fact, without its ends. label is that of its target.
func (l Link) Ref(label string) graph.Ref {
	r := graph.Ref{Line: l.Line, Kind: graph.Value}
	switch {
	case l.Kind&Call != 0:
		r.Kind = graph.Call
	case isType(label):
		r.Kind = graph.Type
	}
	switch {
	case l.Kind&Sure != 0:
		r.Certainty = graph.Sure
	case l.Kind&Counts != 0:
		r.Certainty = graph.Likely
	}
	return r
}

// unknown stands for a Def that the source does not settle.
const unknown = -1

// A Reading is what one file's source says. The zero value says nothing.
type Reading struct {
	// Minified says that the file is a build product, whose names mean nothing.
	Minified bool
	read     bool
	mentions []mention
	// skipped holds the defined names in what the lexer took for strings and comments.
	skipped []place
}

// A Reader reads the files of one project. It is not safe for concurrent use.
type Reader struct {
	files  []string
	defs   []Def
	inFile [][]int32
	// named holds the definitions by name, those of the graph first.
	named map[string][]int32
	// nested holds the definitions inside a function or a variable, which no other file can name.
	nested map[int32]bool
	// dirNames holds the name of each directory.
	dirNames map[string]bool
}

// NewReader takes the project's files, sorted, and the Defs in them, which it does not change.
func NewReader(files []string, defs []Def) *Reader {
	r := &Reader{
		files: files, defs: defs[:len(defs):len(defs)],
		inFile: make([][]int32, len(files)),
		named:  make(map[string][]int32, len(defs)),
		nested: map[int32]bool{}, dirNames: map[string]bool{},
	}
	for _, file := range files {
		for name := range strings.SplitSeq(path.Dir(file), "/") {
			r.dirNames[name] = true
		}
	}
	for i, d := range defs {
		r.inFile[d.File] = append(r.inFile[d.File], int32(i))
		if reply.IsDefinition(d.Label, files[d.File]) {
			r.named[d.Name] = append(r.named[d.Name], int32(i))
		}
	}
	return r
}

// Defs returns the Defs given, followed by the declarations found so far that the graph lacks.
func (r *Reader) Defs() []Def { return r.defs }

// Read finds the mentions in a file, which must be as it was when it was indexed.
// Every file is read before the first is weighed.
func (r *Reader) Read(file int32, src []byte) Reading {
	lang := languageOf(r.files[file])
	switch {
	case lang == nil || src == nil:
		return Reading{}
	case isMinified(r.files[file], src):
		return Reading{Minified: true, read: true}
	}
	p := r.newPage(file, string(src))
	return Reading{read: true, mentions: p.scan(), skipped: p.skipped()}
}

// topLevel returns the Def that stands for the code outside a file's definitions.
func (r *Reader) topLevel(file int32) int32 {
	for _, id := range r.inFile[file] {
		if d := r.defs[id]; d.Label == "File" || d.Label == "" && d.Start == 0 {
			return id
		}
	}
	return r.add(Def{Name: path.Base(r.files[file]), File: file})
}

// add appends a Def that the graph lacks.
func (r *Reader) add(d Def) int32 {
	id := int32(len(r.defs))
	r.defs = append(r.defs, d)
	r.inFile[d.File] = append(r.inFile[d.File], id)
	return id
}

func (d Def) isMethod() bool { return d.Label == "Method" || d.Owner != "" }

func isType(label string) bool {
	switch label {
	case "Class", "Struct", "Interface", "Enum", "Type", "Trait":
		return true
	}
	return false
}

// isMinified goes by the name, or else by lines too long for a person to have written.
func isMinified(file string, src []byte) bool {
	if strings.Contains(path.Base(file), ".min.") {
		return true
	}
	const longLine = 1000
	long := 0
	for line := range strings.Lines(string(src)) {
		// Long data, such as base64, has few statements.
		if len(line) > longLine && strings.Count(line, ";")+strings.Count(line, "(") > len(line)/100 {
			long += len(line)
		}
	}
	return long > len(src)/2
}
