package golang

import (
	"context"
	"errors"
	"maps"
	"slices"

	"graphside/internal/graph"
)

// noteSize lets the modules below a root that is too large become projects of their own.
func (b *Backend) noteSize(root string, bytes int64, err error) error {
	if errors.Is(err, graph.ErrTooLarge) {
		b.mu.Lock()
		defer b.mu.Unlock()
		b.oversized[root] = bytes
	}
	return err
}

// forgiveIfShrunk gives a root another try once it has lost a tenth of its source.
func (b *Backend) forgiveIfShrunk(root string, bytes int64) {
	b.mu.Lock()
	defer b.mu.Unlock()
	if was := b.oversized[root]; bytes < was-was/10 {
		delete(b.oversized, root)
	}
}

func (b *Backend) isOversized(root string) bool {
	b.mu.Lock()
	defer b.mu.Unlock()
	_, refused := b.oversized[root]
	return refused
}

func (b *Backend) oversizedRoots() []string {
	b.mu.Lock()
	defer b.mu.Unlock()
	return slices.Sorted(maps.Keys(b.oversized))
}

// Health names the graphs that were taken apart, since no project's own state shows that.
func (b *Backend) Health(context.Context) (h graph.Health) {
	for _, root := range b.oversizedRoots() {
		h.Notes = append(h.Notes, root+" is too large for one Go graph, so calls between its modules are not counted; list what need not be indexed in .cbmignore, or raise memory")
	}
	return h
}
