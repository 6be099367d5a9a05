package diagram

import (
	"testing"

	"github.com/google/go-cmp/cmp"
)

func TestALabelStaysText(t *testing.T) {
	var d Diagram
	d.Add(Node{Key: "a", Lines: []string{"save", "a.go:1-3"}, Subject: true})
	d.Add(Node{Key: "b", Lines: []string{"x\"]\nclick n0 `<b>`&;\\"}})
	d.Add(Node{Key: "b", Lines: []string{"again"}})
	d.Edges = []Edge{{From: "b", To: "a"}, {From: "b", To: "b", Label: "via |T|", Dashed: true}, {From: "b", To: "cut"}}
	d.Notes = []string{"1 more"}
	for format, want := range map[Format]string{
		Mermaid: `flowchart LR
  n0[["save<br>a.go:1-3"]]
  n1["x#34;#93;#63;click n0 #96;‹b›#96;#38;#59;#92;"]
  n1 --> n0
  n1 -.->|"via #124;T#124;"| n1
  note>"1 more"]`,
		Dot: `digraph {
  rankdir=LR
  node [shape=box]
  n0 [label="save\na.go:1-3", style=bold]
  n1 [label="x\"&#93;&#63;click n0 &#96;‹b›&#96;&#38;&#59;\\"]
  n1 -> n0 [style=solid]
  n1 -> n1 [style=dashed, label="via &#124;T&#124;"]
  note [label="1 more", shape=note]
}`,
	} {
		if diff := cmp.Diff(want, format.Render(d)); diff != "" {
			t.Errorf("%s (-want +got)\n%s", format, diff)
		}
	}
}
