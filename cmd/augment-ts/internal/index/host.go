package index

import (
	"path/filepath"
	"sync"

	compiler "github.com/microsoft/typescript-go/graphside"

	"graphside/internal/backend/survey"
	"graphside/internal/backend/tree"
	"graphside/internal/backend/worker"
	"graphside/internal/base/checkout"
	"graphside/internal/graph"
)

// A host implements compiler.Host.
type host struct {
	root string

	mu     sync.Mutex
	inputs survey.Inputs
}

func (*host) Read(path string) (string, bool) {
	content, err := survey.ReadFile(filepath.FromSlash(path))
	return decode(string(content)), err == nil && !isTooDeep(content)
}

// isTooDeep keeps from the parser what would overflow its stack. Only a source can be left out after the fact.
func isTooDeep(content []byte) bool {
	const maxDepth = 5000
	depth := 0
	for _, c := range content {
		switch c {
		case '(', '[', '{', '<':
			if depth++; depth > maxDepth {
				return true
			}
		case ')', ']', '}', '>':
			depth = max(depth-1, 0)
		}
	}
	return false
}

func (h *host) Depend(path string) {
	h.mu.Lock()
	defer h.mu.Unlock()
	if path = filepath.FromSlash(path); !h.inputs[path].Exists() {
		h.inputs[path] = graph.StampOf(path)
	}
}

// forget takes files out of the inputs, since their changes are reported in another way.
func (h *host) forget(files []tree.Source) {
	for _, f := range files {
		delete(h.inputs, checkout.Join(h.root, f.Path))
	}
}

func (*host) Identify(path string, defs []compiler.Def) {
	facts := graph.Facts{Path: path, Defs: defsOf(defs)}
	facts.Identify()
	for i := range defs {
		defs[i].ID = uint64(facts.Defs[i].ID)
	}
}

func (*host) Guard(path string) func() { return worker.Guard(path) }

// decode honours a byte order mark, as the compiler does.
func decode(content string) string { return string(graph.Decode([]byte(content))) }
