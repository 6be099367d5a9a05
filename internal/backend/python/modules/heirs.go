package modules

import (
	"iter"

	"graphside/internal/backend/python/bind"
)

// listHeirs adds a file under each name that it has Heirs of, or removes it.
func (s *Set) listHeirs(file *bind.File, present bool) {
	if file != nil {
		for name := range file.Heirs {
			putSorted(s.heirs, name, file.Path, present)
		}
	}
}

// Heirs yields the Heirs of a name in all files, in order.
func (s *Set) Heirs(r Reader, name string) iter.Seq[bind.Heir] {
	r.Read(bind.HeirsKey(name))
	return func(yield func(bind.Heir) bool) {
		for _, file := range s.heirs[name] {
			for _, heir := range s.files[file].Heirs[name] {
				if !yield(heir) {
					return
				}
			}
		}
	}
}
