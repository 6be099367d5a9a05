package view

import (
	"path"
	"strconv"
	"strings"
)

// A namer gives out qualified names: project, directory, receiver and name, joined by dots.
type namer struct {
	project string
	taken   map[string]int
}

func (nm namer) name(n Node, inExternalTest bool) Node {
	pkg := strings.ReplaceAll(path.Join(nm.project, path.Dir(n.File)), "/", ".")
	if inExternalTest && n.Label != File {
		pkg += "_test"
	}
	var receiver string
	if n.Receiver != "" {
		receiver = "." + n.Receiver
	}
	n.Prefix = pkg + receiver
	// A package may have many an init, and broken code repeats any name.
	plain := n.QualifiedName()
	for nm.taken[n.QualifiedName()] > 0 {
		nm.taken[plain]++
		n.Prefix = pkg + "#" + strconv.Itoa(nm.taken[plain]) + receiver
	}
	nm.taken[n.QualifiedName()]++
	return n
}
