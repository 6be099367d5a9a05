package status

import (
	"cmp"
	"context"
	"errors"
	"maps"
	"slices"
	"strings"
	"time"

	"graphside/internal/backend"
	"graphside/internal/backend/survey"
	"graphside/internal/base/checkout"
	"graphside/internal/base/config"
	"graphside/internal/base/language"
	"graphside/internal/base/paths"
	"graphside/internal/base/plain"
	"graphside/internal/graph"
	"graphside/internal/harness/install"
)

const (
	outlookLimit = 15 * time.Second
	// A language that has less than one in this many of the source files is not worth an index.
	minorShare = 10
	maxEntries = 200_000
)

// Outlook says what the hooks will do in dir, and what else that needs. It asks the backends which
// projects they cover, but builds no graph and starts no sidecar. self is the augment executable.
func Outlook(ctx context.Context, self, dir string) (expect string, needs []string) {
	settings, _ := config.Load() // status names the mistakes
	if settings.Mode != config.On {
		return "The mode is " + string(settings.Mode) + ", so nothing is appended.", []string{"Unset AUGMENT_MODE, and remove any mode from " + paths.Config()}
	}
	dir = checkout.Real(dir)
	checkouts := &checkout.Finder{}
	root := cmp.Or(checkouts.Of(dir).Root, dir)
	if checkout.IsShared(root) {
		return "This directory is in no repository. Go, TypeScript, JavaScript and Python get blocks with no index step, " +
			"and `augment status` in a repository says what else that one needs.", nil
	}
	// With no WorkDir, CBM's backend begins no index of its own accord.
	c := cover(ctx, self, settings, graph.Area{Paths: []string{dir}, Trees: []string{root}, Dir: dir, Checkouts: checkouts})
	if isGo := func(p graph.Project) bool { return p.Language == language.Go }; slices.ContainsFunc(c.projects, isGo) && paths.OnPath("go") == "" {
		c.projects = slices.DeleteFunc(c.projects, isGo)
		c.obstacles = append(c.obstacles, "Put go on PATH, since the built-in Go graph needs it.")
	}
	needs = slices.Clone(c.obstacles)
	if left := c.leftOut(root); c.others != "" && len(left) > 0 {
		needs = append(needs, "For "+strings.Join(left, ", ")+": "+c.others)
	} else if c.others != "" && len(c.projects)+len(c.obstacles) == 0 {
		needs = append(needs, c.others)
	}
	return "In " + plain.Cut(root, 1000) + ", " + c.describe() + ".", needs
}

func (c coverage) describe() string {
	var languages, sources []string
	for _, p := range c.projects {
		if p.Language != "" && !slices.Contains(languages, p.Language) {
			languages = append(languages, p.Language)
		}
	}
	if languages != nil {
		sources = append(sources, "for "+strings.Join(languages, ", ")+" with no index step")
	}
	if slices.ContainsFunc(c.projects, func(p graph.Project) bool { return p.Language == "" }) {
		sources = append(sources, "from CBM's index")
	}
	if sources == nil {
		return "no graph covers the code yet, so searches get no block"
	}
	return "searches, reads and edits get blocks " + strings.Join(sources, ", and ")
}

// coverage is what the backends say of one area.
type coverage struct {
	projects []graph.Project
	// obstacles keep a built-in backend from source that it has found.
	obstacles []string
	// others is why the last backend, which takes any language, has no project here.
	others string
}

func cover(ctx context.Context, self string, settings config.Config, area graph.Area) (c coverage) {
	ctx, cancel := context.WithTimeout(ctx, outlookLimit)
	defer cancel()
	backends := backend.Open(backend.Options{Self: self, Memory: settings.Memory, CBM: install.ChooseCBM})
	for i, b := range backends {
		b.Rescan(ctx, area)
		found, err := b.Cover(ctx, area)
		b.Close()
		if c.projects = append(c.projects, found...); err == nil {
			continue
		}
		switch p := graph.AsProblem(err); {
		case errors.Is(err, paths.ErrNoCBM):
			c.others = "run `augment cbm install`, and then `augment index` in the repository"
		case i == len(backends)-1 && (p.Reason == graph.NotIndexed || paths.Graph() != paths.Builtin):
			c.others = p.Cause + "; " + p.Fix
		case p.Reason != graph.NotIndexed:
			c.obstacles = append(c.obstacles, p.Cause+"; "+p.Fix)
		}
	}
	return c
}

// leftOut names the languages that have a fair share of the source below root, and no graph.
func (c coverage) leftOut(root string) (languages []string) {
	none := survey.Language{Name: "none", Excuse: func(string, bool) string { return "" }}
	tree, err := survey.Walk(survey.NewFilter(root, none), survey.Limits{Entries: maxEntries})
	if err != nil {
		return nil
	}
	files := map[string]int{}
	for _, file := range tree.Foreign {
		covered := slices.ContainsFunc(c.projects, func(p graph.Project) bool { return p.Speaks(file) })
		// An obstacle already says what a built-in graph lacks.
		if !covered && !language.IsVendored(file) && (language.Builtin(file) == "" || c.obstacles == nil) {
			files[language.Of(file)]++
		}
	}
	for _, name := range slices.Sorted(maps.Keys(files)) {
		if files[name]*minorShare >= len(tree.Foreign) {
			languages = append(languages, name)
		}
	}
	return languages
}
