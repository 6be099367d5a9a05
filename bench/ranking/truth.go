package main

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"

	"graphside/bench/internal/machine"
	"graphside/internal/base/language"
)

// truthVersion goes up whenever a judge would answer differently, so that kept answers are made anew.
const truthVersion = 3

// A truth is what a compiler says of a corpus.
type truth struct {
	Version int `json:"version"`
	// Files are those that the compiler read. Nothing in the others is judged.
	Files       []string     `json:"files"`
	Definitions []definition `json:"definitions"`
	// References leave out the names that an import or a re-export only passes on.
	References []reference `json:"references"`
	// Unknown are the names that the compiler cannot bind, such as a member of an untyped value.
	Unknown []place `json:"unknown"`
}

// A place is where a name stands.
type place struct {
	File string `json:"file"`
	Line int    `json:"line"`
	Name string `json:"name"`
}

// A definition is known by the place of its first name.
type definition struct {
	place
	// Lines holds the line of the name in each declaration, such as each overload.
	Lines []int `json:"lines"`
	// Field says that it is one, and so has no rank.
	Field bool `json:"field"`
}

type reference struct {
	File string `json:"file"`
	Line int    `json:"line"`
	Call bool   `json:"call"`
	// From is the innermost definition around the reference. For a file's top level it has no line.
	From place `json:"from"`
	To   place `json:"to"`
}

// truthOf asks the compiler, or reads its earlier answer from a directory.
func truthOf(ctx context.Context, corpus machine.Sources, keep string) (t truth, err error) {
	kept := filepath.Join(keep, filepath.Base(corpus.Root)+".json")
	if text, err := os.ReadFile(kept); keep != "" && err == nil && json.Unmarshal(text, &t) == nil && t.Version == truthVersion {
		return t, nil
	}
	if corpus.Family == language.FamilyGo {
		t, err = goTruth(ctx, corpus.Root)
	} else {
		t, err = judgedTruth(ctx, corpus)
	}
	if err != nil || keep == "" {
		return t, err
	}
	t.Version = truthVersion
	text, err := json.Marshal(t)
	if err = errors.Join(err, os.MkdirAll(keep, 0o700)); err != nil {
		return t, err
	}
	return t, os.WriteFile(kept, text, 0o600)
}

// judgedTruth runs the judge of any language but Go.
func judgedTruth(ctx context.Context, corpus machine.Sources) (t truth, err error) {
	cmd, err := judgeFor(ctx, corpus.Family)
	if err != nil {
		return t, err
	}
	cmd.Dir, cmd.Stdin, cmd.Stderr = corpus.Root, strings.NewReader(strings.Join(corpus.Files, "\n")), os.Stderr
	out, err := cmd.Output()
	if err != nil {
		return t, fmt.Errorf("%s: %w", cmd, err)
	}
	return t, json.Unmarshal(out, &t)
}

// judgeFor returns the command of a family's judge.
func judgeFor(ctx context.Context, family string) (*exec.Cmd, error) {
	name := map[string]string{language.FamilyJS: "typescript", language.FamilyPython: "python", language.FamilyJVM: "java"}[family]
	dir, err := machine.JudgeDir(ctx, name)
	if err != nil {
		return nil, err
	}
	if family == language.FamilyJVM {
		return exec.CommandContext(ctx, "java", "-Xss16m", filepath.Join(dir, "Judge.java")), nil
	}
	node, err := exec.LookPath("node")
	if err != nil {
		return nil, err
	}
	if family == language.FamilyPython {
		return exec.CommandContext(ctx, *python, "-B", filepath.Join(dir, "main.py"), node), nil
	}
	return exec.CommandContext(ctx, node, "--max-old-space-size=8192", filepath.Join(dir, "main.ts")), nil
}

// withoutFields returns what bears on the ranking.
func (t truth) withoutFields() truth {
	fields := map[place]bool{}
	for _, d := range t.Definitions {
		fields[d.place] = d.Field
	}
	t.Definitions = slices.DeleteFunc(slices.Clone(t.Definitions), func(d definition) bool { return d.Field })
	t.References = slices.DeleteFunc(slices.Clone(t.References), func(r reference) bool { return fields[r.To] })
	return t
}
