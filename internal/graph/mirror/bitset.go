package mirror

import (
	"iter"
	"math/bits"
	"sync"
)

// A bitset is a set of small numbers.
type bitset []uint64

func newBitset(n int) bitset { return make(bitset, (n+63)/64) }

// A scratch lends a lookup its sets, so that it allocates little but its answer.
type scratch struct{ words []uint64 }

var scratches = sync.Pool{New: func() any { return new(scratch) }}

func borrow() *scratch { return scratches.Get().(*scratch) }

func (s *scratch) release() {
	s.words = s.words[:0]
	scratches.Put(s)
}

// set returns an empty set for the numbers below n.
func (s *scratch) set(n int) bitset {
	start := len(s.words)
	s.words = append(s.words, make([]uint64, (n+63)/64)...)
	return s.words[start:]
}

func (b bitset) add(i uint32)      { b[i/64] |= 1 << (i % 64) }
func (b bitset) remove(i uint32)   { b[i/64] &^= 1 << (i % 64) }
func (b bitset) has(i uint32) bool { return b[i/64]&(1<<(i%64)) != 0 }

// subtract removes the members of a set that is at least as long.
func (b bitset) subtract(other bitset) {
	for i := range b {
		b[i] &^= other[i]
	}
}

func (b bitset) count() (n int) {
	for _, w := range b {
		n += bits.OnesCount64(w)
	}
	return n
}

// all yields the members in order. The current one may be removed meanwhile.
func (b bitset) all() iter.Seq[uint32] {
	return func(yield func(uint32) bool) {
		for i, w := range b {
			for ; w != 0; w &= w - 1 {
				if !yield(uint32(i*64 + bits.TrailingZeros64(w))) {
					return
				}
			}
		}
	}
}
