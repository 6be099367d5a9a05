// Package ignore names the rule of a .gitignore or .cbmignore file that leaves a path out.
// It reads those files itself and runs nothing, since a repository's git configuration
// can name programs for git to run.
package ignore

import (
	"io"
	"os"
	"path"
	"path/filepath"
	"strconv"
	"strings"
	"sync"
)

const maxFileBytes = 256 << 10

// FileNames are the names of the ignore files.
var FileNames = []string{".gitignore", ".cbmignore"}

// Rules holds the ignore files below one root, each read when first needed and only once.
// It is safe for concurrent use.
type Rules struct {
	root string
	// below is the directory that paths start from, by its path from root. It is empty for root itself.
	below string

	mu    sync.Mutex
	byDir map[string][]rule
	dirs  map[string]*rule // the verdict on each directory seen
}

// New returns the rules below root.
func New(root string) *Rules {
	return &Rules{root: root, byDir: map[string][]rule{}, dirs: map[string]*rule{}}
}

// NewBelow returns the rules of a checkout at top, for paths from the directory root in it.
// If those rules leave out root itself, only the ones below it count.
func NewBelow(top, root string) *Rules {
	r := New(top)
	below, err := filepath.Rel(top, root)
	if below = filepath.ToSlash(below); err != nil || below == "." || r.verdict(below, true) != nil {
		return New(root)
	}
	r.below = below
	return r
}

// Match reports whether a slash-separated path from the root is ignored, and by which
// rule, as in ".gitignore:3 build/".
func (r *Rules) Match(rel string, isDir bool) (rule string, ignored bool) {
	r.mu.Lock()
	defer r.mu.Unlock()
	found := r.verdict(path.Join(r.below, path.Clean(rel)), isDir)
	if found == nil {
		return "", false
	}
	file, _ := filepath.Rel(r.below, found.file) // both are relative, and lead down
	return filepath.ToSlash(file) + ":" + strconv.Itoa(found.line) + " " + found.text, true
}

func (r *Rules) verdict(rel string, isDir bool) *rule {
	if rel == "." || rel == "/" {
		return nil
	}
	// Nothing below an ignored directory can be taken back in.
	parent := path.Dir(rel)
	above, known := r.dirs[parent]
	if !known {
		above = r.verdict(parent, true)
		r.dirs[parent] = above
	}
	if above != nil {
		return above
	}
	// The nearest file decides, and in it the last rule that matches.
	for dir := parent; ; dir = path.Dir(dir) {
		rules := r.rulesIn(dir)
		for i := len(rules) - 1; i >= 0; i-- {
			if !rules[i].matches(strings.TrimPrefix(rel, dir+"/"), isDir) {
				continue
			}
			if rules[i].negated {
				return nil
			}
			return &rules[i]
		}
		if dir == "." || dir == "/" {
			return nil
		}
	}
}

func (r *Rules) rulesIn(dir string) []rule {
	rules, known := r.byDir[dir]
	if known {
		return rules
	}
	names := FileNames
	if dir == "." {
		names = append([]string{".git/info/exclude"}, names...)
	}
	for _, name := range names {
		file := path.Join(dir, name)
		rules = append(rules, parse(file, read(filepath.Join(r.root, file)))...)
	}
	r.byDir[dir] = rules
	return rules
}

// read returns the text of a regular file, or "". Like git, it follows no link.
func read(name string) string {
	if info, err := os.Lstat(name); err != nil || !info.Mode().IsRegular() {
		return ""
	}
	f, err := os.Open(name)
	if err != nil {
		return ""
	}
	defer f.Close()
	data, _ := io.ReadAll(io.LimitReader(f, maxFileBytes)) // what was read still holds
	return string(data)
}
