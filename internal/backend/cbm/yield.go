package cbm

import (
	"context"
	"os"
	"path/filepath"
	"time"

	"graphside/internal/base/paths"
	"graphside/internal/graph"
)

// conflictLog is where CBM notes each start that it refused because another build was live.
func conflictLog() string {
	cache := os.Getenv("CBM_CACHE_DIR")
	if cache == "" {
		home, _ := os.UserHomeDir() // without one, CBM does not start
		cache = filepath.Join(home, ".cache", paths.CBMName)
	}
	return filepath.Join(cache, "logs", "daemon-conflicts.ndjson")
}

// yieldToOtherBuild ends all our sessions once they have kept another build of CBM from starting.
// That is likely the user's own MCP server, from an entry that we cannot follow.
func (b *Backend) yieldToOtherBuild(ctx context.Context) {
	const lookEvery = time.Second
	tick := time.NewTicker(lookEvery)
	defer tick.Stop()
	// A refusal of our own start is in the log too, so one counts only while the same session was open.
	var holder int
	var seen graph.Stamp
	for ctx.Err() == nil {
		before := b.session.Info().PID
		now := graph.StampOf(conflictLog())
		if holder != 0 && holder == b.session.Info().PID && now != seen && now.Exists() {
			b.stop(errYielded)
			b.session.Close()
			return
		}
		holder, seen = before, now
		select {
		case <-tick.C:
		case <-ctx.Done():
		}
	}
}

var errYielded = &graph.Problem{
	Reason: graph.NoGraph,
	Cause:  "another build of CBM was refused while graphside ran its own, so graphside has let go of CBM",
	Fix:    "reconnect your MCP server; to share it, name its executable in a user-level MCP entry or in AUGMENT_GRAPH, and run: augment stop",
}
