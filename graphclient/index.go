package graphclient

import (
	"cmp"
	"context"
	"fmt"
	"maps"
	"time"

	"graphside/generated"
)

const jobPoll = 250 * time.Millisecond

// An IndexRequest names a directory to index. To index a project again, give its Name and its
// Mode, or CBM makes a second project, or a fuller one.
type IndexRequest struct {
	Root string
	// Name and Mode are the server's defaults if they are empty.
	Name, Mode string
}

type indexReply struct {
	Project, Status, State, Error, Hint string
}

// Index has the server index a directory, and returns the project's name once that is done.
// The session answers nothing else meanwhile, and closing it ends the work. That is why Index
// never asks for a background job, which would outlive the session. It does wait for one that
// the server reports.
func (c *Client) Index(ctx context.Context, req IndexRequest) (string, error) {
	target := arguments{generated.IndexRepositoryRepoPath: req.Root}
	set(target, generated.IndexRepositoryName, req.Name)
	args := maps.Clone(target)
	set(args, generated.IndexRepositoryMode, req.Mode)
	for name := req.Name; ; args, target[argStatus] = target, true {
		reply, err := call[indexReply](ctx, c, generated.ToolIndexRepository, args)
		if err != nil {
			return "", err
		}
		name = cmp.Or(reply.Project, name)
		switch state := cmp.Or(reply.State, reply.Status); state {
		case "indexed", "succeeded":
			return name, nil
		case "queued", "running":
		default:
			message := cmp.Or(reply.Error, fmt.Sprintf("it ended with the status %q", state))
			return "", fmt.Errorf("%s: %w", generated.ToolIndexRepository, &ToolError{Message: message, Hint: reply.Hint, Status: state})
		}
		select {
		case <-time.After(jobPoll):
		case <-ctx.Done():
			return "", ctx.Err()
		}
	}
}
