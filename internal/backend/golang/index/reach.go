package index

import (
	"cmp"
	"maps"
	"path/filepath"
	"slices"

	"graphside/internal/backend/golang/outline"
)

// How far a change reaches is decided by names alone. The type of any expression follows from
// the names in its file, through the declarations that those mention in turn. So a file that
// mentions no changed name, and none that leads to one, keeps its facts.

type names map[outline.Name]bool

// A binding is what a name that a file imports stands for. The name "." affects the whole file.
type binding struct{ name, meaning string }

// bind returns the bindings of each built file, in all the units that hold it.
func (p *plan) bind() map[*source][]binding {
	all := map[*source][]binding{}
	for _, u := range p.units {
		pkg := binding{".", u.path + " " + u.files[0].pkg + " " + p.dirs[filepath.Dir(u.files[0].path)].name}
		for _, s := range u.files {
			bound := all[s]
			add := func(b binding) {
				if !slices.Contains(bound, b) {
					bound = append(bound, b)
				}
			}
			add(pkg)
			for _, spec := range s.imports {
				if dep := u.imports[spec.path]; dep != nil {
					add(binding{cmp.Or(spec.name, dep.files[0].pkg), filepath.Dir(dep.files[0].path)})
				} else {
					add(binding{cmp.Or(spec.name, guessName(spec.path)), spec.path})
				}
			}
			all[s] = bound
		}
	}
	return all
}

// A change is how one file differs from what the index had.
type change struct {
	// before is its old outline, if it was edited.
	before *string
	// was and is are its bindings, where those differ. A file that is not built has none.
	was, is []binding
}

// A comparison returns the names that two versions of an outline do not declare alike.
type comparison func(before, after []outline.Piece) []outline.Name

// declared returns the names that the file no longer declares as it did.
func (c change) declared(s *source, differing comparison) (changed []outline.Name) {
	now := s.outlined()
	before := cmp.Or(c.before, &now)
	rebound := names{}
	for _, b := range slices.Concat(c.was, c.is) {
		if !slices.Contains(c.was, b) || !slices.Contains(c.is, b) {
			rebound[outline.NameOf(b.name)] = true
		}
	}
	if *before == now && len(rebound) == 0 {
		return nil
	}
	was, is := outline.Pieces(*before), outline.Pieces(now)
	for _, piece := range slices.Concat(was, is) {
		if rebound[outline.NameOf(".")] || rebound.holdAny(piece.Mentions) {
			changed = append(changed, piece.Declares...)
		}
	}
	return append(changed, differing(was, is)...)
}

func (set names) holdAny(list []outline.Name) bool {
	return slices.ContainsFunc(list, func(name outline.Name) bool { return set[name] })
}

// reach returns the indexed files whose facts the changes may alter, each with the changed names that
// it sees, or with nil if it has itself changed. differing may add to everywhere, which all files see.
func (p *plan) reach(changes map[*source]change, differing comparison, everywhere names) map[*source]names {
	reached := map[*source]names{}
	seeds := map[string]names{} // by directory, since a file may have left its unit
	for s, c := range changes {
		if p.home[s] != nil {
			reached[s] = nil
		}
		for _, name := range c.declared(s, differing) {
			dir := filepath.Dir(s.path)
			if seeds[dir] == nil {
				seeds[dir] = names{}
			}
			seeds[dir][name] = true
		}
	}
	if len(seeds)+len(everywhere) == 0 {
		return reached
	}
	altered, pieces := map[*unit]names{}, map[*source][]outline.Piece{}
	for _, u := range p.units {
		own, changed := names{}, names{}
		maps.Copy(own, seeds[filepath.Dir(u.files[0].path)])
		maps.Copy(changed, own)
		if u.files[0].rel != "" {
			maps.Copy(changed, everywhere)
		}
		for _, dep := range u.imports {
			for name := range altered[dep] {
				changed[name.FromOutside()] = true
			}
		}
		for _, s := range u.spread(changed, own, pieces) {
			if _, itself := changes[s]; !itself && p.home[s] == u {
				reached[s] = changed
			}
		}
		altered[u] = own
	}
	return reached
}

// spread adds to both sets the unit's names that lead to a changed one, and returns the files
// that mention any. pieces caches those of the files.
func (u *unit) spread(changed, own names, pieces map[*source][]outline.Piece) (mentioning []*source) {
	for grew := len(changed) > 0; grew; {
		grew = false
		for _, s := range u.files {
			if !slices.Contains(mentioning, s) {
				if s.outlined(); s.rel != "" && !changed.holdAny(s.names) {
					continue
				}
				if mentioning = append(mentioning, s); pieces[s] == nil {
					pieces[s] = outline.Pieces(s.outline)
				}
			}
			for _, piece := range pieces[s] {
				if slices.ContainsFunc(piece.Declares, func(name outline.Name) bool { return !own[name] }) && changed.holdAny(piece.Mentions) {
					for _, name := range piece.Declares {
						own[name], changed[name], grew = true, true, true
					}
				}
			}
		}
	}
	return mentioning
}
