package suite

import (
	"path"
	"regexp"
	"slices"
	"strings"

	"graphside/internal/base/language"
	"graphside/internal/graph"
)

// python is the dialect of pytest, which runs the tests of unittest too.
type python struct{ *walk }

var (
	classSetUp  = regexp.MustCompile(`^((async)?([sS]etUp|[tT]earDown)(Class|TestData)?|(setup|teardown)(_method|_class)?)$`)
	moduleSetUp = regexp.MustCompile(`^((setUp|tearDown)Module|(setup|teardown)(_module|_function)?|pytestmark|pytest_\w+)$`)
	mainGuard   = regexp.MustCompile(`^if\s+(__name__\s*==\s*["']__main__["']|(\w+\.)?TYPE_CHECKING)`)
	testCase    = regexp.MustCompile(`\bclass\s+\w+\s*\([^)]*TestCase\b`)
)

func isPythonTest(file string) bool {
	stem, ok := strings.CutSuffix(path.Base(file), ".py")
	return ok && (strings.HasPrefix(stem, "test_") || strings.HasSuffix(stem, "_test") || stem == "tests" || stem == "test")
}

func isConftest(file string) bool { return path.Base(file) == "conftest.py" }

func (p python) test(s graph.Symbol) *Test {
	if !isPythonTest(s.File) {
		return nil
	}
	if s.Label == graph.LabelClass && p.inheritsTests(s) {
		return &Test{Name: s.Name, File: s.File, Line: s.Start, Loose: !p.isCollected(s)}
	}
	if !graph.IsFunction(s.Label) || !strings.HasPrefix(s.Name, "test") || p.fixtureOf(s).name != "" {
		return nil
	}
	t := &Test{Name: qualified(s), File: s.File, Line: s.Start, Loose: indentOf(p.file(s.File).line(s.Start)) > 0}
	if s.Owner != "" {
		owner := p.ownerOf(s)
		t.Loose = owner == nil || !p.isCollected(owner.Symbol)
	}
	return t
}

// isCollected reports whether pytest surely knows a class as FILE::NAME. A wrong node id would fail the whole command.
func (p python) isCollected(class graph.Symbol) bool {
	return indentOf(p.file(class.File).line(class.Start)) == 0 && (strings.HasPrefix(class.Name, "Test") || testCase.MatchString(p.header(class)))
}

// inheritsTests reports whether a class is named as a test, and has a base that may give it tests of which its file shows nothing.
func (p python) inheritsTests(class graph.Symbol) bool {
	if !strings.Contains(class.Name, "Test") {
		return false
	}
	_, bases, _ := strings.Cut(p.header(class), "class "+class.Name+"(")
	bases, _, _ = strings.Cut(bases, ")")
	return slices.ContainsFunc(strings.Split(bases, ","), func(base string) bool {
		base = strings.TrimSpace(base)
		return base != "" && base != "object" && !strings.HasSuffix(base, "TestCase")
	})
}

func (p python) addHiddenUsers(n *node) {
	switch {
	case n.Label == graph.LabelClass:
		for _, t := range p.testsOf(n.File) {
			if n.spans(t.Start) {
				n.usedBy(t)
			}
		}
	case n.Owner != "" && strings.HasPrefix(n.Name, "test"):
		n.usedBy(p.heirs(p.ownerOf(n.Symbol))...)
	case n.Owner != "" && (classSetUp.MatchString(n.Name) || strings.HasPrefix(n.Name, "__") && strings.HasSuffix(n.Name, "__")):
		n.usedBy(p.ownerOf(n.Symbol))
	case n.Owner == "" && moduleSetUp.MatchString(n.Name) && (isPythonTest(n.File) || isConftest(n.File)):
		n.usedBy(p.topLevel(n.File))
	}
	if graph.IsFunction(n.Label) {
		p.addFixtureUsers(n)
	}
}

// heirs returns the classes that name one as their base.
func (p python) heirs(class *node) (heirs []*node) {
	if class == nil {
		return nil
	}
	return []*node{p.group("heirs of "+class.Name, class.File, func(n *node) {
		refs, err := p.src.References(p.ctx, class.Symbol)
		p.ok(err)
		for _, r := range refs {
			if r.Kind == graph.Inherits.String() {
				n.usedBy(p.holderOf(r))
			}
		}
	})}
}

func (p python) around(at graph.Place, holder *node) []*node {
	if holder != nil {
		return []*node{holder}
	}
	f := p.file(at.File)
	for _, line := range slices.AppendSeq([]int{at.Line}, f.enclosing(at.Line)) {
		if mainGuard.MatchString(f.line(line)) {
			return nil
		}
	}
	return []*node{p.topLevel(at.File)}
}

// topLevel returns the node for the code that runs when a file is imported.
func (p python) topLevel(file string) *node {
	if !isPythonTest(file) && !isConftest(file) {
		return p.module(file)
	}
	return p.group("python tests", file, p.addTestsServedBy(file))
}

func (p python) addTestsServedBy(file string) func(*node) {
	return func(n *node) {
		for _, served := range p.servedBy(file) {
			if isPythonTest(served) {
				n.usedBy(p.testsOf(served)...)
			}
		}
	}
}

// servedBy returns the files that a file's fixtures and hooks apply to. A plugin's may apply to any.
func (p python) servedBy(file string) []string {
	switch {
	case isPythonTest(file):
		return []string{file}
	case isConftest(file):
		return p.filesBelow(path.Dir(file), language.Python)
	}
	return p.filesBelow(".", language.Python)
}
