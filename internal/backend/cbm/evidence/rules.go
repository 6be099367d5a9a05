package evidence

// The graph's confidence in a call, in percent.
const (
	// doubted is that below which it found no import that leads to the target.
	doubted = 50
	// confident is that from which it resolved the call by more than its name.
	confident = 85
	// followed is that from which it followed an import or a type.
	followed = 90
)

// byBoth weighs a mention that the source leaves open with the graph's edge for it.
// alone says that the mention's form allows no other definition.
func (w *weighing) byBoth(m mention, e Edge, alone bool) Kind {
	to, owner := w.defs[e.To], m.owner.Value()
	near, distinctive := w.near[to.File], isDistinctive(to.Name)
	// Only the type of its receiver can settle a member, unless it is a module's.
	dotted := m.form == member && (to.isMethod() || !w.lang.showsScope())

	switch {
	case w.isAbstract(owner) && to.Owner != owner:
		return possibleCall
	case w.isResolved(m, e, dotted, alone):
		return sureCall
	case m.form == imported && w.lang.imports && e.Type == Calls && e.Confidence < doubted && (alone || !near):
		return possibleCall
	case isType(to.Label):
		return when(alone || near || w.isSibling(to) || m.form == imported, likelyCall)
	case !dotted && w.lang.showsScope():
		return likelyCall
	case !m.call:
		return when(e.Type == Reference || alone && distinctive && (near || !dotted), use)
	case alone && distinctive && !dotted:
		return sureCall
	case isStock(to.Name):
		return when(near && (w.lang.packages || e.Typed), possibleCall)
	case alone && (near || !dotted || distinctive):
		return likelyCall
	}
	return when(near || !dotted || distinctive || w.lang.showsScope(), possibleCall)
}

// isResolved says that the graph bound a mention by more than its name.
func (w *weighing) isResolved(m mention, e Edge, dotted, alone bool) bool {
	switch {
	case e.Type != Calls || e.Confidence < confident:
		return false
	case w.lang.packages && !alone:
		return false // The graph tells Go's methods apart only by package.
	case dotted:
		return e.Typed && e.Confidence >= followed && e.isAt(m)
	case m.form == member:
		return e.Typed || e.Confidence > followed
	}
	// An import binds a name in the whole file, so that an edge from any line speaks for it.
	return e.isAt(m) || w.lang.showsScope()
}

// byName weighs a mention that the graph has no edge for, and that can mean only one definition.
func (w *weighing) byName(m mention, to Def) Kind {
	switch {
	case m.form == imported, !to.isMethod() && isModuleOf(m.module.Value(), w.files[to.File]):
		return likelyCall
	case m.form != member || isStock(to.Name):
		return 0
	case w.near[to.File] && (m.call && w.lang.packages || w.lang.imports):
		return likelyCall
	}
	return when(isDistinctive(to.Name) || w.lang.showsScope(), possibleCall)
}

// byGraph weighs an edge from a file whose source cannot be consulted.
func (r *Reader) byGraph(e Edge) Kind {
	to := r.defs[e.To]
	alone, local := r.rivals(to) == 1, r.defs[e.From].File == to.File
	switch {
	case e.Type == Calls && e.Confidence >= confident && (e.Typed || to.Label != "Method" || alone && !isStock(to.Name)):
		return sureCall
	case e.Type == Calls && (to.Label == "Method" && isStock(to.Name)):
		return when(local, possibleCall)
	case e.Type == Calls:
		return possibleCall | when(alone, Counts)
	case e.Type == Reference || isType(to.Label):
		return use
	case to.Label == "Function":
		return 0
	}
	return when(local && !isStock(to.Name) || to.Label == "Variable" && alone && isDistinctive(to.Name), use)
}

// rivals counts the definitions that have d's name in d's language, d included.
func (r *Reader) rivals(d Def) int {
	n, family := 0, familyOf(r.files[d.File])
	for _, id := range r.named[d.Name] {
		if familyOf(r.files[r.defs[id].File]) == family {
			if n++; n > 1 {
				break
			}
		}
	}
	return n
}

func when(ok bool, k Kind) Kind {
	if ok {
		return k
	}
	return 0
}
