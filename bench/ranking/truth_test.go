package main

import (
	"flag"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"
	"golang.org/x/tools/txtar"

	"graphside/bench/internal/machine"
)

var (
	judges = flag.Bool("judges", false, "install and test the judges, which takes npm and Python")
	update = flag.Bool("update", false, "rewrite what the judges' cases want")
)

func TestJudges(t *testing.T) {
	if !*judges {
		t.Skip("run with -judges")
	}
	t.Chdir("../..")
	for _, name := range []string{"typescript", "python"} {
		t.Run(name, func(t *testing.T) {
			file := filepath.Join("bench", "ranking", "testdata", name+".txtar")
			archive, err := txtar.ParseFile(file)
			check(t, err)
			files, err := txtar.FS(archive)
			check(t, err)
			root, err := filepath.EvalSymlinks(t.TempDir())
			check(t, err)
			check(t, os.CopyFS(root, files))
			corpus, err := machine.SourcesOf(t.Context(), root)
			check(t, err)
			answer, err := truthOf(t.Context(), corpus, "")
			check(t, err)

			got, want := describe(answer), &archive.Files[len(archive.Files)-1]
			if *update {
				want.Data = []byte(got)
				check(t, os.WriteFile(file, txtar.Format(archive), 0o600))
			}
			if diff := cmp.Diff(string(want.Data), got); diff != "" {
				t.Errorf("-want +got:\n%s", diff)
			}
		})
	}
}

func describe(t truth) string {
	var lines []string
	for _, d := range t.Definitions {
		lines = append(lines, fmt.Sprintf("%s:%02d defines %s %v", d.File, d.Line, d.Name, d.Lines))
	}
	for _, r := range t.References {
		call := map[bool]string{true: "()"}[r.Call]
		lines = append(lines, fmt.Sprintf("%s:%02d in %q uses %s%s %s:%d", r.File, r.Line, r.From.Name, r.To.Name, call, r.To.File, r.To.Line))
	}
	for _, p := range t.Unknown {
		lines = append(lines, fmt.Sprintf("%s:%02d unknown %s", p.File, p.Line, p.Name))
	}
	slices.Sort(lines)
	return strings.Join(lines, "\n") + "\n"
}

func check(t *testing.T, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}
