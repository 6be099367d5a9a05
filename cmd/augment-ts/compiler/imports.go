package compiler

import (
	"cmp"
	"path"
	"slices"
	"strings"

	"github.com/microsoft/typescript-go/internal/ast"
	"github.com/microsoft/typescript-go/internal/bundled"
	"github.com/microsoft/typescript-go/internal/core"
	"github.com/microsoft/typescript-go/internal/module"
	"github.com/microsoft/typescript-go/internal/tsoptions"
	"github.com/microsoft/typescript-go/internal/tspath"
)

// Dependencies only lend their types, and one past these bounds is as good as not installed.
const (
	maxDependencyBytes = 24 << 20
	maxLibraryFile     = 8 << 20
)

// A target is where a specifier leads.
type target struct {
	// name is that of a file, which the program may lack. It is empty if none was found.
	name string
	// foreign says that the module is not the tree's, whether or not it is installed.
	foreign bool
}

// link resolves the imports of some files, and loads the dependencies that those lead to, the nearest first.
func (p *Project) link(files []*file) {
	for len(files) > 0 {
		wanted := make([][]string, len(files))
		inParallel(len(files), func(i int) { wanted[i] = p.resolveImports(files[i]) })
		files = p.load(slices.Concat(wanted...))
	}
}

// resolveImports returns the files that one needs.
func (p *Project) resolveImports(f *file) (needed []string) {
	f.imports = make(map[string]target, len(f.syntax.Imports()))
	for _, specifier := range slices.Concat(f.syntax.Imports(), f.syntax.ModuleAugmentations) {
		if _, known := f.imports[specifier.Text()]; !known && ast.IsStringLiteralLike(specifier) {
			t := p.lookUp(f, specifier.Text())
			f.imports[specifier.Text()], needed = t, append(needed, t.name)
		}
	}
	if runtime := p.jsxRuntime(f); runtime != "" {
		f.imports[runtime] = p.lookUp(f, runtime)
	}
	for _, ref := range f.syntax.ReferencedFiles {
		needed = append(needed, tspath.ResolvePath(path.Dir(f.name), ref.FileName))
	}
	for _, ref := range f.syntax.TypeReferenceDirectives {
		needed = append(needed, p.configs.forFile(f)[0].typesOf(ref.FileName, f.name))
	}
	for _, ref := range f.syntax.LibReferenceDirectives {
		if name, known := tsoptions.GetLibFileName(ref.FileName); known {
			needed = append(needed, bundled.LibPath()+"/"+name)
		}
	}
	return needed
}

// jsxRuntime returns the module that a source's elements take their types from without an import, or "".
func (p *Project) jsxRuntime(f *file) string {
	if f.origin != fromTree || f.syntax.ScriptKind != core.ScriptKindTSX && f.syntax.ScriptKind != core.ScriptKindJSX {
		return ""
	}
	options := lenient()
	if c := p.configs.forFile(f)[0]; c.parsed != nil {
		options = c.parsed.CompilerOptions()
	}
	return ast.GetJSXRuntimeImport(ast.GetJSXImplicitImportBase(options, f.syntax), options)
}

func (c *config) typesOf(name, from string) string {
	found, _ := c.asItIs.ResolveTypeReferenceDirective(name, from, core.ResolutionModeNone, nil)
	return found.ResolvedFileName
}

// lookUp prefers the disk as it is, where that leads to source or to an installed package.
func (p *Project) lookUp(f *file, specifier string) target {
	configs, onDisk := p.configs.forFile(f), ""
	pkg, _ := splitPackage(specifier)
	if tspath.IsExternalModuleNameRelative(specifier) {
		configs = configs[:1]
	}
	for _, c := range configs {
		switch name := resolveWith(c.asItIs, specifier, f.name); {
		case p.isSource(name) && !p.workspace.isOutput(name) && (p.workspace.byName[pkg] == "" || p.workspace.sourceOf(name) == ""):
			return target{name: name}
		case p.isInTree(name):
			onDisk = cmp.Or(onDisk, name)
		case name != "" && !p.workspace.local[pkg]: // an installed copy of the tree's own package does not count
			return target{name: name, foreign: true}
		}
	}
	if f.origin != fromTree && onDisk == "" {
		return target{foreign: true}
	}
	built := resolveWith(configs[0].asBuilt, cmp.Or(p.workspace.expand(specifier, f.name), specifier), f.name)
	if p.isSource(built) && onDisk == "" && (p.workspace.byName[pkg] == "" || p.workspace.sourceOf(built) == "") {
		return target{name: built}
	}
	name := cmp.Or(p.workspace.sourceOf(onDisk), p.workspace.sourceOf(built), p.workspace.guessEntry(specifier), onDisk)
	return target{name: name, foreign: name == "" && p.isLibrary(specifier)}
}

func (p *Project) isSource(name string) bool {
	return p.files[name] != nil && p.files[name].origin == fromTree
}

func resolveWith(r *module.Resolver, specifier, from string) string {
	if slices.Contains(components, path.Ext(specifier)) {
		if name := resolveWith(r, specifier+embeddedMark, from); name != "" {
			return name
		}
	}
	for _, mode := range [...]core.ResolutionMode{core.ResolutionModeESM, core.ResolutionModeCommonJS} {
		if found, _ := r.ResolveModuleName(specifier, from, mode, nil); found.IsResolved() {
			return found.ResolvedFileName
		}
	}
	return ""
}

// load adds those of the files that the program lacks and that declare types.
func (p *Project) load(names []string) (loaded []*file) {
	slices.Sort(names)
	var texts []string
	names = slices.DeleteFunc(slices.Compact(names), func(name string) bool {
		if p.files[name] != nil || p.gone[name] || !tspath.HasTSFileExtension(name) || p.dependencyBytes > maxDependencyBytes {
			return true
		} else if p.isInTree(name) {
			p.host.Depend(name) // it is ignored, as generated code often is
		}
		text, ok := p.configs.asItIs.ReadFile(name)
		if ok = ok && len(text) <= maxLibraryFile; ok {
			texts, p.dependencyBytes = append(texts, text), p.dependencyBytes+len(text)
		}
		return !ok
	})
	loaded = make([]*file, len(names))
	inParallel(len(names), func(i int) {
		defer func() { _ = recover() }() // it is as good as not installed
		from := fromDependency
		if strings.HasPrefix(names[i], bundled.LibPath()) {
			from = fromLanguage
		}
		loaded[i] = parse(names[i], texts[i], from, false)
	})
	loaded = slices.DeleteFunc(loaded, func(f *file) bool { return f == nil })
	for _, f := range loaded {
		p.files[f.name] = f
	}
	return loaded
}

// loadGlobals loads the declarations that need no import: the language's, and the types that the configurations name.
func (p *Project) loadGlobals() []*file {
	p.link(p.load([]string{bundled.LibPath() + "/lib.esnext.full.d.ts"}))
	var names []string
	for _, c := range p.configs.all {
		types := []string{"node"}
		if c.parsed != nil {
			types = append(types, c.parsed.CompilerOptions().Types...)
		}
		for _, name := range types {
			names = append(names, c.typesOf(name, c.dir+"/types.ts"))
		}
	}
	return p.load(names)
}

// redirect resolves again the imports that new and gone files may bear on, and returns the specifiers that lead elsewhere now.
func (p *Project) redirect(edits []edit) map[*file][]string {
	stems, edited := map[string]bool{}, map[*file]bool{}
	for _, e := range edits {
		edited[e.after] = true
		for _, f := range e.sides() {
			if e.before == nil || e.after == nil || e.before.name != e.after.name {
				stems[stemOf(f.name)] = true
			}
		}
	}
	redirected := map[*file][]string{}
	if len(stems) == 0 {
		return redirected
	}
	p.configs.forget()
	var needed []string
	for _, f := range p.files {
		for specifier, was := range f.imports {
			// Only a library's name, and a path that has led to a file, tell which files they could mean.
			isPlain := was.foreign || was.name != "" && tspath.IsExternalModuleNameRelative(specifier)
			if f.origin != fromTree || edited[f] || isPlain && !stems[stemOf(specifier)] && !stems[stemOf(was.name)] {
				continue
			}
			if now := p.lookUp(f, specifier); now != was {
				f.imports[specifier], redirected[f], needed = now, append(redirected[f], specifier), append(needed, now.name)
			}
		}
	}
	p.link(p.load(needed))
	return redirected
}

// stemOf returns the last name that an import of a file would have.
func stemOf(name string) string {
	stem, _, _ := strings.Cut(path.Base(name), ".")
	if stem == "index" {
		stem, _, _ = strings.Cut(path.Base(path.Dir(name)), ".")
	}
	return stem
}
