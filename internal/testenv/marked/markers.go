package marked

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
func (l Language) TestMarkers(t *testing.T) {
	eachArchive(t, func(t *testing.T, files map[string]string) {
		p := l.Build(t, files)
		if checked := p.CheckMarkers(t, files); checked == 0 {
			t.Error("the archive has no markers")
		}
		for path, f := range p.Facts {
			if f.Gap != nil {
				t.Errorf("%s has a gap: %v", path, *f.Gap)
			}
		}
	})
}

// CheckMarkers returns how many markers the files have.
func (p *Project) CheckMarkers(t *testing.T, files map[string]string) (checked int) {
	t.Helper()
	names := p.names()
	for path, text := range files {
		for i, line := range strings.Split(text, "\n") {
			line, holder, hasHolder := strings.Cut(strings.TrimSpace(line), " "+p.language.Comment+"in: ")
			_, marker, ok := strings.Cut(line, p.language.Comment+": ")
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

// Qualified returns a definition's name after its owner's.
func Qualified(d graph.Def) string { return strings.TrimPrefix(d.Owner+"."+d.Name, ".") }

func (p *Project) names() map[graph.ID]string {
	homes := map[string]map[string]bool{}
	for path, f := range p.Facts {
		for _, d := range f.Defs {
			if homes[Qualified(d)] == nil {
				homes[Qualified(d)] = map[string]bool{}
			}
			homes[Qualified(d)][path] = true
		}
	}
	names := map[graph.ID]string{}
	for path, f := range p.Facts {
		for _, d := range f.Defs {
			if names[d.ID] = Qualified(d); len(homes[Qualified(d)]) > 1 {
				names[d.ID] = path + ":" + Qualified(d)
			}
		}
	}
	return names
}

var certainties = map[graph.Certainty]string{graph.Possible: "possible ", graph.Likely: "likely "}

func (p *Project) onLine(names map[graph.ID]string, path string, line int32) (facts []string, from string) {
	f := p.Facts[path]
	for i, r := range f.Refs {
		if r.Line == line {
			fact := fmt.Sprintf("%s%s %s", certainties[r.Certainty], r.Kind, names[r.To])
			if slices.Contains(f.Virtual, int32(i)) {
				fact += "+"
			}
			facts, from = append(facts, fact), Qualified(f.Defs[r.From])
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
