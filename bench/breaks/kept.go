package main

import (
	"crypto/sha256"
	"encoding/json"
	"errors"
	"fmt"
	"os"
	"path/filepath"

	"graphside/bench/breaks/seed"
)

// verdictVersion goes up whenever a judge would answer differently, so that kept answers are made anew.
const verdictVersion = 1

// kept returns the answer to a question about a repository, which it computes only if no earlier run did.
func kept[T any](b *bench, r repository, question any, compute func() (T, error)) (answer T, err error) {
	if b.recall(r, question, &answer) {
		return answer, nil
	}
	if answer, err = compute(); err != nil {
		return answer, err
	}
	return answer, b.keep(r, question, answer)
}

// about is the question that an edit's verdict answers.
func about(e seed.Edit) any { return []any{e.Kind, e.Texts, *thorough} }

func (b *bench) recall(r repository, question, answer any) bool {
	text, err := os.ReadFile(b.pathOf(r, question))
	return err == nil && json.Unmarshal(text, answer) == nil
}

func (b *bench) keep(r repository, question, answer any) error {
	path := b.pathOf(r, question)
	text, err := json.Marshal(answer)
	if err = errors.Join(err, os.MkdirAll(filepath.Dir(path), 0o700)); err != nil {
		return err
	}
	return os.WriteFile(path, text, 0o600)
}

func (b *bench) pathOf(r repository, question any) string {
	key := sha256.Sum256(fmt.Append(nil, verdictVersion, r.revision, r.config, question))
	return filepath.Join(b.store.Path("verdicts"), r.name, fmt.Sprintf("%x.json", key[:12]))
}
