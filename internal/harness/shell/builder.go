package shell

import (
	"graphside/internal/harness/shell/hits"
	"graphside/internal/harness/shell/scope"
	"graphside/internal/lookup"
)

// A Builder makes a Script of a command in another shell's language, whose parser
// restates each pipeline in terms of the tools that this package knows.
type Builder struct {
	w    walker
	last status
}

// A Word is an argument without its quoting. Glob is set if it stands for the files that match that pattern.
type Word struct{ Text, Glob string }

// A Pipeline is some commands, each a tool's name and its arguments, that feed one another.
type Pipeline struct {
	// Source, if it has a Kind, comes before Commands. It is a search or a listing that none of our tools stands for.
	Source   lookup.Lookup
	Commands [][]Word
	// Parse, if set, reads the output of a search or a listing in place of the tools' own layout.
	Parse func(search lookup.Lookup, text string) *lookup.Result

	Opaque   bool // the output does not show the hits
	Filtered bool // hits may have been dropped, so that seeing none proves nothing
	Narrowed bool // the scope is wider than the real one, which only the output shows
	Muted    bool // errors are thrown away
	// Builtin says that a status of 1 is an error, and does not mean that nothing matched.
	Builtin bool
}

// NewBuilder starts a script.
func NewBuilder() *Builder { return &Builder{w: walker{dir: ".", mayWrite: true}} }

func callOf(args []Word) call {
	list := make([]word, len(args))
	for i, arg := range args {
		list[i] = word{arg.Text, arg.Glob}
	}
	return unwrap(list)
}

// Run adds a pipeline. An empty one may print anything. chained says that it runs only if the last one succeeded.
func (b *Builder) Run(p Pipeline, chained bool) {
	w := &b.w
	w.guarded = chained && b.last != visibleError
	first, rest, st := len(w.steps), p.Commands, visibleError
	switch {
	case p.Source.Kind != "":
		s := step{Lookup: p.Source}
		if s.Kind == lookup.Glob {
			s.format.Mode = hits.Files
		}
		w.add(s)
	case len(rest) > 0:
		st, rest = w.run(callOf(rest[0]), true), rest[1:]
	default:
		st = w.addUnknownOutput()
	}
	for _, args := range rest {
		// A filter leaves the status as it is, since outside POSIX any stage's failure counts.
		st = max(st, w.pipeThrough(first, callOf(args), false))
	}
	if len(w.steps) == first+1 {
		s := &w.steps[first]
		s.ownParser, s.opaque, s.muted = p.Parse, s.opaque || p.Opaque, p.Muted
		s.filtered, s.narrowed = s.filtered || p.Filtered, s.narrowed || p.Narrowed
		if s.Kind == lookup.Read && p.Opaque {
			*s = step{}
		}
	}
	if p.Builtin && st == noMatch {
		st = visibleError
	}
	if p.Muted && st == visibleError {
		st = unclear
	}
	if chained {
		st = max(st, b.last)
	}
	b.last = st
}

// Writes records the files that a command writes. It passes over an argument with a Glob.
func (b *Builder) Writes(args ...Word) { b.w.noteWriter(callOf(args)) }

// LoseDir records a change to a directory that is not known.
func (b *Builder) LoseDir() { b.w.dir = unknownDir }

// Script is as Parse, for a command that started in dir. erred tells whether an output holds one of the shell's own errors.
func (b *Builder) Script(dir string, erred func(text string) bool) *Script {
	s := b.w.script(dir, b.last)
	if s != nil {
		s.style, s.erred = scope.Backslashed, erred
	}
	return s
}

// OnlyLooks reports whether a program leaves source files as they are.
func OnlyLooks(args []Word) bool { return onlyLooks(callOf(args)) }
