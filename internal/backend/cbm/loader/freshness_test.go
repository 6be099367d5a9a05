package loader

import (
	"errors"
	"os"
	"slices"
	"testing"
	"time"

	"github.com/google/go-cmp/cmp"

	"graphside/graphclient"
	"graphside/internal/backend/cbm/lastrun"
	"graphside/internal/graph"
)

const (
	callsSave = "function run() {\n  save()\n}\n"
	callsKeep = "function run() {\n  keep()\n}\n"
)

// A desk is a project of three files on the fake server, with the memo of its last load.
type desk struct {
	*testing.T
	fake
	graph.Project
	memo []byte
}

// newDesk returns the facts of app.lua too. Its calls are known from the server's edges alone.
func newDesk(t *testing.T) (*desk, graph.Facts) {
	t.Setenv("AUGMENT_STATE_DIR", t.TempDir())
	d := &desk{T: t, Project: graph.Project{Root: t.TempDir()}, fake: fake{Edges: []fakeEdge{{0, 1, 2}}, Nodes: []fakeNode{
		{"Function", "run", "app.lua", 1, 3}, {"Function", "save", "lib.lua", 1, 1}, {"Function", "keep", "lib.lua", 2, 2},
		{"Variable", "accent", "theme.json", 1, 1},
	}}}
	write(t, d.Root, "app.lua", callsSave)
	write(t, d.Root, "lib.lua", "function save() {}\nfunction keep() {}\n")
	write(t, d.Root, "theme.json", `{"accent": 1}`)
	return d, d.facts()["app.lua"]
}

func (d *desk) facts() map[string]graph.Facts {
	d.Helper()
	all := map[string]graph.Facts{}
	s, err := Load(d.Context(), d.open(d.T), d.Project, d.memo, graph.Receiver{Progress: func(string) {}, Add: func(f graph.Facts) error {
		all[f.Path] = f
		return nil
	}})
	if err != nil {
		d.Fatal(err)
	}
	d.memo = s.Memo
	return all
}

// rewrite gives app.lua a text and a new stamp, and moves its time of modification by shift.
func (d *desk) rewrite(text string, shift time.Duration) {
	d.Helper()
	name := d.Abs("app.lua")
	for was := graph.StampOf(name); graph.StampOf(name) == was; {
		if was.Changed == 0 && shift == 0 {
			d.Skip("this system has no time of an inode's change")
		}
		write(d.T, d.Root, "app.lua", text)
		if err := os.Chtimes(name, time.Time{}, time.Unix(0, was.Modified).Add(shift)); err != nil {
			d.Fatal(err)
		}
	}
}

func (d *desk) coverage() graphclient.Coverage {
	d.Helper()
	c := d.open(d.T)
	ready := c.Ready(d.Context())
	index, err := c.Coverage(d.Context(), graphclient.CoverageRequest{Paths: []string{"app.lua"}})
	if err := errors.Join(ready, err); err != nil {
		d.Fatal(err)
	}
	return index
}

func (d *desk) recordRun() {
	d.Helper()
	revision := d.coverage().Revision
	if err := errors.Join(os.MkdirAll(lastrun.Dir(), 0o700), lastrun.Write(d.Root, lastrun.Run{Began: time.Now(), Before: revision, After: revision})); err != nil {
		d.Fatal(err)
	}
}

// expect holds a check, and then two loads, to whether app.lua is as indexed and to its text.
func (d *desk) expect(current bool, text string) graph.Facts {
	d.Helper()
	if got := Current(d.Project, d.memo, d.coverage(), lastrun.Read(d.Root)); slices.Contains(got, "app.lua") != current {
		d.Errorf("the check calls %q current", got)
	}
	want := graph.Facts{Stamp: graph.Outdated, Defs: []graph.Def{{Name: "run", Start: 1, End: 3}}}
	if current {
		want.Stamp = graph.StampOf(d.Abs("app.lua"))
	}
	if text != "" {
		want.Fingerprint([]byte(text))
	}
	var got graph.Facts
	for range 2 {
		got = d.facts()["app.lua"]
		if diff := cmp.Diff([]any{want.Stamp, want.Text, want.Defs[0].Head}, []any{got.Stamp, got.Text, got.Defs[0].Head}); diff != "" {
			d.Error(diff)
		}
	}
	return got
}

func TestFilesButDataHaveAFingerprint(t *testing.T) {
	d, _ := newDesk(t)
	d.memo = nil
	if got := d.expect(true, callsSave); got.Defs[0].Head == 0 || d.facts()["theme.json"].Text.Sum != 0 {
		t.Errorf("got %+v", d.facts())
	}
}

func TestFreshnessGoesByContent(t *testing.T) {
	const changed, unchanged = graphclient.Changed, graphclient.Unchanged
	for name, c := range map[string]struct {
		text      string
		shift     time.Duration
		freshness string
		then      func(*desk)
		current   bool
		indexed   string
	}{
		"touched":                      {callsSave, time.Second, changed, nil, true, callsSave},
		"edited":                       {callsKeep, time.Second, changed, nil, false, callsSave},
		"edited and indexed":           {callsKeep, time.Second, unchanged, nil, true, callsKeep},
		"edited in disguise":           {callsKeep, 0, unchanged, nil, false, callsSave},
		"in disguise, then our run":    {callsKeep, 0, unchanged, (*desk).recordRun, true, callsKeep},
		"in disguise, then another":    {callsKeep, 0, unchanged, func(d *desk) { d.Recorded = time.Now().Add(time.Minute).Format(time.RFC3339) }, true, callsKeep},
		"in disguise, after another":   {callsKeep, 0, unchanged, func(d *desk) { d.Recorded = "2001-01-01T00:00:00Z" }, false, callsSave},
		"touched, with no memo":        {callsSave, time.Second, changed, func(d *desk) { d.memo = nil }, false, ""},
		"touched, with only our run":   {callsSave, -time.Second, changed, func(d *desk) { d.memo = nil; d.recordRun() }, true, callsSave},
		"its content matches":          {callsKeep, 0, graphclient.ContentUnchanged, nil, true, callsKeep},
		"its content has changed":      {callsKeep, 0, graphclient.ContentChanged, nil, false, callsSave},
		"the server has another text":  {callsSave, time.Second, graphclient.ContentChanged, nil, false, ""},
		"edited, and has other nodes":  {callsKeep, time.Second, changed, func(d *desk) { d.Nodes[0].Label = "Method" }, false, ""},
		"edited, and its edges differ": {callsKeep, time.Second, changed, func(d *desk) { d.Recorded, d.Nodes[1].End = "later", 2 }, false, ""},
	} {
		t.Run(name, func(t *testing.T) {
			d, _ := newDesk(t)
			d.rewrite(c.text, c.shift)
			if d.Freshness = map[string]string{"app.lua": c.freshness}; c.then != nil {
				c.then(d)
			}
			d.expect(c.current, c.indexed)
		})
	}
}

func TestAnEditIsUndoneAcrossLoads(t *testing.T) {
	d, _ := newDesk(t)
	d.Freshness = map[string]string{"app.lua": graphclient.Changed}
	d.rewrite(callsKeep, time.Second)
	d.expect(false, callsSave)
	d.rewrite(callsSave, time.Second)
	d.expect(true, callsSave)
}

func TestOurRunDoesNotVouchForALaterEdit(t *testing.T) {
	d, _ := newDesk(t)
	d.recordRun()
	for began := lastrun.Read(d.Root).Began.UnixNano(); lastChange(graph.StampOf(d.Abs("app.lua"))) <= began; {
		d.rewrite(callsKeep, time.Second)
	}
	d.Freshness = map[string]string{"app.lua": graphclient.Changed}
	d.expect(false, callsSave)
}

func TestANewCallInABodyShowsAfterAReindex(t *testing.T) {
	for _, loadBetween := range []bool{false, true} {
		d, before := newDesk(t)
		if d.rewrite(callsKeep, time.Second); loadBetween {
			d.Freshness = map[string]string{"app.lua": graphclient.Changed}
			d.expect(false, callsSave)
		}
		d.Freshness, d.Recorded, d.Edges = nil, "later", []fakeEdge{{0, 2, 2}}
		got, keep := d.expect(true, callsKeep), d.facts()["lib.lua"].Defs[1].ID
		if len(got.Refs) != 1 || got.Refs[0].To != keep || before.Refs[0].To == keep {
			t.Errorf("got %+v after %+v", got.Refs, before.Refs)
		}
	}
}

func TestATrackedFileWithoutFactsCausesNoLoad(t *testing.T) {
	d, _ := newDesk(t)
	d.Nodes, d.Edges = d.Nodes[1:], nil
	d.facts()
	if got := Current(d.Project, d.memo, d.coverage(), lastrun.Run{}); got != nil {
		t.Errorf("got %q", got)
	}
}
