package suite

import "slices"

// A tracer works out, for all the tests of a finished walk at once, which of them reach the change.
type tracer struct {
	numbers map[*node]int
	all     testSet
	// cut says that the walk did not finish, so that a type may have more users than it shows.
	cut bool
}

// allowed returns the tests for which a use can happen.
func (t *tracer) allowed(u use) testSet {
	if u.needs == nil || t.cut {
		return t.all
	}
	return u.needs.runBy
}

// usersFirst returns the types that uses need and all that leads to them. Apart from cycles, each comes after its users.
func usersFirst(explored []*node) (order []*node) {
	var visit func(n *node)
	visit = func(n *node) {
		if n == nil || n.ordered {
			return
		}
		n.ordered = true
		for _, u := range n.users {
			visit(u.by)
			visit(u.needs)
		}
		order = append(order, n)
	}
	for _, n := range explored {
		for _, u := range n.users {
			visit(u.needs)
		}
	}
	return order
}

// spread gives some nodes their runBy. It is rapid type analysis, with each test as a program.
func (t *tracer) spread(order []*node) {
	clock := 1
	for _, n := range order {
		if n.test != nil {
			i := t.numbers[n]
			n.runBy, n.grewAt = make(testSet, len(t.all)), clock
			n.runBy[i/64] = 1 << (i % 64)
		}
	}
	for settled := false; !settled; {
		settled = true
		for _, n := range order {
			last := n.readAt
			clock++
			n.readAt = clock
			for _, u := range n.users {
				if news := u.by.grewAt > last || u.needs != nil && u.needs.grewAt >= last; news && n.runBy.add(u.by.runBy, t.allowed(u)) {
					n.grewAt, settled = clock, false
				}
			}
		}
	}
}

// A front is a node, and the tests for which it is so many hops from an origin.
type front struct {
	at, origin *node
	// tests is nil for all that have not come here by a shorter way. That is the usual case, and costs no set.
	tests testSet
}

// trace returns the tests that reach the origins, each with its distance from the nearest.
func (w *walk) trace(origins []*node) (tests []Test) {
	t := &tracer{numbers: map[*node]int{}, cut: w.bounded || w.err != nil}
	for _, n := range w.nodes {
		if n.test != nil {
			t.numbers[n] = len(t.numbers)
		}
	}
	t.all = slices.Repeat(testSet{^uint64(0)}, len(t.numbers)/64+1)
	t.spread(usersFirst(w.explored))

	var next []*front
	for _, n := range origins {
		next = t.advance(next, &front{origin: n}, use{by: n})
	}
	for hop := 0; len(next) > 0; hop++ {
		level := next
		next = nil
		for _, f := range level {
			f.at.waiting = nil
		}
		for _, f := range level {
			if n := f.at; n.test != nil && !n.listed && (f.tests == nil || f.tests.has(t.numbers[n])) {
				test := *n.test
				test.Hop, test.Through, n.listed = hop, qualified(f.origin.Symbol), true
				tests = append(tests, test)
			}
			for _, u := range f.at.users {
				next = t.advance(next, f, u)
			}
		}
	}
	return tests
}

// advance takes a front along a use, and adds what is new there to the next level.
func (t *tracer) advance(next []*front, from *front, u use) []*front {
	to := u.by
	if to.tracedAll {
		return next
	} else if from.tests == nil && u.needs == nil {
		to.tracedAll = true
		return append(next, &front{at: to, origin: from.origin})
	}
	tests := from.tests
	if tests == nil {
		tests = t.all
	}
	fresh := tests.sift(t.allowed(u), to.traced)
	if !to.traced.add(fresh, fresh) {
		return next
	} else if to.waiting != nil && to.waiting.origin == from.origin {
		to.waiting.tests.add(fresh, fresh)
		return next
	}
	to.waiting = &front{to, from.origin, fresh}
	return append(next, to.waiting)
}

// marks are what a tracer keeps in each node.
type marks struct {
	// runBy holds the tests that reach the node. It last grew, and last took from its users, at these times.
	runBy          testSet
	grewAt, readAt int
	// traced holds the tests that have been followed here from the change, unless all have.
	traced testSet
	// waiting is its latest front in the next level.
	waiting                    *front
	ordered, tracedAll, listed bool
}
