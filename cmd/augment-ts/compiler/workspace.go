package compiler

import (
	"cmp"
	"path"
	"slices"
	"strings"

	"github.com/microsoft/typescript-go/internal/core"
	"github.com/microsoft/typescript-go/internal/tspath"
)

// A workspace knows the tree's own packages, and which source their built files come from.
type workspace struct {
	project *Project
	packages
	// outputs holds the directories of source for each that a configuration builds into.
	outputs map[string][]string
}

var (
	// Bundlers are configured by scripts, which are never run, so their output is known by the usual names.
	outputNames = []string{"dist", "build", "lib", "out", "es", "esm", "cjs", "umd", "module", "types", "typings", "dts", "dev", "prod", "src"}
	sourceNames = []string{"src", "source", "lib", "."}
	// usualAliases are those that frameworks set up by themselves, and where they lead in a package.
	usualAliases = map[string]string{"@": "src", "~": "src", "$lib": "src/lib"}
)

func newWorkspace(p *Project, manifests map[string]string) *workspace {
	w := &workspace{p, readPackages(p, manifests), map[string][]string{}}
	p.host.Depend(p.abs(packagesDir))
	for dir := range w.dirs {
		p.host.Depend(dir + "/" + packagesDir)
	}
	return w
}

func (w *workspace) noteOutput(dir string, o *core.CompilerOptions) {
	for _, out := range []string{o.OutDir, o.DeclarationDir} {
		if out != "" && out != dir {
			w.outputs[out] = append(w.outputs[out], cmp.Or(o.RootDir, dir+"/src"), dir)
		}
	}
}

// expand returns the path that a usual alias would stand for in a file, or "".
func (w *workspace) expand(specifier, from string) string {
	alias, rest, _ := strings.Cut(specifier, "/")
	if usualAliases[alias] == "" {
		return ""
	}
	dir := path.Dir(from)
	for !w.dirs[dir] && len(dir) > len(w.project.root) {
		dir = path.Dir(dir)
	}
	return path.Join(dir, usualAliases[alias], rest)
}

// linked follows the link that installing would put in the root's node_modules for a package of the tree.
func (w *workspace) linked(file string) string {
	if specifier, ok := strings.CutPrefix(file, w.project.abs(packagesDir+"/")); ok {
		if name, rest := splitPackage(specifier); w.byName[name] != "" {
			return path.Join(w.byName[name], rest)
		}
	}
	return file
}

// sourceOf returns the source that a built file comes from, or "".
func (w *workspace) sourceOf(built string) string {
	stem := tspath.RemoveFileExtension(built)
	if !w.project.isInTree(built) || stem == built || strings.HasSuffix(built, ".json") {
		return ""
	}
	for dir := path.Dir(built); w.project.isInTree(dir); dir = path.Dir(dir) {
		rest := stem[len(dir)+1:]
		if found := w.firstSource(w.outputs[dir], rest); found != "" {
			return found
		} else if w.dirs[dir] {
			return w.guessSource(dir, rest)
		}
	}
	return ""
}

func (w *workspace) guessSource(pkg, rest string) string {
	for {
		first, after, nested := strings.Cut(rest, "/")
		if !nested || !slices.Contains(outputNames, first) {
			return ""
		}
		plain := strings.TrimSuffix(after, path.Ext(after)) // as for index.esm.js
		if found := cmp.Or(w.inPackage(pkg, after), w.inPackage(pkg, plain)); found != "" {
			return found
		}
		rest = after
	}
}

// inPackage returns the source of a package's module, in the usual places.
func (w *workspace) inPackage(pkg, stem string) string {
	dirs := make([]string, len(sourceNames))
	for i, name := range sourceNames {
		dirs[i] = path.Join(pkg, name)
	}
	return w.firstSource(dirs, stem)
}

func (w *workspace) firstSource(dirs []string, stem string) string {
	for _, dir := range dirs {
		for _, index := range [...]string{"", "/index"} {
			for _, extension := range [...]string{".ts", ".tsx", ".mts", ".cts", ".js", ".jsx", ".mjs", ".cjs"} {
				if f := w.project.files[dir+"/"+stem+index+extension]; f != nil && f.origin == fromTree {
					return f.name
				}
			}
		}
	}
	return ""
}

// guessEntry is for a package of the tree whose package.json leads to no source.
func (w *workspace) guessEntry(specifier string) string {
	name, rest := splitPackage(specifier)
	if w.byName[name] == "" {
		return ""
	}
	return w.inPackage(w.byName[name], cmp.Or(tspath.RemoveFileExtension(rest), "index"))
}

// isOutput reports whether a configuration builds a file from a source of the tree.
func (w *workspace) isOutput(file string) bool {
	if len(w.outputs) == 0 || tspath.HasImplementationTSFileExtension(file) {
		return false
	}
	for dir := path.Dir(file); w.project.isInTree(dir); dir = path.Dir(dir) {
		if found := w.firstSource(w.outputs[dir], tspath.RemoveFileExtension(file)[len(dir)+1:]); found != "" {
			return found != file
		}
	}
	return false
}
