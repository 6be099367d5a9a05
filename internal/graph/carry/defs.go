package carry

import (
	"slices"

	"graphside/internal/graph"
)

// A fate is what has become of a definition.
type fate uint8

const (
	gone fate = iota
	// doubted is for one whose name is still there, though the text does not show where it is defined.
	doubted
	// intact is for one whose lines have at most shifted, and edited for one whose place is known.
	intact
	edited
)

// place gives a definition its present lines.
func (c *carrier) place(d *graph.Def) fate {
	switch {
	case d.Unlisted:
		d.Start, d.End = 1, c.last()
		return edited
	case c.blind:
		return c.confirm(d)
	}
	head := c.headOf(d)
	if head == 0 {
		if c.find(d.Name, 1, c.last(), func(n int32) bool { return c.isNewCode(n) || c.shut[n] }) > 0 {
			return doubted
		}
		return gone
	}
	c.bound[graph.Mention{Name: d.Name, Line: head}] = true
	start := c.moved(d.Start)
	if start == 0 || start > head {
		start = head
	}
	end := c.endOf(head, func(n int32) bool { return d.Start < c.was[n] && c.was[n] < d.End })
	same := true
	for old := d.Start; old <= d.End && same; old++ {
		same = c.moved(old) == start+old-d.Start
	}
	// Where indentation ends a body, lines can be added to one without touching its own.
	if shifted := start + d.End - d.Start; same && c.isOld(shifted+1, end) {
		d.Start, d.End = start, shifted
		return intact
	}
	d.Start, d.End = start, end
	return edited
}

func (c *carrier) isOld(from, to int32) bool {
	return from > to || !slices.Contains(c.was[from:to+1], 0)
}

// headOf returns the present line with a definition's name, or 0. That is its old line, or else
// the one new line that stands in its place and reads the same up to the name.
func (c *carrier) headOf(d *graph.Def) (head int32) {
	if d.Head == 0 {
		return c.moved(d.Start)
	}
	for old := d.Start; old <= max(d.End, d.Start); old++ {
		if n := c.moved(old); n > 0 && graph.HeadOf(c.line(n), d.Name) == d.Head {
			return n
		}
	}
	from, to := int32(1), c.last()
	for old := d.Start - 1; old > 0 && from == 1; old-- {
		from = c.moved(old) + 1
	}
	for old := d.End + 1; int(old) < len(c.now); old++ {
		if n := c.moved(old); n >= from {
			to = n
			break
		}
	}
	for n := from; n <= to; n++ {
		if c.isNewCode(n) && graph.HeadOf(c.line(n), d.Name) == d.Head {
			if head != 0 || c.bound[graph.Mention{Name: d.Name, Line: n}] {
				return 0
			}
			head = n
		}
	}
	return head
}

// confirm is for a file whose old text is not known. A definition holds if its name and its end are where they were.
func (c *carrier) confirm(d *graph.Def) fate {
	head := c.find(d.Name, d.Start, d.Start, c.isNewCode)
	switch {
	case head > 0 && c.endOf(head, func(int32) bool { return false }) == d.End:
		return edited
	case c.find(d.Name, 1, c.last(), c.isNewCode) > 0:
		return doubted
	}
	return gone
}

// doubtStrays doubts the members that no longer lie in the definition that owned them.
func doubtStrays(old, now []graph.Def, fates []fate) {
	holds := func(outer, inner *graph.Def) bool { return outer.Start <= inner.Start && inner.Start <= outer.End }
	byName := map[string][]int{}
	for i, d := range old {
		if !d.Unlisted {
			byName[d.Name] = append(byName[d.Name], i)
		}
	}
	for member := range old {
		for _, owner := range byName[old[member].Owner] {
			if fates[member] >= intact && holds(&old[owner], &old[member]) && (fates[owner] < intact || !holds(&now[owner], &now[member])) {
				fates[member] = doubted
			}
		}
	}
}
