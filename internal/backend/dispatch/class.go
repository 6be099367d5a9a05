package dispatch

import (
	"cmp"
	"maps"
	"path"
	"slices"
	"strings"

	"graphside/internal/base/language"
	"graphside/internal/graph"
)

// A class is any type that has members.
type class struct {
	*graph.Def
	file       string
	isContract bool
	bases      []*class
	own        []member
}

type member struct {
	*graph.Def
	optional bool
}

func isClass(d *graph.Def) bool {
	return !d.Unlisted && !graph.IsFunction(d.Label) && d.Label != graph.LabelVariable && d.Label != graph.LabelField
}

func isMember(d *graph.Def) bool {
	return d.Label == graph.LabelMethod || d.Label == graph.LabelField || d.Label == graph.LabelVariable && d.Owner != ""
}

// classesOf returns the classes in the order of their files. A member belongs to the last class of
// its owner's name that starts before it, or else, as in Go, to one in the same directory.
func classesOf(files map[string]*linked) (all []*class) {
	paths := slices.Sorted(maps.Keys(files))
	byID, byName := map[graph.ID]*class{}, map[[2]string][]*class{}
	for _, file := range paths {
		f, dir := files[file], path.Dir(file)
		for i := range f.Defs {
			if d := &f.Defs[i]; isClass(d) {
				c := &class{Def: d, file: file, isContract: slices.Contains(f.Contracts, int32(i))}
				all, byID[d.ID], byName[[2]string{dir, d.Name}] = append(all, c), c, append(byName[[2]string{dir, d.Name}], c)
			}
		}
	}
	for _, file := range paths {
		f, dir := files[file], path.Dir(file)
		for i := range f.Defs {
			if d := &f.Defs[i]; isMember(d) {
				if owner := ownerAmong(byName[[2]string{dir, d.Owner}], file, d); owner != nil {
					owner.own = append(owner.own, member{d, slices.Contains(f.Optional, int32(i))})
				}
			}
		}
		for _, r := range f.Refs {
			if r.Kind == graph.Inherits && byID[r.To] != nil && byID[f.Defs[r.From].ID] != nil {
				heir := byID[f.Defs[r.From].ID]
				heir.bases = append(heir.bases, byID[r.To])
			}
		}
	}
	return all
}

func ownerAmong(namesakes []*class, file string, d *graph.Def) (owner *class) {
	for _, c := range namesakes {
		if c.file == file && c.Start <= d.Start || owner == nil && language.Of(file) == language.Go {
			owner = c
		}
	}
	return owner
}

// lineage returns a class and all its bases, the nearest first.
func (c *class) lineage() []*class {
	const most = 100
	all := []*class{c}
	for i := 0; i < len(all) && len(all) < most; i++ {
		for _, base := range all[i].bases {
			if !slices.Contains(all, base) {
				all = append(all, base)
			}
		}
	}
	return all
}

// members returns a class's own and inherited ones by name. One from a contract yields to any other.
func (c *class) members() map[string]member {
	all := map[string]member{}
	for _, ancestor := range slices.Backward(c.lineage()) {
		for _, m := range ancestor.own {
			if c.isContract || !ancestor.isContract || all[m.Name].Def == nil {
				all[m.Name] = m
			}
		}
	}
	return all
}

// eachMixedIn visits the methods that a class has from one base, with those of its other bases that they stand in for.
func (c *class) eachMixedIn(visit func(have, want graph.ID)) {
	if len(c.bases) < 2 {
		return
	}
	// A class comes before an interface, and otherwise the earlier base before the later.
	lineage := c.lineage()
	slices.SortStableFunc(lineage[1:], func(a, b *class) int { return a.abstraction() - b.abstraction() })
	first := map[string]*class{}
	for _, ancestor := range lineage {
		for _, want := range ancestor.own {
			giver := cmp.Or(first[want.Name], ancestor)
			if first[want.Name] = giver; giver == c || giver == ancestor || want.Label != graph.LabelMethod || strings.HasPrefix(want.Name, "__") ||
				slices.Contains(giver.lineage(), ancestor) || slices.Contains(ancestor.lineage(), giver) {
				continue
			}
			for _, have := range giver.own {
				if have.Name == want.Name && giver.abstraction() == 0 {
					visit(have.ID, want.ID)
				}
			}
		}
	}
}

func (c *class) abstraction() int {
	if c.Label == graph.LabelInterface {
		return 1
	}
	return 0
}

// eachFit visits the classes that have all the names that a contract requires, if one of those is a
// method. Each pair holds one of the class's methods and the contract's. Signatures are not compared.
func eachFit(classes []*class, visit func(c, contract *class, methods [][2]graph.ID)) {
	if !slices.ContainsFunc(classes, func(c *class) bool { return c.isContract }) {
		return
	}
	having, members := map[string][]*class{}, map[*class]map[string]member{}
	for _, c := range classes {
		if !c.isContract && (c.Label == graph.LabelClass || language.Of(c.file) == language.Go) {
			members[c] = c.members()
			for name := range members[c] {
				having[name] = append(having[name], c)
			}
		}
	}
	for _, contract := range classes {
		if !contract.isContract || !slices.ContainsFunc(contract.lineage(), (*class).requiresMethod) {
			continue
		}
		wanted := contract.members()
		names := slices.Sorted(maps.Keys(wanted))
		required := slices.DeleteFunc(slices.Clone(names), func(name string) bool { return wanted[name].optional })
		if len(required) == 0 {
			continue
		}
		for _, c := range having[slices.MinFunc(required, func(a, b string) int { return len(having[a]) - len(having[b]) })] {
			if !language.MayRefer(c.file, contract.file) || slices.ContainsFunc(required, func(name string) bool { return members[c][name].Def == nil }) {
				continue
			}
			var methods [][2]graph.ID
			for _, name := range names {
				if have, want := members[c][name], wanted[name]; have.Def != nil && have.Label == graph.LabelMethod && have.ID != want.ID {
					methods = append(methods, [2]graph.ID{have.ID, want.ID})
				}
			}
			visit(c, contract, methods)
		}
	}
}

func (c *class) requiresMethod() bool {
	return slices.ContainsFunc(c.own, func(m member) bool { return m.Label == graph.LabelMethod && !m.optional })
}
