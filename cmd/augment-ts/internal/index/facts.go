package index

import (
	"slices"

	compiler "github.com/microsoft/typescript-go/graphside"

	"graphside/internal/backend/dispatch"
	"graphside/internal/backend/tree"
	"graphside/internal/graph"
)

var (
	labels = [...]string{
		compiler.TopLevel: graph.LabelFile, compiler.Function: graph.LabelFunction, compiler.Method: graph.LabelMethod, compiler.Class: graph.LabelClass,
		compiler.Interface: graph.LabelInterface, compiler.Enum: graph.LabelEnum, compiler.TypeAlias: graph.LabelType, compiler.Variable: graph.LabelVariable,
		compiler.Field: graph.LabelField,
	}
	kinds = [...]graph.RefKind{
		compiler.AsCallee: graph.Call, compiler.AsValue: graph.Value, compiler.AsType: graph.Type,
		compiler.AsOverridden: graph.Implements, compiler.AsDecorator: graph.Decorator, compiler.AsImport: graph.Import,
		compiler.AsExport: graph.Export, compiler.AsBase: graph.Inherits,
	}
)

func defsOf(found []compiler.Def) []graph.Def {
	defs := make([]graph.Def, len(found))
	for i, d := range found {
		defs[i] = graph.Def{ID: graph.ID(d.ID), Name: d.Name, Owner: d.Owner, Label: labels[d.Label], Start: d.Start, End: d.End, Unlisted: d.Label == compiler.TopLevel}
		if d.Local {
			defs[i].Audience = graph.OwnFile
		}
	}
	return defs
}

func fileOf(found compiler.Facts, n note) tree.File {
	f := tree.File{Facts: graph.Facts{Path: found.Path, Defs: defsOf(found.Defs), Refs: make([]graph.Ref, len(found.Refs)), Gap: gapOf(found)}}
	for i, r := range found.Refs {
		f.Refs[i] = graph.Ref{To: graph.ID(r.To), From: r.From, Line: r.Line, Kind: kinds[r.Use], Certainty: graph.Possible}
		if r.Sure {
			f.Refs[i].Certainty = graph.Sure
		}
		if r.Virtual {
			f.Virtual = append(f.Virtual, int32(i))
		}
		// Generated code refers to itself so much that it would outrank all else. As one referrer it adds one to a degree.
		if n.isGenerated && r.Use != compiler.AsOverridden && r.Use != compiler.AsBase {
			f.Refs[i].From = 0
		}
	}
	for i, d := range found.Defs {
		if d.Label == compiler.Interface || d.Label == compiler.TypeAlias {
			f.Contracts = append(f.Contracts, int32(i))
		} else if d.Optional {
			f.Optional = append(f.Optional, int32(i))
		}
	}
	for _, l := range found.Literals {
		literal := dispatch.Literal{From: l.From}
		for _, key := range l.Keys {
			literal.Keys = append(literal.Keys, dispatch.Key(key))
		}
		f.Literals = append(f.Literals, literal)
	}
	for _, m := range found.Unresolved {
		mention := graph.Mention{Name: m.Name, Line: m.Line}
		if m.IsBare {
			mention.Means = graph.NonMember
		}
		f.Unresolved = append(f.Unresolved, mention)
	}
	f.Unresolved = append(f.Unresolved, n.markup...)
	return f
}

func gapOf(found compiler.Facts) *graph.Gap {
	const maxRanges = 20
	if len(found.Flaws) == 0 {
		return nil
	}
	gap := &graph.Gap{File: found.Path, Kind: graph.Partial, Detail: found.Flaws[0].Message}
	for _, flaw := range slices.SortedFunc(slices.Values(found.Flaws), func(a, b compiler.Flaw) int { return int(a.Line - b.Line) }) {
		if line, last := int(flaw.Line), len(gap.Ranges)-1; last >= 0 && (line <= gap.Ranges[last][1]+1 || last == maxRanges) {
			gap.Ranges[last][1] = line
		} else if line > 0 {
			gap.Ranges = append(gap.Ranges, [2]int{line, line})
		}
	}
	return gap
}
