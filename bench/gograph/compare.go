package main

import (
	"context"
	"fmt"
	"maps"
	"path/filepath"
	"slices"
	"strconv"
	"strings"

	"graphside/graphclient"
)

// The outcomes for one symbol and one definition that refers to it.
const (
	sameCall    = "agree: a call, on the same line"
	sameUse     = "agree: another reference"
	sameUnsure  = "agree: a call through an interface, which the graph marks as not sure"
	otherMethod = "only gopls: the name denotes another method, which gopls relates through an interface"
	leftOut     = "only gopls: the graph reports a gap for the file"
	unexplained = "UNEXPLAINED"
)

// A referrer is a definition, by its file and first line. Line 0 is the file itself.
type referrer struct {
	file string
	line int
}

// A claim is the graph's strongest edge from a referrer.
type claim struct {
	outcome string
	line    int
}

func (b *bench) compareWithGopls(ctx context.Context, gopls string, count int) error {
	c, err := b.serve(ctx)
	if err != nil {
		return err
	}
	defer c.Close()
	o, err := b.startOracle(ctx, gopls)
	if err != nil {
		return err
	}
	defer o.close()
	all, err := c.Search(ctx, graphclient.SearchRequest{Project: b.project(), Limit: 1 << 20})
	if err != nil {
		return err
	}
	symbols, totals := sample(all.Nodes, count), map[string]int{}
	for _, symbol := range symbols {
		outcomes, err := b.compare(ctx, c, o, symbol)
		if err != nil {
			return fmt.Errorf("%s: %w", symbol.QualifiedName, err)
		}
		fmt.Printf("%-9s %s: %d referrers\n", symbol.Label, symbol.QualifiedName, len(outcomes))
		for _, where := range slices.Sorted(maps.Keys(outcomes)) {
			if totals[outcomes[where]]++; !strings.HasPrefix(outcomes[where], "agree") {
				fmt.Printf("    %s  %s\n", where, outcomes[where])
			}
		}
	}
	fmt.Printf("\n%d symbols\n", len(symbols))
	for _, outcome := range []string{sameCall, sameUse, sameUnsure, otherMethod, leftOut, unexplained} {
		fmt.Printf("%6d  %s\n", totals[outcome], outcome)
	}
	if totals[unexplained] > 0 {
		return fmt.Errorf("%d differences have no explanation", totals[unexplained])
	}
	return nil
}

// sample takes a fifth from the top of the in-degrees, and the rest at even steps
// through each kind of definition outside tests, whatever the graph says of them.
func sample(nodes []graphclient.Node, count int) []graphclient.Node {
	nodes = slices.DeleteFunc(nodes, func(n graphclient.Node) bool {
		return n.Label == "File" || n.Name == "main" || n.Name == "init" || strings.HasSuffix(n.File, "_test.go")
	})
	slices.SortStableFunc(nodes, func(a, b graphclient.Node) int { return b.In - a.In })
	chosen := slices.Clone(nodes[:min(count/5, len(nodes))])
	byLabel := map[string][]graphclient.Node{}
	for _, n := range nodes[len(chosen):] {
		byLabel[n.Label] = append(byLabel[n.Label], n)
	}
	turns := []string{"Method", "Function", "Method", "Struct", "Method", "Function", "Method", "Variable", "Interface", "Method"}
	quota := map[string]int{}
	for i := range count - len(chosen) {
		quota[turns[i%len(turns)]]++
	}
	for _, label := range slices.Sorted(maps.Keys(quota)) {
		pool := byLabel[label]
		for i, n := 0, min(quota[label], len(pool)); i < n; i++ {
			chosen = append(chosen, pool[i*len(pool)/n])
		}
	}
	return chosen
}

// compare returns the outcome for each definition that either side says refers to symbol.
func (b *bench) compare(ctx context.Context, c *graphclient.Client, o *oracle, symbol graphclient.Node) (map[string]string, error) {
	claims, err := b.claims(ctx, c, symbol)
	if err != nil {
		return nil, err
	}
	declaration := o.locate(filepath.Join(b.corpus, symbol.File), symbol.Name, symbol.StartLine)
	references, err := o.references(declaration)
	if err != nil {
		return nil, err
	}
	sites := map[referrer][]place{}
	for _, p := range references {
		line, _ := o.enclosing(p)
		rel, _ := filepath.Rel(b.corpus, p.file)
		from := referrer{filepath.ToSlash(rel), line}
		sites[from] = append(sites[from], p)
	}
	outcomes := map[string]string{}
	for from := range claims {
		outcomes[from.String()] = unexplained
	}
	for from, places := range sites {
		outcome := unexplained
		if claim, ok := claims[from]; !ok {
			outcome, err = b.explain(ctx, c, o, from.file, places, declaration)
		} else if confirms(o, claim, places, symbol.Label) {
			outcome = claim.outcome
		}
		if outcomes[from.String()] = outcome; err != nil {
			return nil, err
		}
	}
	return outcomes, nil
}

func (r referrer) String() string { return r.file + ":" + strconv.Itoa(r.line) }

func (b *bench) claims(ctx context.Context, c *graphclient.Client, symbol graphclient.Node) (map[referrer]claim, error) {
	rows, err := c.Query(ctx, b.project(), "MATCH (a)-[r:CALLS|USAGE]->(b) WHERE b.qualified_name = "+
		graphclient.Quote(symbol.QualifiedName)+" RETURN a.file_path, a.start_line, r.confidence, r.line")
	claims := map[referrer]claim{}
	for _, row := range rows.Values {
		start, _ := strconv.Atoi(row[1])
		line, _ := strconv.Atoi(row[3])
		if _, ok := claims[referrer{row[0], start}]; !ok {
			claims[referrer{row[0], start}] = claim{map[string]string{"1.00": sameCall, "0.50": sameUnsure, "": sameUse}[row[2]], line}
		}
	}
	return claims, err
}

// confirms demands a reference on the claimed line, which is a call exactly if one is claimed.
func confirms(o *oracle, c claim, places []place, label string) bool {
	callable := label == "Function" || label == "Method" || label == "Variable"
	return slices.ContainsFunc(places, func(p place) bool {
		_, called := o.enclosing(p)
		return p.line == c.line && (called && callable) == (c.outcome != sameUse)
	})
}

// explain accounts for references that only gopls has, by asking what each really denotes.
func (b *bench) explain(ctx context.Context, c *graphclient.Client, o *oracle, file string, places []place, symbol place) (string, error) {
	coverage, err := c.Coverage(ctx, graphclient.CoverageRequest{Project: b.project(), Paths: []string{file}})
	if err != nil || coverage.Paths[0].Status == "excluded" {
		return leftOut, err
	}
	for _, p := range places {
		target, err := o.definition(p)
		if err != nil || target == symbol {
			return unexplained, err
		}
		// A call of an interface's method should have been listed under the implementation.
		if _, called := o.enclosing(p); called && o.abstract(target) && !o.abstract(symbol) {
			return unexplained, nil
		}
	}
	return otherMethod, nil
}
