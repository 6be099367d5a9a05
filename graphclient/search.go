package graphclient

import (
	"cmp"
	"context"
	"errors"
	"strconv"
	"strings"

	"graphside/generated"
)

// A SearchRequest asks for one page of a project's nodes. Each field that is set must hold.
type SearchRequest struct {
	Project string
	// NamePattern is an unanchored POSIX regular expression that ignores case.
	// An invalid one matches nothing.
	NamePattern string
	// FilePattern is a glob in which * crosses directories and _ matches any character.
	FilePattern string
	Label       string
	// MinDegree bounds the sum of the in- and out-degree.
	MinDegree int
	// Keywords makes it a full-text search, whose nodes have no degrees.
	Keywords string
	// Limit is 50 by default. Later releases cap it at 500.
	Limit, Offset int
}

// A Node is a definition, or a container such as a file or a section.
type Node struct {
	Name, QualifiedName string
	Label, File         string
	StartLine, EndLine  int
	In, Out             int
}

// A SearchPage holds nodes in order of name, not of degree.
type SearchPage struct {
	Nodes []Node
	// Total counts the matches on all pages.
	Total   int
	HasMore bool
}

type searchReply struct {
	table
	paging
}

// paging is how a reply says that it is not the whole answer.
type paging struct {
	Total      *int
	HasMore    bool `json:"has_more"`
	Truncated  bool
	NextOffset int `json:"next_offset"`
}

func (p paging) more() bool { return p.HasMore || p.Truncated }

// Search returns one page of matching nodes.
func (c *Client) Search(ctx context.Context, req SearchRequest) (SearchPage, error) {
	args := arguments{generated.SearchGraphProject: req.Project}
	set(args, generated.SearchGraphNamePattern, req.NamePattern)
	set(args, generated.SearchGraphFilePattern, req.FilePattern)
	set(args, generated.SearchGraphLabel, req.Label)
	set(args, generated.SearchGraphMinDegree, req.MinDegree)
	set(args, generated.SearchGraphQuery, req.Keywords)
	set(args, generated.SearchGraphLimit, req.Limit)
	set(args, generated.SearchGraphOffset, req.Offset)
	reply, err := call[searchReply](ctx, c, generated.ToolSearchGraph, args)
	if err != nil {
		return SearchPage{}, err
	}
	return reply.page()
}

func (r searchReply) page() (SearchPage, error) {
	if r.Total == nil {
		return SearchPage{}, errors.New("unreadable reply: a search without a total")
	}
	rows, err := r.rows()
	if err != nil {
		return SearchPage{}, err
	}
	page := SearchPage{Total: *r.Total, HasMore: r.more(), Nodes: make([]Node, len(rows))}
	for i, row := range rows {
		n := &page.Nodes[i]
		n.Name, n.QualifiedName = row.names()
		n.Label, n.File = row.text("label"), cmp.Or(row.text("file"), row.file)
		n.StartLine, n.EndLine = lineRange(row.text("lines"))
		var inErr, outErr error
		n.In, inErr = row.number("in")
		n.Out, outErr = row.number("out")
		if err := cmp.Or(inErr, outErr); err != nil {
			return SearchPage{}, err
		}
	}
	return page, nil
}

// lineRange reads "13-19" or "13". Anything else is no lines, as a file node has.
func lineRange(text string) (start, end int) {
	from, to, _ := strings.Cut(text, "-")
	start, _ = strconv.Atoi(from)
	end, _ = strconv.Atoi(to)
	return start, max(start, end)
}
