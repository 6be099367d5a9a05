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

// suspects yields the code that the last change bears on, the most directly affected first. found
// returns the errors that the suspects so far have shown.
func (p *Project) suspects(found func() []finding) iter.Seq[suspect] {
	return func(yield func(suspect) bool) {
		r, owners, importersOf := newReach(p), newReach(p), p.allImporters()
		r.isStepwise, owners.isStepwise, owners.followsBases = true, true, true
		r.importersOf, owners.importersOf = importersOf, importersOf
		for _, e := range p.last.edits {
			r.declareDirect(e, owners)
			if e.after != nil && !yield(suspect{file: e.after, sites: writtenSites(e)}) {
				return
			}
		}
		r.declareRedirected(p.last.redirected)
		if !r.search(mentioning, false, yield) || !owners.search(inheriting, false, yield) ||
			!p.searchMisfits(found, importersOf, yield) || !r.search(depending, true, yield) {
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

// searchMisfits yields the uses of the classes that no longer fit their bases, since the instances
// may be passed as those. That can make misfits of other classes.
func (p *Project) searchMisfits(found func() []finding, importersOf map[string][]*file, yield func(suspect) bool) bool {
	for seen := 0; seen < len(found()); {
		r := newReach(p)
		r.isStepwise, r.followsBases, r.importersOf = true, true, importersOf
		for _, one := range found()[seen:] {
			if one.Code == notImplemented || one.Code == badOverride || one.Code == badExtension {
				if class := ast.FindAncestor(nodeAt(one.file.syntax, one.offset), ast.IsClassLike); class != nil {
					r.declare(one.file, namesOf(class, nameOf(class)), importers)
				}
			}
		}
		if seen = len(found()); !r.search(converting, false, yield) {
			return false
		}
	}
	return true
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
		if !yield(suspect{f, findSites(f, r.sightOf(f).seen, r.everywhere, wanted), isIndirect}) {
			return false
		}
	}
	return true
}

func byName(a, b *file) int { return cmp.Compare(a.name, b.name) }
