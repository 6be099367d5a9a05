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
	listed := map[string]bool{}
	frontier := []string{of.Handle}
	for hop := 1; hop <= depth && len(frontier) > 0; hop++ {
		var calls []call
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
			if !listed[c.qualified] && (hop == 1 || c.qualified != of.Handle) {
				listed[c.qualified], sure[c.qualified], c.Hop = true, c.Sure, hop
				all, frontier = append(all, c.Caller), append(frontier, c.qualified)
			}
		}
	}
	return all, nil
}

type call struct {
	graph.Caller
	qualified string
}

func compareCalls(a, b call) int {
	if a.Sure != b.Sure {
		if a.Sure {
			return -1
		}
		return 1
	}
	return cmp.Or(strings.Compare(a.File, b.File), a.Line-b.Line)
}

func (s Source) callsOf(ctx context.Context, callees []string, sure map[string]bool) ([]call, error) {
	quoted := make([]string, len(callees))
	for i, name := range callees {
		quoted[i] = graphclient.Quote(name)
	}
	const columns = 6
	rows, err := s.Client.Query(ctx, s.Project.Name, "MATCH (a)-[r:CALLS]->(b) WHERE b.qualified_name IN ["+strings.Join(quoted, ",")+
		"] RETURN a.qualified_name, a.name, a.file_path, r.line, r.confidence, b.qualified_name")
	var calls []call
	for _, row := range rows.Values {
		if len(row) != columns {
			return nil, graphclient.ErrTruncated
		}
		line, _ := strconv.Atoi(row[3])                 // an unknown line is zero
		confidence, _ := strconv.ParseFloat(row[4], 64) // and an unknown confidence is none
		calls = append(calls, call{
			graph.Caller{Name: row[1], File: row[2], Line: line, Sure: confidence >= sureConfidence && sure[row[5]]}, row[0],
		})
	}
	return calls, err
}

// Unresolved lists nothing, since the server does not tell what it could not resolve.
func (Source) Unresolved(context.Context, graph.Symbol) ([]graph.Place, error) { return nil, nil }
