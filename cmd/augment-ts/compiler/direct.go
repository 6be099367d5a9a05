package compiler

import (
	"slices"

	"github.com/microsoft/typescript-go/internal/ast"
)

// declareDirect declares the names whose uses an edit may break outright, and postpones the others
// that it has changed. The types whose members have changed are declared to owners.
func (r *reach) declareDirect(e edit, owners *reach) {
	for _, p := range e.changedPieces() {
		// The pieces of all a class's members change with its name.
		r.declare(e.after, slices.DeleteFunc(slices.Clone(p.declares), func(w word) bool { return w.space == member }), p.audience)
		r.postponed = append(r.postponed, declaration{e.after, p.declares, p.audience})
	}
	if e.before == nil || e.after == nil {
		return
	}
	changed := e.changedMembers()
	for _, m := range changed {
		isEarlier := func(other changedMember) bool { return !other.isNew && other.Name == m.Name && other.Owner == m.Owner }
		name := declaration{e.after, []word{{member, m.Name}}, allFiles}
		owner := declaration{e.after, namesOf(m.node.Parent, m.Owner), importers}
		if m.Local || ast.HasSyntacticModifier(m.node, ast.ModifierFlagsPrivate) {
			name.seenBy = ownFile
		}
		if e.after.isSeenByAll() {
			owner.seenBy = allFiles
		}
		switch {
		case slices.Contains(e.before.names, m.Owner) != slices.Contains(e.after.names, m.Owner):
			// The owner has come or gone as a whole, and its name is declared.
		case !m.isNew:
			r.declare(name.file, name.words, name.seenBy)
		case ast.IsTypeElement(m.node) && !m.Optional && !slices.ContainsFunc(changed, isEarlier):
			// The values of the type lack it.
			r.declare(owner.file, owner.words, owner.seenBy)
		}
		owners.declare(owner.file, owner.words, owner.seenBy)
		if r.postponed = append(r.postponed, name); name.seenBy != ownFile {
			r.postponed = append(r.postponed, owner)
		}
	}
}

// namesOf returns the words under which a declaration with some name is used.
func namesOf(n *ast.Node, name string) []word {
	if ast.HasSyntacticModifier(n, ast.ModifierFlagsDefault) {
		return []word{{plain, name}, {plain, "default"}}
	}
	return []word{{plain, name}}
}

// A changedMember is a member of a class, a type or an object that is on only one side of an edit.
type changedMember struct {
	Def
	node  *ast.Node
	isNew bool
}

func (e edit) changedMembers() (changed []changedMember) {
	type key struct {
		owner string
		sum   uint64
	}
	counts, members := map[key]int{}, map[key][]changedMember{}
	for side, f := range e.sides() {
		for n, index := range f.byNode {
			if d := f.defs[index]; (d.Label == Method || d.Label == Field) && !ast.IsFunctionExpressionOrArrowFunction(n) {
				k := key{d.Owner, sumOf(n, isHiddenBody, func(*ast.Node) {})}
				counts[k] += 2*side - 1
				members[k] = append(members[k], changedMember{d, n, side == 1})
			}
		}
	}
	for k, count := range counts {
		if count != 0 {
			changed = append(changed, members[k]...)
		}
	}
	return changed
}
