package graph

import (
	"context"
	"errors"
	"os"
	"path/filepath"
	"strings"
	"time"

	"graphside/internal/base/checkout"
	"graphside/internal/base/language"
)

// A Backend says which files it covers, gives their facts, and tells when those are out of date.
// It is safe for concurrent use. Its errors are Problems where it knows the fix.
type Backend interface {
	// Cover returns the projects of an area, or why there is none, or neither if the area is not
	// worth a graph. If it has yet to find out, it waits no longer than ctx, and given one that has
	// ended it answers from what it knows.
	Cover(ctx context.Context, area Area) ([]Project, error)
	// Rescan is for a user who is waiting. It ends any back-off, and returns once Cover knows
	// the projects that the area has now.
	Rescan(ctx context.Context, area Area)
	// Has is false once a project is gone, as a removed worktree is.
	Has(p Project) bool

	// Check tells which facts Load would give now. memo is from the last Load, if there was one.
	// suspects are the files that are new, gone or different since then, in order. Check is
	// called soon after each change to them.
	Check(ctx context.Context, p Project, memo []byte, suspects []string) (Version, error)
	// Load hands over the facts of all the project's files. It may have to wait for its turn.
	Load(ctx context.Context, p Project, memo []byte, to Receiver) (Summary, error)
	// Live returns a Source that needs no Load, or nil if the backend has none.
	Live(p Project) Source

	// Health describes the backend for a status report.
	Health(ctx context.Context) Health
	// Close ends the backend's processes, and waits until they are gone.
	Close()
}

// A Project is a directory that one backend has one graph of.
type Project struct {
	// Graph is the backend's name, which is only for showing and for telling projects apart.
	Graph string `json:"graph"`
	Name  string `json:"name"`
	// Root is absolute, and has its symbolic links resolved.
	Root string `json:"root"`
	// Language is that of a built-in graph, as language.Builtin names it, or empty if the project holds all.
	Language string `json:"language,omitempty"`
}

// Abs turns one of the project's paths into a path on disk.
func (p Project) Abs(file string) string { return checkout.Join(p.Root, file) }

// Speaks reports whether a file is in a language that the project holds.
func (p Project) Speaks(file string) bool {
	return p.Language == "" || p.Language == language.Builtin(file)
}

// Describe names the project's graph for a reader, as in "builtin graph for Go".
func (p Project) Describe() string {
	return strings.TrimSuffix(p.Graph+" graph for "+p.Language, " for ")
}

// SharesBackend reports whether two projects are of the same backend.
func (p Project) SharesBackend(other Project) bool {
	return p.Graph == other.Graph && p.Language == other.Language
}

// StandsInFor reports whether the project covers all the files of another backend's project.
func (p Project) StandsInFor(other Project) bool {
	return p.Graph != other.Graph && (p.Language == "" || p.Language == other.Language) && checkout.Holds(p.Root, other.Root)
}

// MaxLoose is the most projects that a tree outside git is searched for. One with more is a
// store of unrelated work.
const MaxLoose = 8

// An Area is where one lookup goes. Its paths are absolute, and but for WorkDir and Dir have their links resolved.
type Area struct {
	// Paths are the files and directories that the agent named. There is at least one.
	Paths []string
	// HitDirs are the directories of the result's files.
	HitDirs []string
	// Sources are the source files that the result shows, or that were read. A lookup that has
	// some is about their languages alone.
	Sources []string
	// Trees are directories to look for further projects in: checkouts, or else searched directories.
	Trees []string
	// WorkDir is where the agent works. A glance at a dependency elsewhere is not worth a build.
	// A command is taken to work at the path that it names, and Dir is where it ran.
	WorkDir, Dir string
	// Checkouts is shared by all that look at the area, one after the other.
	Checkouts *checkout.Finder
}

// Place names the area in a message: the nearest directory of its first path that exists.
// Messages go into the log, and the rest of a path may be any word of a command.
func (a Area) Place() string {
	const maxPath = 4096
	path := a.Paths[0]
	for path = path[:min(len(path), maxPath)]; path != filepath.Dir(path); path = filepath.Dir(path) {
		if info, err := os.Stat(path); err == nil && info.IsDir() {
			break
		}
	}
	return path
}

// A Version tells which facts a backend has.
type Version struct {
	// Generation differs from the Summary's when there are newer facts.
	Generation string
	// Current are those of the suspects that the backend holds as they are on disk.
	Current []string
	// Pending says that newer facts are on their way, so that it is worth asking again unprompted.
	Pending bool
	// Fix says how the user gets changed files indexed. It is empty if the backend sees to that.
	Fix string
	// Resident says that a Load would leave a Session, and that there is room for one now.
	Resident bool
	// Cost is how long the check kept a core busy.
	Cost time.Duration
}

// A Receiver takes what a Load yields.
type Receiver struct {
	// Progress is told each step in words, first when the load has got its turn.
	Progress func(step string)
	// Add takes each file once. Its error ends the load.
	Add func(Facts) error
	// Restart discards the files so far, since the load begins again.
	Restart func()
	// Hurry, if set, is closed when an Update should end soon, and leave the dependents that it has not got to as Pending.
	Hurry <-chan struct{}
}

// IsHurried reports whether Hurry has been closed.
func (r Receiver) IsHurried() bool {
	select {
	case <-r.Hurry:
		return true
	default:
		return false
	}
}

// A Summary is what a Load knows beyond single files.
type Summary struct {
	Generation string
	// Exact says that a compiler resolved the references, so that there are no raw degrees.
	Exact bool
	// LeftOut are the directories that were not entered.
	LeftOut []Gap
	// Memo is the backend's own note for its next Check and Load. It is cached with the facts.
	Memo []byte
	// Cost is the processor time that other processes spent, where that is known.
	Cost time.Duration
	// Pending says that an Update has left some dependents for the next.
	Pending bool
	// Unconfirmed says that an edit may, in rare cases, have reached further than the Updates went.
	// An Update without files makes sure, at up to the cost of a Load. Until then no Check gives this Generation.
	Unconfirmed bool
	// Session, if a Load sets it, follows edits from the facts of that Load on.
	Session Session
}

// A Session re-resolves files as they change. It holds a compiler's memory until it is closed.
type Session interface {
	// Update hands over the facts that differ now that some files have changed: those of the
	// files themselves, and of their dependents. A file that has gone has Facts with only a Path.
	// With no files it goes on with what is Pending, and looks for the reason why Check gives
	// another generation. After an error, only a Load can go on.
	Update(ctx context.Context, changed []string, to Receiver) (Summary, error)
	// Review checks the project on both sides of some edits, and changes no facts. A thorough one
	// may take seconds in order not to be Partial. After an error, only a Load can go on.
	Review(ctx context.Context, edits []Edit, thorough bool) (Review, error)
	// Keep says that the Session is still wanted. It is false if that has ended, as one may to make room.
	Keep() bool
	Close()
}

var (
	// ErrChanged says that a project was reindexed in mid-load. Another try may succeed.
	ErrChanged = errors.New("the project was reindexed while it was being mirrored")
	// ErrTooLarge says that no load of this generation can succeed.
	ErrTooLarge = errors.New("the graph is too large to mirror")
)

// Health is how a backend stands, whatever the project.
type Health struct {
	// Server is nil unless the backend keeps a session to another program.
	Server   *Server
	Problems []Problem
	// Notes tell of what does not keep it from answering.
	Notes []string
}

// A Server is a program that a backend keeps a session to.
type Server struct {
	Path    string `json:"path"`
	Version string `json:"version"`
	PID     int    `json:"pid"`
	Starts  int    `json:"starts"`
}
