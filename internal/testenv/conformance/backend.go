package conformance

import (
	"encoding/json"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"

	"graphside/internal/graph"
	"graphside/internal/sidecar"
	"graphside/internal/testenv"
	"graphside/internal/testenv/fixture"
)

// A Dialect spells the suite's repository in one language.
type Dialect struct {
	Extension string
	// Setup is a txtar archive with the manifests, and with scripts that a careless tool would
	// run. Each of those makes a file in the repository.
	Setup string
	// Library defines save on its third line, as the format's argument names it.
	Library string
	// Caller imports that and calls it on its fourth line, in a function that the argument names.
	Caller string
	// Broken has a syntax error on its fourth line.
	Broken string
	// Comment begins a comment.
	Comment string
}

// A rig is a checkout in a dialect, on a machine of its own.
type rig struct {
	*testing.T
	*testenv.Env
	Dialect
	root  string
	isCBM bool
}

// Run checks the built-in backend of a dialect, or else CBM.
func Run(t *testing.T, d Dialect, isCBM bool) {
	tests := map[string]func(*rig){"edits": (*rig).edits, "gaps": (*rig).gaps}
	if !isCBM { // the rest are promises that only the built-in backends make
		tests["harmless"], tests["hostile"], tests["refusal"] = (*rig).harmless, (*rig).hostile, (*rig).refusal
	}
	for name, test := range tests {
		t.Run(name, func(t *testing.T) {
			r := &rig{T: t, Env: testenv.New(t), Dialect: d, root: fixture.New(t, d.Setup), isCBM: isCBM}
			if r.Set("AUGMENT_GRAPH", "builtin"); isCBM {
				r.UseCBM()
			}
			r.Env.Run("git", "init", "-q", r.root)
			r.write("library", fmt.Sprintf(d.Library, "save"))
			r.write("first", fmt.Sprintf(d.Caller, "one"))
			test(r)
		})
	}
}

func (r *rig) write(stem, text string) { fixture.Write(r.T, r.path(stem), text) }
func (r *rig) path(stem string) string { return filepath.Join(r.root, stem+r.Extension) }

func ask(t *testing.T, env *testenv.Env, root string, args ...string) (a sidecar.Answer) {
	t.Helper()
	if err := json.Unmarshal([]byte(env.Run("augment", append(args, "--json", "-C", root)...)), &a); err != nil {
		t.Fatal(err)
	}
	return a
}

// settle returns once the backend has taken in the files as they are.
func (r *rig) settle() {
	if r.isCBM {
		r.Index(r.root)
	}
	r.Env.Run("augment", "warm", "-C", r.root)
}

// expect compares the definition of save and its sure callers, without the files' extension.
func (r *rig) expect(want ...string) {
	r.Helper()
	r.settle()
	var got []string
	for _, s := range ask(r.T, r.Env, r.root, "callers", "save").Symbols {
		for _, c := range s.Callers {
			if c.Sure {
				got = append(got, fmt.Sprint(c.Name, " ", strings.TrimSuffix(c.File, r.Extension), ":", c.Line))
			}
		}
		slices.Sort(got)
		got = slices.Insert(got, 0, fmt.Sprint(strings.TrimSuffix(s.File, r.Extension), ":", s.Start, " in ", s.In))
	}
	if diff := cmp.Diff(want, got); diff != "" {
		r.Errorf("(-want +got)\n%s", diff)
	}
}

func (r *rig) gapOf(stem string) (gap graph.Gap) {
	r.Helper()
	if gaps := ask(r.T, r.Env, r.root, "read", r.path(stem)).Gaps; len(gaps) > 0 {
		return gaps[0]
	}
	return gap
}

func (r *rig) must(err error) {
	r.Helper()
	if err != nil {
		r.Fatal(err)
	}
}

func (r *rig) edits() {
	r.expect("library:3 in 1", "one first:4")
	r.write("second", fmt.Sprintf(r.Caller, "two"))
	r.expect("library:3 in 2", "one first:4", "two second:4")
	r.write("library", r.Comment+" moved\n"+fmt.Sprintf(r.Library, "save"))
	r.must(os.Remove(r.path("first")))
	r.expect("library:4 in 1", "two second:4")
	r.write("library", fmt.Sprintf(r.Library, "keep"))
	r.settle()
	if a := ask(r.T, r.Env, r.root, "grep", "keep|save"); len(a.Symbols) != 1 || a.Symbols[0].Name != "keep" || a.Symbols[0].In != 0 {
		r.Errorf("after a rename: %s", a.Text)
	}
	r.write("library", "\ufeff"+strings.ReplaceAll(fmt.Sprintf(r.Library, "save"), "\n", "\r\n"))
	r.expect("library:3 in 1", "two second:4")
}

func (r *rig) gaps() {
	r.write("broken", r.Broken)
	r.write("drafts/ignored", fmt.Sprintf(r.Caller, "draft"))
	fixture.Write(r.T, filepath.Join(r.root, ".gitignore"), "drafts/\n")
	r.expect("library:3 in 1", "one first:4")
	if gap := r.gapOf("broken"); gap.Kind != graph.Partial || len(gap.Ranges) == 0 || gap.Ranges[0][0] > 4 || gap.Ranges[len(gap.Ranges)-1][1] < 4 {
		r.Errorf("a syntax error: %+v", gap)
	}
	if gap := r.gapOf("drafts/ignored"); gap.Kind != graph.Excluded || !strings.Contains(gap.Detail, ".gitignore:1") {
		r.Errorf("an ignored file: %+v", gap)
	}
	if gap := r.gapOf("library"); gap.Kind != "" {
		r.Errorf("a sound file: %+v", gap)
	}
}

func (r *rig) harmless() {
	stamps := func() map[string]graph.Stamp {
		all := map[string]graph.Stamp{}
		r.must(filepath.WalkDir(r.root, func(path string, _ fs.DirEntry, err error) error {
			all[path] = graph.StampOf(path)
			return err
		}))
		return all
	}
	before := stamps()
	r.expect("library:3 in 1", "one first:4")
	if diff := cmp.Diff(before, stamps()); diff != "" {
		r.Errorf("the repository has changed:\n%s", diff)
	}
}

// hostile expects a gap for each file that is too much, and the truth about the others.
func (r *rig) hostile() {
	before, after, _ := strings.Cut(r.Caller, "save()")
	nest := func(name, opening, closing string) {
		const depth = 400_000
		r.write(name, fmt.Sprintf(before, name)+strings.Repeat(opening, depth)+"1"+strings.Repeat(closing, depth)+after)
	}
	nest("brackets", "(\n", ")")
	nest("unclosed", "[\n", "")
	r.write("huge", strings.Repeat(r.Comment+strings.Repeat(" ", 1021)+"\n", 33<<10))
	r.write("binary", strings.Repeat("\x00\xff\xfe\x01(", 1000))
	r.expect("library:3 in 1", "one first:4")
	for _, stem := range []string{"brackets", "unclosed", "huge", "binary"} {
		if r.gapOf(stem).Kind == "" {
			r.Errorf("%s has no gap", stem)
		}
	}
}

func (r *rig) refusal() {
	const beyondAll = 30_001
	for i := range beyondAll {
		r.write(fmt.Sprintf("many/%d/f%d", i/1000, i), "")
	}
	out, err := r.Command("augment", "callers", "-C", r.root, "save").CombinedOutput()
	if err == nil || !strings.Contains(string(out), "too large") || !strings.Contains(string(out), "index it with CBM") {
		r.Errorf("got %v: %s", err, out)
	}
	fixture.Write(r.T, filepath.Join(r.root, ".cbmignore"), "many/\n")
	r.expect("library:3 in 1", "one first:4")
}
