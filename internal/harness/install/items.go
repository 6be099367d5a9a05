package install

import (
	"bytes"
	"crypto/sha256"
	"fmt"
	"maps"
	"path/filepath"
	"slices"

	"graphside/internal/base/paths"
	"graphside/internal/harness/install/jsonc"
)

// settings is a JSON file of the user's that holds entries of ours.
type settings struct {
	path    string
	entries entries
}

type entries interface {
	present(*jsonc.Doc, *fileRecord) bool
	add(*jsonc.Doc, *fileRecord) error
	remove(*jsonc.Doc, *fileRecord) error
}

func (s settings) install(p *plan) error {
	c, d, rec, err := s.open(p)
	if err != nil {
		return err
	}
	if !s.entries.present(d, &rec) {
		// What an earlier install knew of this file no longer holds.
		rec = fileRecord{Created: !c.before.exists}
		clear(d.Vacancies)
	}
	if err := s.entries.add(d, &rec); err != nil {
		return s.leftAlone(err)
	}
	if bytes.Equal(d.Bytes(), c.before.data) {
		return nil
	}
	return s.store(p, c, d, rec)
}

func (s settings) uninstall(p *plan) error {
	c, d, rec, err := s.open(p)
	if err != nil {
		return err
	}
	if err := s.entries.remove(d, &rec); err != nil {
		return s.leftAlone(err)
	}
	return s.store(p, c, d, rec)
}

// store plans the edited file, which stays on record while it holds entries of ours.
func (s settings) store(p *plan, c change, d *jsonc.Doc, rec fileRecord) error {
	delete(p.record.Files, c.path)
	if s.entries.present(d, &rec) {
		rec.Vacancies = d.Vacancies
		p.record.Files[c.path] = rec
	}
	if len(d.Bytes()) == 0 && (rec.Created || !c.before.exists) {
		return p.remove(c)
	}
	return p.write(c, d.Bytes())
}

func (s settings) open(p *plan) (change, *jsonc.Doc, fileRecord, error) {
	c, err := open(s.path)
	if err != nil {
		return c, nil, fileRecord{}, err
	}
	p.visited = append(p.visited, c.path)
	rec := p.record.Files[c.path]
	d, err := jsonc.Parse(c.before.data, rec.Vacancies)
	if err != nil {
		err = s.leftAlone(err)
	}
	return c, d, rec, err
}

func (s settings) leftAlone(cause error) error {
	return fmt.Errorf("%s: %w; nothing was changed", s.path, cause)
}

// setText leaves an equal string as it is spelled.
func setText(d *jsonc.Doc, text string, path ...string) error {
	if d.Text(path...) == text {
		return nil
	}
	return d.Set(text, path...)
}

// A document is a file of ours among the user's own. Once it differs from what
// we wrote, it is theirs.
type document struct {
	path string
	data []byte
}

func digest(data []byte) string {
	// git may have converted the line ends of a project's copy.
	return fmt.Sprintf("%x", sha256.Sum256(bytes.ReplaceAll(data, []byte("\r\n"), []byte("\n"))))
}

func (d document) belongsToUser(p *plan, c change) bool {
	sum := digest(c.before.data)
	return c.before.exists && sum != p.record.Files[c.path].SHA256 && (d.data == nil || sum != digest(d.data))
}

func (d document) install(p *plan) error {
	c, err := open(d.path)
	if err != nil {
		return err
	}
	if d.belongsToUser(p, c) {
		p.note("kept %s, which is not as we wrote it; delete it and install again to get ours", tilde(d.path))
		return nil
	}
	p.record.Files[c.path] = fileRecord{SHA256: digest(d.data)}
	if c.before.exists && digest(c.before.data) == digest(d.data) {
		return nil
	}
	return p.write(c, d.data)
}

func (d document) uninstall(p *plan) error {
	c, err := open(d.path)
	if err != nil {
		return err
	}
	belongsToUser := d.belongsToUser(p, c)
	if _, wrote := p.record.Files[c.path]; wrote && belongsToUser {
		p.note("kept %s, which was edited", tilde(d.path))
	}
	delete(p.record.Files, c.path)
	if belongsToUser {
		return nil
	}
	return p.remove(c)
}

// A bundle is a set of program files under our own name. They only work
// together, so they are replaced and removed whatever they hold.
type bundle struct {
	// root is what the names in files are relative to, and dir is the directory that is ours alone.
	root, dir string
	files     map[string][]byte
}

func (b bundle) install(p *plan) error { return b.replaceWith(p, b.files) }

func (b bundle) uninstall(p *plan) error { return b.replaceWith(p, nil) }

// replaceWith writes the wanted files, and removes the others of this or an earlier version.
func (b bundle) replaceWith(p *plan, wanted map[string][]byte) error {
	names := slices.Collect(maps.Keys(b.files))
	for _, name := range p.record.filesIn(b.dir) {
		names = append(names, filepath.ToSlash(filepath.Join(relative(b.root, b.dir), name)))
	}
	slices.Sort(names)
	whole := change{before: content{exists: exists(b.dir)}, after: content{exists: wanted != nil}}
	for _, name := range slices.Compact(names) {
		c, err := openOwn(filepath.Join(b.root, name))
		if err != nil {
			return err
		}
		if paths.Within(b.dir, c.shown) {
			c.summary = whole.verb() + " " + tilde(b.dir) + string(filepath.Separator)
		}
		if data, ok := wanted[name]; ok {
			p.record.Files[c.path] = fileRecord{SHA256: digest(data)}
			err = p.write(c, data)
		} else {
			delete(p.record.Files, c.path)
			err = p.remove(c)
		}
		if err != nil {
			return err
		}
	}
	return nil
}
