package loader

import (
	"context"
	"errors"
	"fmt"
	"strconv"
	"strings"

	"graphside/graphclient"
	"graphside/internal/graph"
)

// An item is a file or a name to ask about, with a guess at the rows that it will yield.
type item struct {
	text string
	rows int
}

// A batcher runs one query over many items, as many at a time as fit a reply. For each query
// the server scans all nodes of a label, so that few large ones are much the cheapest.
type batcher struct {
	l *loader
	// match and returns are the query's text before and after its condition.
	match, returns string
	columns        int
	// target is the number of rows to aim for.
	target int
	take   func(rows [][]string) error
}

// byFile asks about files. all says that no others have nodes that match.
func (b *batcher) byFile(ctx context.Context, files []item, all bool, names func(file string) []item) error {
	return b.each(ctx, files, func(batch []item) (int, error) {
		where := " WHERE a.file_path IN " + list(batch)
		if all && len(batch) == len(files) {
			where = ""
		}
		n, err := b.ask(ctx, where)
		if !errors.Is(err, graphclient.ErrTruncated) || len(batch) > 1 {
			return n, err
		}
		file := batch[0].text
		if names != nil {
			err = b.each(ctx, names(file), func(batch []item) (int, error) {
				return b.ask(ctx, " WHERE a.file_path = "+graphclient.Quote(file)+" AND a.name IN "+list(batch))
			})
		}
		if errors.Is(err, graphclient.ErrTruncated) {
			err = fmt.Errorf("%w: no reply holds the rows of %q", graph.ErrTooLarge, file)
		}
		return b.target, err
	})
}

// each learns from each reply how good the guesses are, and halves a batch that was cut short.
func (b *batcher) each(ctx context.Context, items []item, run func([]item) (rows int, err error)) error {
	// The server compares each node and each row with the whole list.
	const longestList = 2000
	scale, most := 1.0, longestList
	for len(items) > 0 && ctx.Err() == nil {
		n, guess := 0, 0
		for n < min(len(items), most) && (n == 0 || float64(guess+items[n].rows)*scale <= float64(b.target)) {
			guess += items[n].rows
			n++
		}
		rows, err := run(items[:n])
		switch {
		case errors.Is(err, graphclient.ErrTruncated) && n > 1:
			most = n / 2
		case err != nil:
			return err
		default:
			items, most = items[n:], min(2*most, longestList)
			scale = (scale + float64(rows)/float64(max(guess, 1))) / 2
		}
	}
	return ctx.Err()
}

func (b *batcher) ask(ctx context.Context, where string) (int, error) {
	rows, err := b.l.query(ctx, b.match+where+" RETURN "+b.returns, b.columns)
	if err != nil {
		return 0, err
	}
	return len(rows), b.take(rows)
}

func (l *loader) query(ctx context.Context, cypher string, columns int) ([][]string, error) {
	rows, err := l.client.Query(ctx, l.project.Name, cypher)
	// CBM refuses a reply over its size with an internal error, and a query over its rows or time in words.
	if refusal, ok := errors.AsType[*graphclient.ToolError](err); ok && (refusal.Status == "-32603" || strings.Contains(refusal.Message, "exceeded")) {
		return nil, fmt.Errorf("%w: %w", graphclient.ErrTruncated, err)
	}
	if err == nil && len(rows.Values) > 0 && len(rows.Columns) != columns {
		return nil, fmt.Errorf("%w: %d columns for the %d asked", errUnreadable, len(rows.Columns), columns)
	}
	return rows.Values, err
}

func list(items []item) string {
	quoted := make([]string, len(items))
	for i, it := range items {
		quoted[i] = graphclient.Quote(it.text)
	}
	return "[" + strings.Join(quoted, ",") + "]"
}

func pattern(label string) string { return "MATCH (a:" + label + ")" }

func parseID(cell string) (int64, error) {
	id, err := strconv.ParseInt(cell, 10, 64)
	if err != nil {
		return 0, fmt.Errorf("%w: the node id %.40q", errUnreadable, cell)
	}
	return id, nil
}

// parseLine returns zero for a line that is not known.
func parseLine(cell string) int32 {
	if cell == "" {
		return 0
	}
	line, _ := strconv.ParseInt(cell, 10, 32)
	return int32(max(line, 0))
}
