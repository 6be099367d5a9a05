package dispatch

import (
	"fmt"
	"slices"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"

	"graphside/internal/graph"
)

func TestAClassFitsAContractByItsMembers(t *testing.T) {
	f := File{Facts: graph.Facts{Path: "a.ts"}, Contracts: []int32{0}, Optional: []int32{3}}
	for i, d := range strings.Fields(`Sink:Interface Sink.put:Method Sink.size:Field Sink.flush:Method Base:Class Base.put:Method
		Heir:Class Heir.size:Field Other:Class Other.put:Method Other.flush:Method use:Function`) {
		name, label, _ := strings.Cut(d, ":")
		def := graph.Def{ID: graph.ID(i + 1), Name: name, Label: label, Start: int32(i + 1)}
		if owner, member, ok := strings.Cut(name, "."); ok {
			def.Owner, def.Name = owner, member
		}
		f.Defs = append(f.Defs, def)
	}
	f.Refs, f.Virtual = []graph.Ref{{From: 6, To: 5, Kind: graph.Inherits}, {From: 11, To: 2, Certainty: graph.Sure}}, []int32{1}
	var got []string
	err := NewLinker(Budget).Link(map[string]File{f.Path: f}, func(linked graph.Facts) error {
		for _, r := range linked.Refs[len(f.Refs):] {
			from, to := f.Defs[r.From], f.Defs[r.To-1]
			got = append(got, fmt.Sprint(from.Owner, ".", from.Name, " ", r.Kind, " ", to.Owner, ".", to.Name, " ", linked.ViaOf(r), r.Certainty == graph.Sure))
		}
		return nil
	})
	slices.Sort(got)
	// Only Heir has both of the required members, and it has put from Base.
	want := []string{".Heir implements .Sink false", ".use call Base.put Sinkfalse", "Base.put implements Sink.put false"}
	if diff := cmp.Diff(want, got); diff != "" || err != nil {
		t.Error(err, diff)
	}
}
