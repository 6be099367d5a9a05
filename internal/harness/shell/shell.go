// Package shell finds the searches, listings and reads in a shell command, and their
// results in its output. A command is parsed and never run. Whatever is in doubt is left out.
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
	maxCommand = 16 << 10 // bytes
	maxNesting = 256      // brackets and keywords that could each open a level
	maxShells  = 3        // bash -c inside bash -c
	maxPaths   = 256      // patterns in the scope of one lookup, with braces expanded
)

// A Script is a command that holds at least one search, listing or read.
type Script struct {
	steps []step
	// start is the absolute directory that the command began in, and end is where it finished.
	start, end string
	status     status
}

// A step is one pipeline that prints. One with no Kind prints what we do not understand.
type step struct {
	lookup.Lookup // its Dir is absolute, relative to the start, or unknown

	format hits.Format
	spans  []span // the lines of a read
	marker string // the one line that an echo prints
	bytes  int    // head -c cuts the output here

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
// It returns nil if the command holds no lookup.
func Parse(command, dir string) *Script {
	if !worthParsing(command) {
		return nil
	}
	w := walker{dir: "."}
	st := w.source(command)
	if w.unreliable || !slices.ContainsFunc(w.steps, func(s step) bool { return s.Kind != "" }) {
		return nil
	}
	return &Script{steps: w.steps, start: dir, end: w.dir, status: st}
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
		for i := range s.steps {
			if rest, ok := strings.CutPrefix(s.steps[i].Dir+"/", s.end+"/"); ok && !strings.HasPrefix(rest, "../") {
				s.steps[i].Dir = filepath.Join(dir, rest)
			}
		}
	}
}

var parsers = sync.Pool{New: func() any { return syntax.NewParser() }}

func parse(command string) (*syntax.File, error) {
	p := parsers.Get().(*syntax.Parser)
	file, err := p.Parse(strings.NewReader(command), "")
	parsers.Put(p)
	return file, err
}

// worthParsing reports, in one pass and without the parser, whether command is within the
// limits and names one of our tools anywhere but after a pipe. It counts everything that
// could open a level, quoted or not, so that no quoting can hide depth from it.
func worthParsing(command string) bool {
	if len(command) > maxCommand {
		return false
	}
	if _, after, ok := strings.Cut(command, "<<"); ok && strings.Contains(after, "\n") {
		return false // a here-document: mostly a file being written, and long
	}
	found, piped, openers := false, false, 0
	for i := 0; i < len(command); i++ {
		switch c := command[i]; {
		case isWordByte(c):
			start := i
			for i+1 < len(command) && isWordByte(command[i+1]) {
				i++
			}
			switch word := command[start : i+1]; word {
			case "if", "elif", "while", "until", "for", "select", "case", "time", "coproc", "function":
				openers++
			default:
				found = found || !piped && (word == "ls-files" || word != "git" && tool(word) != nil)
			}
			piped = false
		case c == '|':
			piped = i == 0 || command[i-1] != '|'
		case c == '(' || c == '{' || c == '[' || c == '`' || c == '!':
			openers++
		}
	}
	return found && openers <= maxNesting
}

func isWordByte(c byte) bool {
	return 'a' <= c|0x20 && c|0x20 <= 'z' || '0' <= c && c <= '9' || c == '-' || c == '_' || c == '.'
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
