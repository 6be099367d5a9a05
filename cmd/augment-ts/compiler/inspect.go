package compiler

import (
	"context"
	"slices"

	"github.com/microsoft/typescript-go/internal/ast"
	"github.com/microsoft/typescript-go/internal/diagnostics"
)

// An inspection looks for errors in the present files. Its checkers are its own, so no fact depends on it.
type inspection struct {
	*Project
	lenient  func() *program
	checkers map[strictness]*partialChecker
	// spent is the work that the present checkers do not count.
	spent    int
	visited  map[site]bool
	reported map[report]bool
}

// A report tells one error from another.
type report struct {
	file   *file
	offset int
	code   int32
}

func newInspection(p *Project) *inspection {
	return &inspection{Project: p, lenient: p.program(), checkers: map[strictness]*partialChecker{}, visited: map[site]bool{}, reported: map[report]bool{}}
}

// Searching a file and checking a site take about as long as making so many types.
const workPerFile, workPerSite = 50, 5

// work is counted in the types and symbols that have been made. Unlike time, that is the same on a busy machine.
func (in *inspection) work() int {
	sum := in.spent
	for _, c := range in.checkers {
		sum += c.work()
	}
	return sum
}

func (c *partialChecker) work() int { return int(c.checker.TypeCount + c.checker.SymbolCount) }

// inspect returns the errors at some sites that it has not returned before. It is false if the compiler has failed.
func (in *inspection) inspect(ctx context.Context, f *file, sites []site) (found []finding, ok bool) {
	sites = slices.DeleteFunc(slices.Clone(sites), func(s site) bool {
		was := in.visited[s]
		in.visited[s] = true
		return was || s.node.Parent == nil
	})
	if directive := f.syntax.CheckJsDirective; len(sites) == 0 || directive != nil && !directive.Enabled {
		return nil, true
	}
	defer in.host.Guard(f.path)()
	rules := in.strictnessOf(f)
	defer func() {
		if c, hasFailed := in.checkers[rules], recover() != nil; c != nil && (hasFailed || c.isLarge()) {
			in.spent += c.work()
			delete(in.checkers, rules)
		}
	}()
	if in.checkers[rules] == nil {
		in.checkers[rules] = newPartialChecker(in.Project, &program{Project: in.Project, options: rules.options(), syntax: in.lenient().syntax})
	}
	c := in.checkers[rules]
	in.spent += workPerSite * len(sites)
	errors := c.check(ctx, f, sites)
	for _, d := range errors {
		if offsets := offsetsAround(d, sites); len(offsets) > 0 && d.Category() == diagnostics.CategoryError && in.isNew(f, d.Pos(), d.Code()) {
			found = append(found, finding{c.explain(f, d), f, d.Pos(), offsets})
		}
	}
	for _, s := range sites {
		for _, name := range s.names() {
			if d, follows := c.follows(f, name); follows && in.isNew(f, name.End(), d.Code) {
				found = append(found, finding{d, f, name.End() - 1, nil})
			}
		}
	}
	found = slices.DeleteFunc(found, func(one finding) bool { return f.directiveOver(one.Line) != nil && !one.Follows })
	return append(found, in.unmet(f, sites, errors)...), true
}

func (in *inspection) isNew(f *file, offset int, code int32) bool {
	was := in.reported[report{f, offset, code}]
	in.reported[report{f, offset, code}] = true
	return !was
}

// offsetsAround returns the offsets of the sites that are checked with the code of an error. The
// checker also comes upon errors elsewhere, but which depends on the order of its work.
func offsetsAround(d *ast.Diagnostic, sites []site) (offsets []int) {
	var at *ast.Node
	for _, s := range sites {
		root := rootOf(s.node)
		if d.Pos() < root.Pos() || d.Pos() >= root.End() {
			continue
		}
		if at == nil {
			at = nodeAt(d.File(), d.Pos())
		}
		if !ast.IsClassLike(root) || rootOf(at) == root || at.Parent.Parent == root || ast.IsParameterDeclaration(at.Parent) {
			offsets = append(offsets, s.offset())
		}
	}
	return offsets
}

// offset returns where nodeAt finds a node that is checked with the same code as the site.
func (s site) offset() int {
	if ast.IsClassLike(s.node) || s.node.Kind == ast.KindReturnStatement || s.isWhole {
		return startOf(s.node)
	}
	return s.node.End() - 1
}

// names returns the identifiers of a site.
func (s site) names() (names []*ast.Node) {
	var visit ast.Visitor
	visit = func(n *ast.Node) bool {
		if ast.IsIdentifier(n) {
			names = append(names, n)
		}
		return s.isWhole && n.ForEachChild(visit)
	}
	visit(s.node)
	return names
}
