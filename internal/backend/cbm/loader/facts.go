package loader

import (
	"cmp"
	"slices"

	"graphside/internal/backend/cbm/evidence"
	"graphside/internal/backend/cbm/reply"
	"graphside/internal/backend/dispatch"
	"graphside/internal/graph"
)

// handOver weighs each file's edges, and passes its facts to add.
func (l *loader) handOver(j judge, add func(graph.Facts) error) error {
	// A total order makes the facts independent of the order of the replies.
	slices.SortFunc(l.edges, func(a, b evidence.Edge) int {
		if a.From != b.From {
			return cmp.Compare(a.From, b.From)
		}
		return cmp.Or(cmp.Compare(a.To, b.To), cmp.Compare(a.Type, b.Type), cmp.Compare(a.Line, b.Line), cmp.Compare(a.Confidence, b.Confidence))
	})
	// The reader's list goes on with the declarations that only the source has.
	defs := j.reader.Defs()
	files, places := l.define(defs, j)
	defined := func(id int32) *graph.Def { return &files[defs[id].File].Defs[places[id]] }
	for _, e := range l.edges {
		if defined(e.From).RawOut++; e.To != elsewhere {
			defined(e.To).RawIn++
		}
	}

	rest, weighed := l.edges, make(map[string]dispatch.File, len(files))
	var own []evidence.Edge
	for f, file := range files {
		for own = own[:0]; len(rest) > 0 && int(defs[rest[0].From].File) == f; rest = rest[1:] {
			if rest[0].To != elsewhere {
				own = append(own, rest[0])
			}
		}
		var links []evidence.Link
		links, file.Unresolved = j.reader.Weigh(int32(f), j.readings[f], own)
		for _, link := range links {
			if j.readings[defs[link.To].File].Minified {
				continue
			} else if link.Virtual {
				file.Virtual = append(file.Virtual, int32(len(file.Refs)))
			}
			ref := link.Ref(defs[link.To].Label)
			if ref.From, ref.To = places[link.From], defined(link.To).ID; link.Via != "" {
				ref.Via = file.Through(link.Via)
			}
			file.Refs = append(file.Refs, ref)
		}
		weighed[file.Path], j.readings[f] = file, evidence.Reading{Minified: j.readings[f].Minified} // frees its mentions
	}
	return dispatch.NewLinker(dispatch.Budget).Link(weighed, add)
}

// define returns each file's facts without references, and the place of each Def among its file's.
func (l *loader) define(defs []evidence.Def, j judge) (files []dispatch.File, places []int32) {
	files, places = make([]dispatch.File, len(l.files)), make([]int32, len(defs))
	for id, d := range defs {
		f := &files[d.File]
		places[id] = int32(len(f.Defs))
		def := l.defOf(d)
		def.Unlisted, def.Audience = def.Unlisted || j.readings[d.File].Minified || j.reader.IsVoid(int32(id)), j.reader.AudienceOf(int32(id))
		if j.reader.IsContract(int32(id)) {
			f.Contracts = append(f.Contracts, places[id])
		}
		if heads := l.prints[d.File].Heads; len(f.Defs) < len(heads) {
			def.Head = heads[len(f.Defs)]
		}
		f.Defs = append(f.Defs, def)
	}
	for i, path := range l.paths {
		f := &files[i]
		if f.Path, f.Gap = path, l.gaps[path]; !l.files[i].Untracked {
			f.Stamp, f.Text = l.files[i].Stamp, graph.Text{Sum: l.files[i].Sum, Lines: l.prints[i].Lines}
		}
		f.Identify()
	}
	return files, places
}

func (l *loader) defOf(d evidence.Def) graph.Def {
	return graph.Def{Name: d.Name, Owner: d.Owner, Label: d.Label, Start: d.Start, End: d.End, Unlisted: !reply.IsDefinition(d.Label, l.paths[d.File])}
}
