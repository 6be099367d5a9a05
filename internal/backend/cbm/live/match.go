package live

import (
	"context"
	"maps"
	"path"
	"regexp"
	"slices"
	"strings"
	"time"

	"graphside/graphclient"
	"graphside/internal/backend/cbm/reply"
	"graphside/internal/base/checkout"
	"graphside/internal/graph"
	"graphside/internal/lookup"
)

const (
	pageSize = 500
	// Time is kept back for the call that checks the rows' freshness.
	coverageReserve = 30 * time.Millisecond
)

// Match ranks over all matches. The server sends them in order of name, so when there is
// no time for every page, it asks for falling degrees until the best are certain.
func (s Source) Match(ctx context.Context, f graph.Filter) (graph.Matches, error) {
	if f.Fields {
		return graph.Matches{}, nil
	}
	if deadline, ok := ctx.Deadline(); ok && time.Until(deadline) > 4*coverageReserve {
		var cancel context.CancelFunc
		ctx, cancel = context.WithDeadline(ctx, deadline.Add(-coverageReserve))
		defer cancel()
	}
	c := collector{Source: s, filter: f, found: map[identity]graph.Symbol{}}
	req := graphclient.SearchRequest{
		Project: s.Project.Name, NamePattern: namePattern(f), FilePattern: filePattern(f), Limit: pageSize,
	}
	began := time.Now()
	first, err := c.page(ctx, req)
	if err != nil || !first.HasMore {
		return c.matches(), err
	}
	deadline, hurried := ctx.Deadline()
	all := false
	if pages := first.Total / max(len(first.Nodes), 1); !hurried || time.Duration(pages)*time.Since(began) < time.Until(deadline) {
		req.Offset = len(first.Nodes)
		err = c.pages(ctx, req)
		all = err == nil
	} else {
		all, err = c.byDegree(ctx, req)
	}
	m := c.matches()
	m.AtLeast, m.Cut = !all, err != nil
	if len(m.Top) > 0 {
		err = nil
	}
	return m, err
}

type identity struct {
	qualified, file string
	line            int
}

// A collector gathers the definitions that a filter accepts, each once.
type collector struct {
	Source
	filter    graph.Filter
	found     map[identity]graph.Symbol
	checkouts checkout.Finder
}

// byDegree finds the best matches, and says whether that took all of them.
func (c *collector) byDegree(ctx context.Context, req graphclient.SearchRequest) (all bool, err error) {
	if len(c.filter.Terms) > 0 { // the exact name gets its row whatever its degree
		exact := req
		exact.NamePattern = "^" + lookup.PrivateMark + "?(" + req.NamePattern + ")$"
		if _, err := c.page(ctx, exact); err != nil {
			return false, err
		}
	}
	for _, req.MinDegree = range []int{128, 32, 8, 2, 0} {
		if err := c.pages(ctx, req); err != nil {
			return false, err
		}
		// The server bounds in plus out, so all with this in-degree have now been seen.
		if top := c.matches().Top; len(top) == c.filter.Limit && top[len(top)-1].In >= req.MinDegree {
			break
		}
	}
	return req.MinDegree == 0, nil
}

func (c *collector) pages(ctx context.Context, req graphclient.SearchRequest) error {
	for {
		page, err := c.page(ctx, req)
		if req.Offset += len(page.Nodes); err != nil || !page.HasMore || req.Offset >= page.Total {
			return err
		}
		if len(page.Nodes) == 0 {
			return graphclient.ErrTruncated
		}
	}
}

func (c *collector) page(ctx context.Context, req graphclient.SearchRequest) (graphclient.SearchPage, error) {
	page, err := c.Client.Search(ctx, req)
	for _, n := range page.Nodes {
		if c.accepts(n) {
			c.found[identity{n.QualifiedName, n.File, n.StartLine}] = graph.Symbol{
				Name: n.Name, Label: n.Label, File: n.File, Start: n.StartLine, End: n.EndLine,
				In: n.In, Out: n.Out, RawIn: n.In, RawOut: n.Out, Handle: n.QualifiedName,
			}
		}
	}
	return page, err
}

func (c *collector) accepts(n graphclient.Node) bool {
	f := c.filter
	return reply.IsDefinition(n.Label, n.File) && f.Scope.Contains(n.File) &&
		(len(f.Terms) == 0 || lookup.MatchAny(f.Terms, n.Name)) &&
		(f.Names == nil || slices.Contains(f.Names, lookup.Bare(n.Name))) &&
		(f.Lines == nil || slices.ContainsFunc(f.Lines[n.File], func(line int) bool {
			return n.StartLine <= line && line <= n.EndLine
		})) &&
		c.checkouts.Reaches(c.Project.Root, c.Project.Abs(path.Dir(n.File)))
}

func (c *collector) matches() graph.Matches {
	all := slices.SortedFunc(maps.Values(c.found), graph.Compare)
	if c.filter.Lines != nil {
		all = innermost(all, c.filter.Lines)
	}
	m := graph.Matches{Total: len(all), Top: slices.Clone(all[:min(len(all), c.filter.Limit)])}
	if i := slices.IndexFunc(all, func(s graph.Symbol) bool { return lookup.ExactAny(c.filter.Terms, s.Name) }); i >= 0 {
		m.Exact = &all[i]
	}
	return m
}

// innermost keeps the symbols that are the shortest one around some line.
func innermost(symbols []graph.Symbol, lines map[string][]int) []graph.Symbol {
	type place struct {
		file string
		line int
	}
	shortest := map[place]int{}
	for i, s := range symbols {
		for _, line := range lines[s.File] {
			j, known := shortest[place{s.File, line}]
			if s.Start <= line && line <= s.End && (!known || s.End-s.Start < symbols[j].End-symbols[j].Start) {
				shortest[place{s.File, line}] = i
			}
		}
	}
	var kept []graph.Symbol
	for _, i := range slices.Compact(slices.Sorted(maps.Values(shortest))) {
		kept = append(kept, symbols[i])
	}
	return kept
}

// namePattern is a superset of the filter's names, in the server's caseless regex syntax.
func namePattern(f graph.Filter) string {
	var parts []string
	for _, t := range f.Terms {
		part := regexp.QuoteMeta(t.Text)
		if t.Fold { // the server folds only ASCII
			part = nonASCII.ReplaceAllString(part, ".+")
		}
		if t.Start {
			part = "^" + lookup.PrivateMark + "?" + part
		}
		if t.End {
			part += "$"
		}
		parts = append(parts, part)
	}
	return strings.Join(parts, "|")
}

var nonASCII = regexp.MustCompile(`[^\x00-\x7f]+`)

// filePattern is a superset of the filter's files, as one pattern for SQL's LIKE.
func filePattern(f graph.Filter) string {
	prefixes := f.Scope.Prefixes()
	if f.Lines != nil {
		prefixes = slices.Sorted(maps.Keys(f.Lines))
	}
	if len(prefixes) == 0 {
		return ""
	}
	first, last, n := prefixes[0], prefixes[len(prefixes)-1], 0
	for n < min(len(first), len(last)) && first[n] == last[n] {
		n++
	}
	pattern := strings.ToValidUTF8(first[:n], "") + "*" + f.Scope.Suffix()
	if pattern == "*" {
		return ""
	}
	return pattern
}
