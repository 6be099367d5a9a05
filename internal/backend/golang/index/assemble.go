package index

import (
	"cmp"
	"path"
	"path/filepath"
	"slices"
	"strconv"
	"strings"

	"graphside/internal/backend/golang/survey"
)

// ProjectName is the name of the project at root, and the start of its qualified names.
func ProjectName(root string) string { return filepath.Base(root) }

// assemble joins the facts of all files. The result does not depend on their order.
func assemble(tree *survey.Tree, files []*facts, gaps []survey.Gap) *Graph {
	slices.SortFunc(files, func(a, b *facts) int { return cmp.Compare(a.file, b.file) })
	g := &Graph{Stamps: tree.Stamps, Gaps: slices.Concat(tree.Gaps, gaps)}
	names := namer{project: ProjectName(tree.Root), taken: map[string]int{}}
	ids, types := map[site]int32{}, newImplementations()
	first := make([]int32, len(files))
	for i, f := range files {
		if gap, ok := f.gap(); ok {
			g.Gaps = append(g.Gaps, gap)
		}
		first[i] = int32(len(g.Nodes))
		for _, def := range f.defs {
			id := int32(len(g.Nodes))
			ids[site{f.file, def.offset}] = id
			g.Nodes, g.ByName = append(g.Nodes, names.name(f, def.Node)), append(g.ByName, id)
			if def.methods != nil && !def.methods.abstract {
				types.add(concrete{id, def.methods})
			}
		}
	}

	var edges []Edge
	var indirect []reference
	for i, f := range files {
		for _, ref := range f.refs {
			if ref.from += first[i]; ref.kind == Dispatch {
				indirect = append(indirect, ref)
			} else if to, ok := ids[ref.to]; ok {
				edges = append(edges, Edge{From: ref.from, To: to, Line: ref.line, Kind: ref.kind})
			}
		}
		for j, def := range f.defs {
			if def.methods != nil && def.methods.abstract && !def.methods.constraint {
				for _, c := range types.of(def.methods) {
					edges = append(edges, Edge{From: c.id, To: first[i] + int32(j), Kind: Implements})
				}
			}
		}
	}
	g.link(append(edges, types.dispatch(indirect, ids, maxDispatch)...))
	slices.SortFunc(g.Gaps, func(a, b survey.Gap) int { return cmp.Compare(a.Path, b.Path) })
	slices.SortFunc(g.ByName, func(a, b int32) int { return cmp.Or(cmp.Compare(g.Nodes[a].Name, g.Nodes[b].Name), int(a-b)) })
	return g
}

// A namer gives out qualified names: project, directory, receiver and name, joined by dots.
type namer struct {
	project string
	taken   map[string]int
}

func (nm namer) name(f *facts, n Node) Node {
	n.File = f.file
	pkg := strings.ReplaceAll(path.Join(nm.project, path.Dir(f.file)), "/", ".")
	if n.Label == File {
		n.Name = path.Base(f.file)
	} else if f.external {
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

func isExternalTest(file, pkg string) bool {
	return strings.HasSuffix(file, "_test.go") && strings.HasSuffix(pkg, "_test")
}

// maxReason keeps a compiler's message to about one line.
const maxReason = 120

func (f *facts) gap() (survey.Gap, bool) {
	gap := survey.Gap{Path: f.file, Kind: survey.Skipped, Detail: f.skipped}
	if f.skipped == "" {
		gap.Kind, gap.Detail, gap.Ranges = survey.Partial, f.reason, merge(f.flaws)
	}
	gap.Detail, _, _ = strings.Cut(gap.Detail, "\n")
	if len(gap.Detail) > maxReason {
		gap.Detail = strings.ToValidUTF8(gap.Detail[:maxReason], "") + "…"
	}
	return gap, f.skipped != "" || len(f.flaws) > 0
}

// merge sorts ranges of lines and joins those that touch.
func merge(ranges [][2]int) [][2]int {
	slices.SortFunc(ranges, func(a, b [2]int) int { return a[0] - b[0] })
	var merged [][2]int
	for _, r := range ranges {
		if n := len(merged); n > 0 && r[0] <= merged[n-1][1]+1 {
			merged[n-1][1] = max(merged[n-1][1], r[1])
		} else {
			merged = append(merged, r)
		}
	}
	return merged
}
