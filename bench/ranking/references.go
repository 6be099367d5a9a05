package main

import (
	"cmp"
	"fmt"
	"io"
	"maps"
	"os"
	"slices"
	"strings"

	"graphside/internal/base/checkout"
	"graphside/internal/graph"
)

// A use is a line that refers to a definition, however often.
type use struct {
	file string
	line int
	to   place
}

// The reasons why a sure reference is unconfirmed, and why a true one is missed.
const (
	noAnswer     = "the judge cannot bind the name"
	noDefinition = "the judge has no such definition"
	contradicted = "the judge has no such reference"

	lacking = "we lack the definition"
	unsure  = "we have it as unsure"
	absent  = "we lack the reference"
)

// A comparison holds the differences between a backend's sure references and the compiler's, with their reasons.
type comparison struct {
	sure, truly         int
	unconfirmed, missed map[use]string
}

// compareReferences takes the references in the judged files, of the kinds that count in degrees, to anything but a field.
func compareReferences(facts []graph.Facts, t truth) comparison {
	targets, paired := pairTargets(facts, t)
	judged, unknown, ours := setOf(t.Files), setOf(t.Unknown), map[use]graph.Certainty{}
	for _, f := range facts {
		for _, r := range f.Refs {
			if _, ranked := targets[r.To]; ranked && judged[f.Path] && (graph.Ref{Kind: r.Kind, Certainty: graph.Sure}).Counts() {
				u := use{f.Path, int(r.Line), targets[r.To]}
				ours[u] = max(ours[u], r.Certainty)
			}
		}
	}
	c, theirs := comparison{unconfirmed: map[use]string{}, missed: map[use]string{}}, map[use]bool{}
	for _, r := range t.References {
		u := use{r.File, r.Line, r.To}
		theirs[u] = true
		switch certainty, listed := ours[u]; {
		case !paired[r.To]:
			c.missed[u] = lacking
		case !listed:
			c.missed[u] = absent
		case certainty != graph.Sure:
			c.missed[u] = unsure
		}
	}
	c.truly = len(theirs)
	// A judge takes a second assignment to a variable for another declaration of it.
	for _, d := range t.Definitions {
		for _, line := range d.Lines[1:] {
			theirs[use{d.File, line, d.place}] = true
		}
	}
	for u, certainty := range ours {
		if certainty != graph.Sure {
			continue
		}
		c.sure++
		switch {
		case theirs[u]:
		case unknown[place{u.file, u.line, u.to.Name}]:
			c.unconfirmed[u] = noAnswer
		case !paired[u.to]:
			c.unconfirmed[u] = noDefinition
		default:
			c.unconfirmed[u] = contradicted
		}
	}
	return c
}

// pairTargets returns the compiler's place for each Def, or else the Def's own, and which places are the compiler's.
func pairTargets(facts []graph.Facts, t truth) (targets map[graph.ID]place, paired map[place]bool) {
	targets, paired = map[graph.ID]place{}, map[place]bool{}
	p := newPairing(t)
	for _, f := range facts {
		for _, d := range f.Defs {
			if d.Unlisted || d.IsField() {
				continue
			}
			targets[d.ID] = place{f.Path, int(d.Start), d.Name}
			if at, ok := p.find(f.Path, d.Name, int(d.Start), int(d.End)); ok {
				targets[d.ID], paired[at] = at, true
			}
		}
	}
	return targets, paired
}

func (c comparison) report(w, misses io.Writer, root string) {
	fmt.Fprintf(w, "sure references confirmed\t%s%s\n", percent(c.sure-len(c.unconfirmed), c.sure), countReasons(c.unconfirmed))
	fmt.Fprintf(w, "true references marked sure\t%s%s\n", percent(c.truly-len(c.missed), c.truly), countReasons(c.missed))
	listUses(misses, "unconfirmed", c.unconfirmed, root)
	listUses(misses, "missed", c.missed, root)
}

func countReasons(uses map[use]string) (text string) {
	counts := map[string]int{}
	for _, reason := range uses {
		counts[reason]++
	}
	for _, reason := range slices.Sorted(maps.Keys(counts)) {
		text += fmt.Sprintf("; %s: %d", reason, counts[reason])
	}
	return text
}

// listUses writes a line for each use, which ends with its line of source.
func listUses(w io.Writer, verdict string, uses map[use]string, root string) {
	var file string
	var lines []string
	for _, u := range slices.SortedFunc(maps.Keys(uses), compareUses) {
		if u.file != file {
			text, _ := os.ReadFile(checkout.Join(root, u.file)) // the place is worth listing without its source
			file, lines = u.file, strings.Split(string(text), "\n")
		}
		source := ""
		if 0 < u.line && u.line <= len(lines) {
			source = strings.TrimSpace(lines[u.line-1])
		}
		fmt.Fprintf(w, "%s (%s): %s:%d to %s %s:%d: %.160s\n", verdict, uses[u], u.file, u.line, u.to.Name, u.to.File, u.to.Line, source)
	}
}

func compareUses(a, b use) int {
	return cmp.Or(cmp.Compare(a.file, b.file), a.line-b.line, cmp.Compare(a.to.Name, b.to.Name), cmp.Compare(a.to.File, b.to.File), a.to.Line-b.to.Line)
}

func setOf[T comparable](all []T) map[T]bool {
	set := make(map[T]bool, len(all))
	for _, each := range all {
		set[each] = true
	}
	return set
}
