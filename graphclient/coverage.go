package graphclient

import (
	"context"
	"errors"
	"fmt"
	"slices"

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
	// Generation changes with each reindex. For CBM it is the time of that.
	Generation string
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
	Metadata struct {
		Generation string
		Pending    bool
	}
	Paths  []PathCoverage
	Scopes []struct {
		Entries []CoverageEntry
		paging
	}
}

// Coverage reports gaps, over as many calls as it takes.
func (c *Client) Coverage(ctx context.Context, req CoverageRequest) (Coverage, error) {
	var cov Coverage
	ask := func(args arguments) (coverageReply, error) {
		args[generated.CheckIndexCoverageProject] = req.Project
		set(args, argFresh, req.Fresh)
		reply, err := call[coverageReply](ctx, c, generated.ToolCheckIndexCoverage, args)
		if err == nil && cov.Generation != "" && cov.Generation != reply.Metadata.Generation {
			err = ErrReindexed
		}
		cov.Generation, cov.Pending = reply.Metadata.Generation, reply.Metadata.Pending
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
