package live

import (
	"cmp"
	"context"
	"slices"
	"strconv"
	"strings"

	"graphside/graphclient"
	"graphside/internal/graph"
)

// Compilers confirm nearly all of CBM's calls from this confidence up, and under half below.
const sureConfidence = 0.85

// Callers walks the call edges hop by hop, since a trace tells neither files nor lines.
// It can hold the session for seconds.
func (s Source) Callers(ctx context.Context, of graph.Symbol, depth int) ([]graph.Caller, error) {
	const perQuery = 100
	var all []graph.Caller
	sure := map[string]bool{of.Handle: true} // by qualified name, for all that were reached
	places := map[string]int{}               // in all, from 1
	frontier := []string{of.Handle}
	for hop := 1; hop <= depth && len(frontier) > 0; hop++ {
		var calls []graph.Caller
		for callees := range slices.Chunk(frontier, perQuery) {
			found, err := s.callsOf(ctx, callees, sure)
			if err != nil {
				return nil, err
			}
			calls = append(calls, found...)
		}
		slices.SortFunc(calls, compareCalls)
		frontier = nil
		for _, c := range calls {
			if places[c.Handle] == 0 && (hop == 1 || c.Handle != of.Handle) {
				first := c
				first.Hop, first.Lines, first.Calls = hop, nil, nil
				all, frontier = append(all, first), append(frontier, c.Handle)
				places[c.Handle], sure[c.Handle] = len(all), c.Sure
			}
			if i := places[c.Handle] - 1; i >= 0 && all[i].Hop == hop {
				all[i].Lines, all[i].Calls = slices.Compact(slices.Sorted(slices.Values(append(all[i].Lines, c.Lines...)))), append(all[i].Calls, c.Calls...)
			}
		}
	}
	return all, nil
}

// References lists the calls alone, since the server knows the line of nothing else.
func (s Source) References(ctx context.Context, of graph.Symbol) (refs []graph.Reference, err error) {
	calls, err := s.callsOf(ctx, []string{of.Handle}, map[string]bool{of.Handle: true})
	for _, c := range calls {
		refs = append(refs, graph.Reference{Name: c.Name, Place: graph.Place{File: c.File, Line: c.Line}, Kind: c.Kind, Sure: c.Sure})
	}
	return graph.SortReferences(refs), err
}

func compareCalls(a, b graph.Caller) int {
	if a.Sure != b.Sure {
		if a.Sure {
			return -1
		}
		return 1
	}
	return cmp.Or(strings.Compare(a.File, b.File), a.Line-b.Line)
}

func (s Source) callsOf(ctx context.Context, callees []string, sure map[string]bool) ([]graph.Caller, error) {
	quoted := make([]string, len(callees))
	for i, name := range callees {
		quoted[i] = graphclient.Quote(name)
	}
	const columns = 6
	rows, err := s.Client.Query(ctx, s.Project.Name, "MATCH (a)-[r:CALLS]->(b) WHERE b.qualified_name IN ["+strings.Join(quoted, ",")+
		"] RETURN a.qualified_name, a.name, a.file_path, r.line, r.confidence, b.qualified_name")
	var calls []graph.Caller
	for _, row := range rows.Values {
		if len(row) != columns {
			return nil, graphclient.ErrTruncated
		}
		line, _ := strconv.Atoi(row[3])                 // an unknown line is zero
		confidence, _ := strconv.ParseFloat(row[4], 64) // and an unknown confidence is none
		c := graph.Caller{Name: row[1], File: row[2], Line: line, Kind: graph.Call.String(), Handle: row[0]}
		if c.Sure, c.Calls = confidence >= sureConfidence && sure[row[5]], []graph.Edge{{To: row[5], Sure: confidence >= sureConfidence}}; line > 0 {
			c.Lines = []int{line}
		}
		calls = append(calls, c)
	}
	return calls, err
}

// Unresolved lists nothing, since the server does not tell what it could not resolve.
func (Source) Unresolved(context.Context, graph.Symbol) ([]graph.Place, error) { return nil, nil }
