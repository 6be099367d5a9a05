package compiler

import (
	"cmp"
	"path"
	"slices"
	"strings"
	"sync"

	"github.com/microsoft/typescript-go/internal/collections"
	"github.com/microsoft/typescript-go/internal/core"
	"github.com/microsoft/typescript-go/internal/module"
	"github.com/microsoft/typescript-go/internal/tsoptions"
	"github.com/microsoft/typescript-go/internal/tspath"
)

// A config is a tsconfig or a jsconfig, or the defaults.
type config struct {
	dir string
	// parsed is nil for the defaults.
	parsed *tsoptions.ParsedCommandLine
	// options are those that say where imports lead.
	options *core.CompilerOptions
	// asItIs resolves on the disk as it is, and asBuilt on the other.
	asItIs, asBuilt *module.Resolver
}

type configs struct {
	asItIs, asBuilt disk
	defaults        *config
	// byDir holds each directory's configurations, each followed by those that it refers to.
	byDir map[string][]*config
	all   []*config
	// chosen holds the result of forFile.
	chosen sync.Map
}

func newConfigs(p *Project, manifests []string) *configs {
	c := &configs{byDir: map[string][]*config{}}
	c.asItIs, c.asBuilt = newDisks(p)
	c.defaults = c.with(p.root, &core.CompilerOptions{})
	manifests = slices.DeleteFunc(manifests, func(file string) bool { return path.Base(file) == "package.json" })
	slices.SortStableFunc(manifests, func(a, b string) int { return cmp.Compare(precedence(a), precedence(b)) })
	read := map[string]*config{}
	for _, manifest := range manifests {
		dir := path.Dir(p.abs(manifest))
		for queue := []string{p.abs(manifest)}; len(queue) > 0; queue = queue[1:] {
			one, known := read[queue[0]]
			if !known {
				one = c.read(p, queue[0])
				read[queue[0]] = one
			}
			if one != nil && !slices.Contains(c.byDir[dir], one) {
				c.byDir[dir], queue = append(c.byDir[dir], one), append(queue, one.parsed.ResolvedProjectReferencePaths()...)
			}
		}
	}
	c.forget()
	return c
}

// precedence puts the configurations that an editor looks for first.
func precedence(file string) int {
	return -slices.Index([]string{"jsconfig.json", "tsconfig.json"}, path.Base(file))
}

// read takes what it can of a broken configuration, and returns nil if that is nothing.
func (c *configs) read(p *Project, file string) *config {
	defer func() { _ = recover() }()
	p.host.Depend(file)
	parsed, _ := tsoptions.GetParsedCommandLineOfConfigFilePath(file, tspath.Path(file), &core.CompilerOptions{}, nil, view{c.asBuilt}, nil)
	if parsed == nil {
		return nil
	}
	for _, base := range parsed.ExtendedSourceFiles() {
		p.host.Depend(c.asBuilt.linked(base))
	}
	one := c.with(path.Dir(file), parsed.CompilerOptions())
	one.parsed = parsed
	p.workspace.noteOutput(one.dir, parsed.CompilerOptions())
	return one
}

// with keeps of a configuration's options those that say where imports lead.
func (c *configs) with(dir string, own *core.CompilerOptions) *config {
	o := lenient()
	o.Paths, o.PathsBasePath, o.RootDirs, o.TypeRoots = own.Paths, c.asBuilt.linked(own.PathsBasePath), own.RootDirs, own.TypeRoots
	o.CustomConditions, o.ModuleSuffixes, o.ConfigFilePath = own.CustomConditions, own.ModuleSuffixes, dir+"/tsconfig.json"
	if own.BaseUrl != "" { //nolint:staticcheck // This compiler has dropped baseUrl, and many repositories have not.
		if o.PathsBasePath = c.asBuilt.linked(own.BaseUrl); o.Paths == nil { //nolint:staticcheck
			o.Paths = &collections.OrderedMap[string, []string]{}
		}
		if o.Paths = o.Paths.Clone(); !o.Paths.Has("*") {
			o.Paths.Set("*", []string{"./*"})
		}
	}
	one := &config{dir: dir, options: o}
	c.all = append(c.all, one)
	return one
}

// forget gives each configuration resolvers that remember no import.
func (c *configs) forget() {
	for _, one := range c.all {
		one.asItIs, one.asBuilt = module.NewResolver(view{c.asItIs}, one.options, "", ""), module.NewResolver(view{c.asBuilt}, one.options, "", "")
	}
}

// forFile returns the nearest configuration that includes a file, and then the others around it
// that map paths. Tests and scripts are often included by none, and use those paths all the same.
func (c *configs) forFile(f *file) []*config {
	if f.origin != fromTree {
		return []*config{c.defaults}
	} else if known, ok := c.chosen.Load(f.name); ok {
		return known.([]*config)
	}
	var around []*config
	for dir := f.name; dir != path.Dir(dir); {
		dir = path.Dir(dir)
		around = append(around, c.byDir[dir]...)
	}
	chosen := []*config{c.defaults}
	if i := slices.IndexFunc(around, func(one *config) bool { return one.includes(f) }); i >= 0 {
		chosen[0] = around[i]
	} else if len(around) > 0 {
		chosen[0] = around[0]
	}
	for _, one := range around {
		if one.parsed.CompilerOptions().Paths != nil && strings.HasPrefix(f.name, one.dir+"/") && !slices.Contains(chosen, one) {
			chosen = append(chosen, one)
		}
	}
	c.chosen.Store(f.name, chosen)
	return chosen
}

func (c *config) includes(f *file) bool {
	spec, _ := c.parsed.GetMatchedIncludeSpec(f.name)
	return spec != "" || c.parsed.GetMatchedFileSpec(f.name) != ""
}
