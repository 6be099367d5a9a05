package shell

import (
	"os"
	"path/filepath"
	"slices"
	"strconv"
	"strings"
	"testing"

	"graphside/internal/harness/shell/hits"
	"graphside/internal/harness/shell/lookuptest"
	"graphside/internal/harness/shell/scope"
	"graphside/internal/lookup"
)

type example struct {
	command string
	out     Output
	want    []string
}

func examples(t testing.TB, name string) (all []example) {
	data, err := os.ReadFile(filepath.Join("testdata", name))
	if err != nil {
		t.Fatal(err)
	}
	controls := strings.NewReplacer(`\e`, "\x1b", `\r`, "\r")
	for line := range hits.Lines(string(data)) {
		mark, text, _ := strings.Cut(line, " ")
		if mark == "$" {
			all = append(all, example{command: text})
		}
		if mark == "" || mark == "#" {
			continue
		}
		switch e := &all[len(all)-1]; mark {
		case ">":
			e.command += "\n" + text
		case "|":
			e.out.Text += controls.Replace(text) + "\n"
		case "?":
			e.out.Exit, _ = strconv.Atoi(text)
		case "=":
			e.want = append(e.want, text)
		}
	}
	return all
}

func run(command, dir string, out Output) []lookup.Lookup {
	if s := Parse(command, dir); s != nil {
		return s.Lookups(out)
	}
	return nil
}

func describe(lookups []lookup.Lookup) string {
	var lines []string
	for _, l := range lookups {
		lines = append(lines, lookuptest.Describe(l))
	}
	return strings.Join(lines, "\n")
}

func TestCommands(t *testing.T) {
	all, silent := examples(t, "commands.txt"), 0
	for _, e := range all {
		if e.out.Text == "" {
			e.out.Text = "some/output.go\n"
		}
		if e.want == nil {
			silent++
		}
		if got, want := describe(run(e.command, lookuptest.Root, e.out)), strings.Join(e.want, "\n"); got != want {
			t.Errorf("%s\n got: %s\nwant: %s", e.command, got, want)
		}
	}
	t.Logf("%d commands, %d of them to be met with silence", len(all), silent)
	if len(all) < 150 || silent*3 < len(all) {
		t.Error("the table needs 150 commands, a third of them no search")
	}
}

func TestOutputs(t *testing.T) {
	for _, e := range examples(t, "outputs.txt") {
		if got, want := lookuptest.All(run(e.command, lookuptest.Root, e.out)), strings.Join(e.want, "\n"); got != want {
			t.Errorf("%s\n got: %s\nwant: %s", e.command, got, want)
		}
	}
}

func TestEndedIn(t *testing.T) {
	for _, c := range []struct{ command, ended, want string }{
		{"cat a", "/repo", "read a"},
		{"cd web && cat a", "/repo/web", "read a @/repo/web"},
		{"cd web && cat a", "/repo", "read a @/repo/web"},
		{"cat a; cd web/ui; cat b", "/repo/web/ui", "read a\nread b @/repo/web/ui"},
		{"(cd web && cat a)", "/repo", "read a @/repo/web"},
		{"cd web && cat a && cd ..", "/repo", "read a @/repo/web"},
		{"cat a; cd .. && cat b", "/repo", "read b"},
		{"cd ../web && cat a", "/repo/web", "read a @/repo/web"},
		{"cd ../web && cat a", "/repo/jobs", ""},
		{"cat a; cd /srv && cat b", "/srv", "read b @/srv"},
		{"cd ../other && cat a", "", ""},
		{"cd /srv && cat a", "", "read a @/srv"},
	} {
		s := Parse(c.command, c.ended)
		s.EndedIn(c.ended, false)
		if got := describe(s.Lookups(Output{Text: "text"})); got != c.want {
			t.Errorf("%s, ending in %q: got %q, want %q", c.command, c.ended, got, c.want)
		}
	}
}

func TestHome(t *testing.T) {
	t.Setenv("HOME", "/home/ann")
	t.Setenv("USERPROFILE", "/home/ann")
	got := describe(run("cd ~/shop && rg Save ~/lib '~/x'; cat ~bob/a", lookuptest.Root, Output{Text: "text"}))
	if want := "grep «Save» in /home/ann/lib ~/x @/home/ann/shop"; got != want {
		t.Errorf("got %q, want %q", got, want)
	}
}

func TestLimits(t *testing.T) {
	nest := func(open, shut string, n int) string {
		return strings.Repeat(open, n) + "rg Save" + strings.Repeat(shut, n)
	}
	shells := func(n int) string {
		command := "rg Save"
		for range n {
			command = "sh -c " + strconv.Quote(command)
		}
		return command
	}
	for name, c := range map[string]struct{ within, past string }{
		"length":  {"rg " + strings.Repeat("a", maxCommand-3), "rg " + strings.Repeat("a", maxCommand-2)},
		"nesting": {nest("( ", " )", maxNesting), nest("( ", " )", maxNesting+1)},
		"quoted":  {nest("( : ')'; ", " )", maxNesting), nest("( : ')'; ", " )", maxNesting+1)},
		"shells":  {shells(maxShells), shells(maxShells + 1)},
		"paths":   {"rg Save" + strings.Repeat(" a", maxPaths), "rg Save" + strings.Repeat(" a", maxPaths+1)},
		"braces":  {"rg Save " + strings.Repeat("{a,b}", 8), "rg Save " + strings.Repeat("{a,b}", 9)},
	} {
		if Parse(c.within, lookuptest.Root) == nil || Parse(c.past, lookuptest.Root) != nil {
			t.Errorf("%s: the limit is not where it is said to be", name)
		}
	}
	if n := len(run(strings.Repeat("cat a b c; ", MaxLookups), lookuptest.Root, Output{Text: "text"})); n != MaxLookups {
		t.Errorf("got %d lookups, want %d", n, MaxLookups)
	}
	found := run("rg -n Save", lookuptest.Root, Output{Text: strings.Repeat("a.go:1:Save\n", 2*hits.Max)})
	if n := len(found[0].Result.Hits); n != hits.Max {
		t.Errorf("got %d hits, want %d", n, hits.Max)
	}
}

func TestCommonCommandsSkipTheParser(t *testing.T) {
	for _, command := range []string{"go test ./... 2>&1 | tail -30", "git status", "ps aux | grep node", "make >/dev/null", "python <<END\nrm(a > b)\nEND"} {
		if screen(command).worthParsing() {
			t.Errorf("%q reaches the parser", command)
		}
	}
}

func FuzzShell(f *testing.F) {
	for _, e := range slices.Concat(examples(f, "commands.txt"), examples(f, "outputs.txt"), examples(f, "writes.txt")) {
		f.Add(e.command, e.out.Text, e.out.Exit)
	}
	f.Fuzz(func(t *testing.T, command, text string, exit int) {
		lookups := run(command, lookuptest.Root, Output{Text: text, Exit: exit})
		if err := lookuptest.Check(lookups, MaxLookups); err != nil {
			t.Fatal(err)
		}
		if files := written(Parse(command, lookuptest.Root)); slices.ContainsFunc(files, func(f string) bool { return !scope.IsAbs(f) }) {
			t.Fatalf("a written file is not absolute: %q", files)
		}
	})
}

// BenchmarkSize shows that ten times the command, or the output, costs ten times as much.
func BenchmarkSize(b *testing.B) {
	for _, n := range []int{10, 100, 1000} {
		for _, c := range []struct{ name, command, text string }{
			{"list", strings.Repeat("rg a && ", n) + "rg a", "a.go:a\n"},
			{"pipe", "rg a" + strings.Repeat(" | head", n), "a.go:a\n"},
			{"read", "nl -ba a.go", strings.Repeat("     1\tfunc Save() {\n     2\t}\n", n)},
			{"hits", "rg -n Save", strings.Repeat("store/a.go:1:Save()\nstore/a.go:2:Save()\n", n)},
			{"output", "rg -n -C1 Save", strings.Repeat("store/a.go-1-x\nstore/a.go:2:Save()\n", n)},
		} {
			b.Run(c.name+"/"+strconv.Itoa(n), func(b *testing.B) {
				for b.Loop() {
					if run(c.command, lookuptest.Root, Output{Text: c.text}) == nil {
						b.Fatal("not recognised")
					}
				}
			})
		}
	}
}
