package server

import (
	"iter"
	"slices"
	"strconv"

	"graphside/internal/backend/golang/server/cypher"
	"graphside/internal/backend/golang/view"
)

// maxRows is CBM's bound too.
const maxRows = 100_000

var (
	edgeType   = [...]string{view.Call: "CALLS", view.Use: "USAGE", view.Dispatch: "CALLS", view.Implements: "IMPLEMENTS"}
	confidence = [len(edgeType)]string{view.Call: "1.00", view.Dispatch: "0.50"}
)

type queryArgs struct {
	inProject
	Query   string `json:"query"`
	MaxRows int    `json:"max_rows,omitempty"`
}

// query answers query_graph.
func query(snap snapshot, args queryArgs) (object, error) {
	q, err := cypher.Parse(args.Query)
	if err != nil {
		return nil, &failure{
			Cause: "unsupported query: " + err.Error(),
			Hint:  "the built-in graph takes MATCH with one node or one edge, one WHERE with = or IN, and RETURN",
		}
	}
	limit := maxRows
	if args.MaxRows > 0 {
		limit = min(limit, args.MaxRows)
	}
	var columns []string
	for _, c := range q.Columns {
		columns = append(columns, c.Heading)
	}
	rows, truncated := [][]string{}, false
	for match := range matches(snap.Graph, q) {
		if truncated = len(rows) == limit; truncated {
			break
		}
		row := make([]string, len(q.Columns))
		for i, c := range q.Columns {
			row[i] = value(snap.Graph, match, c)
		}
		rows = append(rows, row)
	}
	return object{"columns": columns, "rows": rows, "total": len(rows), "truncated": truncated}, nil
}

// matches yields what the pattern binds. For a lone node, that is an edge's From.
func matches(g *view.Graph, q *cypher.Query) iter.Seq[view.Edge] {
	values := map[string]bool{}
	for _, v := range q.Values {
		values[v] = true
	}
	holds := func(part cypher.Part, e view.Edge) bool {
		return (q.Labels[part] == "" || q.Labels[part] == g.Nodes[nodeOf(e, part)].Label) &&
			(q.Where == nil || q.Where.Part != part || values[value(g, e, *q.Where)])
	}
	// Starting at the end that WHERE narrows visits only the edges that can match.
	near, far, edgesAt := cypher.Source, cypher.Target, g.From
	if q.Where != nil && q.Where.Part == cypher.Target {
		near, far, edgesAt = far, near, g.To
	}
	return func(yield func(view.Edge) bool) {
		for id := range int32(len(g.Nodes)) {
			node := view.Edge{From: id, To: id}
			if !holds(near, node) {
				continue
			}
			if !q.Edges {
				if !yield(node) {
					return
				}
				continue
			}
			for _, e := range edgesAt(id) {
				typed := len(q.Types) == 0 || slices.Contains(q.Types, edgeType[e.Kind])
				if typed && holds(cypher.Edge, e) && holds(far, e) && !yield(e) {
					return
				}
			}
		}
	}
}

func nodeOf(e view.Edge, part cypher.Part) int32 {
	if part == cypher.Target {
		return e.To
	}
	return e.From
}

// value is "" for a property that is not known, as in CBM.
func value(g *view.Graph, e view.Edge, c cypher.Column) string {
	if c.Part == cypher.Edge {
		switch {
		case c.Property == cypher.Type:
			return edgeType[e.Kind]
		case c.Property == "confidence":
			return confidence[e.Kind]
		case c.Property == "line" && e.Line > 0:
			return strconv.Itoa(int(e.Line))
		}
		return ""
	}
	id := nodeOf(e, c.Part)
	switch n := &g.Nodes[id]; c.Property {
	case cypher.ID:
		return strconv.Itoa(int(id) + 1)
	case "label":
		return n.Label
	case "name":
		return n.Name
	case "qualified_name":
		return n.QualifiedName()
	case "file_path":
		return n.File
	case "start_line":
		return strconv.Itoa(int(n.Start))
	case "end_line":
		return strconv.Itoa(int(n.End))
	case "receiver":
		return n.Receiver
	}
	return ""
}
