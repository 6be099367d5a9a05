package index

import (
	"cmp"
	"maps"
	"slices"

	"graphside/internal/backend/python/bind"
)

// Inference notes each part of the project that it reads for a file, and each that it looks for
// in vain. A file for which none of those has changed would get the same facts again.

// reads is a sorted set of keys. They are cut to half their size, since there are millions.
type reads []uint32

func newReads(keys []bind.Key) reads {
	set := make(reads, len(keys))
	for i, key := range keys {
		set[i] = uint32(key ^ key>>32)
	}
	slices.Sort(set)
	return slices.Clone(slices.Compact(set))
}

// shared counts the keys that are in both sets.
func (a reads) shared(b reads) (count int) {
	if len(a) > len(b) {
		a, b = b, a
	}
	for _, key := range a {
		if _, found := slices.BinarySearch(b, key); found {
			count++
		}
	}
	return count
}

// dependents returns the other files that have read any key of the last Change. Those that have read more of
// them come first, and then those that have read less else.
func (r *resolver) dependents(changed reads) []string {
	counts := map[string]int{}
	for path, read := range r.reads {
		if count := read.shared(changed); count > 0 {
			counts[path] = count
		}
	}
	// What a file has read says nothing of a text that it got later.
	for path := range r.unresolved {
		counts[path]++
	}
	maps.DeleteFunc(counts, func(path string, _ int) bool {
		_, isChanged := r.last.Before[path]
		return isChanged || r.set.File(path) == nil
	})
	return slices.SortedFunc(maps.Keys(counts), func(a, b string) int {
		return cmp.Or(counts[b]-counts[a], len(r.reads[a])-len(r.reads[b]), cmp.Compare(a, b))
	})
}
