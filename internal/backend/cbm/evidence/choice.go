package evidence

import (
	"path"
	"slices"
	"strings"

	languages "graphside/internal/base/language"
)

// A choice holds the definitions that a mention could mean, going by its name and its form.
type choice struct {
	ids []int32
	// closed says that the source rules out anything else, such as a dependency's definition.
	// A closed choice of one is settled, and an empty one overrules the graph.
	closed bool
	// favoured says that there is one definition left because of how something is named.
	favoured bool
	// doubted says of an empty one that an alias, an extension, a library's interface or an unusual import could prove it wrong.
	doubted bool
	// foreign says of an empty one that is not closed that the name means nothing of the project's, unless the graph knows better.
	foreign bool
}

func (w *weighing) choiceOf(m mention) choice {
	key := m
	key.from, key.first, key.line, key.call, key.passes, key.inherits = 0, 0, 0, false, false, false
	c, ok := w.choices[key]
	if !ok {
		c = w.choose(key)
		w.choices[key] = c
	}
	return c
}

func (w *weighing) choose(m mention) choice {
	switch {
	case m.form == inert:
		return choice{closed: true, doubted: m.hides}
	case m.to != unknown:
		return choice{ids: []int32{m.to}, closed: true}
	case m.form == unbound:
		// The body of a Python class names its methods alone.
		global := func(d Def) bool {
			return d.File == w.file && (!d.isMethod() || w.lang == python) || !d.isMethod() && strings.HasSuffix(w.files[d.File], ".d.ts")
		}
		return choice{foreign: w.namesakes(m, global) == nil}
	case w.lang.packages && m.form == member && m.owner == noWord && m.origin != noWord:
		return w.inPackage(m)
	case m.form == member || m.form == scoped:
		return w.memberChoice(m)
	case w.lang.packages:
		// A name that its own package lacks may come from a dot import.
		ids := w.namesakes(m, func(d Def) bool { return !d.isMethod() && w.isSibling(d) })
		return choice{ids: ids, closed: ids != nil}
	}
	ids := w.namesakes(m, func(d Def) bool {
		return (!d.isMethod() || w.lang.implicitThis) && (d.File != w.file || m.form != imported || !w.lang.imports)
	})
	if w.lang == javascript {
		return w.byImport(m.origin.Value(), ids)
	}
	return w.byOrigin(m.origin.Value(), ids)
}

// inPackage takes a name that a Go package qualifies. An import path ends with the package's
// directory, unless that is the root of a module.
func (w *weighing) inPackage(m mention) choice {
	imported := m.origin.Value()
	ids := w.namesakes(m, func(d Def) bool { return !d.isMethod() })
	if inside := w.keep(ids, func(d Def) bool { return strings.HasSuffix(imported, "/"+path.Dir(w.files[d.File])) }); len(inside) > 0 {
		return choice{ids: inside, closed: true}
	}
	ids = w.keep(ids, func(d Def) bool {
		return moduleName(w.files[d.File]) == path.Base(imported) || path.Dir(w.files[d.File]) == "."
	})
	return choice{ids: ids, closed: len(ids) == 0}
}

// byImport narrows the meanings of a name that JavaScript imports. Only a relative path into the
// defining file settles one. Otherwise a module is taken to pass on what lies below it, and no test.
func (w *weighing) byImport(specifier string, ids []int32) choice {
	if own := w.inModule(specifier, ids); len(own) > 0 {
		return choice{ids: own[:1], closed: true}
	}
	ids = w.prefer(ids, func(d Def) bool { return !languages.IsTest(w.files[d.File]) })
	if !strings.HasPrefix(specifier, ".") { // By custom, a workspace's package is named after its directory.
		return choice{ids: ids, favoured: len(ids) == 1 && w.dirNames[path.Base(specifier)] && strings.HasPrefix(specifier, "@")}
	}
	dir := strings.TrimSuffix(stemOf(w.beside(specifier)), "/index")
	ids = w.prefer(ids, func(d Def) bool { return strings.HasPrefix(w.files[d.File], dir+"/") })
	return choice{ids: ids, favoured: len(ids) == 1}
}

// inModule keeps the definitions in the file that a relative import spells.
func (w *weighing) inModule(specifier string, ids []int32) []int32 {
	if w.lang != javascript || !strings.HasPrefix(specifier, ".") {
		return nil
	}
	module := w.beside(specifier)
	if familyOf(module) == w.lang.Family {
		module = stemOf(module)
	}
	return w.keep(ids, func(d Def) bool {
		stem := stemOf(w.files[d.File])
		return stem == module || stem == path.Join(module, "index")
	})
}

func (w *weighing) beside(relative string) string {
	return path.Join(path.Dir(w.files[w.file]), relative)
}

func (w *weighing) keep(ids []int32, fits func(Def) bool) []int32 {
	return slices.DeleteFunc(slices.Clone(ids), func(id int32) bool { return !fits(w.defs[id]) })
}

// prefer keeps the definitions that fit, unless none does.
func (w *weighing) prefer(ids []int32, fits func(Def) bool) []int32 {
	if fitting := w.keep(ids, fits); len(fitting) > 0 {
		return fitting
	}
	return ids
}

func stemOf(file string) string { return strings.TrimSuffix(file, path.Ext(file)) }

// byOrigin keeps the definitions in the module that an import spells, or else in its top package,
// whose other modules may pass them on. A name from any other package is a dependency's.
func (w *weighing) byOrigin(origin string, ids []int32) choice {
	module, relative := strings.CutPrefix(origin, ".")
	top, _, _ := strings.Cut(module, "/")
	for _, part := range []string{strings.TrimPrefix(module, "/"), top} {
		fitting := w.keep(ids, func(d Def) bool { return strings.Contains("/"+stemOf(w.files[d.File])+"/", "/"+part+"/") })
		if len(fitting) > 0 {
			return choice{ids: fitting}
		}
	}
	if origin == "" || relative {
		return choice{ids: ids}
	}
	return choice{closed: true, doubted: true}
}

// memberChoice goes by the word before the dot, where that is the owner, a variable of the
// owner's type, or a module.
func (w *weighing) memberChoice(m mention) choice {
	owner, module := m.owner.Value(), m.module.Value()
	switch {
	case owner != "":
		ids := w.namesakes(m, func(d Def) bool {
			switch {
			case !w.lang.packages:
				return d.Owner == owner || d.Owner == "" && moduleName(w.files[d.File]) == owner
			case module != "":
				return d.Owner == owner && moduleName(w.files[d.File]) == module
			}
			return d.Owner == owner && w.isSibling(d)
		})
		if len(ids) == 0 && !w.lang.packages {
			if class := w.typeNamed(owner, m.origin.Value(), w.file, unknown); class != unknown {
				if ids := w.inherited(class, w.defs[m.name].Name); ids != nil {
					return choice{ids: ids, closed: true}
				}
			}
		}
		if own := slices.IndexFunc(ids, func(id int32) bool { return w.defs[id].File == w.file }); own >= 0 && w.lang.imports {
			ids = ids[own : own+1]
		} else if types := w.inModule(m.origin.Value(), w.named[owner]); len(types) > 0 {
			if ids = w.keep(ids, func(d Def) bool { return d.File == w.defs[types[0]].File }); len(ids) == 0 {
				return choice{ids: w.namesakes(m, func(d Def) bool { return d.isMethod() && d.Owner != owner })}
			}
		}
		// A short name may be a type parameter, which can stand for any of the project's types.
		if foreign := len(owner) > 2 && w.named[owner] == nil; ids != nil || foreign {
			return choice{ids: ids, closed: ids != nil || m.declared, doubted: true}
		}
	case module != "":
		for _, fits := range []func(file string) bool{
			func(file string) bool { return moduleName(file) == module },
			func(file string) bool { return w.lang.imports && isModuleOf(module, file) },
		} {
			if ids := w.namesakes(m, func(d Def) bool { return !d.isMethod() && fits(w.files[d.File]) }); ids != nil {
				return choice{ids: ids, closed: m.form == scoped}
			}
		}
	}
	ids := w.namesakes(m, func(d Def) bool { return d.isMethod() || !w.lang.showsScope() })
	// A variable is often named after its type, as manager is after EntityManager.
	const telling = 4
	if receiver := strings.ToLower(strings.ReplaceAll(m.receiver.Value(), "_", "")); len(receiver) >= telling {
		if named := w.keep(ids, func(d Def) bool { return strings.HasSuffix(strings.ToLower(d.Owner), receiver) }); len(named) == 1 {
			return choice{ids: named, favoured: true}
		}
	}
	return choice{ids: ids}
}

// namesakes returns the definitions of a mention's name that fit, among those that the file can refer to.
func (w *weighing) namesakes(m mention, fits func(Def) bool) (ids []int32) {
	for _, id := range w.named[w.defs[m.name].Name] {
		if d := w.defs[id]; fits(d) && !w.void[id] && (!w.nested[id] || d.File == w.file && m.module == noWord) && familyOf(w.files[d.File]) == w.lang.Family {
			ids = append(ids, id)
		}
	}
	return ids
}

func (w *weighing) isSibling(d Def) bool {
	return path.Dir(w.files[d.File]) == path.Dir(w.files[w.file])
}

// isAbstract says that the methods of a type of this name are run by its implementations.
func (r *Reader) isAbstract(name string) bool {
	return slices.ContainsFunc(r.named[name], func(id int32) bool { return r.defs[id].Label == "Interface" || r.defs[id].Label == "Trait" })
}

func (r *Reader) namesType(name string) bool {
	return slices.ContainsFunc(r.named[name], func(id int32) bool { return isType(r.defs[id].Label) })
}

// moduleName returns the word that, by custom, qualifies a file's definitions.
func moduleName(file string) string {
	name := stemOf(path.Base(file))
	if name == "mod" || name == "index" || name == "__init__" || path.Ext(file) == ".go" {
		return path.Base(path.Dir(file))
	}
	return name
}

// isModuleOf says that a word names a file, or a directory that may pass the file's definitions on.
func isModuleOf(word, file string) bool {
	return word != "" && (moduleName(file) == word || strings.Contains("/"+file, "/"+word+"/"))
}
