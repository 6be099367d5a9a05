package filesearch

import (
	"bytes"
	"context"
	"errors"
	"io"
	"io/fs"
	"os"
	"path/filepath"
	"regexp"
	"runtime"
	"slices"
	"sync"

	"graphside/internal/base/checkout"
	"graphside/internal/base/language"
	"graphside/internal/graph"
)

// Holding returns the files of code below root that hold a name as a word, in order and by their
// paths from root. One that cannot be read is among them. They are not complete if time ran out.
func Holding(ctx context.Context, root, name string) (files []string, complete bool) {
	paths := make(chan string, 256)
	var mu sync.Mutex
	var readers sync.WaitGroup
	for range runtime.GOMAXPROCS(0) {
		readers.Go(func() {
			var text bytes.Buffer
			for path := range paths {
				if rel, inside := checkout.Rel(root, path); inside && holds(&text, path, name) {
					mu.Lock()
					files = append(files, rel)
					mu.Unlock()
				}
			}
		})
	}
	newWalker(top(root)).walk(root, func(path, _ string) bool {
		if language.IsCode(path) || filepath.Ext(path) == "" {
			paths <- path
		}
		return ctx.Err() == nil
	})
	close(paths)
	readers.Wait()
	slices.Sort(files)
	return files, ctx.Err() == nil
}

// script matches the first line of a program in a language that can use the project's definitions.
var script = regexp.MustCompile(`^#!.*\b(python[\d.]*|node|deno|bun|tsx|ruby|php|perl|lua|uv)\b`)

func holds(text *bytes.Buffer, path, name string) bool {
	if err := read(text, path); !language.IsCode(path) {
		return script.Match(text.Bytes()) && graph.IndexWord(text.Bytes(), name) >= 0
	} else if err != nil {
		return true
	}
	return graph.IndexWord(graph.Decode(text.Bytes()), name) >= 0
}

// read takes a file that has just gone for an empty one.
func read(into *bytes.Buffer, path string) error {
	const maxBytes = 32 << 20
	into.Reset()
	f, err := os.Open(path)
	if errors.Is(err, fs.ErrNotExist) {
		return nil
	} else if err != nil {
		return err
	}
	defer f.Close()
	n, err := into.ReadFrom(io.LimitReader(f, maxBytes))
	if n == maxBytes {
		return bytes.ErrTooLarge
	}
	return err
}
