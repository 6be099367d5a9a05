package install

import (
	"bytes"
	"errors"
	"fmt"
	"path/filepath"
	"slices"
	"strings"

	"graphside/internal/base/paths"
)

// A plan is the changes to one host, which are all worked out before any is made.
type plan struct {
	changes []change
	notes   []string
	// record already describes the state after the changes.
	record *record
	// untrustedProject is the project whose links are not trusted, if any.
	untrustedProject string
	// vacated are the files that will be gone, whether or not we remove them.
	vacated []string
	// visited are the settings files that were read, changed or not.
	visited []string
}

// A change takes one file from one content to another.
type change struct {
	// shown is the path that the host reads, and path is where its links lead.
	shown, path   string
	before, after content
	// summary, if set, is reported once for all the changes that share it.
	summary string
}

// content is what a path holds.
type content struct {
	exists bool
	// link says that data is the target of a symbolic link.
	link bool
	data []byte
}

func (c content) equal(o content) bool {
	return c.exists == o.exists && c.link == o.link && bytes.Equal(c.data, o.data)
}

// open starts a change to the file that path leads to, so that a link is written through.
func open(path string) (change, error) {
	target, err := resolve(path)
	if err != nil {
		return change{}, err
	}
	before, err := read(target)
	return change{shown: path, path: target, before: before}, err
}

// openOwn starts a change to path itself: a link in the place of a file of ours is not followed.
func openOwn(path string) (change, error) {
	dir, err := resolve(filepath.Dir(path))
	if err != nil {
		return change{}, err
	}
	c := change{shown: path, path: filepath.Join(dir, filepath.Base(path))}
	c.before, err = read(c.path)
	return c, err
}

func (p *plan) note(format string, args ...any) {
	p.notes = append(p.notes, fmt.Sprintf(format, args...))
}

func (p *plan) write(c change, data []byte) error {
	return p.set(c, content{exists: true, data: data})
}

func (p *plan) remove(c change) error {
	p.vacated = append(p.vacated, c.path)
	return p.set(c, content{})
}

func (p *plan) set(c change, after content) error {
	if c.after = after; c.before.equal(after) {
		return nil
	}
	if p.untrustedProject != "" && !harmlessLink(p.untrustedProject, c.shown, c.path) {
		return fmt.Errorf("%s leads through a symbolic link to %q, so nothing was changed; if that link is your own, add --follow-links", c.shown, c.path)
	}
	p.changes = append(p.changes, c)
	return nil
}

// harmlessLink reports whether a project's file, which is really at target, is
// safe to change. Whoever wrote the repository chose its links, and could aim
// one at any file of the user's.
func harmlessLink(project, path, target string) bool {
	steps := strings.Split(strings.ToLower(relative(project, target)), string(filepath.Separator))
	return paths.Within(project, target) && !slices.Contains(steps, ".git") && filepath.Base(path) == filepath.Base(target)
}

// apply makes all of the changes or, as far as the disk allows, none.
func (p *plan) apply() error {
	// The first release kept no list of the files that it staged.
	for _, path := range slices.Concat(p.visited, p.vacated) {
		sweep(filepath.Dir(path))
	}
	for i, c := range p.changes {
		if err := p.put(c.path, c.before, c.after); err != nil {
			errs := []error{fmt.Errorf("cannot change %s: %w", c.shown, err)}
			p.record.prune(c.path)
			for _, done := range slices.Backward(p.changes[:i]) {
				errs = append(errs, p.put(done.path, done.after, done.before))
				p.record.prune(done.path)
			}
			return errors.Join(errs...)
		}
	}
	for _, path := range p.vacated {
		p.record.prune(path)
	}
	return nil
}

func (p *plan) put(path string, from, to content) error {
	if to.exists {
		made, err := makeDirs(filepath.Dir(path), 0o755)
		p.record.Dirs = append(p.record.Dirs, made...)
		if err != nil {
			return err
		}
	}
	return replace(path, from, to)
}
