package server

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"graphside/internal/backend/golang/view"
)

type traceArgs struct {
	inProject
	Function     string `json:"function_name"`
	Direction    string `json:"direction,omitempty"`
	Depth        int    `json:"depth,omitempty"`
	Limit        int    `json:"limit,omitempty"`
	IncludeTests bool   `json:"include_tests,omitempty"`
}

// trace answers trace_path. Beyond CBM's columns it gives a confidence, which is
// 0.50 where the way leads through an interface.
func trace(snap snapshot, args traceArgs) (object, error) {
	direction := cmp.Or(args.Direction, "both")
	if !slices.Contains([]string{"inbound", "outbound", "both"}, direction) {
		return nil, fmt.Errorf("direction is %q, and must be inbound, outbound or both", direction)
	}
	found := named(snap.Graph, args.Function)
	if len(found) == 0 {
		return nil, &failure{Cause: "function not found", Hint: "search_graph gives the exact name"}
	}
	if len(found) > 1 {
		var suggestions []object
		for _, id := range found {
			n := &snap.Nodes[id]
			suggestions = append(suggestions, object{"qualified_name": n.QualifiedName(), "name": n.Name, "label": n.Label, "file_path": n.File})
		}
		message := fmt.Sprintf("%d definitions have this name; give a qualified one", len(found))
		return object{"status": "ambiguous", "message": message, "suggestions": suggestions}, nil
	}
	reply := object{"function": args.Function, "direction": direction}
	report := func(key string, inbound bool) {
		steps := walk(snap.Graph, found[0], inbound, cmp.Or(max(args.Depth, 0), 3))
		steps = slices.DeleteFunc(steps, func(s step) bool {
			return !args.IncludeTests && strings.HasSuffix(snap.Nodes[s.id].File, "_test.go")
		})
		listed, more := page(steps, 0, args.Limit, 100)
		var rows grouped
		for _, s := range listed {
			rows.add(&snap.Nodes[s.id], snap.Nodes[s.id].Name, s.hop, confidence[s.kind])
		}
		reply[key], reply[key+"_total"] = object{"cols": []string{"name", "hop", "confidence"}, "groups": rows.list()}, len(steps)
		if more {
			reply["truncated"] = true
		}
	}
	if direction != "outbound" {
		report("callers", true)
	}
	if direction != "inbound" {
		report("callees", false)
	}
	return reply, nil
}

// named finds the definitions with this short or qualified name.
func named(g *view.Graph, name string) (ids []int32) {
	short := name[strings.LastIndexByte(name, '.')+1:]
	i, _ := slices.BinarySearchFunc(g.ByName, short, func(id int32, name string) int { return strings.Compare(g.Nodes[id].Name, name) })
	for ; i < len(g.ByName) && g.Nodes[g.ByName[i]].Name == short; i++ {
		if name == short || g.Nodes[g.ByName[i]].QualifiedName() == name {
			ids = append(ids, g.ByName[i])
		}
	}
	return ids
}

// A step is a node at its least distance. Its kind is Call if some shortest way is all sure calls.
type step struct {
	id   int32
	hop  int
	kind view.Kind
}

func walk(g *view.Graph, start int32, inbound bool, depth int) []step {
	steps, place := []step{{id: start}}, map[int32]int{start: 0}
	for i := 0; i < len(steps) && steps[i].hop < depth; i++ {
		from, edges := steps[i], g.From(steps[i].id)
		if inbound {
			edges = g.To(from.id)
		}
		for _, e := range edges {
			if e.Kind != view.Call && e.Kind != view.Dispatch {
				continue
			}
			next := step{id: e.To, hop: from.hop + 1, kind: max(from.kind, e.Kind)}
			if inbound {
				next.id = e.From
			}
			if j, seen := place[next.id]; !seen {
				place[next.id], steps = len(steps), append(steps, next)
			} else if steps[j].hop == next.hop {
				steps[j].kind = min(steps[j].kind, next.kind)
			}
		}
	}
	slices.SortFunc(steps, func(a, b step) int { return cmp.Or(a.hop-b.hop, cmp.Compare(a.kind, b.kind), int(a.id-b.id)) })
	return steps[1:]
}
