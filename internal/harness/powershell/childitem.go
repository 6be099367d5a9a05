package powershell

import (
	"path"
	"slices"
	"strings"

	"graphside/internal/harness/shell/hits"
	"graphside/internal/harness/shell/scope"
	"graphside/internal/lookup"
)

// A layout is how a listing is printed.
type layout uint8

const (
	tables layout = iota // one for each directory
	names                // relative to the listed directory
	fullNames
)

// A listing is what it takes to read the output of Get-ChildItem.
type listing struct {
	layout layout
	root   string
	// filesOnly says that no name is a directory's.
	filesOnly bool
	// browses says that it shows one directory as it is, which is no search for files.
	browses bool
}

func (p *pipeline) list(st stage) bool {
	a, ok := p.bind(st)
	places, known := a.places()
	if !ok || !known || len(a["filter"].values) > 1 {
		return false
	}
	if places == nil {
		places = []place{{".", true}}
	}
	recurses := a.has("recurse", "depth")
	p.listing = &listing{root: places[0].path, filesOnly: a.has("file"), browses: !recurses && !a.has("filter")}
	p.Source.Kind, p.Parse, p.flow, p.Narrowed = lookup.Glob, p.listing.parse, fileObjects, a.has("depth")
	filter, _ := a["filter"].value()
	if strings.ContainsAny(filter, `/\`) {
		return false
	}
	for _, place := range places {
		// Without recursion, -Include is tried only on what a wildcard has found.
		if a.has("include") && !recurses && place.literal {
			return false
		}
		p.listing.browses = p.listing.browses && place.literal
		p.Source.Paths = append(p.Source.Paths, p.patternBelow(place, filter, recurses))
	}
	p.include(a["include"].values)
	p.exclude(a["exclude"].values)
	if a.has("name") {
		p.listing.layout, p.flow = names, finalText
		p.Opaque = len(places) > 1 || !places[0].literal || hits.HasExtension(places[0].path)
	}
	return true
}

// patternBelow returns the pattern for the files that are listed for one path.
func (p *pipeline) patternBelow(at place, filter string, recurses bool) string {
	dir, name := at.pattern(), "*"
	if leaf := path.Base(at.path); !at.literal && isWild(leaf) || hits.HasExtension(leaf) && leaf[0] != '.' {
		// The last part of the path names files. With recursion, they are looked for at any depth.
		dir, name = path.Dir(dir), path.Base(dir)
		p.Narrowed = p.Narrowed || at.literal && (recurses || filter != "") // it may be a directory after all
		if !at.literal {
			name = namePattern(leaf)
		}
	}
	if filter != "" && name == "*" {
		name = namePattern(filter)
	} else if filter != "" {
		p.Narrowed = true
	}
	if recurses {
		return path.Join(dir, "**", name)
	}
	return path.Join(dir, name)
}

// exclude drops the files whose own names match. A scope would drop a directory of that name too.
func (p *pipeline) exclude(names []string) {
	for _, name := range names {
		if strings.HasPrefix(name, "*") && hits.HasExtension(name) && !strings.ContainsAny(name, `/\`) {
			p.Source.Exclude = append(p.Source.Exclude, namePattern(name))
		} else {
			p.Narrowed = true
		}
	}
}

// include keeps only the files whose names match one of these.
func (p *pipeline) include(names []string) {
	if names == nil {
		return
	}
	if p.Source.Include != nil || slices.ContainsFunc(names, func(name string) bool { return strings.ContainsAny(name, `/\`) }) {
		p.Narrowed = true
		return
	}
	for _, name := range names {
		p.Source.Include = append(p.Source.Include, namePattern(name))
	}
}

// namePattern returns the pattern for a wildcard on a file's name, which ignores case. An
// extension in lower case is left as it is, since source files spell theirs so.
func namePattern(name string) string {
	pattern := wildcard(name)
	stem := len(pattern)
	if dot := strings.LastIndexByte(pattern, '.'); dot >= 0 && pattern[dot:] == strings.ToLower(pattern[dot:]) {
		stem = dot
	}
	return scope.Fold(pattern[:stem]) + pattern[stem:]
}

func (l *listing) parse(_ lookup.Lookup, text string) *lookup.Result {
	if strings.TrimSpace(text) == "" {
		return hits.List(nil).Result(true)
	}
	if l.layout == tables {
		return tabled(text).Result(false)
	}
	var list hits.List
	for line := range hits.Lines(text) {
		file := scope.Backslashed.Slashed(strings.TrimRight(line, " "))
		switch {
		case hits.IsNote(file) || isShortened(file) || !l.filesOnly && !hits.HasExtension(file):
		case l.layout == names && file[0] != ' ':
			list.Add(path.Join(l.root, file), 0, "")
		case l.layout == fullNames && (file[0] == '/' || scope.HasDrive(file)):
			list.Add(file, 0, "")
		}
	}
	return list.Result(false)
}

func isShortened(cell string) bool {
	return strings.Contains(cell, "…") || strings.HasSuffix(cell, "...")
}

// tabled returns the files in tables whose last column is the name, each below the line that names its directory.
func tabled(text string) (list hits.List) {
	dir, column := "", 0
	afterHeading, afterFile := false, false
	for line := range hits.Lines(text) {
		heading, isHeading := strings.CutPrefix(strings.TrimLeft(line, " "), "Directory: ")
		cells := []rune(strings.TrimRight(line, " "))
		wraps, added := strings.HasPrefix(line, " ") && len(cells) > 0, false
		switch {
		case isHeading:
			dir, column = scope.Backslashed.Slashed(strings.TrimRight(heading, " ")), 0
		case wraps && afterFile:
			list = list[:len(list)-1]
		case afterHeading && len(cells) > 0, wraps && column == 0:
			dir = ""
		case strings.HasPrefix(line, "--") && strings.Trim(line, "- ") == "":
			column = strings.LastIndexByte(string(cells), ' ') + 1
		case dir != "" && column > 0 && len(cells) > column && cells[0] == '-' && cells[column-1] == ' ' && !isShortened(line):
			added = list.Add(path.Join(dir, string(cells[column:])), 0, "")
		}
		afterHeading, afterFile = isHeading, added
	}
	return list
}
