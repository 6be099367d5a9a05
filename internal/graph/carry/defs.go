package carry

import (
	"bytes"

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
	end, closed := c.endOf(head, func(n int32) bool { return d.Start < c.was[n] && c.was[n] < d.End })
	if !closed && c.murky[c.nextAfter(end)] {
		return doubted // it goes on in a string, or seems to
	}
	// Where indentation ends a body, lines can be added to one without touching its own.
	if shift := start - d.Start; (!closed || end == d.End+shift) && c.isShifted(d.Start, max(d.End, end-shift), shift) {
		d.Start, d.End = start, d.End+shift
		return intact
	}
	opened := bytes.HasSuffix(c.line(head), []byte("{"))
	if !closed && (opened || c.moved(d.End) > end) {
		return doubted
	}
	d.Start, d.End = start, end
	return edited
}

// isShifted reports whether some old lines are all still there, and the same number of lines further on.
func (c *carrier) isShifted(from, to, by int32) bool {
	for old := from; old <= to; old++ {
		if c.moved(old) != old+by {
			return false
		}
	}
	return true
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
	if head := c.find(d.Name, d.Start, d.Start, c.isNewCode); head > 0 {
		if end, _ := c.endOf(head, func(int32) bool { return false }); end == d.End {
			return edited
		}
	}
	if c.find(d.Name, 1, c.last(), c.isNewCode) > 0 {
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
