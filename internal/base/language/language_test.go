package language

import (
	"maps"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strconv"
	"strings"
	"testing"
)

func TestWhatAFileHolds(t *testing.T) {
	type answers struct {
		language       string
		source, data   bool
		family, syntax string
	}
	for file, want := range map[string]answers{
		"store/store.go": {Go, true, false, FamilyGo, FamilyGo},
		"STORE.GO":       {"", true, false, FamilyGo, FamilyGo},
		"web/Cart.TSX":   {"TypeScript", true, false, FamilyJS, FamilyJS},
		"web/cart.vue":   {"Vue", true, false, FamilyJS, ""},
		"index.html":     {"", false, false, FamilyJS, ""},
		"tree.h":         {"C", true, false, FamilyC, FamilyC},
		"tree.C":         {"C", true, false, FamilyC, FamilyC},
		"view.mm":        {"Objective-C", true, false, FamilyC, ""},
		"init.LUA":       {"Lua", true, false, ".lua", ""},
		"go.mod":         {"", false, true, ".mod", ""},
		"README.md":      {"", false, true, ".md", ""},
		"logo.png":       {"", false, false, ".png", ""},
		"a.go/Makefile":  {},
	} {
		if got := (answers{Of(file), IsSource(file), IsData(file), Family(file), Syntax(file)}); got != want {
			t.Errorf("%s: got %+v, want %+v", file, got, want)
		}
	}
}

func TestIsTest(t *testing.T) {
	for file, want := range map[string]bool{
		"store/store_test.go": true, "web/cart.spec.ts": true, "jobs/test_report.py": true, "src/CartTest.java": true,
		"web/__tests__/cart.js": true, "testdata/a.go": true,
		"store/store.go": false, "contest/latest.go": false, "bin/test": false,
	} {
		if IsTest(file) != want {
			t.Errorf("%s: got %v", file, !want)
		}
	}
}

func TestEachExtensionHasOneRow(t *testing.T) {
	seen := map[string]bool{}
	for _, r := range table {
		for name := range strings.FieldsSeq(r.extensions) {
			if seen[name] {
				t.Errorf(".%s has a second row, which hides the first", name)
			}
			seen[name] = true
		}
	}
}

func TestRipgrepGlobs(t *testing.T) {
	for fileType, want := range map[string][]string{
		"h": {"*.h", "*.hh", "*.hpp"}, "python": {"*.py", "*.pyi"}, "Python": nil, "": nil,
	} {
		got := RipgrepGlobs(fileType)
		if !slices.Equal(got, want) || (got == nil) != (want == nil) {
			t.Errorf("%q: got %q, want %q", fileType, got, want)
		}
		if clear(got); !slices.Equal(RipgrepGlobs(fileType), want) {
			t.Errorf("%q: a caller can change the table", fileType)
		}
	}
}

// Our globs must select nothing that ripgrep would skip, and all the source that it would search.
func TestTypesAgreeWithRealRipgrep(t *testing.T) {
	if _, err := exec.LookPath("rg"); err != nil {
		t.Skip(err)
	}
	dir := t.TempDir()
	var files []string
	for _, ext := range slices.Sorted(maps.Keys(byExtension)) {
		// The number keeps .c and .C apart on a file system that ignores case.
		files = append(files, strconv.Itoa(len(files))+ext)
		if err := os.WriteFile(filepath.Join(dir, files[len(files)-1]), nil, 0o600); err != nil {
			t.Fatal(err)
		}
	}
	for fileType := range globsByType {
		rg := exec.Command("rg", "--no-config", "--no-ignore", "--files", "--type", fileType)
		rg.Dir = dir
		out, err := rg.Output()
		if err != nil {
			t.Errorf("rg --type %s: %v", fileType, err)
		}
		for _, file := range files {
			ours := slices.Contains(RipgrepGlobs(fileType), "*"+filepath.Ext(file))
			theirs := slices.Contains(strings.Fields(string(out)), file)
			if ours != theirs && (ours || IsSource(file)) {
				t.Errorf("type %s, file %s: we select it: %v, ripgrep does: %v", fileType, file, ours, theirs)
			}
		}
	}
}

func TestIsMinified(t *testing.T) {
	code := "function a(b){return c(b)};"
	for _, c := range []struct {
		file, text string
		want       bool
	}{
		{"app.min.js", code, true},
		{"bundle.js", strings.Repeat(code, 100), true},
		{"app.js", strings.Repeat(code+"\n", 100), false},
		{"logo.js", "const logo = '" + strings.Repeat("QUJD", 5000) + "';\n" + code, false},
	} {
		if got := IsMinified(c.file, c.text); got != c.want {
			t.Errorf("%s: minified = %v", c.file, got)
		}
	}
}

func TestMayRefer(t *testing.T) {
	for pair, want := range map[[2]string]bool{
		{"a.vue", "b.ts"}: true, {"a.kt", "B.java"}: true, {"a.pyx", "b.py"}: true, {"a.exs", "b.ex"}: true, {"a.tmpl", "b.go"}: true, {"a.s", "b.go"}: true,
		{"b.py", "a.pyx"}: false, {"a.java", "b.ts"}: false, {"a.sh", "b.go"}: false, {"a.md", "b.lua"}: false,
	} {
		if MayRefer(pair[0], pair[1]) != want {
			t.Errorf("%v: got %v", pair, !want)
		}
	}
}
