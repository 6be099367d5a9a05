package index_test

import (
	"fmt"
	"slices"
	"strings"
	"testing"

	"graphside/internal/graph"
)

// TestMarkers checks the lines that end in a marker, which lists all the facts of its line:
//
//	store.save(item)  #: call Store.save+, likely value b.py:LIMIT, unresolved price
//
// A target has its file in front if another has the same name, and a plus if an override may run.
// The marker "nothing" stands for no facts. After "#in:" comes the Def that holds the line's references.
func TestMarkers(t *testing.T) {
	for name, files := range archives(t) {
		t.Run(name, func(t *testing.T) {
			p := build(t, files)
			if checked := checkMarkers(t, p, files); checked == 0 {
				t.Error("the archive has no markers")
			}
			for path, f := range p.facts {
				if f.Gap != nil {
					t.Errorf("%s has a gap: %v", path, *f.Gap)
				}
			}
		})
	}
}

func checkMarkers(t *testing.T, p *project, files map[string]string) (checked int) {
	t.Helper()
	names := p.names()
	for path, text := range files {
		for i, line := range strings.Split(text, "\n") {
			line, holder, hasHolder := strings.Cut(strings.TrimSpace(line), " #in: ")
			_, marker, ok := strings.Cut(line, "#: ")
			if !ok {
				continue
			}
			checked++
			want := strings.Split(strings.TrimSpace(marker), ", ")
			slices.Sort(want)
			got, from := p.onLine(names, path, int32(i+1))
			if !slices.Equal(got, want) || hasHolder && from != holder {
				t.Errorf("%s:%d: %s\n\tgot %s, in %s", path, i+1, line, strings.Join(got, ", "), from)
			}
		}
	}
	return checked
}

func qualified(d graph.Def) string { return strings.TrimPrefix(d.Owner+"."+d.Name, ".") }

func (p *project) names() map[graph.ID]string {
	homes := map[string]map[string]bool{}
	for path, f := range p.facts {
		for _, d := range f.Defs {
			if homes[qualified(d)] == nil {
				homes[qualified(d)] = map[string]bool{}
			}
			homes[qualified(d)][path] = true
		}
	}
	names := map[graph.ID]string{}
	for path, f := range p.facts {
		for _, d := range f.Defs {
			if names[d.ID] = qualified(d); len(homes[qualified(d)]) > 1 {
				names[d.ID] = path + ":" + qualified(d)
			}
		}
	}
	return names
}

var (
	kinds = map[graph.RefKind]string{
		graph.Call: "call", graph.Value: "value", graph.Type: "type",
		graph.Implements: "overrides", graph.Decorator: "decorator", graph.Import: "import",
	}
	certainties = map[graph.Certainty]string{graph.Possible: "possible ", graph.Likely: "likely "}
)

func (p *project) onLine(names map[graph.ID]string, path string, line int32) (facts []string, from string) {
	f := p.facts[path]
	for i, r := range f.Refs {
		if r.Line == line {
			fact := fmt.Sprintf("%s%s %s", certainties[r.Certainty], kinds[r.Kind], names[r.To])
			if slices.Contains(f.Virtual, int32(i)) {
				fact += "+"
			}
			facts, from = append(facts, fact), qualified(f.Defs[r.From])
		}
	}
	for _, m := range f.Unresolved {
		if m.Line == line {
			facts = append(facts, "unresolved "+m.Name)
		}
	}
	if len(facts) == 0 {
		return []string{"nothing"}, ""
	}
	slices.Sort(facts)
	return slices.Compact(facts), from
}
