package block

import "slices"

// fit chooses what the budget holds. Most blocks have room for everything.
func (d *draft) fit() {
	if d.chooseAll(true); !d.fits(d.o.Budget) {
		d.chooseAll(false)
		d.chooseByWorth(d.o.Budget)
	}
	budget := max(d.o.Budget, d.o.QuoteBudget)
	if d.cutOff.quote != nil {
		d.try(&d.cutOff.quoted, budget)
	}
	for i := range d.rows {
		if r := &d.rows[i]; r.chosen && r.quote != nil && d.try(&r.quoted, budget) {
			d.grow(&d.used.chosen, len(d.used.items), budget)
		}
	}
}

// chooseAll takes all but the quotes and what goes with them, or nothing.
func (d *draft) chooseAll(on bool) {
	all := func(n int) int {
		if on {
			return n
		}
		return 0
	}
	for i := range d.rows {
		d.rows[i].chosen, d.rows[i].detailed = on, on
	}
	d.gaps, d.around.chosen, d.cutOff.chosen = all(min(len(d.f.Gaps), maxGaps)), all(len(d.around.items)), all(len(d.cutOff.items))
	if d.used.isSubject {
		d.used.chosen = all(len(d.used.items))
	}
}

// chooseByWorth takes in turn the exact name, the best row, the first gap, what is said of the best row,
// the definitions around the hits, the other rows and the other gaps.
func (d *draft) chooseByWorth(budget int) {
	pinned := slices.IndexFunc(d.rows, func(r row) bool { return r.pinned })
	ranked := len(d.rows) > 0 && d.try(&d.rows[max(pinned, 0)].chosen, budget) && d.try(&d.rows[0].chosen, budget)
	d.grow(&d.gaps, min(len(d.f.Gaps), 1), budget)
	if ranked {
		d.try(&d.rows[0].detailed, budget)
	}
	d.grow(&d.cutOff.chosen, len(d.cutOff.items), budget)
	d.grow(&d.around.chosen, min(len(d.around.items), 2), budget)
	for i := 1; ranked && i < len(d.rows); i++ {
		ranked = d.try(&d.rows[i].chosen, budget)
	}
	d.grow(&d.gaps, min(len(d.f.Gaps), maxGaps), budget)
	for i := range d.rows {
		d.try(&d.rows[i].detailed, budget)
	}
	d.grow(&d.around.chosen, len(d.around.items), budget)
	if d.used.isSubject {
		d.grow(&d.used.chosen, len(d.used.items), budget)
	}
}

// try makes one of the draft's choices, if the block then fits.
func (d *draft) try(choice *bool, budget int) bool {
	if !*choice {
		*choice = true
		*choice = d.fits(budget)
	}
	return *choice
}

// grow raises one of the draft's counts as far towards most as the block then fits.
func (d *draft) grow(count *int, most, budget int) {
	before := *count
	for *count = most; *count > before && !d.fits(budget); {
		*count--
	}
}

func (d *draft) fits(budget int) bool {
	b := d.block()
	return len(b.Text) <= budget && (d.o.Limit == 0 || b.Named <= d.o.Limit)
}
