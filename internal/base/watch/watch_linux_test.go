package watch

import (
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"graphside/internal/testenv/fixture"
)

func open(t *testing.T) (w *Watcher, root string) {
	if w = New(); w == nil {
		t.Skip("the system grants no inotify instance")
	}
	t.Cleanup(w.Close)
	return w, fixture.New(t, "-- a.go --\n-- sub/b.go --\n")
}

func isGo(name string) bool { return strings.HasSuffix(name, ".go") }

func expect(t *testing.T, s *Set, want string) {
	t.Helper()
	changed, complete := s.Take()
	if slices.Sort(changed); fmt.Sprint(changed, complete) != want {
		t.Errorf("got %v %v, want %s", changed, complete, want)
	}
}

func TestAChangeIsSeenByTheVeryNextCall(t *testing.T) {
	w, root := open(t)
	outer, inner := w.NewSet(root, isGo, func() {}), w.NewSet(filepath.Join(root, "sub"), isGo, func() {})
	outer.Add(".")
	outer.Add("sub")
	inner.Add(".")
	for _, file := range []string{"a.go", "notes.md", "sub/b.go", "new/c.go"} {
		fixture.Write(t, filepath.Join(root, file), "changed")
	}
	expect(t, outer, "[a.go new sub/b.go] true")
	expect(t, outer, "[] true")
	expect(t, inner, "[b.go] true")

	outer.Close() // they share the watch of sub
	if err := os.Chmod(filepath.Join(root, "sub", "b.go"), 0); err != nil {
		t.Fatal(err)
	}
	expect(t, inner, "[b.go] true")
	if err := os.RemoveAll(filepath.Join(root, "sub")); err != nil {
		t.Fatal(err)
	}
	expect(t, inner, "[b.go] false")
}

func TestARootThatIsReplacedIsALoss(t *testing.T) {
	w, top := open(t)
	root := filepath.Join(top, "sub")
	s := w.NewSet(root, isGo, func() {})
	s.Add(".")
	if err := os.Rename(root, root+".old"); err != nil {
		t.Fatal(err)
	}
	expect(t, s, "[] false")
	s.Add(".")
	expect(t, s, "[] false")
	fixture.Write(t, filepath.Join(root, "c.go"), "new")
	s.Add(".")
	fixture.Write(t, filepath.Join(root, "c.go"), "changed")
	expect(t, s, "[c.go] true")
}

func TestAChangeWakesItsSetUnasked(t *testing.T) {
	w, root := open(t)
	woken := make(chan struct{}, 9)
	w.NewSet(root, isGo, func() { woken <- struct{}{} }).Add(".")
	fixture.Write(t, filepath.Join(root, "a.go"), "changed")
	<-woken
}

func TestASetOwnsUpToWhatItCannotWatch(t *testing.T) {
	w, root := open(t)
	w.most = 1
	for _, watcher := range []*Watcher{w, nil} {
		s := watcher.NewSet(root, isGo, func() {})
		s.Add(".")
		s.Add("sub")
		expect(t, s, "[] false")
	}
	if len(w.watches) != 0 {
		t.Error("it keeps watches that are of no use")
	}
}
