package main

import (
	"bytes"
	"context"
	"encoding/json"
	"fmt"
	"io/fs"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
)

// A truth is what a compiler says of a corpus.
type truth struct {
	// Files are those that the compiler read. Nothing in the others is judged.
	Files      []string
	References []reference
}

type reference struct {
	// From names the referring definition.
	From string
	File string
	Line int
	Call bool
	To   place
}

// A place is where a definition's name stands.
type place struct {
	File string
	Line int
	Name string
}

// mainExtension returns .go or .ts, whichever more of a corpus's files have.
func mainExtension(root string) (string, error) {
	lead := 0
	err := filepath.WalkDir(root, func(name string, d fs.DirEntry, err error) error {
		switch {
		case err == nil && d.Name() == "node_modules":
			return fs.SkipDir
		case strings.HasSuffix(name, ".go"):
			lead++
		case strings.HasSuffix(name, ".ts"):
			lead--
		}
		return err
	})
	if lead >= 0 {
		return ".go", err
	}
	return ".ts", err
}

// truthOf asks the compiler, or reads its earlier answer from a directory.
func truthOf(ctx context.Context, root, ext, keep string) (t truth, err error) {
	kept := filepath.Join(keep, filepath.Base(root)+".json")
	if text, err := os.ReadFile(kept); keep != "" && err == nil {
		return t, json.Unmarshal(text, &t)
	}
	if ext == ".go" {
		t, err = goTruth(ctx, root)
	} else {
		t, err = typeScriptTruth(ctx, root)
	}
	if err != nil || keep == "" {
		return t, err
	}
	text, err := json.Marshal(t)
	if err != nil {
		return t, err
	}
	return t, os.WriteFile(kept, text, 0o600)
}

func typeScriptTruth(ctx context.Context, root string) (t truth, err error) {
	var stderr bytes.Buffer
	cmd := exec.CommandContext(ctx, "node", filepath.Join("bench", "ranking", "truth.ts"), root)
	cmd.Stderr = &stderr
	out, err := cmd.Output()
	if err != nil {
		return t, fmt.Errorf("the TypeScript compiler (run from the repository's root, after npm ci): %w\n%s", err, &stderr)
	}
	return t, json.Unmarshal(out, &t)
}
