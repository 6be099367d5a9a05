package classes

import (
	"fmt"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"golang.org/x/tools/txtar"

	"graphside/internal/backend/cbm/lex"
	"graphside/internal/base/language"
)

func lexed(file, text string) lex.Lexemes {
	return lex.Read(lex.Dialect{Family: language.Family(file), Slashes: true}, text)
}

// resolve describes the uses in some files, by file and line.
func resolve(files []txtar.File) map[string][]string {
	ix, declared, found := NewIndex(), map[string]*File{}, map[string][]string{}
	for _, f := range files {
		declared[f.Name] = ix.Declare(f.Name, lexed(f.Name, string(f.Data)))
	}
	for _, f := range files {
		wanted := func(name string) bool { return ix.named[name] != nil }
		for _, u := range declared[f.Name].Uses(lexed(f.Name, string(f.Data)), wanted, func(string, int32, int32) *Decl { return nil }) {
			var targets []string
			for _, to := range u.Targets {
				name := strings.TrimPrefix(to.Owner+"."+to.Name, ".")
				if len(ix.named[to.Name]) > 1 {
					name += fmt.Sprint("@", to.Line)
				}
				targets = append(targets, name)
			}
			text := u.Kind.String() + " " + strings.Join(targets, "|")
			if !u.Settled {
				text = "open " + text
			}
			if at := fmt.Sprint(f.Name, ":", u.Line); len(targets) > 0 || !u.Settled {
				found[at] = append(found[at], strings.TrimSpace(text))
			}
		}
	}
	return found
}

// A line that ends in "//: " lists all its uses. A declaration with namesakes has its line after an @.
func TestMarkedLines(t *testing.T) {
	names, _ := filepath.Glob("testdata/*.txtar")
	checked := 0
	for _, name := range names {
		archive, err := txtar.ParseFile(name)
		if err != nil {
			t.Fatal(err)
		}
		found := resolve(archive.Files)
		for _, f := range archive.Files {
			for i, line := range strings.Split(string(f.Data), "\n") {
				if _, want, marked := strings.Cut(line, "//: "); marked {
					got := found[fmt.Sprint(f.Name, ":", i+1)]
					slices.Sort(got)
					if checked++; strings.Join(slices.Compact(got), ", ") != strings.TrimPrefix(want, "nothing") {
						t.Errorf("%s:%d: %s\n\tgot %s", f.Name, i+1, strings.TrimSpace(line), strings.Join(got, ", "))
					}
				}
			}
		}
	}
	if checked == 0 {
		t.Error("no line is marked")
	}
}

// Each prefix of a file is what an agent may leave in mid-edit.
func TestBrokenSourceIsSurvived(t *testing.T) {
	names, _ := filepath.Glob("testdata/*.txtar")
	for _, name := range names {
		archive, err := txtar.ParseFile(name)
		if err != nil {
			t.Fatal(err)
		}
		for _, f := range archive.Files {
			for cut := 0; cut < len(f.Data); cut += 7 {
				for _, part := range [][]byte{f.Data[:cut], f.Data[cut:]} {
					for at := range resolve([]txtar.File{{Name: f.Name, Data: part}}) {
						if strings.HasSuffix(at, ":0") {
							t.Errorf("a use without a line in\n%s", part)
						}
					}
				}
			}
		}
	}
}
