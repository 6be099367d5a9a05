package main

import (
	"context"

	"graphside/bench/breaks/judge"
	"graphside/bench/breaks/seed"
)

// An alarm says whether a change got a block, and whether that was sure of any line.
type alarm struct{ raised, sure bool }

func alarmOf(block string) alarm { return alarm{block != "", len(parseBlock(block).printed) > 0} }

func (b *bench) harmless(ctx context.Context, repos []repository) error {
	var t table[alarm]
	for _, r := range repos {
		trials, err := b.draw(ctx, r, seed.Harmless, judge.Verdict.Harmless)
		if err != nil {
			return err
		}
		err = b.play(ctx, r, trials, func(_ *agent, e trial, block string) error {
			t.add(alarmOf(block), append(r.rows(), r.language+": "+e.Kind)...)
			if *verbose && block != "" {
				explain(r.name+": "+e.String(), block)
			}
			return nil
		})
		if err != nil {
			return err
		}
	}
	t.print("Harmless\tfalse alarms\twith a sure line", func(alarms []alarm) []any {
		return []any{
			share(sum(alarms, func(a alarm) int { return one(a.raised) }), len(alarms)),
			sum(alarms, func(a alarm) int { return one(a.sure) }),
		}
	})
	return nil
}
