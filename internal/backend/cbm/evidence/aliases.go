package evidence

import (
	"path"
	"strings"
	"unique"

	"graphside/internal/graph"
)

// A renamed definition is used on lines that do not hold its name. No renaming is followed, but
// each use of an imported name is an unresolved mention of whatever some file has renamed to it.

// noteBorrowed takes the word at i, if it is an imported name or a member of one.
func (p *page) noteBorrowed(i int, selected bool) {
	l := p.ls[i]
	alias := p.imported[l.Text]
	switch {
	case selected && p.imported[p.ls.At(i-2).Text] != "":
		alias = l.Text
	case selected:
		return
	case p.whole[l.Text]:
		alias = moduleAlias(path.Join(path.Dir(p.r.files[p.file]), p.from[l.Text]))
	}
	if alias != "" && p.lang.imports {
		p.borrowed = append(p.borrowed, graph.Mention{Name: unique.Make(alias).Value(), Line: l.Line})
	}
}

// moduleAlias is the name under which a JavaScript module's own value is known, whatever an import calls it.
func moduleAlias(file string) string {
	if familyOf(file) == javascript.Family {
		file = stemOf(file)
	}
	return "/" + strings.TrimSuffix(file, "/index")
}

// noteDefault takes a defined name, which may be the value of its module.
func (p *page) noteDefault(i int, id int32) {
	ls := p.ls
	for ls.Is(i-1, "function", "class", "async") {
		i--
	}
	if p.lang == javascript && (ls.Is(i-1, "default") || ls.Is(i-1, "=") && ls.Is(i-2, "exports")) {
		alias := moduleAlias(p.r.files[p.file])
		p.r.aliases[alias] = append(p.r.aliases[alias], p.r.defs[id].Name)
	}
}

// passed returns the mention of a word in an import, if that is a defined name and no part of a module's.
func (p *page) passed(i int) []mention {
	ls := p.ls
	rivals := p.r.named[ls[i].Text]
	if rivals == nil || p.lang.packages || ls.Is(i-1, "as", "from") || ls.Is(i+1, ".", "::", "import") || ls.Is(i, "import", "from", "as", "type", "use", "export", "default", "require") {
		return nil
	}
	origin := p.from[ls[i].Text]
	if ls.Is(i+1, "as", ":") {
		alias := strings.Clone(ls.At(i + 2).Text)
		origin, p.r.aliases[alias] = p.from[alias], append(p.r.aliases[alias], p.r.defs[rivals[0]].Name)
	}
	return []mention{{
		name: rivals[0], from: p.r.topLevel(p.file), to: unknown, first: ls[i].Line, line: ls[i].Line, form: imported, passes: true,
		owner: noWord, module: noWord, origin: unique.Make(origin), receiver: noWord,
	}}
}
