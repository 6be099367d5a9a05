package powershell

import (
	"strconv"
	"strings"
)

func (p *pipeline) selectObject(st stage) bool {
	a, ok := bind(st)
	isRead := p.flow == fileLines
	if !ok || p.flow == wholeFile {
		return false
	}
	if a.has("property", "expandproperty") {
		property, _ := a.first("property", "expandproperty").value()
		p.project(property)
	}
	if a.has("unique") {
		p.Opaque = p.Opaque || p.flow == programText
	}
	filter, ok := lineFilter(a)
	if filter != nil {
		p.add(filter...)
	}
	return ok && (!isRead || !a.has("property", "expandproperty", "unique"))
}

// lineFilter returns the command that keeps the same items as Select-Object, or nil if that keeps all.
func lineFilter(a arguments) ([]string, bool) {
	between := func(from, to int) []string {
		return []string{"sed", "-n", strconv.Itoa(from) + "," + strconv.Itoa(to) + "p"}
	}
	first, hasFirst := a.count("first")
	skip, hasSkip := a.count("skip")
	last, hasLast := a.count("last")
	switch {
	case a.has("index"):
		low, high, ranged := strings.Cut(strings.Trim(a["index"].source, "()"), "..")
		from, hasFrom := number(low)
		to, hasTo := number(high)
		if !ranged {
			to, hasTo = from, true
		}
		return between(from+1, to+1), hasFrom && hasTo && from <= to
	case hasFirst != a.has("first") || hasSkip != a.has("skip") || hasLast != a.has("last") || hasLast && (hasFirst || hasSkip):
		return nil, false
	case hasLast:
		return []string{"tail", "-n", strconv.Itoa(last)}, true
	case hasFirst && skip > 0:
		return between(skip+1, skip+first), first > 0
	case hasFirst:
		return []string{"head", "-n", strconv.Itoa(first)}, true
	case skip > 0:
		return []string{"tail", "-n", "+" + strconv.Itoa(skip+1)}, true
	}
	return nil, true
}
