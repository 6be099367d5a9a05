package history

import (
	"os"
	"testing"
	"time"

	"graphside/internal/graph"
	"graphside/internal/testenv/fixture"
)

type rig struct {
	*Log
	t *testing.T
}

func newRig(t *testing.T) rig {
	r := rig{New(graph.Project{Root: t.TempDir()}), t}
	fixture.Write(t, r.project.Abs("a.go"), "first")
	r.Keep("a.go")
	return r
}

// write changes the file, as a watch would report it.
func (r rig) write(text string) {
	fixture.Write(r.t, r.project.Abs("a.go"), text)
	r.note("a.go")
}

func (r rig) expect(s Span, before string) {
	r.t.Helper()
	if c, ok := r.Claim("a.go", s, nil); ok != (before != "") || ok && c.Before.Text != before {
		r.t.Errorf("got %q and %v, want %q", c.Before.Text, ok, before)
	}
}

func TestAToolThatWritesOnceClaimsTheLastChange(t *testing.T) {
	r := newRig(t)
	r.write("a user's")
	r.write("f(a,b)")
	r.write("f(a, b);\n") // a formatter
	r.expect(Span{Once: true}, "a user's")
	r.expect(Span{Once: true}, "")
}

func TestAFileThatWasSeenInMidWriteHasItsWholePast(t *testing.T) {
	r := newRig(t)
	r.write("")
	r.write("second")
	r.expect(Span{Once: true}, "first")
}

func TestACommandClaimsTheChangesOfItsTime(t *testing.T) {
	r := newRig(t)
	r.write("second")
	r.write("third")
	if later := time.Now().Add(time.Hour); r.HasNews(nil, later) || len(r.Unclaimed(later)) > 0 || len(r.Unclaimed(time.Time{})) != 1 {
		t.Error("only the changes since a time count")
	}
	r.expect(Span{}, "first")
	r.write("fourth")
	r.expect(Span{Since: time.Now().Add(time.Hour)}, "")
	r.write("fifth")
	r.write("fourth")
	r.expect(Span{}, "")
}

func TestTheToolsOwnOriginalComesFirst(t *testing.T) {
	r := newRig(t)
	fixture.Write(t, r.project.Abs("a.go"), "third")
	r.expect(Span{Once: true, Original: "second"}, "second")
}

func TestTheToolsOwnResultLeavesALaterChangeToItsMaker(t *testing.T) {
	r := newRig(t)
	r.write("second")
	r.write("third")
	if c, _ := r.Claim("a.go", Span{Once: true, Original: "first", Result: "second"}, nil); c.Before.Text != "first" || c.After.Text != "second" {
		t.Errorf("got %+v", c)
	}
	r.expect(Span{Once: true}, "second")
}

func TestAnOperatorIsNoFormatting(t *testing.T) {
	r := newRig(t)
	r.write("return id")
	r.write("return -id")
	r.expect(Span{Once: true}, "return id")
}

func TestAFileThatWasNeverSeenHasNoPast(t *testing.T) {
	r := rig{New(graph.Project{Root: t.TempDir()}), t}
	r.write("second")
	r.expect(Span{}, "")
	os.Remove(r.project.Abs("a.go"))
	r.expect(Span{}, "second")
}

func TestAClaimLeavesOutTheEditsOfOthers(t *testing.T) {
	content := func(text string) graph.Content { return graph.Content{Text: text, Exists: true} }
	claim := func(before, after string) Claim {
		return Claim{Edit: graph.Edit{Before: content(before), After: content(after)}}
	}
	own := claim("a\nb\nc\nd\ne\n", "A\nb\nc\nd\ne\n")
	if c, ok := own.Until(content("A\nb\nC\nd\ne\n")); !ok || c != claim("a\nb\nC\nd\ne\n", "A\nb\nC\nd\ne\n") {
		t.Errorf("got %+v and %v", c, ok)
	}
	if c, ok := own.Until(content("A;\nb;\nc\nd\ne\n")); !ok || c.Before != own.Before {
		t.Errorf("after a formatter, got %+v and %v", c, ok)
	}
	if _, ok := own.Until(content("Z\nb\nc\nd\ne\n")); ok {
		t.Error("a line that another has rewritten is no longer the agent's")
	}
	if c := own.Then(claim("A\nb\nC\nd\ne\n", "A\nb\nC\nd\nE\n")); c != claim("a\nb\nC\nd\ne\n", "A\nb\nC\nd\nE\n") {
		t.Errorf("got %+v", c)
	}
}
