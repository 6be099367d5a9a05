package compiler

import (
	"maps"
	"slices"
)

// A reach works out which files a change bears on, by names alone. The type of an expression
// follows from the words in its file, through the pieces that declare those and the words that
// they mention in turn. So a file that uses no changed word nearly always keeps its facts. Doubts covers the rest.
type reach struct {
	*Project
	// toggled are the names that the project has gained or lost altogether.
	toggled []string

	// changed holds the words that mean something else in each file, exported those that its
	// importers see, and everywhere those that all files see.
	changed, exported map[*file]words
	everywhere        words
	importersOf       map[string][]*file
	sights            map[*file]*sight

	queue, reached []*file
	queued         map[*file]bool
	// unsought are the words of everywhere whose files are not queued yet. One pass over the files serves them all.
	unsought []string

	// A reach that isStepwise follows only imports and exports, and keeps what else it would declare in postponed.
	// With followsBases it goes on to subclasses too.
	isStepwise, followsBases bool
	postponed                []declaration
}

// A declaration holds the arguments of a call of declare.
type declaration struct {
	file   *file
	words  []word
	seenBy audience
}

func newReach(p *Project) *reach {
	return &reach{Project: p, changed: map[*file]words{}, exported: map[*file]words{}, everywhere: words{}, sights: map[*file]*sight{}, queued: map[*file]bool{}}
}

// of returns the paths of the files that are not edited, the nearest first.
func (r *reach) of(edits []edit, redirected map[*file][]string) (paths []string) {
	listed := map[*file]bool{}
	for _, e := range edits {
		listed[e.after] = true
		r.compare(e)
	}
	r.declareRedirected(redirected)
	r.spread()
	r.eachWith(r.toggled, func(f *file) { r.reached = append(r.reached, f) })
	for _, f := range r.reached {
		if !listed[f] {
			paths, listed[f] = append(paths, f.path), true
		}
	}
	return paths
}

func (r *reach) declareRedirected(redirected map[*file][]string) {
	for f, specifiers := range redirected {
		for _, specifier := range specifiers {
			r.declare(f, []word{{anyOf, specifier}}, ownFile)
		}
	}
}

func (r *reach) spread() {
	for !r.isSettled() {
		for ; len(r.queue) > 0; r.queue = r.queue[1:] {
			delete(r.queued, r.queue[0])
			r.examine(r.queue[0])
		}
		r.eachWith(r.unsought, r.enqueue)
		r.unsought = nil
	}
}

func (r *reach) isSettled() bool { return len(r.queue)+len(r.unsought) == 0 }

// declare notes that some words of a file, which is nil if it has gone, have changed.
func (r *reach) declare(f *file, declared []word, seenBy audience) {
	for _, w := range declared {
		// A member is reached through a value, which needs no import of its file.
		if (seenBy == allFiles || w.space == member && (seenBy == importers || f != nil && f.syntax.IsJS())) && !r.everywhere[w] {
			r.everywhere[w], r.unsought = true, append(r.unsought, w.text)
		}
		if f != nil && add(r.changed, f, w) {
			r.enqueue(f)
		}
		if f != nil && seenBy == importers && add(r.exported, f, w) {
			for _, importer := range r.importers(f) {
				r.enqueue(importer)
			}
		}
	}
}

func add(sets map[*file]words, f *file, w word) (isNew bool) {
	if sets[f] == nil {
		sets[f] = words{}
	}
	isNew, sets[f][w] = !sets[f][w], true
	return isNew
}

func (r *reach) enqueue(f *file) {
	if !r.queued[f] {
		r.queue, r.queued[f] = append(r.queue, f), true
	}
}

// eachWith visits the sources that hold any of some names.
func (r *reach) eachWith(names []string, visit func(*file)) {
	for _, f := range r.files {
		if f.origin == fromTree && slices.ContainsFunc(names, func(name string) bool { return f.syntax.Identifiers[name] != "" }) {
			visit(f)
		}
	}
}

func (r *reach) importers(of *file) []*file {
	if r.importersOf == nil {
		r.importersOf = r.allImporters()
	}
	return r.importersOf[of.name]
}

// A sight is what a file has been found to see. A wide change examines a file many times, and each
// time only what is new costs anything.
type sight struct {
	// seen holds the changed words of the file, and those of its imports that it uses.
	seen words
	// taken holds how many changed exports each specifier had, and met how many changed words the file used.
	taken map[string]int
	met   int
	// affected tells for each piece whether it mentions a changed word.
	affected []bool
}

func (r *reach) sightOf(f *file) *sight {
	s, o := r.sights[f], f.outlined()
	if s == nil {
		s = &sight{seen: words{}, taken: map[string]int{}, affected: make([]bool, len(o.pieces))}
		r.sights[f] = s
	}
	maps.Copy(s.seen, r.changed[f])
	for specifier, to := range f.imports {
		exported := r.exported[r.files[to.name]]
		if len(exported) == 0 || len(exported) == s.taken[specifier] {
			continue
		}
		for w := range exported {
			if o.words[w] || o.words[word{member, w.text}] {
				s.seen[w] = true
			}
		}
		if s.taken[specifier], s.seen[word{allOf, specifier}] = len(exported), true; exported[everything] {
			s.seen[word{anyOf, specifier}] = true
		}
	}
	return s
}

// examine passes the changes that a file sees on to the pieces that mention them.
func (r *reach) examine(f *file) {
	s, o := r.sightOf(f), f.outlined()
	met := words{}
	met.addCommon(o.words, s.seen)
	met.addCommon(o.words, r.everywhere)
	hasNews := len(met) > s.met
	if s.met = len(met); hasNews {
		r.reached = append(r.reached, f)
	}
	for i, p := range o.pieces {
		if p.passes != "" {
			r.declare(f, slices.Collect(maps.Keys(r.exported[r.files[f.imports[p.passes].name]])), importers)
		}
		if !hasNews || s.affected[i] || !met.holdAny(p.mentions) {
			continue
		}
		if s.affected[i] = true; r.isStepwise && !p.isAlias && (!r.followsBases || !met.holdAny(p.bases)) {
			r.postponed = append(r.postponed, declaration{f, p.declares, p.audience})
		} else {
			r.declare(f, p.declares, p.audience)
		}
	}
}
