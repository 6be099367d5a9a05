package graphclient

import (
	"context"
	"errors"

	"graphside/generated"
)

// A Project is an indexed directory. Two projects can share a root.
type Project struct {
	Name string `json:"name"`
	Root string `json:"root_path"`
}

type projectsReply struct {
	Projects *[]Project
	Limit    int
	paging
}

// Projects lists all indexed projects, over as many pages as it takes.
func (c *Client) Projects(ctx context.Context) ([]Project, error) {
	const pageSize = 100
	var all []Project
	offset := 0
	for range maxPages {
		page, err := call[projectsReply](ctx, c, generated.ToolListProjects, arguments{
			generated.ListProjectsMetadataOnly: true,
			generated.ListProjectsLimit:        pageSize,
			generated.ListProjectsOffset:       offset,
		})
		if err != nil {
			return nil, err
		}
		if page.Projects == nil {
			return nil, errors.New("unreadable reply: no list of projects")
		}
		all = append(all, *page.Projects...)
		switch {
		case !page.more():
			return all, nil
		case page.NextOffset > offset:
			offset = page.NextOffset
		case page.Limit > 0: // 0.10.8 counts databases, and leaves the unreadable ones out
			offset += page.Limit
		default:
			offset += max(len(*page.Projects), 1)
		}
	}
	return nil, errEndless
}
