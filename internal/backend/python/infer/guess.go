package infer

import (
	"slices"
	"strings"

	"graphside/internal/backend/python/bind"
	"graphside/internal/backend/python/modules"
	"graphside/internal/graph"
)

// Some readings of the code are possible, but nothing confirms them. They must not reach a sure
// answer, so a second Engine follows them. The first only notes that it has passed one by, and
// from then on the file's questions are put to both.

// follows reports whether this frame takes up a doubtful reading that it has come across.
func (f *frame) follows() bool {
	f.doubts = true
	return f.engine.lenient == nil
}

// answer returns a meaning, together with what the doubtful readings add to it.
func (r Reader) answer(question func(*frame) Meaning) Meaning {
	return r.widen(question(r.f.start()), question)
}

func (r Reader) widen(m Meaning, question func(*frame) Meaning) Meaning {
	if !r.f.doubts && !r.guesser.doubts {
		return m
	}
	wider := question(r.lenient.start())
	for _, t := range wider.Targets {
		t.Certainty = graph.Possible
		m.add(t)
	}
	m.Unresolved = m.Unresolved || wider.Unresolved && len(m.Targets) == 0 || wider.Vague && !m.Vague
	return m
}

// namesakes returns the modules to follow for an import that was not found. If it is not complete, there are more.
func (c *chase) namesakes(from *bind.File, dotted string) (found []modules.Module, complete bool) {
	if isDescribed(from) {
		return nil, true
	}
	found, complete = c.engine.set.Namesakes(c, from.Path, dotted)
	if len(found) == 0 && complete || !c.follows() {
		return nil, true
	}
	return found, complete
}

// guessMember adds what "from dotted import name" may bind.
func (c *chase) guessMember(file *bind.File, dotted, name string) {
	found, complete := c.namesakes(file, dotted)
	for _, m := range found {
		c.member(m, name)
	}
	if !complete {
		c.add(origin{})
	}
}

// guessModule adds what "import dotted" may bind, which is the first of its parts unless it is renamed.
func (c *chase) guessModule(file *bind.File, dotted string, renamed bool) {
	found, complete := c.namesakes(file, dotted)
	if first, _, nested := strings.Cut(dotted, "."); nested && !renamed {
		for i, m := range found {
			found[i] = m[:len(m)-len(dotted)+len(first)]
		}
		// The name leads to the outermost package, even if the rest is not in the project.
		outermost, all := c.namesakes(file, first)
		found, complete = slices.Concat(found, outermost), complete && (all || len(found) > 0)
	}
	for _, m := range found {
		c.add(origin{module: m})
	}
	if !complete {
		c.add(origin{})
	}
}

// isOnlyNamesake reports whether a module that lacks some member stands beside the library that it was guessed for.
func (f *frame) isOnlyNamesake(a *atom, m member, receiver union) bool {
	return f.engine.lenient == nil && a.kind == moduleKind && slices.Equal(m.origins, lost) &&
		slices.ContainsFunc(receiver, func(other *atom) bool { return other.kind == libraryKind })
}
