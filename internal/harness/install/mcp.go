package install

import (
	"context"
	"maps"
	"path/filepath"
	"slices"
	"strings"

	"graphside/internal/base/paths"
	"graphside/internal/harness"
	"graphside/internal/harness/install/jsonc"
)

const (
	cbmServer  = paths.CBMName
	mcpServers = "mcpServers"
)

// mcp gives OMP's model CBM's own tools, unless the user has already declared that server.
func mcp(at site) item {
	binary, _, _ := ChooseCBM() // with no CBM there is no entry
	entry := mcpEntry{command: binary}
	others := []string{filepath.Join(at.dir, ".mcp.json")}
	if user, err := ompSite(); err == nil && at.project != "" {
		others = append(others, filepath.Join(at.project, ".mcp.json"), filepath.Join(user.dir, "mcp.json"), filepath.Join(user.dir, ".mcp.json"))
	}
	for _, path := range others {
		if d, _ := readSettings(path); d != nil && declaresCBM(d) {
			entry.command = ""
		}
	}
	return settings{filepath.Join(at.dir, "mcp.json"), entry}
}

func declaresCBM(d *jsonc.Doc) bool {
	return slices.ContainsFunc(d.Keys(mcpServers), func(name string) bool {
		return strings.Contains(name, "codebase-memory") || strings.Contains(d.Raw(mcpServers, name), cbmServer)
	})
}

// mcpEntry looks like one that the user or CBM wrote, so only the record can say that it is ours.
type mcpEntry struct{ command string }

func (mcpEntry) present(d *jsonc.Doc, rec *fileRecord) bool {
	return rec.Server != "" && d.Text(mcpServers, cbmServer, "command") == rec.Server
}

func (e mcpEntry) add(d *jsonc.Doc, rec *fileRecord) error {
	if e.command == "" && !runnable(rec.Server) {
		return e.remove(d, rec) // or OMP would report a broken server at every start
	}
	if e.command == "" || declaresCBM(d) && !e.present(d, rec) {
		return nil
	}
	rec.Server = e.command
	return setText(d, e.command, mcpServers, cbmServer, "command")
}

func (e mcpEntry) remove(d *jsonc.Doc, rec *fileRecord) error {
	if !e.present(d, rec) {
		return nil
	}
	return d.Remove(mcpServers, cbmServer)
}

// FollowCBM points the MCP entries that we added at the CBM that is now in use. Two builds
// of CBM cannot run side by side.
func FollowCBM(ctx context.Context, o Options) error {
	rec, err := loadRecord()
	if err != nil {
		return err
	}
	binary, _, _ := ChooseCBM() // with no CBM the entries go
	var items []item
	for _, path := range slices.Sorted(maps.Keys(rec.Files)) {
		if file := rec.Files[path]; file.Server != "" && file.Server != binary {
			if d, _ := readSettings(path); d != nil && (mcpEntry{}).present(d, &file) {
				items = append(items, settings{path, mcpEntry{binary}})
			}
		}
	}
	if len(items) == 0 {
		return nil
	}
	j := &job{Options: o}
	p, err := j.carryOut(ctx, items, item.install)
	if err == nil {
		j.report(harness.OMP, p, "its MCP entry follows, in new sessions", "its MCP entry stays")
	}
	return err
}
