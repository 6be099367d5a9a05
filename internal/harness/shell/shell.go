// Package shell finds the searches, listings and reads in a shell command, their results in
// its output, and the files that it writes. A command is parsed and never run. Whatever is in
// doubt is left out.
package shell

import (
	"path"
	"path/filepath"
	"slices"
	"strings"
	"sync"

	"mvdan.cc/sh/v3/syntax"

	"graphside/internal/harness/shell/hits"
	"graphside/internal/harness/shell/scope"
	"graphside/internal/lookup"
)

// MaxLookups is the most lookups that one event yields.
const MaxLookups = 16

const (
	maxCommand = 16 << 10 // bytes, outside here-documents
	maxNesting = 256      // brackets and keywords that could each open a level
	maxShells  = 3        // bash -c inside bash -c
	maxPaths   = 256      // patterns in the scope of one lookup, with braces expanded
)

// A Script is a command that holds at least one search, listing or read, or that writes a file.
type Script struct {
	steps []step
	// written holds paths that are absolute, or relative to the start.
	written []string
	// start is the absolute directory that the command began in, and end is where it finished.
	start, end string
	// absoluteEnd is set if the start is unknown, but not the directory that end stands for.
	absoluteEnd string
	status      status
	style       scope.Style
	// erred, if set, tells whether an output holds an error of the shell's own.
	erred func(text string) bool
}

// A step is one pipeline that prints. One with no Kind prints what we do not understand.
type step struct {
	lookup.Lookup // its Dir is absolute, relative to the start, or unknown

	format hits.Format
	// ownParser, if set, reads the output in place of format.
	ownParser func(search lookup.Lookup, text string) *lookup.Result

	spans  []span // the lines of a read
	marker string // the one line that an echo prints
	bytes  int    // head -c cuts the output here

	printsDir   bool // it is pwd
	tame        bool // it is no lookup, but prints nothing that reads like a matched line
	hasHeadings bool // file names stand above their lines
	opaque      bool // the output does not show the hits
	filtered    bool // hits may have been dropped, so that seeing none proves nothing
	narrowed    bool // the scope is wider than the real one, which only the output shows
	muted       bool // errors are thrown away
	guarded     bool // it runs only if an earlier command succeeds, which may fail unseen
}

// bounded reports whether the scope is small enough to match quickly. Braces multiply.
func (s *step) bounded() bool {
	total := 0
	for _, list := range [][]string{s.Paths, s.Include, s.Exclude} {
		for _, p := range list {
			total += scope.Alternatives(p, maxPaths)
		}
	}
	return total <= maxPaths && len(s.spans) <= maxPaths
}

// unknownDir is the directory after a cd that we cannot follow.
const unknownDir = ""

// Parse reads a command that started in the absolute directory dir.
// It returns nil if the command holds no lookup and writes no file.
func Parse(command, dir string) *Script {
	seen := screen(command)
	if !seen.worthParsing() {
		return nil
	}
	w := walker{dir: ".", mayWrite: seen.mayWrite}
	st := w.source(seen.text)
	if !seen.mayLookUp {
		w.steps = nil
	}
	return w.script(dir, st)
}

// script returns what the walk has found, or nil if that is nothing.
func (w *walker) script(dir string, st status) *Script {
	if !slices.ContainsFunc(w.steps, func(s step) bool { return s.Kind != "" }) {
		w.steps = nil
	}
	if w.unreliable || w.steps == nil && w.written == nil {
		return nil
	}
	s := &Script{steps: w.steps, written: w.written, start: dir, end: w.dir, status: st}
	if scope.OnWindows(dir) {
		s.style = scope.GitBash
	}
	return s
}

// EndedIn is for a harness that reports the directory after the command's own cd, in place
// of the one before, unless the command failed. An empty dir says that neither is known.
func (s *Script) EndedIn(dir string, failed bool) {
	s.start = unknownDir
	if dir == unknownDir {
		return
	}
	down := s.end
	for down == ".." || strings.HasPrefix(down, "../") {
		down = path.Clean("./" + down[2:])
	}
	parent, arrived := strings.CutSuffix(filepath.ToSlash(filepath.Clean(dir)), "/"+down)
	switch {
	case s.end == unknownDir || scope.IsAbs(s.end):
	case down == s.end && arrived:
		s.start = filepath.Clean(parent + "/")
	case down == s.end || failed:
		s.start = dir // no cd, or one that did not last
	case arrived || down == ".":
		s.absoluteEnd = dir
	}
}

// locate returns the absolute form of a path that is absolute or relative to the start.
func (s *Script) locate(p string) (string, bool) {
	if p == unknownDir {
		return "", false
	}
	if p = s.style.Slashed(p); s.start != unknownDir || scope.IsAbs(p) {
		return scope.Resolve(s.start, p), true
	}
	rest, belowEnd := strings.CutPrefix(p+"/", s.end+"/")
	return filepath.Join(s.absoluteEnd, rest), s.absoluteEnd != unknownDir && belowEnd && !strings.HasPrefix(rest, "../")
}

var parsers = sync.Pool{New: func() any { return syntax.NewParser() }}

func parse(command string) (*syntax.File, error) {
	p := parsers.Get().(*syntax.Parser)
	file, err := p.Parse(strings.NewReader(command), "")
	parsers.Put(p)
	return file, err
}

// A reader makes a step of one tool's arguments. It fails if they are in any doubt.
type reader func(c call) (step, bool)

// A call is the use of one tool.
type call struct {
	name string
	args []word
	// input is the file on standard input or, if listed, the files that xargs or find adds.
	input  []word
	listed bool
	// piped says that standard input is some lines of the files in input.
	piped bool
}

func tool(name string) reader {
	switch name {
	case "grep", "egrep", "fgrep", "rgrep", "ggrep", "ugrep":
		return readGrep
	case "rg":
		return readRipgrep
	case "ag":
		return readAg
	case "git":
		return readGit
	case "find", "gfind":
		return readFind
	case "fd", "fdfind":
		return readFd
	case "cat", "nl", "bat", "head", "tail", "sed", "gsed", "awk":
		return readFile
	}
	return nil
}
