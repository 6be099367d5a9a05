package harvest_test

import (
	"context"
	"errors"
	"fmt"
	"log"
	"os"
	"path/filepath"

	"graphside/harvest"
)

// Verify finds a committed output that is gone, with no CBM at hand.
func ExampleVerify() {
	root, err := os.MkdirTemp("", "example")
	if err != nil {
		log.Panic(err)
	}
	defer os.RemoveAll(root)
	const lock = `{"version": 1, "generated": ["rules/code-graph.md"],
		"sha256": {"rules/code-graph.md": "e3b0c44298fc1c149afbf4c8996fb92427ae41e4649b934ca495991b7852b855"}}`
	if err := os.WriteFile(filepath.Join(root, "harvest.json"), []byte(lock), 0o644); err != nil {
		log.Panic(err)
	}

	drift, err := harvest.Verify(root)
	if err != nil {
		log.Panic(err)
	}
	for _, d := range drift {
		fmt.Println(d)
	}
	// Output:
	// rules/code-graph.md: is missing
	// fix: go run ./cmd/harvest
}

func ExampleFromCBM() {
	h, err := harvest.FromCBM(context.Background(), "codebase-memory-mcp")
	if errors.Is(err, harvest.ErrDaemon) {
		fmt.Println("try again when no CBM session is open")
		return
	} else if err != nil {
		log.Fatal(err)
	}
	fmt.Printf("The rule of CBM %s:\n%s", h.Version, h.Files["rules/codebase-memory.md"])
}
