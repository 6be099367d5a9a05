package impact

import (
	"slices"
	"strings"

	"graphside/internal/graph"
)

// A Kind says what became of a definition.
type Kind string

// The kinds of Change.
const (
	Added     Kind = "added"
	Removed   Kind = "removed"
	Renamed   Kind = "renamed"
	Moved     Kind = "moved"
	Private   Kind = "private"
	Signature Kind = "signature"
	Body      Kind = "body"
)

// A Change is one definition that differs. Its Name and File are the old ones.
type Change struct {
	Name  string `json:"name"`
	Owner string `json:"owner,omitempty"`
	File  string `json:"file"`
	// Line is where it is now, and is zero if it was removed.
	Line int  `json:"line,omitempty"`
	Kind Kind `json:"change"`
	// NewName and NewFile are set where they differ.
	NewName string `json:"new_name,omitempty"`
	NewFile string `json:"new_file,omitempty"`
	Label   string `json:"-"`
	// Before and After are its headers, from behind the name up to the body.
	Before string `json:"-"`
	After  string `json:"-"`

	audience graph.Audience
	// text is the old one.
	text string
}

func (c Change) moved(move func(string) string) Change {
	for _, file := range []*string{&c.File, &c.NewFile} {
		if *file != "" {
			*file = move(*file)
		}
	}
	return c
}

// LostItsName reports whether code can no longer mean the definition by its old name.
func (c Change) LostItsName() bool { return c.Kind == Removed || c.NewName != "" }

func (c Change) mayBreak() bool { return c.Kind != Added && c.Kind != Body }

// compare returns the changes, by file and in the order of the old text, with the new definitions last.
func compare(edits []graph.Edit, r graph.Review) (changes []Change) {
	var gone, added []definition
	for _, e := range edits {
		if e.Before == e.After {
			continue
		}
		before, after := read(e.Path, e.Before.Text, r.Before.Outlines[e.Path].Defs), read(e.Path, e.After.Text, r.After.Outlines[e.Path].Defs)
		present, moves := map[[2]string]definition{}, movesOf(e)
		for _, d := range after {
			present[d.key()] = d
		}
		for _, was := range before {
			is, kept := present[was.key()]
			switch delete(present, was.key()); {
			case !kept:
				was.above = moves.Now(keptAbove(was, moves.Now))
				gone = append(gone, was)
			case is.Doubted || was.Doubted:
			case is.Audience > was.Audience || is.private && !was.private:
				changes = append(changes, was.became(Private, is))
			case is.header != was.header:
				changes = append(changes, was.became(Signature, is))
			case is.text != was.text:
				changes = append(changes, was.became(Body, is))
			}
		}
		for _, d := range after {
			if _, isNew := present[d.key()]; isNew {
				d.above = keptAbove(d, moves.Was)
				added = append(added, d)
			}
		}
	}
	return append(changes, follow(gone, added)...)
}

// keptAbove returns the nearest line above a definition that the other side of its edit has too, or zero.
func keptAbove(d definition, otherSide func(line int) int) int {
	line := int(d.Start) - 1
	for line > 0 && otherSide(line) == 0 {
		line--
	}
	return line
}

// follow finds where the definitions that left their files have gone. The members of one are no changes of their own.
func follow(gone, added []definition) (changes []Change) {
	gone, added = withoutMembers(gone), withoutMembers(added)
	for _, was := range gone {
		c := was.became(Removed, definition{})
		for _, succeeds := range []func(definition) bool{was.isMovedTo, was.isCopiedAs, was.isReplacedBy} {
			if i := slices.IndexFunc(added, succeeds); i >= 0 {
				c, added = was.succeededBy(added[i]), slices.Delete(added, i, i+1)
				break
			}
		}
		changes = append(changes, c)
	}
	for _, d := range added {
		changes = append(changes, d.became(Added, d))
	}
	return changes
}

func withoutMembers(defs []definition) []definition {
	owners := map[[2]string]bool{}
	for _, d := range defs {
		owners[[2]string{d.file, d.Name}] = true
	}
	return slices.DeleteFunc(defs, func(d definition) bool { return d.Owner != d.Name && owners[[2]string{d.file, d.Owner}] })
}

func (d definition) became(kind Kind, is definition) Change {
	return Change{
		Name: d.Name, Owner: d.Owner, File: d.file, Line: int(is.Start), Kind: kind, Label: d.Label,
		Before: d.header, After: is.header, audience: d.Audience, text: d.text,
	}
}

func (d definition) succeededBy(is definition) Change {
	c := d.became(Renamed, is)
	switch {
	case is.Name == d.Name:
		c.Kind, c.NewFile = Moved, is.file
		return c
	case strings.TrimLeft(is.Name, "_#") == d.Name, is.Audience > d.Audience && strings.EqualFold(is.Name, d.Name):
		c.Kind = Private
	}
	c.NewName = is.Name
	return c
}

func (d definition) isMovedTo(is definition) bool {
	return is.Name == d.Name && is.file != d.file && (is.Owner == d.Owner || is.Label == "")
}

func (d definition) isLike(is definition) bool {
	return is.file == d.file && is.Name != d.Name && (is.Label == "" || d.Label == "" || is.Label == d.Label && is.Owner == d.Owner)
}

// isCopiedAs demands some length, since short definitions are often alike by chance.
func (d definition) isCopiedAs(is definition) bool {
	const telling = 60
	return d.isLike(is) && len(d.text) > telling && strings.ReplaceAll(d.text, d.Name, "") == strings.ReplaceAll(strings.ReplaceAll(is.text, is.Name, ""), d.Name, "")
}

func (d definition) isReplacedBy(is definition) bool {
	return d.isLike(is) && is.above == d.above && is.header == d.header
}
