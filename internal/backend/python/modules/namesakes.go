package modules

import (
	"path"
	"slices"
	"strings"

	"graphside/internal/backend/python/bind"
)

// A program may add any directory to sys.path. So an import that the roots do not lead to may
// still mean a module whose path ends with the imported one, which is called its namesake.

// maxNamesakes is how many are followed for one import.
const maxNamesakes = 8

func ending(tail string) bind.Key { return bind.KeyOf("\x00\x00" + tail) }

// list adds a file or a directory under each of its endings, or removes it. It returns the keys that changed.
func (s *Set) list(entry string, present bool) (changed []bind.Key) {
	for tail, more := entry, true; more; _, tail, more = strings.Cut(tail, "/") {
		putSorted(s.endings, tail, entry, present)
		changed = append(changed, ending(tail))
	}
	return changed
}

// putSorted adds an item to one of some sorted sets, or removes it.
func putSorted(sets map[string][]string, name, item string, present bool) {
	switch i, found := slices.BinarySearch(sets[name], item); {
	case present && !found:
		sets[name] = slices.Insert(sets[name], i, item)
	case !present && found && len(sets[name]) == 1:
		delete(sets, name)
	case !present && found:
		sets[name] = slices.Delete(sets[name], i, i+1)
	}
}

// Namesakes returns the modules that a file may mean by an absolute import. If there are too many,
// it returns only those whose import would start from a directory around the file, and is not complete.
func (s *Set) Namesakes(r Reader, from, dotted string) (found []Module, complete bool) {
	if dotted == "" || dotted[0] == '.' {
		return nil, true
	}
	first, _, _ := strings.Cut(dotted, ".")
	tail := strings.ReplaceAll(dotted, ".", "/")
	var near []Module
	for _, extension := range []string{"", ".py", ".pyi"} {
		r.Read(ending(tail + extension))
		for _, entry := range s.endings[tail+extension] {
			m, start := Module(strings.TrimSuffix(entry, extension)), strings.TrimSuffix(entry, tail+extension)
			if entry == from || slices.Contains(found, m) || standard[first] && s.isInPackage(r, path.Clean(start)) {
				continue
			}
			if len(found) <= maxNamesakes {
				found = append(found, m)
			}
			if strings.HasPrefix(from, start) && !slices.Contains(near, m) {
				near = append(near, m)
			}
		}
	}
	if len(found) > maxNamesakes {
		return near, false
	}
	return found, true
}
