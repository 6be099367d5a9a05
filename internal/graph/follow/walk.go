package follow

import (
	"io/fs"
	"maps"
	"path"
	"path/filepath"
	"slices"
	"strings"

	"graphside/internal/base/checkout"
	"graphside/internal/base/ignore"
	"graphside/internal/base/language"
	"graphside/internal/graph"
)

const maxEntries = 500_000

// isFollowed reports whether a file has facts that change with it.
func (f *Follower) isFollowed(file string) bool {
	r, known := f.record(file)
	return known && r.Stamp.Exists() && !f.shapesTree(file)
}

// isPassedOver reports whether the backend has seen a file, and has not read it.
func (f *Follower) isPassedOver(file string) bool {
	r, known := f.record(file)
	return known && !r.Stamp.Exists()
}

// walk goes through some paths and all that is below them. It watches each directory before it
// lists it, so that no new file can fall between the two. It returns the source files that have
// no facts yet, and whether the margin has changed.
func (f *Follower) walk(tops []string) (unknown []string, reshaped bool) {
	rules, entries, margin := f.rules(), 0, map[string]graph.Stamp{}
	for _, top := range tops {
		_ = filepath.WalkDir(f.project.Abs(top), func(abs string, entry fs.DirEntry, err error) error {
			rel, _ := checkout.Rel(f.project.Root, abs)
			switch entries++; {
			case entries > maxEntries:
				return fs.SkipAll
			case err != nil: // what cannot be listed has no new files
			case entry.IsDir() && rel != "." && f.leavesOut(rel, true, rules):
				margin[rel] = graph.Outdated
				return fs.SkipDir
			case entry.IsDir():
				f.watches.Add(rel)
			case f.shapesTree(rel):
				margin[rel] = graph.StampOf(abs)
			case !language.IsSource(rel) || !f.follows(rel) || f.isFollowed(rel):
			case !entry.Type().IsRegular() || f.isPassedOver(rel) || f.leavesOut(rel, false, rules):
				margin[rel] = graph.StampOf(abs)
			default:
				unknown = append(unknown, rel)
			}
			return nil
		})
	}
	for rel, stamp := range f.margin {
		if !slices.ContainsFunc(tops, func(top string) bool { return top == "." || checkout.Holds(top, rel) }) {
			margin[rel] = stamp
		}
	}
	reshaped, f.margin = f.margin != nil && !maps.Equal(margin, f.margin), margin
	return unknown, reshaped
}

// Covers reports whether a file is one of the project's, or would be if it existed.
func (f *Follower) Covers(file string) bool {
	f.mu.Lock()
	defer f.mu.Unlock()
	return f.follows(file) && !f.leavesOut(file, false, f.rules())
}

func (f *Follower) rules() *ignore.Rules {
	top := new(checkout.Finder).Of(f.project.Root).Root
	if top == "" {
		top = f.project.Root
	}
	return ignore.NewBelow(top, f.project.Root)
}

// leavesOut reports whether a path lies where no backend looks for the project's files.
func (f *Follower) leavesOut(rel string, isDir bool, rules *ignore.Rules) bool {
	for dir := rel; dir != "."; dir = path.Dir(dir) {
		if _, out := f.leftOut[dir]; out || path.Base(dir) == ".git" || path.Base(dir) == "node_modules" {
			return true
		}
	}
	if _, ignored := rules.Match(rel, isDir); ignored {
		return true
	} else if isDir {
		return checkout.IsWorktree(f.project.Abs(rel))
	}
	return !new(checkout.Finder).Reaches(f.project.Root, f.project.Abs(path.Dir(rel)))
}

// knownBelow returns the files with facts below some paths, which may have been directories.
func (f *Follower) knownBelow(dirs []string) (files []string) {
	for _, dir := range dirs {
		prefix := strings.TrimPrefix(dir+"/", "./")
		files = append(files, f.base.FilesIn(prefix)...)
		for _, layer := range []map[string]*graph.Facts{f.resolved, f.carried} {
			for file := range layer {
				if strings.HasPrefix(file, prefix) {
					files = append(files, file)
				}
			}
		}
	}
	return files
}
