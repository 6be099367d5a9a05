package graph

// A Content is what a file holds at some moment. The zero value stands for no file.
type Content struct {
	Text   string
	Exists bool
}

// An Edit is one file on both sides of a change. If they are the same, it only tells how the file is now.
type Edit struct {
	Path          string
	Before, After Content
}

// A Review is what a compiler says on both sides of some edits.
type Review struct {
	Before, After Side
	// Partial says that code which the edits bear on only indirectly was not all checked, for the sake of time.
	Partial bool
}

// A Side is one half of a Review.
type Side struct {
	// Outlines holds those of the edited files that exist.
	Outlines map[string]Outline
	// Diagnostics are those that the edits may bear on. Many have another cause, and are on both sides.
	Diagnostics []Diagnostic
}

// An Outline is what one file declares.
type Outline struct {
	Defs []Def
	// Shape is a digest of all that other code can depend on. An edit that keeps it breaks nothing outside itself.
	Shape uint64
	// Damaged says that the file has an error of syntax, so that it may only seem to lack a definition.
	Damaged bool
}

// A Diagnostic is one thing that is wrong on a line.
type Diagnostic struct {
	Place
	// In is the definition around the line, as Owner.Name, or "" at the top level.
	In string
	// Code names the kind of error. It stays the same when only the types in the message change.
	Code string
	// Name is that of the definition which the code means, if it is plain: the one that is missing, called or overridden.
	Name string
	// Why is a short phrase, such as "takes 2 arguments".
	Why string
	// Follows marks a use of a name whose import fails. Compilers report only the import.
	Follows bool
	// Unsure marks what may yet work, as when a class has a base that cannot be looked into.
	Unsure bool
}

// Enclosing returns the innermost definition around a line, as Owner.Name, or "".
func Enclosing(defs []Def, line int) string {
	var inner *Def
	for i := range defs {
		d := &defs[i]
		if !d.Unlisted && !d.IsField() && int(d.Start) <= line && line <= int(d.End) && (inner == nil || d.End-d.Start < inner.End-inner.Start) {
			inner = d
		}
	}
	if inner == nil {
		return ""
	}
	return Qualify(inner.Owner, inner.Name)
}

// Qualify returns Owner.Name, or the name alone if it has no owner.
func Qualify(owner, name string) string {
	if owner == "" {
		return name
	}
	return owner + "." + name
}
