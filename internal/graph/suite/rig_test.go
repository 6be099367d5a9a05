package suite_test

import (
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"golang.org/x/tools/txtar"

	"graphside/internal/backend/dispatch"
	goindex "graphside/internal/backend/golang/index"
	"graphside/internal/backend/golang/modules"
	pyindex "graphside/internal/backend/python/index"
	"graphside/internal/backend/survey"
	"graphside/internal/base/language"
	"graphside/internal/graph"
	"graphside/internal/graph/mirror"
	"graphside/internal/graph/suite"
	"graphside/internal/testenv"
	"graphside/internal/testenv/fixture"
	"graphside/internal/testenv/marked"
)

func TestMain(m *testing.M) { testenv.Main(m) }

// A project is a scratch tree and its graph.
type project struct {
	root string
	src  graph.Source
}

func check(t testing.TB, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

func build(t testing.TB, root string, load func(to graph.Receiver) error) project {
	t.Helper()
	m, err := mirror.Build(t.Context(), graph.Project{Root: root}, func(string) {}, func(to graph.Receiver) (graph.Summary, error) {
		return graph.Summary{Exact: true}, load(to)
	})
	check(t, err)
	return project{root, m}
}

func archive(t *testing.T, name string) *txtar.Archive {
	a, err := txtar.ParseFile(filepath.Join("testdata", name))
	check(t, err)
	return a
}

func goProject(t *testing.T, a *txtar.Archive) project {
	root := fixture.New(t, string(txtar.Format(a)))
	tree, err := survey.Walk(modules.Filter(root), modules.Limits)
	check(t, err)
	toolchain, err := modules.FindToolchain(t.Context(), root)
	check(t, err)
	return build(t, root, func(to graph.Receiver) error {
		_, err := goindex.Build(t.Context(), tree, toolchain, to)
		return err
	})
}

func pythonProject(t *testing.T, a *txtar.Archive) project {
	files := map[string]string{}
	for _, f := range a.Files {
		files[f.Name] = string(f.Data)
	}
	resolved := marked.Language{Name: language.Python, Comment: "#", Open: pyindex.New}.Build(t, files)
	return build(t, fixture.New(t, string(txtar.Format(a))), func(to graph.Receiver) error {
		return dispatch.NewLinker(dispatch.Budget).Link(resolved.Facts, to.Add)
	})
}

func (p project) text(file string) []byte {
	text, _ := graph.ReadText(filepath.Join(p.root, file))
	return text
}

// question takes changes of the forms Name, Owner.Name and FILE:TEXT, which is the first line with that text.
func (p project) question(t testing.TB, changes ...string) suite.Question {
	t.Helper()
	q := suite.Question{Text: p.text}
	for _, change := range changes {
		if file, text, isSite := strings.Cut(change, ":"); isSite {
			before, _, _ := strings.Cut(string(p.text(file)), text)
			q.Sites = append(q.Sites, graph.Place{File: file, Line: 1 + strings.Count(before, "\n")})
			continue
		}
		name := change[strings.LastIndex(change, ".")+1:]
		m, err := p.src.Match(t.Context(), graph.Filter{Names: []string{name}, Limit: 100})
		check(t, err)
		i := slices.IndexFunc(m.Top, func(s graph.Symbol) bool { return strings.TrimPrefix(s.Owner+"."+s.Name, ".") == change })
		if i < 0 {
			t.Fatalf("no definition %s", change)
		}
		q.Changed = append(q.Changed, m.Top[i])
	}
	return q
}

func (p project) reaching(t testing.TB, changes ...string) (tests []suite.Test, blind []string) {
	t.Helper()
	tests, blind, err := suite.Reaching(t.Context(), p.src, p.question(t, changes...))
	check(t, err)
	return tests, blind
}

// checkCases checks each line "CHANGE | TEST, TEST" of an archive's comment. A star marks a test that is Loose.
func (p project) checkCases(t *testing.T, a *txtar.Archive) {
	for line := range strings.Lines(string(a.Comment)) {
		change, want, ok := strings.Cut(line, " |")
		if !ok {
			continue
		}
		tests, _ := p.reaching(t, change)
		var names []string
		for _, test := range tests {
			if test.Loose {
				test.Name += "*"
			}
			names = append(names, test.Name)
		}
		if got := strings.Join(names, ", "); got != strings.TrimSpace(want) {
			t.Errorf("%s is reached by %q, want %q", change, got, strings.TrimSpace(want))
		}
	}
}
