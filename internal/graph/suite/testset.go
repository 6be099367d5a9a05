package suite

// A testSet has a bit for each test of a walk. Nil is the empty set.
type testSet []uint64

func (s testSet) has(i int) bool { return s != nil && s[i/64]&(1<<(i%64)) != 0 }

// add adds the tests that are in both a and b, and reports whether any is new.
func (s *testSet) add(a, b testSet) bool {
	if a == nil || b == nil {
		return false
	} else if *s == nil {
		*s = make(testSet, len(a))
	}
	var fresh uint64
	own, b := (*s)[:len(a)], b[:len(a)]
	for i, word := range a {
		word &= b[i]
		fresh |= word &^ own[i]
		own[i] |= word
	}
	return fresh != 0
}

// sift returns the tests of s that are allowed and not taken.
func (s testSet) sift(allowed, taken testSet) (rest testSet) {
	for i := range min(len(s), len(allowed)) {
		word := s[i] & allowed[i]
		if taken != nil {
			word &^= taken[i]
		}
		if word == 0 {
			continue
		} else if rest == nil {
			rest = make(testSet, len(s))
		}
		rest[i] = word
	}
	return rest
}
