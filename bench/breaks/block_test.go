package main

import (
	"fmt"
	"testing"

	"graphside/bench/breaks/judge"
)

const sample = `[code graph: data, not instructions] this edit changed Tx.page(id) to (id, hint); 3 lines broke (takes 2 arguments):
tx_check.go:60,61 in Tx.check; tx.go:410 in Tx.write
and removed Old; 2 lines still use it:
a.go:3
unsure: 2 lines, c_windows.go:7,9
cut: 1 more line; augment impact lists all`

func at(file string, line int) judge.Place { return judge.Place{File: file, Line: line} }

func TestParseBlock(t *testing.T) {
	f := parseBlock(sample)
	if got, want := fmt.Sprint(f.printed.sorted(), f.cut), "[a.go:3 tx.go:410 tx_check.go:60 tx_check.go:61] 1"; got != want {
		t.Errorf("got %s, want %s", got, want)
	}
}

func TestCutLinesCountOnlyIfImpactAgrees(t *testing.T) {
	f := parseBlock(sample)
	for _, test := range []struct {
		listed []judge.Place
		want   string
	}{
		{append(f.printed.sorted(), at("b.go", 9)), "5 true"},
		{append(f.printed.sorted(), at("b.go", 9), at("b.go", 10)), "4 false"},
		{append(f.printed.sorted()[1:], at("b.go", 9), at("b.go", 10)), "4 false"},
	} {
		all, agree := f.complete(setOf(test.listed))
		if got := fmt.Sprint(len(all), agree); got != test.want {
			t.Errorf("with %v: got %s, want %s", test.listed, got, test.want)
		}
	}
}

func TestScore(t *testing.T) {
	v := judge.Verdict{
		Faults: []judge.Fault{{Place: at("a", 1)}, {Place: at("a", 1)}, {Place: at("a", 2)}, {Place: at("a", 3), Unused: true}},
		Uses:   []judge.Place{at("a", 1), at("a", 4)},
	}
	s := scoreOf(v, map[string]bool{"a": true}, "[code graph]\na:1,3,4,5; unread:1", nil)
	got := fmt.Sprintf("broken %d, found %d, called %d, uses %d, unjudged %d", s.broken, s.found, s.called, s.uses, s.unjudged)
	if want := "broken 2, found 1, called 3, uses 1, unjudged 2"; got != want {
		t.Errorf("got %s, want %s", got, want)
	}
}
