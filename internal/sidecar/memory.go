package sidecar

import (
	"hash/maphash"
	"slices"
	"sync"

	"graphside/internal/base/checkout"
	"graphside/internal/graph"
	"graphside/internal/sidecar/engine"
)

// Past these bounds the oldest half is forgotten, which costs at worst a repeated row.
const (
	maxReaders = 512
	maxKeys    = 4096
)

// A reader is one agent's context.
type reader struct{ host, session, agent string }

// memory knows what each reader has been given. It holds hashes, so no size of name matters.
type memory struct {
	mu      sync.Mutex
	readers recent[*recent[struct{}]]
	notices recent[struct{}]
}

var seed = maphash.MakeSeed()

func hash[T comparable](v T) uint64 { return maphash.Comparable(seed, v) }

func (m *memory) has(who reader, key string) bool {
	m.mu.Lock()
	defer m.mu.Unlock()
	keys, ok := m.readers.get(hash(who))
	if ok {
		_, ok = keys.get(hash(key))
	}
	return ok
}

// given returns the test for a block's keys. pending are those of the same
// event's earlier blocks. A read keeps its gaps, since a harness may drop the earlier read.
func (m *memory) given(who reader, isRead bool, pending []string) func(string) bool {
	return func(key string) bool {
		return slices.Contains(pending, key) || !isRead && m.has(who, key)
	}
}

func editKey(realPath string) string { return "edited " + realPath }

// edited returns the test for whether a reader has itself changed a file below root.
func (m *memory) edited(who reader, root string) func(file string) bool {
	return func(file string) bool { return m.has(who, editKey(checkout.Join(root, file))) }
}

// dropCommon removes the gaps whose common cause, such as a language that is not indexed, was
// already reported, and returns the keys of those that it leaves. The file that carried the
// first report keeps it when it is read again.
func (m *memory) dropCommon(who reader, a *engine.Answer, isRead bool) (keys []string) {
	a.Gaps = slices.DeleteFunc(a.Gaps, func(g graph.Gap) bool {
		if !g.Common {
			return false
		}
		cause, file := a.Root+g.Detail, a.Root+g.Detail+g.File
		if slices.Contains(keys, cause) || m.has(who, cause) && (!isRead || !m.has(who, file)) {
			return true
		}
		keys = append(keys, cause, file)
		return false
	})
	return keys
}

func (m *memory) remember(who reader, keys []string) {
	if who.session == "" || len(keys) == 0 { // with no id, one context cannot be told from the next
		return
	}
	m.mu.Lock()
	defer m.mu.Unlock()
	known, ok := m.readers.get(hash(who))
	if !ok {
		known = &recent[struct{}]{}
	}
	m.readers.put(hash(who), known, maxReaders)
	for _, key := range keys {
		known.put(hash(key), struct{}{}, maxKeys)
	}
}

// retract takes back keys that did not reach the reader after all.
func (m *memory) retract(who reader, keys []string) {
	m.mu.Lock()
	defer m.mu.Unlock()
	if known, ok := m.readers.get(hash(who)); ok {
		for _, key := range keys {
			known.remove(hash(key))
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
