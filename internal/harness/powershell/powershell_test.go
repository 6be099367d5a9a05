package powershell

import (
	"os"
	"strconv"
	"strings"
	"testing"

	"graphside/internal/harness/shell"
	"graphside/internal/harness/shell/hits"
	"graphside/internal/harness/shell/lookuptest"
	"graphside/internal/harness/shell/scope"
)

type example struct {
	command string
	out     shell.Output
	want    []string
}

func examples(t testing.TB) (all []example) {
	data, err := os.ReadFile("testdata/commands.txt")
	if err != nil {
		t.Fatal(err)
	}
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
			e.command += "\r\n" + text
		case "|":
			e.out.Text += text + "\r\n"
		case "?":
			e.out.Exit, _ = strconv.Atoi(text)
		case "=":
			e.want = append(e.want, text)
		}
	}
	return all
}

func TestCommands(t *testing.T) {
	brief := strings.NewReplacer(" @C:/repo ", " ", " @C:/repo\n", "\n", "wrote C:/repo/", "wrote ", "\n\n", "\n")
	for _, e := range examples(t) {
		got := ""
		script, mayWrite := Parse(e.command, "C:/repo")
		if script != nil {
			got = brief.Replace(lookuptest.All(script.Lookups(e.out)) + "\n" + lookuptest.Files("wrote ", script.Written()))
		}
		if got = strings.TrimSpace(got); mayWrite {
			got = strings.TrimSpace(got + "\nmay write")
		}
		if want := strings.Join(e.want, "\n"); got != want {
			t.Errorf("%s\n got: %s\nwant: %s", e.command, got, want)
		}
	}
}

func TestLimits(t *testing.T) {
	long := strings.Repeat("a", maxCommand)
	for command, understood := range map[string]bool{
		"rg " + long[3:]: true,
		"rg " + long[2:]: false,
		"@'\n" + long + "\n'@ | Set-Content a.go":                      true,
		"sls Save " + strings.Repeat("a.go,", 300) + "a.go":            false,
		"$a = 'aa'; " + strings.Repeat(`$a = "$a$a"; `, 100) + "rg $a": false,
	} {
		if script, _ := Parse(command, lookuptest.Root); (script != nil) != understood {
			t.Errorf("%.40s, of %d bytes: understood is not %v", command, len(command), understood)
		}
	}
}

func FuzzPowerShell(f *testing.F) {
	for _, e := range examples(f) {
		f.Add(e.command, e.out.Text, e.out.Exit)
	}
	f.Fuzz(func(t *testing.T, command, text string, exit int) {
		script, _ := Parse(command, lookuptest.Root)
		if script == nil {
			return
		}
		if err := lookuptest.Check(script.Lookups(shell.Output{Text: text, Exit: exit}), shell.MaxLookups); err != nil {
			t.Fatal(err)
		}
		for _, file := range script.Written() {
			if !scope.IsAbs(file) {
				t.Fatalf("the written file %q is not absolute", file)
			}
		}
	})
}

func BenchmarkCommand(b *testing.B) {
	out := shell.Output{Text: strings.Repeat("store\\store.go:14:func (s *Store) SaveOrder(id string) error {\r\n", 20)}
	for name, command := range map[string]string{
		"search":   "Get-ChildItem -Recurse -Filter *.go | Select-String SaveOrder | Select-Object -First 20",
		"read":     "Get-Content store\\store.go -TotalCount 20",
		"other":    "go build ./...; git status --short",
		"brackets": strings.Repeat("(", 4000) + "rg a" + strings.Repeat(")", 4000),
	} {
		b.Run(name, func(b *testing.B) {
			for b.Loop() {
				if script, _ := Parse(command, `C:\repo`); script != nil {
					script.Lookups(out)
				}
			}
		})
	}
}
