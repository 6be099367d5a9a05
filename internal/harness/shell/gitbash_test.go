package shell

import (
	"testing"

	"graphside/internal/harness/shell/lookuptest"
)

// The style follows from the directory's spelling, so these hold on every system.
func TestGitBash(t *testing.T) {
	for _, c := range []struct{ dir, command, output, want string }{
		{"C:/repo", "rg.exe -n Save store", "store\\a.go:3:Save()\r\n", "grep «Save» in store @C:/repo -> [store/a.go|3|Save()]"},
		{"C:/repo", "'C:\\tools\\RG.EXE' -l Save", "store\\a.go\n", "grep «Save» @C:/repo -> [store/a.go]"},
		{"C:/repo", "rg -n -A1 Save /c/repo/store", "C:/repo/store\\a.go:3:Save()\nC:/repo/store\\a.go-4-}\n",
			"grep «Save» in C:/repo/store @C:/repo -> [C:/repo/store/a.go|3|Save()]-0+1"},
		{"C:/repo", "cd /d/src && grep -rn Save /d/src/web", "/d/src/web/a.ts:3:Save()\n", "grep basic «Save» in D:/src/web @D:/src -> [D:/src/web/a.ts|3|Save()]"},
		{"C:/repo", "find /c/repo -name '*.go'", "/c/repo/a.go\n", "glob C:/repo/**/*.go @C:/repo -> [C:/repo/a.go]"},
		{"C:/repo", "head -5 /c/repo/a.go", "package a\n", "read C:/repo/a.go 1..5 @C:/repo"},
		{"C:/repo", "cat /cd/a.go", "package a\n", "read /cd/a.go @C:/repo"},
		{"C:/repo", "'.\\rg.exe' Save", "a.go:Save()\n", ""},
		{"C:/repo", "rg.exe Save nope", "rg.exe: unrecognized flag\n", ""},
		{"/repo", "cat /c/a.go", "package a\n", "read /c/a.go"},
	} {
		if got := lookuptest.All(run(c.command, c.dir, Output{Text: c.output})); got != c.want {
			t.Errorf("%s\n got: %s\nwant: %s", c.command, got, c.want)
		}
	}
	written := Parse("sed.exe -i s/a/b/ /c/repo/a.go b.go", "C:/repo").Written()
	if got, want := lookuptest.Files("", written), "C:/repo/a.go\nC:/repo/b.go"; got != want {
		t.Errorf("got the written files %q, want %q", got, want)
	}
}
