package compiler

import (
	"path"
	"slices"
	"strings"

	"github.com/microsoft/typescript-go/internal/ast"
	"github.com/microsoft/typescript-go/internal/tspath"
)

// A sieve takes out the errors that say more about this program than about the project. It has no
// data files, may lack packages, and holds scripts that are never loaded together.
type sieve struct {
	*Project
	// lost holds how many fewer definitions and exports of each name there are after the change.
	lost map[string]int
	// written holds each edited file's new blocks, without the classes around them.
	written map[*file][]block
}

func newSieve(p *Project) *sieve {
	s := &sieve{p, map[string]int{}, map[*file][]block{}}
	for _, e := range p.last.edits {
		for side, f := range e.sides() {
			for _, name := range f.names {
				s.lost[name] += 1 - 2*side
			}
		}
		s.written[e.after] = slices.DeleteFunc(e.written(), func(b block) bool { return ast.IsClassDeclaration(b.node) })
	}
	return s
}

var (
	// setupErrors ask for a package of types, a library or an option.
	setupErrors = []int32{1343, 2318, 2580, 2581, 2582, 2583, 2584, 2591, 2592, 2593, 2664, 2732, 2867, 2868, 2874, 2875, 7016, 7026}
	// clashes are between two declarations of one name.
	clashes = []int32{2300, 2393, 2403, 2451}
)

func (s *sieve) rejects(found finding) bool {
	f, offset := found.file, found.offset
	isWritten := blockAt(s.written[f], offset).node != nil
	switch found.Code {
	case followsFailure, wrongCount:
		return false
	case missingModule:
		// A file stops being a module when it loses its last export.
		specifier := textOf(nodeAt(f.syntax, offset))
		target := s.files[f.imports[specifier].name]
		_, isEdited := s.written[target]
		return !s.last.lacksModule(f, specifier) && (target == nil || !isEdited)
	case missingExport:
		// The installed version of a package may not be the one that is meant.
		specifier := specifierOf(nodeAt(f.syntax, offset))
		return specifier != nil && f.imports[specifier.Text()].foreign
	case missingName:
		// New code may use a global that only a missing package or a bundler declares.
		mayBeGlobal := s.isUnchecked(f) || f.isComponent() || slices.Contains(commonGlobals, found.Name)
		return mayBeGlobal && !s.last.hadName(found.Name)
	case missingMember:
		// JavaScript adds members to its objects at will.
		if s.isUnchecked(f) {
			at := nodeAt(f.syntax, offset)
			return ast.IsAssignmentTarget(at.Parent) || s.lost[found.Name] <= 0 && (isWritten || !s.last.hadName(found.Name))
		}
	case implicitAny, unmetExpectation:
		// New code that calls a missing package is full of these.
		return isWritten || s.isUnchecked(f)
	}
	return s.isUnchecked(f) || slices.Contains(setupErrors, found.Code) || f.isGlobal() && slices.Contains(clashes, found.Code)
}

// hadName reports whether an edited file spelled a name before the change.
func (c *change) hadName(name string) bool {
	return slices.ContainsFunc(c.edits, func(e edit) bool { return e.before != nil && e.before.syntax.Identifiers[name] != "" })
}

// lacksModule reports whether a specifier that leads nowhere should lead to a source. Any other may
// be a package, a data file or a bundler's alias.
func (c *change) lacksModule(f *file, specifier string) bool {
	if f.imports[specifier].name != "" {
		return false
	}
	extension := path.Ext(strings.TrimRight(specifier, "."))
	isCode := extension == "" || tspath.HasTSFileExtension(specifier) || tspath.HasJSFileExtension(specifier)
	return slices.Contains(c.redirected[f], specifier) || isCode && tspath.IsExternalModuleNameRelative(specifier) && !strings.Contains(specifier, "?")
}
