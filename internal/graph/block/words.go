package block

import (
	"strconv"
	"strings"

	"graphside/internal/base/plain"
	"graphside/internal/graph"
)

// No string from a repository or a server gets more bytes than these.
const (
	maxName   = 80
	maxPath   = 160
	maxDetail = 100
	maxWord   = 24
)

// doubt marks a reference that is not sure, or that is an implementation.
func doubt(sure bool, via, kind string) string {
	var marks []string
	if !sure {
		marks = append(marks, "unsure")
	}
	if via != "" {
		marks = append(marks, "via "+plain.Cut(via, maxName/2))
	}
	if kind == graph.Implements.String() {
		marks = append(marks, kind)
	}
	if marks == nil {
		return ""
	}
	return " (" + strings.Join(marks, ", ") + ")"
}

// name puts quotes around a name that could pass for another kind of line, as a key of an object may.
func name(owner, name string) string {
	text := plain.Cut(name, maxName)
	if owner != "" {
		text = plain.Cut(owner, maxName/2) + "." + text
	}
	if strings.HasPrefix(text, quoteMark) || strings.Contains(text, " ") {
		return `"` + text + `"`
	}
	return text
}

// place leaves out the lines of a stale file, which may have moved.
func (o Options) place(file string, start, end int, stale bool) string {
	own := stale && o.Edited != nil && o.Edited(file)
	file = plain.Cut(o.Paths.shown(file), maxPath)
	switch {
	case own:
		return file + " (place unsure)"
	case stale:
		return file + " (stale)"
	case start <= 0:
		return file
	}
	return file + ":" + span(start, end)
}

func span(start, end int) string {
	if end <= start {
		return strconv.Itoa(start)
	}
	return strconv.Itoa(start) + "-" + strconv.Itoa(end)
}

// absolute returns options that write a fact the same way wherever the agent works, as a key needs.
func (o Options) absolute() Options { return Options{Paths: Paths{root: o.Known.Root}} }
