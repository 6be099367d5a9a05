package graphclient

import (
	"encoding/json"
	"fmt"
	"slices"
	"strconv"
	"strings"
)

// A cell is a table's value as text, whichever JSON type carried it.
type cell string

func (c *cell) UnmarshalJSON(data []byte) error {
	switch {
	case string(data) == "null":
		*c = ""
	case data[0] != '"':
		*c = cell(data)
	case !slices.Contains(data, '\\'):
		*c = cell(data[1 : len(data)-1])
	default:
		return json.Unmarshal(data, (*string)(c))
	}
	return nil
}

// A table is the server's compact listing: flat rows, or rows in groups that share
// a file and the start of a qualified name.
type table struct {
	Cols   []string
	Rows   [][]cell
	Groups []struct {
		Prefix string `json:"qn_prefix"`
		File   string
		Rows   [][]cell
	}
}

// A row is read by column name. A column that is absent reads as empty.
type row struct {
	cols         []string
	cells        []cell
	prefix, file string
}

func (t table) rows() ([]row, error) {
	var rows []row
	for _, cells := range t.Rows {
		rows = append(rows, row{cols: t.Cols, cells: cells})
	}
	for _, g := range t.Groups {
		for _, cells := range g.Rows {
			rows = append(rows, row{t.Cols, cells, g.Prefix, g.File})
		}
	}
	if len(rows) > 0 && !slices.Contains(t.Cols, "name") && !slices.Contains(t.Cols, "qn") {
		return nil, fmt.Errorf("unreadable reply: no name among the columns %q", t.Cols)
	}
	return rows, nil
}

func (r row) text(col string) string {
	if i := slices.Index(r.cols, col); i >= 0 && i < len(r.cells) {
		return string(r.cells[i])
	}
	return ""
}

func (r row) number(col string) (int, error) {
	text := r.text(col)
	if text == "" {
		return 0, nil
	}
	n, err := strconv.Atoi(text)
	if err != nil || n < 0 {
		return 0, fmt.Errorf("unreadable reply: column %s holds %.40q", col, text)
	}
	return n, nil
}

// names returns the short and the qualified name, either of which gives the other.
func (r row) names() (name, qualified string) {
	name, qualified = r.text("name"), r.text("qn")
	switch {
	case name == "":
		name = qualified[strings.LastIndexByte(qualified, '.')+1:]
	case qualified == "" && r.prefix != "":
		qualified = r.prefix + "." + name
	case qualified == "":
		qualified = name
	}
	return name, qualified
}
