package suite

import "slices"

// A testSet has a bit for each test of a walk. Nil is the empty set.
type testSet []uint64

// add adds the tests that are in both a and b, and reports whether any is new.
func (s *testSet) add(a, b testSet) (grew bool) {
	for i := range min(len(a), len(b)) {
		both := a[i] & b[i]
		if both != 0 && *s == nil {
			*s = make(testSet, len(a))
		}
		if both != 0 && both&^(*s)[i] != 0 {
			(*s)[i], grew = (*s)[i]|both, true
		}
	}
	return grew
}

func (s testSet) has(i int) bool { return s != nil && s[i/64]&(1<<(i%64)) != 0 }

// without returns the tests in both s and also that are not in taken, or nil.
func (s testSet) without(taken, also testSet) (rest testSet) {
	for i := range min(len(s), len(also)) {
		word := s[i] & also[i]
		if taken != nil {
			word &^= taken[i]
		}
		if word != 0 && rest == nil {
			rest = make(testSet, len(s))
		}
		if word != 0 {
			rest[i] = word
		}
	}
	return rest
}

// spread works out which tests reach each node. It is rapid type analysis, for all tests at once.
func (w *walk) spread(numbers map[*node]int, all testSet) {
	dependents := map[*node][]*node{}
	for _, n := range w.explored {
		for _, u := range n.users {
			dependents[u.by] = append(dependents[u.by], n)
			if u.needs != nil {
				dependents[u.needs] = append(dependents[u.needs], n)
			}
		}
	}
	due := make(map[*node]bool, len(w.explored))
	for test, i := range numbers {
		test.runBy = make(testSet, len(all))
		test.runBy[i/64] = 1 << (i % 64)
		for _, n := range dependents[test] {
			due[n] = true
		}
	}
	// Users were mostly found after what they use, so going backwards settles most nodes in one pass.
	for len(due) > 0 {
		for _, n := range slices.Backward(w.explored) {
			if !due[n] {
				continue
			}
			delete(due, n)
			grew := false
			for _, u := range n.users {
				grew = n.runBy.add(u.by.runBy, w.allowed(u, all)) || grew
			}
			for i := 0; grew && i < len(dependents[n]); i++ {
				due[dependents[n][i]] = true
			}
		}
	}
}

// allowed returns the tests for which a use can happen. After a walk that was cut short, that is not known.
func (w *walk) allowed(u use, all testSet) testSet {
	if u.needs == nil || w.bounded || w.err != nil {
		return all
	}
	return u.needs.runBy
}

// A front is the tests whose shortest way to an origin passes a node.
type front struct {
	at, origin *node
	tests      testSet
}

// trace returns the tests that reach the origins, each with its distance from the nearest.
func (w *walk) trace(origins []*node) (tests []Test) {
	numbers := map[*node]int{}
	for _, n := range w.nodes {
		if n.test != nil {
			numbers[n] = len(numbers)
		}
	}
	all := slices.Repeat(testSet{^uint64(0)}, len(numbers)/64+1)
	w.spread(numbers, all)

	var next []front
	advance := func(to, origin *node, from, allowed testSet) {
		if fresh := from.without(to.traced, to.runBy).without(nil, allowed); to.traced.add(fresh, all) {
			next = append(next, front{to, origin, fresh})
		}
	}
	for _, n := range origins {
		advance(n, n, all, all)
	}
	for hop := 0; len(next) > 0; hop++ {
		level := merged(next)
		next = nil
		for _, f := range level {
			if f.at.test != nil && f.tests.has(numbers[f.at]) {
				t := *f.at.test
				t.Hop, t.Through = hop, qualified(f.origin.Symbol)
				tests = append(tests, t)
			}
			for _, u := range f.at.users {
				advance(u.by, f.origin, f.tests, w.allowed(u, all))
			}
		}
	}
	return tests
}

// merged joins the fronts that have the same node and origin.
func merged(fronts []front) (joined []front) {
	places := make(map[[2]*node]int, len(fronts))
	for _, f := range fronts {
		if i, ok := places[[2]*node{f.at, f.origin}]; ok {
			joined[i].tests.add(f.tests, f.tests)
		} else {
			places[[2]*node{f.at, f.origin}], joined = len(joined), append(joined, f)
		}
	}
	return joined
}
