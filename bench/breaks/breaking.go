package main

import (
	"context"
	"fmt"
	"strings"

	"graphside/bench/breaks/judge"
	"graphside/bench/breaks/seed"
)

// A score compares the hook's findings for one breaking edit with the judge's.
type score struct {
	// broken lines have a new error. found are those among the findings, and printed those in the block's own text.
	broken, found, printed int
	// listed are those that impact has.
	listed int
	// called is the number of findings. uses are those with no error that the judge's references hold.
	called, uses int
	// unjudged findings count neither way. They are in files that the judge did not read, or only left something unused.
	unjudged       int
	cut, disagrees bool
	size           int
	// wrong describes each miss and each false line.
	wrong []string
}

func scoreOf(v judge.Verdict, judged map[string]bool, block string, listed lineSet) score {
	f := parseBlock(block)
	called, agree := f.complete(listed)
	s := score{cut: f.cut > 0, disagrees: !agree, size: len(block)}
	if !agree {
		s.wrong = append(s.wrong, fmt.Sprintf("impact lists %d lines, and the hook %d", len(listed), len(f.printed)+f.cut))
	}
	broken, unused, uses := lineSet{}, lineSet{}, setOf(v.Uses)
	for _, fault := range v.Faults {
		if fault.Unused {
			unused[fault.Place] = true
		} else if judged[fault.File] && !broken[fault.Place] {
			broken[fault.Place] = true
			s.broken, s.found, s.printed = s.broken+1, s.found+one(called[fault.Place]), s.printed+one(f.printed[fault.Place])
			s.listed += one(listed[fault.Place])
			if message, _, _ := strings.Cut(fault.Message, "\n"); !called[fault.Place] {
				s.wrong = append(s.wrong, fmt.Sprintf("missed %s: %s", fault.Place, message))
			}
		}
	}
	for _, p := range called.sorted() {
		switch {
		case broken[p]:
			s.called++
		case !judged[p.File] || unused[p]:
			s.unjudged++
		case uses[p]:
			s.called, s.uses = s.called+1, s.uses+1
		default:
			s.called, s.wrong = s.called+1, append(s.wrong, "false "+p.String())
		}
	}
	return s
}

func (b *bench) breaking(ctx context.Context, repos []repository) error {
	var t table[score]
	for _, r := range repos {
		trials, err := b.draw(ctx, r, seed.Breaking, judge.Verdict.Breaks)
		if err != nil {
			return err
		}
		err = b.play(ctx, r, trials, func(a *agent, e trial, block string) error {
			answer, err := a.impact(ctx)
			s := scoreOf(e.Verdict, trials.judged, block, setOf(answer.Broken))
			t.add(s, append(r.rows(), r.language+": "+e.Kind)...)
			if *verbose && len(s.wrong) > 0 {
				explain(r.name+": "+e.String(), append(s.wrong, block)...)
			}
			return err
		})
		if err != nil {
			return err
		}
	}
	t.print("Breaking\tedits\twholly found\trecall\tof printed lines\tof impact\tprecision\tby errors alone\tunjudged lines\tblocks cut\timpact disagrees\tmedian bytes", breakingRow)
	return nil
}

func breakingRow(scores []score) []any {
	var all score
	var whole, cut, disagree int
	var sizes []int
	for _, s := range scores {
		all.broken, all.found, all.printed, all.listed = all.broken+s.broken, all.found+s.found, all.printed+s.printed, all.listed+s.listed
		all.called, all.uses, all.unjudged = all.called+s.called, all.uses+s.uses, all.unjudged+s.unjudged
		whole, cut, disagree = whole+one(s.found == s.broken), cut+one(s.cut), disagree+one(s.disagrees)
		if s.size > 0 {
			sizes = append(sizes, s.size)
		}
	}
	return []any{
		len(scores), whole, share(all.found, all.broken), share(all.printed, all.broken), share(all.listed, all.broken),
		share(all.found+all.uses, all.called), share(all.found, all.called), all.unjudged, cut, disagree, median(sizes),
	}
}
