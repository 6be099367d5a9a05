package server

import (
	"fmt"
	"regexp"
	"strings"

	"graphside/internal/backend/golang/view"
)

type searchArgs struct {
	inProject
	NamePattern string `json:"name_pattern,omitempty"`
	FilePattern string `json:"file_pattern,omitempty"`
	Label       string `json:"label,omitempty"`
	MinDegree   int    `json:"min_degree,omitempty"`
	// Query is CBM's full-text search, which is refused so that it cannot seem to match everything.
	Query string `json:"query,omitempty"`
	paging
}

// search answers search_graph. As in CBM, a page is cut in the order of name.
func search(snap snapshot, args searchArgs) (object, error) {
	if args.Query != "" {
		return nil, &failure{Cause: "the built-in graph has no full-text search", Hint: "use name_pattern"}
	}
	reply := object{"cols": []string{"name", "label", "lines", "in", "out"}}
	var matches []int32
	if name, err := regexp.Compile("(?i)" + args.NamePattern); err != nil {
		reply["hint"] = "name_pattern matches nothing: " + err.Error()
	} else if file, err := like(args.FilePattern); err != nil {
		reply["hint"] = "file_pattern matches nothing: " + err.Error()
	} else {
		nameMatches, fileMatches := remembered(name), remembered(file)
		passes := make([]bool, len(snap.Nodes))
		for id := range snap.Nodes {
			n := &snap.Nodes[id]
			passes[id] = (args.Label == "" || args.Label == n.Label) && int(n.In+n.Out) >= args.MinDegree && fileMatches(n.File)
		}
		for _, id := range snap.ByName {
			if passes[id] && (args.NamePattern == "" || nameMatches(snap.Nodes[id].Name)) {
				matches = append(matches, id)
			}
		}
	}
	ids, more := page(matches, args.Offset, args.Limit, defaultPage)
	var rows grouped
	for _, id := range ids {
		n := &snap.Nodes[id]
		var lines string
		if n.Label != view.File {
			lines = fmt.Sprintf("%d-%d", n.Start, n.End)
		}
		rows.add(n, n.Name, n.Label, lines, n.In, n.Out)
	}
	reply["total"], reply["count"], reply["groups"], reply["has_more"] = len(matches), len(ids), rows.list(), more
	return reply, nil
}

// remembered matches a run of equal texts once, since neighbours share a file or a name.
func remembered(pattern *regexp.Regexp) func(string) bool {
	last, match := "", pattern.MatchString("")
	return func(text string) bool {
		if text != last {
			last, match = text, pattern.MatchString(text)
		}
		return match
	}
}

var likeWildcards = strings.NewReplacer(`/\*\*/`, ".*", `\*\*/`, ".*", `/\*\*`, ".*", `\*`, ".*", "%", ".*", `\?`, ".", "_", ".")

// like reads a file pattern as CBM does, which makes SQL's LIKE of it: a star crosses
// directories, and a pattern without a wildcard is a substring.
func like(pattern string) (*regexp.Regexp, error) {
	expression := likeWildcards.Replace(regexp.QuoteMeta(pattern))
	if strings.ContainsAny(pattern, "*?") {
		expression = "^" + expression + "$"
	}
	return regexp.Compile("(?is)" + expression)
}

// grouped is CBM's compact table, in which neighbouring rows share a file and a prefix.
type grouped struct{ groups []group }

type group struct {
	Prefix string  `json:"qn_prefix"`
	File   string  `json:"file"`
	Rows   [][]any `json:"rows"`
}

func (g *grouped) add(n *view.Node, row ...any) {
	last := len(g.groups) - 1
	if last < 0 || g.groups[last].Prefix != n.Prefix || g.groups[last].File != n.File {
		g.groups = append(g.groups, group{Prefix: n.Prefix, File: n.File})
		last++
	}
	g.groups[last].Rows = append(g.groups[last].Rows, row)
}

// list is never nil, which JSON would write as null.
func (g *grouped) list() []group { return append([]group{}, g.groups...) }
