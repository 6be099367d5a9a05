package compiler

import (
	"cmp"
	"iter"
	"maps"
	"slices"

	"github.com/microsoft/typescript-go/internal/ast"
)

// A suspect is some code of one file that a change may have broken.
type suspect struct {
	file  *file
	sites []site
	// isIndirect says that it names nothing that was edited, but only what takes its type from that.
	isIndirect bool
}

// maxSteps bounds the declarations between an edited one and a suspect.
const maxSteps = 4

// suspects yields the code that the last change bears on, the most directly affected first.
func (p *Project) suspects() iter.Seq[suspect] {
	return func(yield func(suspect) bool) {
		r, owners := newReach(p), newReach(p)
		r.isStepwise, owners.isStepwise = true, true
		r.importersOf = p.allImporters()
		owners.importersOf = r.importersOf
		for _, e := range p.last.edits {
			r.declareDirect(e, owners)
			if e.after != nil && !yield(suspect{file: e.after, sites: writtenSites(e)}) {
				return
			}
		}
		r.declareRedirected(p.last.redirected)
		if !r.search(mentioning, false, yield) || !owners.search(inheriting, false, yield) || !r.search(depending, true, yield) {
			return
		}
		for range maxSteps {
			postponed := r.postponed
			r.postponed = nil
			for _, d := range postponed {
				r.declare(d.file, d.words, d.seenBy)
			}
			if r.isSettled() || !r.search(depending, true, yield) {
				return
			}
		}
	}
}

// declareDirect declares the names whose own declarations an edit has changed. The types that have
// those as members are postponed, and declared to owners.
func (r *reach) declareDirect(e edit, owners *reach) {
	for _, p := range e.changedPieces() {
		// The pieces of all a class's members change with its name.
		r.declare(e.after, slices.DeleteFunc(slices.Clone(p.declares), func(w word) bool { return w.space == member }), p.audience)
		r.postponed = append(r.postponed, declaration{e.after, p.declares, p.audience})
	}
	for _, m := range e.changedMembers() {
		if m.isPrivate {
			r.declare(e.after, []word{{member, m.name}}, ownFile)
			continue
		}
		r.declare(e.after, []word{{member, m.name}}, allFiles)
		owner := declaration{e.after, []word{{plain, m.owner}}, importers}
		if m.isOfDefault {
			owner.words = append(owner.words, word{plain, "default"})
		}
		if e.after != nil && e.after.isSeenByAll() {
			owner.seenBy = allFiles
		}
		r.postponed = append(r.postponed, owner)
		owners.declare(owner.file, owner.words, owner.seenBy)
	}
}

type changedMember struct {
	name, owner            string
	isPrivate, isOfDefault bool
}

// changedMembers returns the members of classes, types and objects that an edit has added, removed or altered.
func (e edit) changedMembers() (changed []changedMember) {
	counts, members := map[uint64]int{}, map[uint64][]changedMember{}
	for side, f := range e.sides() {
		for n, index := range f.byNode {
			if d := f.defs[index]; (d.Label == Method || d.Label == Field) && !ast.IsFunctionExpressionOrArrowFunction(n) {
				sum := sumOf(n, isHiddenBody, func(*ast.Node) {})
				counts[sum] += 2*side - 1
				isPrivate := d.Local || ast.HasSyntacticModifier(n, ast.ModifierFlagsPrivate)
				members[sum] = append(members[sum], changedMember{d.Name, d.Owner, isPrivate, ast.HasSyntacticModifier(n.Parent, ast.ModifierFlagsDefault)})
			}
		}
	}
	for sum, count := range counts {
		if count != 0 {
			changed = append(changed, members[sum]...)
		}
	}
	return changed
}

// search spreads what has been declared, and yields the sites in the files that it has reached.
func (r *reach) search(wanted interest, isIndirect bool, yield func(suspect) bool) bool {
	// A suspect without a file lets the caller stop before the work of spreading.
	if !yield(suspect{isIndirect: isIndirect}) {
		return false
	}
	r.spread()
	files := map[*file]bool{}
	for _, f := range r.reached {
		files[f] = true
	}
	// A file that sees a change through its own imports is likelier to mean it than one that only has a member's name.
	isFar := func(f *file) int {
		if len(r.changed[f]) > 0 {
			return 0
		}
		return 1
	}
	for _, f := range slices.SortedFunc(maps.Keys(files), func(a, b *file) int { return cmp.Or(isFar(a)-isFar(b), byName(a, b)) }) {
		if !yield(suspect{f, findSites(f, r.seenIn(f), r.everywhere, wanted), isIndirect}) {
			return false
		}
	}
	return true
}

func byName(a, b *file) int { return cmp.Compare(a.name, b.name) }
