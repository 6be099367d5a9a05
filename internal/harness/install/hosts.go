package install

import (
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"graphside/internal/harness"
	"graphside/internal/harness/guidance"
)

// A host is a harness of the registry, with the code that carries out its Setup.
type host struct {
	name string
	harness.Setup
	installer installer
}

// An installer carries out one kind of harness.Registration.
type installer interface {
	items(*job, site) ([]item, error)
	inspect(site) State
}

// A site is where one host keeps the settings of the user or of one project.
type site struct {
	dir string
	// plugins and agents are OMP's directories for those, which need not be in dir.
	plugins, agents string
	// project is empty for the user's settings.
	project string
}

func allHosts() []host {
	var all []host
	for _, a := range harness.Adapters() {
		h := host{name: a.Name, Setup: a.Setup}
		switch r := a.Setup.Registration.(type) {
		case harness.Hooks:
			h.installer = hooks{Hooks: r, host: a.Name, setup: a.Setup}
		case harness.Shim:
			h.installer = shim{Shim: r, host: a.Name, setup: a.Setup}
		case harness.OMPPlugin:
			h.installer = omp{}
		}
		all = append(all, h)
	}
	return all
}

// Hosts lists the names that Install takes.
func Hosts() []string { return harness.Names() }

// choose returns the named hosts, or all if there is no name.
func choose(names []string) ([]host, error) {
	wanted := map[string]bool{}
	for _, name := range names {
		if !slices.Contains(Hosts(), strings.ToLower(name)) {
			return nil, fmt.Errorf("unknown host %q; choose from %s", name, strings.Join(Hosts(), ", "))
		}
		wanted[strings.ToLower(name)] = true
	}
	return slices.DeleteFunc(allHosts(), func(h host) bool { return len(names) > 0 && !wanted[h.name] }), nil
}

func (h host) site(project string) (site, error) {
	switch {
	case project != "":
		dir := filepath.Join(project, h.ProjectDir)
		return site{dir: dir, plugins: filepath.Join(dir, "plugins"), project: project}, nil
	case h.name == harness.OMP:
		return ompSite()
	}
	return userSite(h.Setup)
}

// userSite finds the directory of the user's settings.
func userSite(setup harness.Setup) (site, error) {
	home, err := os.UserHomeDir()
	if err != nil {
		return site{}, err
	}
	for _, variable := range setup.MovedBy {
		value := os.Getenv(variable.Name)
		if value == "" {
			continue
		}
		if rest, ok := strings.CutPrefix(value, "~/"); ok {
			value = filepath.Join(home, rest)
		}
		dir, err := filepath.Abs(filepath.Join(value, variable.Below))
		return site{dir: dir}, err
	}
	return site{dir: filepath.Join(home, setup.UserDir)}, nil
}

func (h host) detected(project string) bool {
	if h.CommonProjectDir {
		project = ""
	}
	for _, scope := range []string{"", project} {
		if at, err := h.site(scope); err == nil && (exists(at.dir) || exists(at.plugins)) {
			return true
		}
	}
	return runnable(h.name)
}

// skill is our skill and its rule. The rule lies in the skill's directory, so that a host
// loads it only on demand.
func (j *job) skill(at site) []item {
	dir := filepath.Join(at.dir, "skills", guidance.Name)
	return []item{
		document{filepath.Join(dir, "SKILL.md"), j.Guidance.Skill},
		document{filepath.Join(dir, "rule.md"), j.Guidance.Rule},
	}
}
