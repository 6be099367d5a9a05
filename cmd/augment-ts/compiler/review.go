package compiler

import (
	"context"
	"maps"
	"slices"

	"github.com/microsoft/typescript-go/internal/ast"
)

// Outline is false for a file that is no source.
func (p *Project) Outline(path string) (Outline, bool) {
	f := p.source(path)
	if f == nil {
		return Outline{}, false
	}
	// The outline's sum leaves out the bodies of functions, and with them the definitions in those.
	shape := f.outlined().sum
	for n, index := range f.byNode {
		if f.defs[index].Local && ast.GetContainingFunction(n) != nil || f.defs[index].Owner != "" && ast.IsObjectLiteralElement(n) {
			shape += sumOf(n, isHiddenBody, func(*ast.Node) {})
		}
	}
	return Outline{Defs: f.defs, Shape: shape, Damaged: len(f.flaws) > 0}, true
}

// Defs returns the definitions of a source.
func (p *Project) Defs(path string) []Def { return p.source(path).defs }

// A finding is a Diagnostic, with what it takes to look for the same on the other side of a change.
type finding struct {
	Diagnostic
	file *file
	// offset is that of the error, and sites holds those of the sites whose check may have raised it.
	offset int
	sites  []int
}

// The code that a change bears on only indirectly may be most of the project. It is given up once
// patience has been spent on it without an error, or maxIndirect in all. Both are amounts of work.
// They are doubled for a change that has broken something, and a thorough review gets far more.
const patience, maxIndirect, thoroughly = 8_000, 32_000, 250

// Allow begins a review.
func (p *Project) Allow(thorough bool) { p.thorough, p.gaveUp = thorough, false }

// GaveUp reports whether the review has left code unchecked.
func (p *Project) GaveUp() bool { return p.gaveUp }

// Diagnose returns the errors in the code that the last Change bears on. If that has reversed a
// Change in which Diagnose found errors, it only looks whether those are still there.
func (p *Project) Diagnose(ctx context.Context) (all []Diagnostic) {
	if p.last == nil {
		return nil
	}
	for _, one := range p.find(ctx) {
		all = append(all, one.Diagnostic)
	}
	return all
}

func (p *Project) find(ctx context.Context) (found []finding) {
	defer func() {
		// Both sides then have the same errors, or the first has none, so nothing is blamed on the change.
		if recover() != nil {
			found = p.last.undone
		}
	}()
	if p.last.undone != nil {
		return newInspection(p).again(ctx, p.last.undone)
	}
	p.last.found = newInspection(p).afresh(ctx)
	return p.last.found
}

func (in *inspection) afresh(ctx context.Context) (found []finding) {
	sieve := newSieve(in.Project)
	var direct, lastError int
	isOver := func(s suspect) bool {
		scale := min(1+len(found), 2)
		if in.thorough {
			scale = thoroughly
		}
		in.gaveUp = ctx.Err() != nil || s.isIndirect && in.work() > min(lastError+scale*patience, direct+scale*maxIndirect)
		return in.gaveUp
	}
	for s := range in.suspects(func() []finding { return found }) {
		// Small portions keep one large file from overrunning the limits.
		for portion := range slices.Chunk(s.sites, 8) {
			if isOver(s) {
				break
			}
			more, ok := in.inspect(ctx, s.file, portion)
			if more = slices.DeleteFunc(more, sieve.rejects); ok && len(more) > 0 {
				found, lastError = append(found, more...), in.work()
			}
		}
		if in.spent += workPerFile; isOver(s) {
			break
		} else if !s.isIndirect {
			direct, lastError = in.work(), in.work()
		}
	}
	return found
}

// again checks the places of some errors that were found on the other side of the last change.
func (in *inspection) again(ctx context.Context, earlier []finding) (found []finding) {
	offsets, sites, needsWritten := map[*file][]int{}, map[*file][]site{}, false
	for _, one := range earlier {
		offsets[one.file] = append(append(offsets[one.file], one.offset), one.sites...)
	}
	for f, places := range offsets {
		if e, isEdited := in.last.editOf(f); isEdited {
			carried, isLost := e.carry(places)
			f, places, needsWritten = e.after, carried, needsWritten || isLost
		}
		for _, offset := range slices.Compact(slices.Sorted(slices.Values(places))) {
			sites[f] = append(sites[f], site{node: nodeAt(f.syntax, offset)})
		}
	}
	for _, e := range in.last.edits {
		if needsWritten && e.after != nil {
			sites[e.after] = append(sites[e.after], writtenSites(e)...)
		}
	}
	for _, f := range slices.SortedFunc(maps.Keys(sites), byName) {
		more, ok := in.inspect(ctx, f, sites[f])
		if !ok {
			// What cannot be checked on this side is not blamed on the change.
			more = slices.DeleteFunc(slices.Clone(earlier), func(one finding) bool { return one.Path != f.path })
		}
		found = append(found, more...)
	}
	return found
}
