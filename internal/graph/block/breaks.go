package block

import (
	"slices"
	"sort"
	"strconv"
	"strings"

	"graphside/internal/base/plain"
	"graphside/internal/graph"
	"graphside/internal/graph/impact"
)

const (
	// A longer header is left out, since the agent knows what it wrote. So is a longer reason for a single line.
	maxHeader, maxAside = 48, 48
	// Of the lines that only may be broken, a block for a hook names this many.
	fewDoubts = 6
)

// A Subject says which of an agent's edits some findings are about.
type Subject string

// The subjects.
const (
	ThisEdit    Subject = "this edit"
	ThisCommand Subject = "this command"
	EarlierEdit Subject = "an earlier edit of yours"
	LastEdits   Subject = "your last edits"
)

// WriteBreaks tells an agent what it has broken.
func WriteBreaks(found impact.Impact, o Options, subject Subject) string {
	style := breakStyle{first: frame + string(subject) + " ", next: "and ", doubts: fewDoubts, rest: "augment impact lists all"}
	if found.Partial && len(found.Findings) > 0 {
		style.last = "\nunsure: indirect uses were checked in part; augment impact checks all"
	}
	return fitBreaks(found.Findings, o, style)
}

// A breakStyle is the words around some findings, and how much of them is shown.
type breakStyle struct {
	first, next, rest, last string
	// lines bounds those of each finding that are broken, and doubts those that may be.
	lines, doubts int
	// bare leaves out the definitions around the lines.
	bare bool
}

// fitBreaks gives up the definitions' names first, then lines from the longest lists, and then whole findings.
func fitBreaks(findings []impact.Finding, o Options, style breakStyle) string {
	most := 0
	for _, f := range findings {
		most = max(most, len(f.Broken))
	}
	style.lines = most
	if text := style.write(findings, len(findings), o); len(text) <= o.Budget {
		return text
	}
	style.bare = true
	for shown := len(findings); shown > 0; shown-- {
		fitting := sort.Search(most+1, func(lines int) bool {
			style.lines = lines
			return len(style.write(findings, shown, o)) > o.Budget
		})
		if style.lines = most; len(style.write(findings, shown, o)) <= o.Budget {
			return style.write(findings, shown, o)
		} else if style.lines = fitting - 1; style.lines > 0 {
			return style.write(findings, shown, o)
		}
	}
	return style.first + "may have broken other code; " + style.rest
}

func (s breakStyle) write(findings []impact.Finding, shown int, o Options) string {
	var lines []string
	cut := 0
	for i, f := range findings {
		if i >= shown {
			cut += len(f.Broken) + len(f.Unsure) + len(f.Unresolved)
			continue
		}
		lead, why := s.next, commonestWhy(f.Broken)
		if i == 0 {
			lead = s.first
		}
		lines = append(lines, lead+o.headline(f, why))
		if n := min(len(f.Broken), s.lines); n > 0 {
			lines, cut = append(lines, o.sites(f.Broken[:n], why, s.bare)), cut+len(f.Broken)-n
		}
		if n := len(f.Unsure); n > 0 {
			why := commonestWhy(f.Unsure)
			lines = append(lines, "unsure: "+count(n, "line")+" ("+plain.Cut(why, maxDetail)+"), "+o.some(f.Unsure, why, s.doubts))
		}
		if n := len(f.Unresolved); n > 0 {
			mentions := make([]impact.Site, n)
			for i, p := range f.Unresolved {
				mentions[i].Place = p
			}
			lines = append(lines, "unsure: "+countUnresolved(n)+", "+o.some(mentions, "", s.doubts))
		}
	}
	if cut > 0 {
		lines = append(lines, "cut: "+count(cut, "more line")+"; "+s.rest)
	}
	return strings.Join(lines, "\n") + s.last
}

// describe words a change as what was done.
func (o Options) describe(c impact.Change) string {
	old := name(c.Owner, c.Name)
	// A result that has stayed the same is left out.
	if before, after := strings.LastIndex(c.Before, ")")+1, strings.LastIndex(c.After, ")")+1; before > 0 && c.Before[before:] == c.After[after:] {
		c.Before, c.After = c.Before[:before], c.After[:after]
	}
	switch short := max(len(c.Before), len(c.After)) <= maxHeader && strings.HasPrefix(c.Before, "("); {
	case c.Name == "":
		return "other changes"
	case c.Kind == impact.Renamed, c.Kind == impact.Private && c.NewName != "":
		return "renamed " + old + " to " + plain.Cut(c.NewName, maxName)
	case c.Kind == impact.Private:
		return "made " + old + " private"
	case c.Kind == impact.Moved:
		return "moved " + old + " from " + o.place(c.File, 0, 0, false) + " to " + o.place(c.NewFile, c.Line, 0, false)
	case c.Kind == impact.Signature && short:
		return "changed " + old + plain.Cut(c.Before, maxDetail) + " to " + plain.Cut(c.After, maxDetail)
	case c.Kind == impact.Signature && graph.IsFunction(c.Label):
		return "changed the signature of " + old
	case c.Kind == impact.Signature, c.Kind == impact.Body:
		return "changed " + old
	}
	return string(c.Kind) + " " + old
}

func (o Options) headline(f impact.Finding, why string) string {
	switch {
	case f.Cause.Name != "":
		return o.describe(f.Cause) + outcome(f, why)
	case len(f.Broken) == 0:
		return "may have broken other code:"
	}
	return "broke " + count(len(f.Broken), "line") + " (" + plain.Cut(why, maxDetail) + "):"
}

func outcome(f impact.Finding, why string) string {
	n := len(f.Broken)
	switch isPlain := !slices.ContainsFunc(f.Broken, func(s impact.Site) bool { return !s.UsesOldName }); {
	case n == 0:
		return ", which may have broken other code:"
	case isPlain && n == 1:
		return "; 1 line still uses it:"
	case isPlain:
		return "; " + count(n, "line") + " still use it:"
	}
	if slices.ContainsFunc(f.Broken, func(s impact.Site) bool { return s.UsesOldName }) {
		return "; " + count(n, "line") + " broke (they use it, or: " + plain.Cut(why, maxDetail) + "):"
	}
	return "; " + count(n, "line") + " broke (" + plain.Cut(why, maxDetail) + "):"
}

// commonestWhy prefers the reason of a line that needs one.
func commonestWhy(sites []impact.Site) (why string) {
	counts := map[string]int{}
	for _, s := range sites {
		if counts[s.Why]++; !s.UsesOldName {
			counts[s.Why] += len(sites)
		}
		if counts[s.Why] > counts[why] {
			why = s.Why
		}
	}
	return why
}

// sites writes runs of lines such as "a.go:4,9 in run". One with another reason than the usual says so, if that is short.
func (o Options) sites(sites []impact.Site, usual string, bare bool) string {
	var text strings.Builder
	after := func(s impact.Site) (words string) {
		if s.In != "" && !bare {
			words = " in " + plain.Cut(s.In, maxName)
		}
		if s.Why != usual && !bare && !s.UsesOldName && len(s.Why) <= maxAside {
			words += " (" + plain.Cut(s.Why, maxDetail) + ")"
		}
		return words
	}
	for i, s := range sites {
		switch {
		case i == 0:
			text.WriteString(o.place(s.File, s.Line, 0, false))
		case s.File == sites[i-1].File && after(s) == after(sites[i-1]):
			text.WriteString("," + strconv.Itoa(s.Line))
		default:
			text.WriteString(after(sites[i-1]) + "; " + o.place(s.File, s.Line, 0, false))
		}
	}
	return text.String() + after(sites[len(sites)-1])
}

func (o Options) some(sites []impact.Site, usual string, most int) string {
	if len(sites) > most {
		return o.sites(sites[:most], usual, true) + " and more"
	}
	return o.sites(sites, usual, true)
}
