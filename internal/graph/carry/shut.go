package carry

import "bytes"

// An encloser is a pair of marks around a comment or a string of several lines.
type encloser struct{ open, close string }

var enclosers = []encloser{{"/*", "*/"}, {`"""`, `"""`}, {"'''", "'''"}, {"`", "`"}, {"=begin", "=end"}, {"#if 0", "#endif"}}

// opensAt returns where a trimmed line leaves the encloser open, or -1.
func (e encloser) opensAt(line []byte) int {
	at := bytes.LastIndex(line, []byte(e.open))
	switch {
	case at < 0:
	case e.open == e.close:
		quoted := bytes.Count(line, []byte(`'`+e.open+`'`)) + bytes.Count(line, []byte(`"`+e.open+`"`))
		if (bytes.Count(line, []byte(e.open))-quoted)%2 == 1 && !isComment(line) {
			return at
		}
	case bytes.Contains(line[at+len(e.open):], []byte(e.close)):
	// After most other bytes, /* is part of a glob.
	case at == 0, e.open == "/*" && bytes.ContainsAny(line[at-1:at], " \t{(;"):
		return at
	}
	return -1
}

// findShut takes back the matches of lines that are the same as before, and yet no longer code.
func (t *text) findShut() {
	var closer []byte
	var isNew, isMurky bool
	for n := int32(1); n <= t.last(); n++ {
		line := bytes.TrimSpace(t.line(n))
		if closer != nil {
			if isNew {
				t.shut[n], t.murky[n] = true, isMurky
				t.now[t.was[n]], t.was[n] = 0, 0
			}
			if bytes.Contains(line, closer) {
				closer = nil
			}
			continue
		}
		first := len(line)
		for _, e := range enclosers {
			if at := e.opensAt(line); 0 <= at && at < first {
				first, closer, isNew, isMurky = at, []byte(e.close), t.was[n] == 0, at > 0 || e.open == "`"
			}
		}
	}
}
