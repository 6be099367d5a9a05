package bind

import (
	"cmp"
	"slices"

	"github.com/cespare/xxhash/v2"

	"graphside/internal/backend/python/syntax"
)

// A Key names a part of the project that inference can read: a member of a module or a class,
// the header of a definition, or the body of a function. It outlasts edits, and names a member
// that does not exist too. If two parts share a Key, some file is only resolved once too often.
type Key uint64

// KeyOf returns the Key of something that a text names.
func KeyOf(text string) Key { return Key(xxhash.Sum64String(text)) }

// Member returns the Key of a name in a scope.
func (k Key) Member(name string) Key { return Key(digest(k).with(xxhash.Sum64String(name))) }

// A fingerprint is the hash of all that a Key covers. Lines have no part in it.
type fingerprint struct {
	key Key
	sum digest
}

type digest uint64

func (d digest) with(x uint64) digest {
	const odd = 0x9e3779b97f4a7c15
	d = (d + 1) * odd
	d = (d ^ d>>32 ^ digest(x)) * odd
	return d ^ d>>29
}

func (d digest) withFlags(flags ...bool) digest {
	for _, flag := range flags {
		if d = d.with(0); flag {
			d = d.with(1)
		}
	}
	return d
}

// Changed returns the keys under which two versions of a file differ. Either may be nil.
func Changed(before, after *File) (keys []Key) {
	sums := map[Key]digest{}
	for _, f := range []*File{before, after} {
		if f != nil {
			for _, p := range f.prints {
				sums[p.key] ^= p.sum
			}
		}
	}
	for key, sum := range sums {
		if sum != 0 {
			keys = append(keys, key)
		}
	}
	return keys
}

// A printer takes the fingerprints of a file.
type printer struct {
	*File
	sums map[Key]digest
	// names identifies each value by its Key and its place among the values of that Key.
	names []digest
	// shapes holds the hashes of expressions, which several values may share.
	shapes map[syntax.Node]digest
}

func (b *binder) fingerprint() {
	p := printer{File: b.File, sums: map[Key]digest{}, names: make([]digest, len(b.values)), shapes: map[syntax.Node]digest{}}
	counts := map[Key]uint64{}
	for id, v := range b.values {
		if v.Kind == Outer {
			p.names[id] = digest(v.Key.Member(v.Symbol.Name))
		} else if v.Key != 0 {
			counts[v.Key]++
			p.names[id] = digest(v.Key).with(counts[v.Key])
		}
	}
	for id, v := range b.values {
		if v.Key != 0 && v.Kind != Outer {
			p.add(v.Key, p.value(ValueID(id)))
		}
	}
	for _, s := range b.symbols {
		p.symbol(s)
	}
	for _, s := range b.scopes {
		p.add(s.Key, p.header(s))
		body := digest(0).withFlags(s.Completes)
		for _, n := range slices.Concat(s.Returns, s.Yields) {
			body = body.with(uint64(p.shape(n)))
		}
		for _, field := range slices.Concat(s.Fields, s.Required) {
			body = body.with(uint64(KeyOf(field)))
		}
		p.add(s.Body, body)
	}
	for _, star := range b.Stars {
		p.add(b.Module.Key.Member("*"), digest(KeyOf(star.Module)).withFlags(star.Conditional))
	}
	for name, heirs := range b.Heirs {
		for _, heir := range heirs {
			p.add(HeirsKey(name), digest(KeyOf(heir.Name)))
			if heir.Class != nil {
				p.add(HeirsKey(name), digest(heir.Class.Key))
			}
		}
	}
	// A star import asks about one name at a time, so that a new export concerns few files.
	p.add(b.Module.Key.Member("<open>"), digest(0).withFlags(b.OpenExports))
	for _, n := range b.Exports {
		p.add(b.Module.Key.Member(b.Text(n)), 1)
	}
	b.prints = make([]fingerprint, 0, len(p.sums))
	for key, sum := range p.sums {
		b.prints = append(b.prints, fingerprint{key, sum})
	}
	slices.SortFunc(b.prints, func(a, b fingerprint) int { return cmp.Compare(a.key, b.key) })
}

func (p *printer) add(key Key, sum digest) { p.sums[key] = p.sums[key].with(uint64(sum)) }

func (p *printer) symbol(s *Symbol) {
	if len(s.Bindings) == 0 && s.Annotation == 0 && s.Def == 0 {
		return
	}
	sum := digest(KeyOf(s.Name)).with(uint64(p.shape(s.Annotation))).with(uint64(p.Defs[s.Def].ID))
	for _, id := range s.Bindings {
		// Where in a function a binding stands is covered by that function's Key.
		if v := p.values[id]; v.Key == s.Key {
			sum = sum.with(uint64(p.names[id]))
		} else {
			sum = sum.with(uint64(v.Key)).with(uint64(v.Kind))
		}
	}
	p.add(s.Key, sum)
}

func (p *printer) value(id ValueID) digest {
	v := p.values[id]
	sum := digest(v.Kind).with(uint64(v.Index)).withFlags(v.Negated, v.Starred, v.OnInstance)
	if v.Symbol != nil {
		sum = sum.with(uint64(v.Symbol.Key.Member(v.Symbol.Name)))
	}
	for _, input := range v.Inputs {
		if input != 0 && p.values[input].Key == 0 {
			sum = sum.with(uint64(p.value(input)))
		}
		sum = sum.with(uint64(p.names[input]))
	}
	switch v.Kind {
	case Defined, Passed:
		return sum.with(uint64(p.header(p.ScopeAt(v.Node))))
	case Imported:
		return sum.with(uint64(KeyOf(p.Text(v.Subject)))).with(uint64(KeyOf(p.Text(v.Node)))).with(uint64(p.Flags(v.Node)))
	case Iterated:
		return sum.with(uint64(p.Flags(v.Node))).with(uint64(p.shape(p.Child(v.Node, 1))))
	case Caught:
		return sum.with(uint64(p.Flags(v.Node))).with(uint64(p.shape(p.Child(v.Node, 0))))
	}
	return sum.with(uint64(p.shape(v.Node))).with(uint64(p.shape(v.Subject)))
}

// header hashes a definition without its body, together with the overloads before it.
func (p *printer) header(s *Scope) digest {
	sum, ok := p.shapes[s.Node]
	if !ok {
		sum = digest(s.Key).with(uint64(p.Defs[s.Def].ID)).with(uint64(p.Flags(s.Node))).with(uint64(s.Kind)).withFlags(len(s.Yields) > 0)
		for part := range p.Children(s.Node, 0) {
			if p.Kind(part) != syntax.Block {
				sum = sum.with(uint64(p.shape(part)))
			}
		}
		if s.Previous != nil {
			sum = sum.with(uint64(p.header(s.Previous)))
		}
		p.shapes[s.Node] = sum
	}
	return sum
}

// shape hashes an expression, with the values that reach its names.
func (p *printer) shape(root syntax.Node) digest {
	sum, ok := p.shapes[root]
	if ok || root == 0 {
		return sum
	}
	for n := root; n < p.End(root); n++ {
		sum = sum.with(uint64(p.Kind(n)) | uint64(p.Flags(n))<<8 | uint64(p.End(n)-n)<<16)
		if text := p.Text(n); text != "" {
			sum = sum.with(xxhash.Sum64String(text))
		}
		if p.Kind(n) != syntax.Parameter {
			sum = sum.with(uint64(p.names[p.flow[n]]))
		}
	}
	p.shapes[root] = sum
	return sum
}
