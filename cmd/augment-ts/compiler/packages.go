package compiler

import (
	"cmp"
	"encoding/json"
	"maps"
	"path"
	"regexp"
	"slices"
	"strings"

	"github.com/bmatcuk/doublestar/v4"
	"github.com/microsoft/typescript-go/internal/core"
)

// packages is what the tree's package.json files say of names.
type packages struct {
	// byName holds the directory of each package of the tree that imports can name, and dirs all those with a package.json.
	byName map[string]string
	dirs   map[string]bool
	// local are the names that some package takes from the tree in so many words, and published those that one takes from a registry.
	local, published map[string]bool
}

// A manifest is a package.json.
type manifest struct {
	dir        string
	Name       string
	Workspaces json.RawMessage

	Dependencies, DevDependencies, PeerDependencies, OptionalDependencies map[string]string
}

// A package below one of these only plays a part.
var mockNames = []string{"fixtures", "fixture", "__fixtures__", "__mocks__", "testdata"}

func readPackages(p *Project, texts map[string]string) packages {
	all := packages{map[string]string{}, map[string]bool{}, map[string]bool{}, map[string]bool{}}
	var manifests []manifest
	byDepth := func(a, b string) int { return cmp.Or(strings.Count(a, "/")-strings.Count(b, "/"), cmp.Compare(a, b)) }
	for _, file := range slices.SortedFunc(maps.Keys(texts), byDepth) {
		m := manifest{dir: path.Dir(p.abs(file))}
		if path.Base(file) != "package.json" {
			continue
		}
		all.dirs[m.dir] = true
		_ = json.Unmarshal([]byte(texts[file]), &m) // a broken one says less
		if !slices.ContainsFunc(strings.Split(file, "/"), func(name string) bool { return slices.Contains(mockNames, name) }) {
			manifests = append(manifests, m)
		}
	}
	aliases := map[string]string{}
	for _, m := range manifests {
		all.readDependencies(m, aliases)
	}
	// An example may have the name of the library that it shows, so a name from a registry means a package of the tree only in a workspace.
	for _, m := range manifests {
		isMember := func(top manifest) bool { return top.holds(m.dir, p.host) }
		if m.Name != "" && all.byName[m.Name] == "" && (!all.published[m.Name] || all.local[m.Name] || m.dir == p.root || slices.ContainsFunc(manifests, isMember)) {
			all.byName[m.Name] = m.dir
		}
	}
	for alias, name := range aliases {
		all.byName[alias] = cmp.Or(all.byName[alias], all.byName[name])
	}
	return all
}

func (all packages) readDependencies(m manifest, aliases map[string]string) {
	for _, dependencies := range []map[string]string{m.Dependencies, m.DevDependencies, m.PeerDependencies, m.OptionalDependencies} {
		for name, version := range dependencies {
			protocol, rest, _ := strings.Cut(version, ":")
			switch at := strings.LastIndexByte(rest, '@'); {
			case protocol == "file", protocol == "link", protocol == "portal", protocol == "workspace" && strings.HasPrefix(rest, "."):
				if dir := path.Join(m.dir, rest); all.dirs[dir] {
					all.byName[name], all.local[name] = dir, true
				}
			case protocol != "workspace":
				all.published[name] = true
			case at > 0:
				aliases[name], all.local[name], all.local[rest[:at]] = rest[:at], true, true
			default:
				all.local[name] = true
			}
		}
	}
}

// holds reports whether a package is the top of a workspace with a directory in it.
func (m manifest) holds(dir string, host Host) bool {
	rest, below := strings.CutPrefix(dir, m.dir+"/")
	if !below {
		return false
	}
	var yarn struct{ Packages []string }
	if json.Unmarshal(m.Workspaces, &yarn.Packages) == nil || json.Unmarshal(m.Workspaces, &yarn) == nil {
		return slices.ContainsFunc(yarn.Packages, func(glob string) bool { return doublestar.MatchUnvalidated(path.Clean(glob), rest) })
	}
	return slices.ContainsFunc([]string{"pnpm-workspace.yaml", "lerna.json", "rush.json"}, func(name string) bool {
		_, exists := host.Read(m.dir + "/" + name)
		return exists
	})
}

// splitPackage takes a bare specifier apart.
func splitPackage(specifier string) (name, rest string) {
	name, rest, _ = strings.Cut(specifier, "/")
	if strings.HasPrefix(name, "@") {
		second, after, _ := strings.Cut(rest, "/")
		return name + "/" + second, after
	}
	return name, rest
}

var packageName = regexp.MustCompile(`^(@\w[\w.-]*/)?\w[\w.-]*$`)

// isLibrary tells a package that is not installed from an alias that only a bundler knows.
func (p *Project) isLibrary(specifier string) bool {
	switch name, _ := splitPackage(specifier); {
	case strings.Contains(name, ":"), core.NodeCoreModules()[specifier]:
		return true
	case !packageName.MatchString(name), p.workspace.byName[name] != "":
		return false
	default:
		return p.workspace.published[name] || p.stems[stemOf(specifier)] == 0
	}
}
