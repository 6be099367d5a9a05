package main

import (
	"errors"
	"slices"

	"graphside/bench/breaks/judge"
	"graphside/bench/breaks/seed"
)

const batchSize = 8

// clearInBatches gets the verdicts of edits that are meant to be harmless. Nearly all are, so it
// saves most of the judge's time to try several, each in files of its own, at once.
func (b *bench) clearInBatches(r repository, j *judge.Judge, corpus *seed.Corpus, kinds []string) error {
	for {
		var batches [][]seed.Edit
		err := corpus.Draw(*seedFlag, kinds, *count, func(e seed.Edit) (bool, error) {
			var v judge.Verdict
			if !b.recall(r, about(e), &v) {
				batches = place(batches, e)
			}
			return v.Harmless(), nil
		})
		if err != nil || len(batches) == 0 {
			return err
		}
		for _, batch := range batches {
			if err := b.clear(r, j, batch); err != nil {
				return err
			}
		}
	}
}

// place adds an edit to the first batch that has room, and touches none of its files.
func place(batches [][]seed.Edit, e seed.Edit) [][]seed.Edit {
	overlaps := func(other seed.Edit) bool {
		for file := range other.Texts {
			if _, both := e.Texts[file]; both {
				return true
			}
		}
		return false
	}
	for i, batch := range batches {
		if len(batch) < batchSize && !slices.ContainsFunc(batch, overlaps) {
			batches[i] = append(batch, e)
			return batches
		}
	}
	return append(batches, []seed.Edit{e})
}

// clear halves a batch that is not harmless as a whole.
func (b *bench) clear(r repository, j *judge.Judge, batch []seed.Edit) error {
	v, err := j.Try(batch...)
	if err != nil {
		return err
	}
	if half := len(batch) / 2; half > 0 && !v.Harmless() {
		return errors.Join(b.clear(r, j, batch[:half]), b.clear(r, j, batch[half:]))
	}
	for _, e := range batch {
		err = errors.Join(err, b.keep(r, about(e), v))
	}
	return err
}
