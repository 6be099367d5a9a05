package modules

import (
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"
	"golang.org/x/mod/module"
)

const goMod = `// Deprecated: use another.
module "example.com/shop"

go 1.21.3

require ( // direct
	example.com/a v1.2.0 // indirect
	not a requirement
)
require example.com/b v0.1.0

replace example.com/a v1.2.0 => example.com/fork v1.3.0
replace (
	example.com/b => "../b b"
)
use ./tools
`

func TestParseManifest(t *testing.T) {
	dir := t.TempDir()
	a, b := module.Version{Path: "example.com/a", Version: "v1.2.0"}, module.Version{Path: "example.com/b", Version: "v0.1.0"}
	want := manifest{
		dir: dir, path: "example.com/shop", pruned: true, requires: []module.Version{a, b}, uses: []string{filepath.Join(dir, "tools")},
		replaces: map[module.Version]module.Version{
			a: {Path: "example.com/fork", Version: "v1.3.0"}, {Path: b.Path}: {Path: filepath.Join(dir, "..", "b b")},
		},
	}
	for _, text := range []string{goMod, "\ufeff" + strings.ReplaceAll(goMod, "\n", " \r\n"), strings.TrimSpace(goMod)} {
		if diff := cmp.Diff(want, parseManifest(dir, []byte(text)), cmp.AllowUnexported(manifest{})); diff != "" {
			t.Errorf("%q (-want +got)\n%s", text, diff)
		}
	}
}

func TestImportsCannotLeaveTheirModule(t *testing.T) {
	l := &Layout{}
	l.std = &Scope{layout: l, members: []manifest{{dir: t.TempDir(), path: "shop"}}}
	if len(l.std.Places("shop/a")) == 0 {
		t.Error("shop/a has no place")
	}
	for _, path := range []string{"shop/../../etc", "../a", "/etc", "-toolexec=x", ""} {
		if places := l.std.Places(path); places != nil {
			t.Errorf("%q has the places %v", path, places)
		}
	}
}

func TestContextFollowsTheToolchain(t *testing.T) {
	ctxt := Toolchain{GOVERSION: "go1.21.4 X:loopvar", GOFLAGS: "-race -tags=slow,db"}.Context()
	if tags := ctxt.ReleaseTags; tags[len(tags)-1] != "go1.21" || !slices.Equal(ctxt.BuildTags, []string{"slow", "db"}) {
		t.Errorf("got the tags %q and %q", tags, ctxt.BuildTags)
	}
}

// What the go command reads is written by us, and no manifest may add a directive to it.
func FuzzManifest(f *testing.F) {
	f.Add(goMod)
	f.Add("require \"a\\ntoolchain go1.99\" v1.0.0\nreplace a => \"./x\\ntool y\"")
	f.Fuzz(func(t *testing.T, text string) {
		m := parseManifest(filepath.FromSlash("/repo"), []byte(text))
		standIn := string(new(Layout).newScope(m, []manifest{m}, func(string) {}).standIn())
		for _, line := range slices.Collect(strings.Lines(standIn))[2:] {
			if !strings.HasPrefix(line, "require ") && !strings.HasPrefix(line, "replace ") {
				t.Errorf("%q gave the line %q", text, line)
			}
		}
	})
}
