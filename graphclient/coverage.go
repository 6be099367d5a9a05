package graphclient

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"slices"
	"strings"

	"graphside/generated"
)

// The server takes no more paths in one call.
const pathsPerCall = 128

// A CoverageRequest asks about files, about a directory, or with neither, about the
// index as a whole. Paths are relative to the project's root.
type CoverageRequest struct {
	Project string
	Paths   []string
	// Scope asks for all that is recorded below a directory; "." is the whole project.
	Scope string
	// Fresh has a server that follows edits look for them at once. CBM takes no notice.
	Fresh bool
}

// Coverage is what the index records about its own gaps. No record is no proof of completeness.
type Coverage struct {
	// Generation is, for CBM, the time of the last full index. Recorded is that of the last
	// change to the index, which may have been to function bodies alone.
	Generation, Recorded string
	// Revision changes with each reindex that the server gives any sign of. Only compare it.
	Revision string
	// Mode is how fully the project was indexed.
	Mode string
	// Pending says that the server knows of edits and is going to reindex.
	Pending bool
	// Paths answers the request's Paths, in order.
	Paths []PathCoverage
	// Entries answers the request's Scope.
	Entries []CoverageEntry
}

// PathCoverage is the state of one file.
type PathCoverage struct {
	Path string `json:"requested_path"`
	// Status is no_recorded_issue, partial, skipped, excluded, or another of the server's.
	Status string `json:"status"`
	// Freshness is Unchanged, Changed, Untracked, Missing, or another of the server's.
	Freshness string          `json:"freshness"`
	Entries   []CoverageEntry `json:"coverage"`
}

// The usual values of a file's Freshness.
const (
	Unchanged = "metadata_match"
	Changed   = "metadata_changed"
	Untracked = "not_tracked"
	Missing   = "missing"
	// Releases after 0.10.8 may compare the content too.
	ContentUnchanged = "content_match"
	ContentChanged   = "content_changed"
)

// A CoverageEntry is one recorded gap, of a file or of a directory above it.
type CoverageEntry struct {
	Path   string      `json:"path"`
	Kind   string      `json:"kind"`
	Detail string      `json:"detail"`
	Ranges []LineRange `json:"ranges"`
}

// A LineRange includes both its ends, and counts from 1.
type LineRange struct {
	Start int `json:"start"`
	End   int `json:"end"`
}

// ErrReindexed says that the project was reindexed between two pages of one answer.
var ErrReindexed = errors.New("the project was reindexed meanwhile")

type coverageReply struct {
	Metadata coverageMetadata
	Paths    []PathCoverage
	Scopes   []struct {
		Entries []CoverageEntry
		paging
	}
}

type coverageMetadata struct {
	Generation string
	Recorded   string `json:"recorded_at"`
	// Store is only compared, so it may be of any type.
	Store   json.RawMessage `json:"store_generation"`
	Mode    string          `json:"index_mode"`
	Pending bool
}

func (m coverageMetadata) revision() string {
	return strings.TrimSpace(m.Generation + " " + m.Recorded + " " + string(m.Store))
}

// Coverage reports gaps, over as many calls as it takes.
func (c *Client) Coverage(ctx context.Context, req CoverageRequest) (Coverage, error) {
	var cov Coverage
	ask := func(args arguments) (coverageReply, error) {
		args[generated.CheckIndexCoverageProject] = req.Project
		set(args, argFresh, req.Fresh)
		reply, err := call[coverageReply](ctx, c, generated.ToolCheckIndexCoverage, args)
		m := reply.Metadata
		if err == nil && cov.Revision != "" && cov.Revision != m.revision() {
			err = ErrReindexed
		}
		cov.Generation, cov.Recorded, cov.Revision, cov.Mode, cov.Pending = m.Generation, m.Recorded, m.revision(), m.Mode, m.Pending
		return reply, err
	}
	if len(req.Paths) == 0 && req.Scope == "" {
		// The server wants a path, and any will do for the metadata.
		_, err := ask(arguments{generated.CheckIndexCoveragePaths: []string{"go.mod"}})
		return cov, err
	}
	for paths := range slices.Chunk(req.Paths, pathsPerCall) {
		reply, err := ask(arguments{generated.CheckIndexCoveragePaths: paths, argPathLimit: pathsPerCall})
		if err != nil {
			return Coverage{}, err
		}
		if len(reply.Paths) != len(paths) {
			return Coverage{}, fmt.Errorf("unreadable reply: coverage of %d paths for the %d asked", len(reply.Paths), len(paths))
		}
		for i, p := range reply.Paths {
			p.Path = paths[i] // the echo of a name that is not UTF-8 differs
			cov.Paths = append(cov.Paths, p)
		}
	}
	for more, pages := req.Scope != "", 0; more; pages++ {
		reply, err := ask(arguments{
			generated.CheckIndexCoverageScopes:      []string{req.Scope},
			generated.CheckIndexCoverageScopeLimit:  1000,
			generated.CheckIndexCoverageScopeOffset: len(cov.Entries),
		})
		if err != nil {
			return Coverage{}, err
		}
		if len(reply.Scopes) != 1 {
			return Coverage{}, errors.New("unreadable reply: no coverage of the scope")
		}
		scope := reply.Scopes[0]
		cov.Entries = append(cov.Entries, scope.Entries...)
		if more = scope.more(); more && (len(scope.Entries) == 0 || pages == maxPages) {
			return Coverage{}, errEndless
		}
	}
	return cov, nil
}
