package evidence

import (
	"slices"

	"graphside/internal/backend/cbm/classes"
	"graphside/internal/backend/cbm/lex"
	"graphside/internal/graph"
)

// Java and C# are read by package classes. Its declarations become Defs, and the graph's edges fill in what it cannot tell.

// declare matches a file's declarations with the graph's nodes, and adds those that the graph lacks.
func (r *Reader) declare(file int32, text string) *classes.File {
	declared := r.classes.Declare(r.files[file], lex.Read(languageOf(r.files[file]).Dialect, text))
	nodes := slices.Clone(r.inFile[file])
	for _, decl := range declared.Decls {
		if !decl.HasName() {
			continue
		}
		i := slices.IndexFunc(nodes, func(id int32) bool {
			d := r.defs[id]
			sameKind := isType(d.Label) == isType(decl.Label) && graph.IsFunction(d.Label) == graph.IsFunction(decl.Label)
			return d.Name == decl.Name && sameKind && r.isDefinition(d) && d.Start <= decl.Line && decl.Line <= d.End
		})
		if i >= 0 {
			decl.ID = nodes[i]
			nodes = slices.Delete(nodes, i, i+1)
		} else {
			decl.ID = r.add(Def{Name: decl.Name, Owner: decl.Owner, Label: decl.Label, File: file, Start: decl.Start, End: decl.End})
			r.named[decl.Name] = append(r.named[decl.Name], decl.ID)
		}
		r.decls[decl.ID], r.private[decl.ID] = decl, decl.Private
	}
	return declared
}

func (w *weighing) weighTyped(reading Reading) {
	ls := lex.Read(w.lang.Dialect, reading.text)
	for _, u := range reading.declared.Uses(ls, func(name string) bool { return w.named[name] != nil }, w.hint) {
		w.takeUse(u)
	}
	for _, p := range w.skippedIn(reading.text, ls) {
		w.skipped[p] = true
	}
	// Where the lexer saw no such name, as in an interpolation, the graph's parser is believed.
	for name, edges := range w.claims {
		for _, e := range edges {
			if e.Type == Calls && w.skipped[place{w.named[name][0], e.Line}] {
				w.linkOverloads(Link{From: w.holderAt(e.Line, e.From), To: e.To, Line: e.Line, Kind: w.byGraph(e)})
			}
		}
	}
	loose := w.inStrings(w.file, ls)
	w.unresolved = append(w.unresolved, loose...)
	w.guessInterpolated(loose)
}

// hint returns the method that the graph has resolved a call to by its receiver's type.
func (w *weighing) hint(name string, first, line int32) (found *classes.Decl) {
	for _, e := range w.claims[name] {
		if e.Type == Calls && e.Typed && e.Confidence >= followed && e.Line == line && first == line {
			found = w.decls[e.To]
		}
	}
	return found
}

func (w *weighing) takeUse(u classes.Use) {
	from := w.topLevel(w.file)
	if u.From != nil {
		from = u.From.ID
	}
	for _, to := range u.Targets {
		l := Link{From: from, To: to.ID, Line: u.Line, As: u.Kind, Kind: sureCall, Virtual: u.Virtual && (u.Settled || u.Closed) && u.Via == "", Via: u.Via}
		if u.Via != "" || u.Closed && !u.Settled {
			l.Kind = possibleCall
		} else if !u.Settled {
			l.Kind = w.guess(u, to)
		}
		if u.Kind != graph.Call && l.Kind != 0 {
			l.Kind = l.Kind&^Call | Listed
		}
		w.links = append(w.links, l)
	}
	// Kotlin or another language beside this one may define the name.
	if !u.Settled && !u.Closed || len(u.Targets) == 0 && slices.ContainsFunc(w.named[u.Name], func(id int32) bool { return w.decls[id] == nil }) {
		w.unresolved = append(w.unresolved, graph.Mention{Name: w.defs[w.named[u.Name][0]].Name, Line: u.Line})
	}
}

// guess weighs one of the targets of a use that is not settled.
func (w *weighing) guess(u classes.Use, to *classes.Decl) Kind {
	isOverload := func(other *classes.Decl) bool {
		return other.Owner == to.Owner && w.defs[other.ID].File == w.defs[to.ID].File
	}
	claimed := slices.ContainsFunc(w.claims[u.Name], func(e Edge) bool {
		return e.Type == Calls && u.First <= e.Line && e.Line <= u.Line && e.Confidence >= confident && w.decls[e.To] != nil && isOverload(w.decls[e.To])
	})
	switch {
	case len(u.Targets) == 1 && !isStock(u.Name):
		return likelyCall
	case claimed, !isStock(u.Name) && !slices.ContainsFunc(u.Targets, func(other *classes.Decl) bool { return !isOverload(other) }):
		return possibleCall
	}
	return when(len(u.Targets) <= mostGuesses && isDistinctive(u.Name), possibleCall)
}

// holderAt returns the narrowest method around a line, since the graph may name a class or another overload.
func (w *weighing) holderAt(line, otherwise int32) int32 {
	best := otherwise
	for _, id := range w.inFile[w.file] {
		d, b := w.defs[id], w.defs[best]
		fits := graph.IsFunction(b.Label) && b.Start <= line && line <= b.End
		if graph.IsFunction(d.Label) && d.Start <= line && line <= d.End && (!fits || d.End-d.Start < b.End-b.Start) {
			best = id
		}
	}
	return best
}
