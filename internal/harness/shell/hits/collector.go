package hits

// A Collector is given the lines of a result in order, and counts the context next to each hit.
type Collector struct {
	List
	// scattered says that only their numbers can show two lines to be neighbours.
	scattered bool

	// The last line, unless there was a gap after it.
	file     string
	line     int
	unbroken bool
	// afterHit says that the lines since the last hit are neighbours. If not, before counts
	// those that the next hit may have.
	afterHit bool
	before   int
}

// Hit records a matched line and reports whether there is room for another.
func (c *Collector) Hit(file string, line int, text string) bool {
	if len(c.List) >= Max {
		return false
	}
	sameFile := c.afterHit && file == c.file
	c.moveTo(file, line)
	if sameFile {
		c.Add("", line, text)
		c.List[len(c.List)-1].File = c.List[len(c.List)-2].File // which is clean already
	} else {
		c.Add(file, line, text)
	}
	c.List[len(c.List)-1].Before = c.before
	c.afterHit, c.before = true, 0
	return len(c.List) < Max
}

// Context records a line that is shown but did not match. Its number is zero if it is unknown.
func (c *Collector) Context(file string, line int, text string) {
	switch c.moveTo(file, line); {
	case isCut(text):
		c.Gap()
	case c.afterHit:
		c.List[len(c.List)-1].After++
	default:
		c.before++
	}
}

// Gap records that lines may have been left out here.
func (c *Collector) Gap() { c.unbroken = false }

func (c *Collector) moveTo(file string, line int) {
	follows := line == 0 && !c.scattered || c.line > 0 && line == c.line+1
	if !follows || !c.unbroken || file != c.file {
		c.afterHit, c.before = false, 0
	}
	c.file, c.line, c.unbroken = file, line, true
}
