package main

import (
	"regexp"
	"slices"
	"strconv"
	"strings"
)

// A row is a definition that a block names with its place, on a line of its own or in a list.
type row struct {
	name string
	span
	// hasMore says that hits, callers or source follow it.
	hasMore bool
}

var (
	placed    = regexp.MustCompile(`([\w$]+) +(?:[a-z]+  )?([^\s:]*):(\d+)(?:-(\d+))?`)
	addsToRow = regexp.MustCompile(`^(\||  (meant at|(also )?called by|lines) )`)
)

// rowsOf reads a block. Its indented lines and its gaps name no rows.
func rowsOf(block string) (rows []row) {
	for line := range strings.Lines(block) {
		if len(rows) > 0 && addsToRow.MatchString(line) {
			rows[len(rows)-1].hasMore = true
		}
		if strings.HasPrefix(line, "|") || strings.HasPrefix(line, " ") || strings.HasPrefix(line, "gap: ") {
			continue
		}
		for _, m := range placed.FindAllStringSubmatch(line, -1) {
			r := row{name: m[1], span: span{file: m[2]}}
			r.from, _ = strconv.Atoi(m[3])
			r.to, _ = strconv.Atoi(m[4])
			if r.to = max(r.to, r.from); r.file == "" && len(rows) > 0 {
				r.file = rows[len(rows)-1].file
			}
			rows = append(rows, r)
		}
	}
	return rows
}

// locates reports whether the row has the line of a definition, or of a decorator just above it.
func (r row) locates(c *checkout) bool {
	return slices.ContainsFunc(c.defined[r.name], func(line int) bool { return r.from <= line && line <= r.from+2 })
}

// isShownIn reports whether an output holds the line that declares the row's definition.
func (r row) isShownIn(output string, c *checkout) bool {
	// The agent may work above the repository.
	file := strings.TrimPrefix(r.file, "repo/")
	for _, line := range c.between(file, r.from, r.to) {
		if strings.Contains(line, r.name) && !strings.HasPrefix(strings.TrimSpace(line), "@") {
			return strings.Contains(output, strings.TrimSpace(line))
		}
	}
	return false
}
