package main

// nameless is what the TypeScript judge calls a module's value that has no name.
const nameless = "default"

// A pairing finds the compiler's definition for one of a backend's. Its keys are a file and a name.
type pairing map[place][]definition

func newPairing(t truth) pairing {
	p := pairing{}
	for _, d := range t.Definitions {
		key := place{File: d.File, Name: d.Name}
		p[key] = append(p[key], d)
	}
	return p
}

// find returns the namesake whose name comes first within some lines, since a later one is nested in it.
func (p pairing) find(file, name string, start, end int) (found place, ok bool) {
	for _, d := range p[place{File: file, Name: name}] {
		for _, line := range d.Lines {
			if start <= line && line <= end {
				found, ok, end = d.place, true, line-1
			}
		}
	}
	if !ok && name != nameless { // a backend may have made up a name for it
		return p.find(file, nameless, start, start)
	}
	return found, ok
}
