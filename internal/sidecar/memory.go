package sidecar

import (
	"hash/maphash"
	"sync"

	"graphside/internal/base/checkout"
)

// Past these bounds the oldest half is forgotten, which costs at worst a repeated row.
const (
	maxReaders = 512
	maxKeys    = 4096
)

// A reader is one agent's context.
type reader struct{ host, session, agent string }

// memory knows what each reader has been given and has read. It holds hashes, so no size of name matters.
type memory struct {
	mu      sync.Mutex
	readers recent[*learned]
	notices recent[struct{}]
}

type learned struct {
	keys recent[struct{}]
	seen recent[sight]
}

var seed = maphash.MakeSeed()

func hash[T comparable](v T) uint64 { return maphash.Comparable(seed, v) }

func (m *memory) has(who reader, key string) bool {
	m.mu.Lock()
	defer m.mu.Unlock()
	known, ok := m.readers.get(hash(who))
	if ok {
		_, ok = known.keys.get(hash(key))
	}
	return ok
}

func (m *memory) sight(who reader, path string) (s sight, ok bool) {
	m.mu.Lock()
	defer m.mu.Unlock()
	if known, ok := m.readers.get(hash(who)); ok {
		return known.seen.get(hash(path))
	}
	return s, false
}

func editKey(realPath string) string { return "edited " + realPath }

// edited returns the test for whether a reader has itself changed a file below root.
func (m *memory) edited(who reader, root string) func(file string) bool {
	return func(file string) bool { return m.has(who, editKey(checkout.Join(root, file))) }
}

func (m *memory) remember(who reader, l lesson) {
	if who.session == "" || len(l.keys)+len(l.seen) == 0 { // with no id, one context cannot be told from the next
		return
	}
	m.mu.Lock()
	defer m.mu.Unlock()
	known, ok := m.readers.get(hash(who))
	if !ok {
		known = &learned{}
	}
	m.readers.put(hash(who), known, maxReaders)
	for _, key := range l.keys {
		known.keys.put(hash(key), struct{}{}, maxKeys)
	}
	for path, s := range l.seen {
		earlier, _ := known.seen.get(hash(path))
		known.seen.put(hash(path), earlier.with(s), maxFilesSeen)
	}
}

// retract takes back a lesson that did not reach the reader after all.
func (m *memory) retract(who reader, l lesson) {
	m.mu.Lock()
	defer m.mu.Unlock()
	if known, ok := m.readers.get(hash(who)); ok {
		for _, key := range l.keys {
			known.keys.remove(hash(key))
		}
		for path := range l.seen {
			known.seen.remove(hash(path))
		}
	}
}

func (m *memory) forget(who reader) {
	m.mu.Lock()
	defer m.mu.Unlock()
	m.readers.remove(hash(who))
}

// firstNotice reports whether a session's user has yet to hear of this. Unlike the model,
// the user forgets nothing at a compaction.
func (m *memory) firstNotice(who reader, reason string) bool {
	m.mu.Lock()
	defer m.mu.Unlock()
	key := hash([...]string{who.host, who.session, reason})
	_, told := m.notices.get(key)
	m.notices.put(key, struct{}{}, maxKeys)
	return !told
}

// recent is a map that keeps what was put lately, in two generations.
type recent[V any] struct{ young, old map[uint64]V }

func (r *recent[V]) get(key uint64) (V, bool) {
	if v, ok := r.young[key]; ok {
		return v, true
	}
	v, ok := r.old[key]
	return v, ok
}

func (r *recent[V]) put(key uint64, v V, limit int) {
	if r.young == nil || len(r.young) >= limit/2 {
		r.young, r.old = map[uint64]V{}, r.young
	}
	r.young[key] = v
}

func (r *recent[V]) remove(key uint64) {
	delete(r.young, key)
	delete(r.old, key)
}
