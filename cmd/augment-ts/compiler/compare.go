package compiler

// compare declares what an edit has added, removed or altered.
func (r *reach) compare(e edit) {
	for _, p := range e.changedPieces() {
		r.declare(e.after, p.declares, p.audience)
	}
	r.compareDefs(e)
}

// changedPieces returns the pieces that are on only one side of an edit.
func (e edit) changedPieces() (changed []piece) {
	sums := map[uint64]int{}
	for side, f := range e.sides() {
		for _, p := range f.outlined().pieces {
			sums[p.sum+uint64(p.audience)] += 2*side - 1
		}
	}
	for _, f := range e.sides() {
		for _, p := range f.outline.pieces {
			if sums[p.sum+uint64(p.audience)] != 0 {
				changed = append(changed, p)
			}
		}
	}
	return changed
}

// compareDefs declares the names whose references lead to other IDs now, though their types may be the same.
func (r *reach) compareDefs(e edit) {
	namesakes, declaring := map[[2]string][2]string{}, (*file)(nil)
	for side, f := range e.sides() {
		declaring = r.files[declarationsOf(f.name)]
		for _, d := range f.defs {
			labels := namesakes[[2]string{d.Owner, d.Name}]
			labels[side] += string(rune(d.Label))
			namesakes[[2]string{d.Owner, d.Name}] = labels
		}
	}
	for name, labels := range namesakes {
		if labels[0] == labels[1] {
			continue
		}
		spellings := []word{{plain, name[1]}, {member, name[1]}}
		// Namesakes are told apart by their order.
		if labels[0] != "" && labels[1] != "" {
			r.declare(e.after, spellings, importers)
		}
		if declaring != nil && declaring.origin == fromTree {
			r.declare(declaring, spellings, importers)
		}
	}
}
