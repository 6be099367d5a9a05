package graphclient_test

import (
	"errors"
	"strings"
	"testing"

	"graphside/graphclient"
	"graphside/internal/testenv/fakegraph"
)

func TestIndexWaitsForAJobThatTheServerReports(t *testing.T) {
	for _, end := range []string{"succeeded", "failed", "cancelled"} {
		c, env := ready(t, fakegraph.Script{Job: []string{"queued", "running", end}})
		name, err := c.Index(t.Context(), graphclient.IndexRequest{Root: "/shop", Name: "own", Mode: "fast"})
		refusal, refused := errors.AsType[*graphclient.ToolError](err)
		if end == "succeeded" && (name != "own" || err != nil) || end != "succeeded" && (!refused || refusal.Status != end) {
			t.Errorf("%s: got %q, %v", end, name, err)
		}
		calls := env.Requests("index_repository")
		if len(calls) != 3 || strings.Contains(calls[0], "status") || !strings.Contains(calls[2], `"name":"own","repo_path":"/shop","status":true`) {
			t.Errorf("%s: got %q", end, calls)
		}
	}
}

func TestADegradedIndexIsAnError(t *testing.T) {
	c, _ := ready(t, replying("index_repository", structured(`{"project":"shop","status":"degraded"}`)))
	if _, err := c.Index(t.Context(), graphclient.IndexRequest{Root: "/shop"}); err == nil || !strings.Contains(err.Error(), "degraded") {
		t.Errorf("got %v", err)
	}
}
