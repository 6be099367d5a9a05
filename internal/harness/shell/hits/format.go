package hits

import (
	"slices"
	"strconv"
	"strings"

	"graphside/internal/harness/shell/scope"
	"graphside/internal/lookup"
)

// A Mode is what a tool prints for each match.
type Mode uint8

// The output modes of grep and similar tools.
const (
	Matches Mode = iota
	Files
	Counts
)

// Naming says whether lines start with their file's name.
type Naming uint8

// Tools leave the name out when they search one file, which only the output can show.
const (
	Detect Naming = iota
	Named
	Unnamed
)

// A Format is the layout of a grep-like output, as the tool's options set it.
type Format struct {
	Mode   Mode
	Naming Naming
	// Style is how the output spells paths.
	Style scope.Style
	// Operands are the patterns of the searched paths.
	Operands []string
	// Numbered lines have a line number, and Column ones a column after it.
	Numbered, Column bool
	// Context lines stand between the matches.
	Context bool
	// Partial text is not the line as it is in the file.
	Partial bool
	// Width, unless it is zero, is the column at which the lines were cut off.
	Width int
	// Null says that a NUL ends each file name.
	Null bool
	// Scattered lines may stand next to each other without being neighbours in their file.
	Scattered bool
	// Origin is where the line numbers start, if the tool read a part of a file from a pipe.
	Origin Origin
	// Gutter says that nl or cat -n had put a number before each line, counted from GutterOrigin.
	Gutter       bool
	GutterOrigin Origin
}

// An Origin says how the numbers that a tool prints relate to the lines of a file.
type Origin struct {
	Skipped int
	Unknown bool
}

// line returns the line that the printed number n stands for, or zero.
func (o Origin) line(n int) int {
	if o.Unknown || n == 0 {
		return 0
	}
	return max(n+o.Skipped, 0)
}

// Parse returns the hits in output, which has none if it is blank.
// The result is nil if the output cannot be read in this format.
func (f Format) Parse(output string) *lookup.Result {
	return f.ParseSearch(lookup.Lookup{}, output)
}

// ParseSearch is Parse for an output in which only the search's patterns may tell a match
// from its context.
func (f Format) ParseSearch(search lookup.Lookup, output string) *lookup.Result {
	text := Plain(output)
	if f.Null && f.Mode == Files {
		text = strings.ReplaceAll(text, "\x00", "\n")
	} else if f.Null {
		text = strings.ReplaceAll(text, "\x00", ":")
	}
	if strings.TrimSpace(text) == "" {
		return List(nil).Result(true)
	}
	p := newParser(f)
	if f.Mode == Matches && !f.Context { // nearly every line is a hit
		p.found.List = make(List, 0, min(strings.Count(text, "\n")+1, Max))
	}
	switch {
	case f.Mode == Files:
		return f.files(text).Result(false)
	case f.Mode == Counts:
		list, understood := f.counts(text)
		return list.Result(understood)
	case f.Null && f.Context:
		return nil
	case f.Naming != Unnamed && f.hasHeadings(text): // on a terminal, rg and ag print headings by default
		p.Numbered = true
		p.underHeadings(text)
	case f.Naming == Named || f.Naming == Detect && f.hasNames(text):
		p.named(text)
	case f.Context && !f.Numbered:
		if p.matches = Matcher(search); p.matches != nil {
			p.unnamed(text)
		}
	default:
		p.unnamed(text)
	}
	return p.found.Result(false)
}

// ParseShared returns the lines that match the search, in an output that other commands wrote
// to as well. Lines that name no file count only if unnamed is set. ok is false if the patterns
// cannot be matched here.
func (f Format) ParseShared(search lookup.Lookup, text string, unnamed bool) (list List, ok bool) {
	f.Scattered = true
	p := newParser(f)
	if p.shared, p.matches = true, Matcher(search); p.matches == nil {
		return nil, false
	}
	if f.Naming != Unnamed {
		p.named(text)
	}
	if unnamed && len(p.found.List) == 0 && f.Naming != Named && len(f.Operands) > 0 {
		p.unnamed(text)
	}
	return withoutRepeats(p.found.List), true
}

// withoutRepeats keeps one of the copies of a line that several searches printed.
func withoutRepeats(list List) List {
	if len(list) < 2 {
		return list
	}
	seen := make(map[lookup.Hit]bool, len(list))
	return slices.DeleteFunc(list, func(hit lookup.Hit) bool {
		hit.Before, hit.After = 0, 0
		repeated := seen[hit]
		seen[hit] = true
		return repeated
	})
}

func (f Format) files(text string) (list List) {
	previous := ""
	for line := range Lines(text) {
		if line = f.Style.Slashed(line); IsNote(line) || strings.HasSuffix(line, "/") {
			continue
		}
		// find lists a directory just before what is in it.
		if rest, ok := strings.CutPrefix(line, previous); ok && previous != "" && strings.HasPrefix(rest, "/") {
			list = list[:len(list)-1]
		}
		if previous = line; !list.Add(line, 0, "") {
			break
		}
	}
	return list
}

func (f Format) counts(text string) (list List, understood bool) {
	for line := range Lines(text) {
		colon := strings.LastIndexByte(line, ':')
		n, err := strconv.Atoi(line[colon+1:])
		if err != nil {
			continue
		}
		understood = true
		if n > 0 && !list.Add(f.Style.Slashed(line[:max(colon, 0)]), 0, "") {
			break
		}
	}
	return list, understood
}
