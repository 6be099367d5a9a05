// Package evidence decides which definitions really refer to which.
//
// A graph that links by name joins every ".length" to one method called length. The text of a
// file tells more: what stands before the dot, which names are local, which are imported. A Reader
// notes that much about each mention of a defined name, and weighs the graph's edges with it.
//
// It reads most languages in the same way, one file at a time, and leaves Java and C# to package
// classes. Following aliases and re-exports, and inferring types, is the work of the built-in backends.
package evidence

import (
	"go/token"
	"path"
	"strings"

	"graphside/internal/backend/cbm/classes"
	"graphside/internal/backend/cbm/reply"
	languages "graphside/internal/base/language"
	"graphside/internal/graph"
	unparsed "graphside/internal/graph/mention"
)

// A Def is a node of the graph, or a declaration that the graph lacks.
type Def struct {
	Name, Owner string
	// Label is empty for a declaration that only the source has, unless that is sure to be a definition.
	Label            string
	File, Start, End int32
}

// unknown stands for a Def that the source does not settle.
const unknown = -1

// A Reading is what one file's source says. The zero value says nothing.
type Reading struct {
	// Minified says that the file is a build product, whose names mean nothing.
	Minified bool
	read     bool
	mentions []mention
	// loose holds the names where no lexer could tell whether they are code.
	loose []graph.Mention
	// borrowed holds the uses of imported names, which another file may have given to a definition.
	borrowed []graph.Mention
	// declared is set for Java and C#, whose text is read again once all declarations are known.
	declared *classes.File
	text     string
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
	// void holds the nodes that are only imports, and protocols the classes of Python that are such.
	void, protocols map[int32]bool
	// dirNames holds the name of each directory.
	dirNames map[string]bool
	// bases holds those that each type names, and lineages all that they lead to.
	bases    map[int32][]base
	lineages map[int32][]int32
	// aliases holds the defined names that some import or export has renamed, by the new name.
	aliases map[string][]string
	// embedded holds the names of the Go types that are fields too.
	embedded map[string]bool

	classes *classes.Index
	decls   map[int32]*classes.Decl
	private map[int32]bool
}

// NewReader takes the project's files, sorted, and the Defs in them, which it does not change.
func NewReader(files []string, defs []Def) *Reader {
	r := &Reader{
		files: files, defs: defs[:len(defs):len(defs)],
		inFile: make([][]int32, len(files)),
		named:  make(map[string][]int32, len(defs)),
		nested: map[int32]bool{}, void: map[int32]bool{}, protocols: map[int32]bool{},
		dirNames: map[string]bool{}, embedded: map[string]bool{}, bases: map[int32][]base{}, lineages: map[int32][]int32{},
		aliases: map[string][]string{}, classes: classes.NewIndex(), decls: map[int32]*classes.Decl{}, private: map[int32]bool{},
	}
	for _, file := range files {
		for name := range strings.SplitSeq(path.Dir(file), "/") {
			r.dirNames[name] = true
		}
	}
	for i, d := range defs {
		r.inFile[d.File] = append(r.inFile[d.File], int32(i))
		if r.isDefinition(d) {
			r.named[d.Name] = append(r.named[d.Name], int32(i))
		}
	}
	return r
}

// Defs returns the Defs given, followed by the declarations found so far that the graph lacks.
func (r *Reader) Defs() []Def { return r.defs }

func (r *Reader) isDefinition(d Def) bool { return reply.IsDefinition(d.Label, r.files[d.File]) }

// IsVoid reports whether a node defines nothing, though its label says so.
func (r *Reader) IsVoid(id int32) bool { return r.void[id] }

// AudienceOf returns the files that can name a Def.
func (r *Reader) AudienceOf(id int32) graph.Audience {
	switch d := r.defs[id]; {
	case r.nested[id] || r.private[id]:
		return graph.OwnFile
	case languageOf(r.files[d.File]) == golang && !token.IsExported(d.Name):
		return graph.OwnDirectory
	}
	return graph.AllFiles
}

// Read finds the mentions in a file, which must be as it was when it was indexed.
// Every file is read before the first is weighed.
func (r *Reader) Read(file int32, src []byte) Reading {
	lang := languageOf(r.files[file])
	switch {
	case src == nil:
		return Reading{}
	case lang == nil:
		return Reading{loose: r.words(file, src)}
	case languages.IsMinified(r.files[file], string(src)):
		return Reading{Minified: true, read: true}
	}
	r.topLevel(file)
	text := string(graph.Decode(src))
	if classes.Reads(r.files[file]) {
		return Reading{read: true, declared: r.declare(file, text), text: text}
	}
	p := r.newPage(file, text)
	mentions := p.scan()
	return Reading{read: true, mentions: mentions, skipped: r.skippedIn(text, p.ls), loose: r.inStrings(file, p.ls), borrowed: p.borrowed}
}

// words returns the defined names in a file that no lexer here reads, apart from their declarations.
func (r *Reader) words(file int32, src []byte) []graph.Mention {
	declared := map[int32]bool{}
	return unparsed.All(r.files[file], src, func(m graph.Mention) bool {
		for _, id := range r.named[m.Name] {
			if d := r.defs[id]; d.File == file && d.Start <= m.Line && m.Line <= d.End && !declared[id] {
				declared[id] = true
				return false
			}
		}
		return r.named[m.Name] != nil
	})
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
