// Package filesearch runs a lookup on the files, for a command that has no tool's result to go by.
package filesearch

import (
	"bytes"
	"context"
	"io/fs"
	"os"
	"path/filepath"
	"regexp"

	"graphside/internal/base/checkout"
	"graphside/internal/base/ignore"
	"graphside/internal/lookup"
)

const (
	maxHits      = 20_000
	maxFileBytes = 4 << 20
	// A result with more hits or longer lines goes without their text, since it must fit in one request.
	maxTexts, maxTextBytes = 1000, 1000
)

// Run returns the files of a glob or the matched lines of a grep, and nil when it finds none.
func Run(ctx context.Context, l lookup.Lookup) *lookup.Result {
	var re *regexp.Regexp
	if l.Kind == lookup.Grep {
		var err error
		if re, err = l.Regexp(); err != nil {
			return nil
		}
	}
	var literal []byte // which spares most files the slow pattern
	if re != nil && l.Dialect == lookup.Fixed && !l.IgnoreCase && len(l.Patterns) == 1 {
		literal = []byte(l.Patterns[0])
	}
	bases := l.Bases()
	root := checkout.Real(bases[0])
	for _, base := range bases[1:] {
		root = checkout.Common(root, checkout.Real(base))
	}
	root = top(root)
	scope := l.Scope(func(abs string) (string, bool) { return checkout.Rel(root, checkout.Real(abs)) })
	w, result := newWalker(root), &lookup.Result{}
	for _, prefix := range scope.Prefixes() {
		w.walk(filepath.Join(root, prefix), func(path, rel string) bool {
			switch {
			case !scope.Contains(rel):
			case re == nil:
				result.Hits = append(result.Hits, lookup.Hit{File: path})
			default:
				result.Hits = append(result.Hits, grep(re, literal, path)...)
			}
			return ctx.Err() == nil && len(result.Hits) < maxHits
		})
	}
	if len(result.Hits) == 0 {
		return nil
	}
	for i := range result.Hits {
		if len(result.Hits) > maxTexts {
			result.Hits[i].Text = ""
		}
	}
	return result
}

// A walker finds the files that a search would read, under the ignore rules of a root.
type walker struct {
	root  string
	rules *ignore.Rules
}

func newWalker(root string) walker { return walker{root, ignore.New(root)} }

// walk goes on while visit is true. It does not enter a linked worktree, which would repeat the checkout around it.
func (w walker) walk(start string, visit func(path, rel string) bool) {
	_ = filepath.WalkDir(start, func(path string, entry fs.DirEntry, err error) error {
		if err != nil {
			return nil // like grep, go on with what can be read
		}
		rel, _ := checkout.Rel(w.root, path)
		// What .cbmignore leaves out is still searched, and is a gap.
		rule, ignored := w.rules.Match(rel, entry.IsDir())
		skip := path != start && (entry.Name() == ".git" || ignored && !cbmRule.MatchString(rule) || entry.IsDir() && checkout.IsWorktree(path))
		switch {
		case skip && entry.IsDir():
			return fs.SkipDir
		case !skip && entry.Type().IsRegular() && !visit(path, rel):
			return fs.SkipAll
		}
		return nil
	})
}

var cbmRule = regexp.MustCompile(`(^|/)\.cbmignore:\d+ `)

// top is the directory whose ignore files apply to path: its repository's root, or else
// that of the file system.
func top(path string) string {
	for ; path != filepath.Dir(path); path = filepath.Dir(path) {
		if _, err := os.Lstat(filepath.Join(path, ".git")); err == nil {
			break
		}
	}
	return path
}

func grep(re *regexp.Regexp, literal []byte, path string) (hits []lookup.Hit) {
	if info, err := os.Stat(path); err != nil || info.Size() > maxFileBytes {
		return nil
	}
	data, _ := os.ReadFile(path)
	if !bytes.Contains(data, literal) || bytes.IndexByte(data, 0) >= 0 {
		return nil
	}
	number := 0
	for line := range bytes.Lines(data) {
		if number++; bytes.Contains(line, literal) && re.Match(bytes.TrimRight(line, "\r\n")) && len(hits) < maxHits {
			hits = append(hits, lookup.Hit{File: path, Line: number, Text: string(bytes.TrimRight(line[:min(len(line), maxTextBytes)], "\r\n"))})
		}
	}
	return hits
}
