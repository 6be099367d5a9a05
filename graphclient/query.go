package graphclient

import (
	"context"
	"errors"
	"fmt"
	"strings"

	"graphside/generated"
)

// The server fails a query that yields 100,000 rows.
const maxRows = 99_998

// ErrTruncated says that a query has more rows than one reply holds. Ask for less at a time.
var ErrTruncated = errors.New("the query's result was cut short")

// Rows is a query's whole result. Each row has one value for each column.
type Rows struct {
	Columns []string
	Values  [][]string
}

type queryReply struct {
	Columns []string
	Rows    [][]cell
	paging
}

// Query runs read-only Cypher. Put text into it with Quote.
func (c *Client) Query(ctx context.Context, project, cypher string) (Rows, error) {
	reply, err := call[queryReply](ctx, c, generated.ToolQueryGraph, arguments{
		generated.QueryGraphProject: project,
		generated.QueryGraphQuery:   cypher,
		generated.QueryGraphMaxRows: maxRows,
	})
	switch {
	case err != nil:
		return Rows{}, err
	case reply.Total == nil:
		return Rows{}, errors.New("unreadable reply: a query without a total")
	case reply.more() || len(reply.Rows) >= maxRows || len(reply.Rows) < *reply.Total:
		return Rows{}, ErrTruncated
	}
	rows := Rows{Columns: reply.Columns, Values: make([][]string, len(reply.Rows))}
	for i, cells := range reply.Rows {
		if len(cells) != len(reply.Columns) {
			return Rows{}, fmt.Errorf("unreadable reply: %d values for %d columns", len(cells), len(reply.Columns))
		}
		rows.Values[i] = make([]string, len(cells))
		for j, c := range cells {
			rows.Values[i][j] = string(c)
		}
	}
	return rows, nil
}

var cypherEscapes = strings.NewReplacer(`\`, `\\`, `"`, `\"`, "\n", `\n`, "\t", `\t`, "\x00", "")

// Quote returns text as a Cypher string literal.
func Quote(text string) string { return `"` + cypherEscapes.Replace(text) + `"` }
