package suite_test

import (
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"runtime"
	"slices"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"

	"graphside/internal/graph/suite"
	"graphside/internal/testenv/fixture"
)

// runAll runs the commands for some tests in one shell, and returns their output.
func runAll(t *testing.T, root, dir string, tests []suite.Test) string {
	t.Helper()
	if _, err := exec.LookPath("sh"); err != nil || runtime.GOOS == "windows" {
		t.Skip("needs a POSIX shell")
	}
	dir = filepath.Join(root, dir)
	lines := suite.Commands(root, dir, tests)
	cmd := exec.Command("sh", "-ec", strings.Join(lines, "\n"))
	cmd.Dir = dir
	out, err := cmd.CombinedOutput()
	if err != nil {
		t.Fatalf("%q: %v\n%s", lines, err, out)
	}
	return string(out)
}

func TestGoCommandsRun(t *testing.T) {
	p := goProject(t, archive(t, "go.txtar"))
	t.Setenv("GOFLAGS", "-v -vet=off")
	t.Setenv("GOWORK", "off")
	tests, _ := p.reaching(t, "Add", "serve")
	for _, dir := range []string{".", "cart", "tool"} {
		var passed []string
		for _, m := range regexp.MustCompile(`(?m)^--- PASS: (\w+)`).FindAllStringSubmatch(runAll(t, p.root, dir, tests), -1) {
			passed = append(passed, m[1])
		}
		slices.Sort(passed)
		if want := []string{"ExampleAdd", "FuzzAdd", "TestAdd", "TestServe", "TestTotal"}; !slices.Equal(passed, want) {
			t.Errorf("from %s, ran %q, want %q", dir, passed, want)
		}
	}
}

const manyRunners = `
-- go.mod --
-- py/pyproject.toml --
-- v/package.json --
{"devDependencies": {"vitest": "1"}}
-- v/mocha/package.json --
{"scripts": {"test": "mocha"}}
-- v/inner/package.json --
{}
-- -j x/package.json --
{"scripts": {"test": "tsc && jest --ci"}, "devDependencies": {"vitest": "1"}}
-- configured/jest.config.js --
-- none/package.json --
{"devDependencies": {"@types/jest": "1"}}
`

func many(n int, test func(i int) suite.Test) (tests []suite.Test) {
	for i := range n {
		tests = append(tests, test(i))
	}
	return tests
}

func TestCommandsInAShell(t *testing.T) {
	root, bin := fixture.New(t, manyRunners), t.TempDir()
	for _, name := range []string{"go", "pytest", "npx"} {
		fixture.Write(t, filepath.Join(bin, name), "#!/bin/sh\nprintf '%s' \".${PWD#\"$ROOT\"}: "+name+"\"; printf '|%s' \"$@\"; echo\n")
	}
	t.Setenv("ROOT", root)
	t.Setenv("PATH", bin+string(os.PathListSeparator)+os.Getenv("PATH"))
	for name, c := range map[string]struct {
		dir   string
		tests []suite.Test
		want  string
	}{
		"node ids": {"v", []suite.Test{
			{Name: "test_a", File: "py/-x/test_$(id) 'a'.py"}, {Name: "TestB.test_b", File: "py/test_b.py"},
			{Name: "TestC.test_c", File: "py/test_b.py"}, {Name: "TestC", File: "py/test_b.py"},
			{Name: "test_d", File: "py/test_d.py"}, {Name: "Mixin.test_e", File: "py/test_d.py", Loose: true},
		}, "./py: pytest|./-x/test_$(id) 'a'.py::test_a|./test_b.py::TestB::test_b|./test_b.py::TestC|./test_d.py"},
		"vitest": {"v", []suite.Test{{Name: "it's `1+1`! $HOME", File: "v/inner/[id].test.ts"}, {Name: "-b", File: "v/b.test.ts"}},
			"./v: npx|vitest|run|./inner/[id].test.ts|./b.test.ts|-t|(it's `1\\+1`! \\$HOME|-b)$"},
		"jest": {".", []suite.Test{{Name: "a", File: "-j x/a.test.js"}, {Name: "b.test.js", File: "configured/b.test.js", Loose: true}},
			"./-j x: npx|jest|--runTestsByPath|./a.test.js|-t|(a)$\n./configured: npx|jest|--runTestsByPath|./b.test.js"},
		"no runner": {".", []suite.Test{{Name: "a", File: "none/a.test.js"}, {Name: "a", File: "v/mocha/a.test.js"}, {Name: "a", File: "test_[a].py"}}, ""},
		"control characters": {".", []suite.Test{{Name: "a\x1b[2J", File: "v/a.test.ts"}, {Name: "b", File: "v/b\n.test.ts"}},
			"./v: npx|vitest|run|./a.test.ts"},
		"many tests": {".", many(200, func(i int) suite.Test { return suite.Test{Name: fmt.Sprint("Test", i), File: "-a/a_test.go"} }),
			".: go|test|./-a"},
		"many packages": {".", many(200, func(i int) suite.Test { return suite.Test{Name: "Test", File: fmt.Sprintf("a/%d/a_test.go", i)} }),
			".: go|test|./a/..."},
		"many files": {".", many(200, func(i int) suite.Test { return suite.Test{Name: "test", File: fmt.Sprintf("t/test_%d.py", i)} }),
			".: pytest|./t"},
	} {
		if diff := cmp.Diff(c.want, strings.TrimSpace(runAll(t, root, c.dir, c.tests))); diff != "" {
			t.Errorf("%s (-want +got):\n%s", name, diff)
		}
	}
}
