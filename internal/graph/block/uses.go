package block

import (
	"cmp"
	"maps"
	"slices"
	"strconv"
	"strings"

	"graphside/internal/base/config"
	"graphside/internal/base/plain"
	"graphside/internal/graph"
	"graphside/internal/graph/answer"
)

// WriteCallers renders the callers that answer.FindUses found, by hop, or up to limit candidates for an ambiguous name.
func WriteCallers(f answer.Findings, o Options, limit int) Block {
	var sections []section
	called, vias := map[graph.Place]bool{}, map[graph.Place]string{}
	for _, r := range f.References {
		vias[r.Place] = cmp.Or(vias[r.Place], r.Via)
	}
	for _, s := range f.Symbols {
		of := ""
		if len(f.Symbols) > 1 {
			of = " to " + o.place(s.File, s.Start, s.End, s.Stale)
		}
		for i, c := range s.Callers {
			if i == 0 || c.Hop != s.Callers[i-1].Hop {
				sections = append(sections, section{title: "\nhop " + strconv.Itoa(c.Hop) + of})
			}
			last := &sections[len(sections)-1]
			last.rows = append(last.rows, o.callerRows(c, vias)...)
			for _, line := range append(c.Lines, c.Line) {
				called[graph.Place{File: c.File, Line: line}] = true
			}
		}
	}
	note := ""
	if len(sections) == 0 {
		note = "\nno call is recorded, which does not show that there is none"
	}
	if others := slices.DeleteFunc(slices.Clone(f.References), func(r graph.Reference) bool { return called[r.Place] }); len(others) > 0 {
		note += "\naugment refs lists " + count(len(others), "other reference") + ", such as an import or an override"
	}
	return writeUses(f, o, limit, "callers", note, sections)
}

// callerRows gives the unsure sites of a sure caller rows of their own.
func (o Options) callerRows(c graph.Caller, vias map[graph.Place]string) []entry {
	before, byVia := name(c.Owner, c.Name)+" ", map[string][]int{}
	sure := slices.DeleteFunc(slices.Clone(c.Lines), func(line int) bool { return slices.Contains(c.UnsureLines, line) })
	rows := o.entries(before, c.File, sure, c.Stale, doubt(c.Sure, c.Via, c.Kind))
	for _, line := range c.UnsureLines {
		via := vias[graph.Place{File: c.File, Line: line}]
		byVia[via] = append(byVia[via], line)
	}
	for _, via := range slices.Sorted(maps.Keys(byVia)) {
		rows = append(rows, o.entries(before, c.File, byVia[via], c.Stale, doubt(false, via, ""))...)
	}
	return rows
}

// WriteReferences renders the references that answer.FindUses found, by kind and file, or up to limit candidates.
func WriteReferences(f answer.Findings, o Options, limit int) Block {
	sections := []section{{title: "\ncalls"}, {title: "\nother uses"}, {title: "\nimplementations and overrides"}, {title: "\nimports and exports"}}
	byKind := map[string]int{graph.Value.String(): 1, graph.Type.String(): 1, graph.Decorator.String(): 1, graph.Implements.String(): 2, graph.Import.String(): 3, graph.Export.String(): 3}
	files := 0
	for rest := f.References; len(rest) > 0; files++ {
		file := rest[0].File
		var groups [][]graph.Reference
		for ; len(rest) > 0 && rest[0].File == file; rest = rest[1:] {
			r := rest[0]
			i := slices.IndexFunc(groups, func(g []graph.Reference) bool {
				return byKind[g[0].Kind] == byKind[r.Kind] && g[0].Sure == r.Sure && g[0].Via == r.Via && g[0].Stale == r.Stale
			})
			if i < 0 {
				i, groups = len(groups), append(groups, nil)
			}
			groups[i] = append(groups[i], r)
		}
		for _, group := range groups {
			into := &sections[byKind[group[0].Kind]]
			for some := range slices.Chunk(group, linesPerRow) {
				into.rows = append(into.rows, o.referenceRow(some)...)
			}
		}
	}
	note := "\n" + count(len(f.References), "reference") + " in " + count(files, "file")
	if files == 0 {
		note = "\nno reference is recorded, which does not show that there is none"
	}
	return writeUses(f, o, limit, "references", note, sections)
}

// referenceRow names the first few definitions that hold some references of one file.
func (o Options) referenceRow(refs []graph.Reference) []entry {
	const mostNamed = 3
	var lines []int
	var holders []string
	for _, r := range refs {
		if r.Line > 0 {
			lines = append(lines, r.Line)
		}
		if holder := name(r.Owner, r.Name); !strings.HasSuffix("/"+r.File, "/"+r.Name) && !slices.Contains(holders, holder) {
			holders = append(holders, holder)
		}
	}
	after := ""
	if len(holders) > 0 {
		after = " in " + strings.Join(holders[:min(len(holders), mostNamed)], ", ")
	}
	if len(holders) > mostNamed {
		after += " and " + count(len(holders)-mostNamed, "other")
	}
	return o.entries("", refs[0].File, slices.Compact(lines), refs[0].Stale, after+doubt(refs[0].Sure, refs[0].Via, ""))
}

// writeUses puts the symbols and a note before some sections, and the unresolved mentions and the gaps after them.
func writeUses(f answer.Findings, o Options, limit int, subject, note string, sections []section) Block {
	switch {
	case f.Ambiguous:
		return writeCandidates(f, o, limit)
	case len(f.Symbols) == 0 && len(f.Unresolved) == 0:
		return Write(f, o)
	case len(f.Symbols) == 0:
		if note = "\nthe graph has no such definition of " + terms(f); f.Namesakes > 0 {
			note += "; the name alone finds " + count(f.Namesakes, "other")
		}
	}
	head := frame + subject + " (" + plain.Cut(o.Graph, maxWord) + ")"
	if f.Settling {
		head += "; " + settling
	}
	for _, s := range f.Symbols {
		head += "\n" + name(s.Owner, s.Name) + " " + o.place(s.File, s.Start, s.End, s.Stale) + degree(s, o)
	}
	if f.AtLeast {
		head += "\nsome projects here did not answer, so there may be more"
	}
	if f.Cut {
		head += "\nnot all files could be searched, so there may be more"
	}
	if f.Fields > 0 {
		note += "\nnot listed: the uses of " + count(f.Fields, "field") + " of this name; name one as Owner.Name"
	}
	const bytesPerGap = 400
	shown := min(len(f.Gaps), o.Budget/bytesPerGap)
	if o.Budget <= config.MaxBudget {
		shown = min(shown, maxGaps)
	}
	sections = append(sections, o.unresolvedSection(f.Unresolved))
	// A small budget loses the gaps' places and then the note, but never the word that something is missing.
	for _, parts := range [...][2]string{{note, gapsOrCount(f.Gaps, shown, o)}, {note, gapsOrCount(f.Gaps, 0, o)}, {"", gapsOrCount(f.Gaps, 0, o)}} {
		if body, ok := fitSections(sections, o.Budget-len(head)-len(parts[0])-len(parts[1])); ok {
			return Block{Symbols: f.Symbols, Gaps: f.Gaps, Text: head + parts[0] + body + parts[1]}
		}
	}
	return Block{Symbols: f.Symbols, Gaps: f.Gaps}
}

func gapsOrCount(gaps []graph.Gap, shown int, o Options) string {
	if shown == 0 && len(gaps) > 0 {
		return "\ngap: " + count(len(gaps), "file") + "; use --json"
	}
	return gapsWithCaveat(gaps, shown, o.Paths)
}

func (o Options) unresolvedSection(places []graph.Place) section {
	s := section{title: "\n" + countUnresolved(len(places)) + ", where the name may mean this definition", unresolved: true}
	for len(places) > 0 {
		file, lines := places[0].File, []int(nil)
		for ; len(places) > 0 && places[0].File == file; places = places[1:] {
			lines = append(lines, places[0].Line)
		}
		s.rows = append(s.rows, o.entries("", file, lines, false, "")...)
	}
	return s
}

func writeCandidates(f answer.Findings, o Options, limit int) Block {
	s := f.Symbols[0]
	advice := "\nambiguous: name one as Owner.Name, FILE:Name or FILE:LINE:Name, such as " +
		plain.Cut(o.Paths.shown(s.File), maxPath) + ":" + strconv.Itoa(s.Start) + ":" + plain.Cut(s.Name, maxName)
	f.Symbols, f.Pinned, f.Gaps = f.Symbols[:min(len(f.Symbols), limit)], 0, nil
	o.Budget -= len(advice)
	b := Write(f, o)
	if b.Text != "" {
		b.Text += advice
	}
	return b
}
