package sidecar

import (
	"slices"

	"graphside/internal/base/paths"
	"graphside/internal/graph"
	"graphside/internal/harness/install"
)

// A cbmChoice notices when another CBM should be run. A sidecar's address cannot tell, since
// reading the harnesses' MCP entries would cost each hook too much.
type cbmChoice struct {
	path  string
	build graph.Stamp
	// files are the stamps of the files that the choice was last made from.
	files []graph.Stamp
}

func currentCBM() *cbmChoice {
	path, _, _ := install.ChooseCBM()
	return &cbmChoice{path: path, build: graph.StampOf(path)}
}

func (c *cbmChoice) isOutdated() bool {
	if paths.Graph() != paths.Auto {
		return false // the address holds that choice
	}
	var files []graph.Stamp
	for _, file := range install.MCPFiles() {
		files = append(files, graph.StampOf(file))
	}
	if !slices.Equal(files, c.files) {
		if currentCBM().path != c.path {
			return true
		}
		c.files = files
	}
	return graph.StampOf(c.path) != c.build
}
