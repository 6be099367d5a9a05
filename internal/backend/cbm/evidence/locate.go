package evidence

import (
	"bytes"
	"encoding/json"
	"path"
	"strings"
)

// A locator finds the file that an import names, without the build's configuration.
type locator struct {
	r *Reader
	// stems holds modules by their path less its extension, and a directory's by the directory.
	stems map[string]int32
	// tails holds the same by the last element.
	tails map[string][]string
	// packages holds the directories of the project's own npm packages, by name.
	packages map[string]string
}

func newLocator(r *Reader) *locator {
	l := &locator{r: r, stems: map[string]int32{}, tails: map[string][]string{}, packages: map[string]string{}}
	seen := map[string]bool{}
	for i, file := range r.files {
		lang := languageOf(file)
		if lang == nil || !lang.imports {
			continue
		}
		stem := strings.TrimSuffix(strings.TrimSuffix(file, path.Ext(file)), ".d")
		l.add(lang, stem, int32(i))
		if base := path.Base(stem); base == "index" || base == "__init__" {
			l.add(lang, path.Dir(stem), int32(i))
		}
		for dir := path.Dir(file); lang == javascript && !seen[dir]; dir = path.Dir(dir) {
			seen[dir] = true
			var manifest struct{ Name string }
			text := bytes.TrimPrefix(r.source(path.Join(dir, "package.json")), []byte(byteOrderMark))
			if json.Unmarshal(text, &manifest) == nil && manifest.Name != "" {
				l.packages[manifest.Name] = dir
			}
		}
	}
	return l
}

func (l *locator) add(lang *language, stem string, file int32) {
	key := lang.family + ":" + stem
	old, ok := l.stems[key]
	if !ok {
		tail := lang.family + ":" + path.Base(stem)
		l.tails[tail] = append(l.tails[tail], stem)
	}
	if !ok || derivedness(l.r.files[file]) < derivedness(l.r.files[old]) {
		l.stems[key] = file
	}
}

// derivedness is least for a source, more for what it compiles to, and most for its declarations.
func derivedness(file string) int {
	switch ext := path.Ext(file); {
	case strings.HasSuffix(file, ".d"+ext) || ext == ".pyi":
		return 2
	case strings.Contains(ext, "js"):
		return 1
	}
	return 0
}

func (l *locator) first(lang *language, stems ...string) int32 {
	for _, stem := range stems {
		if file, ok := l.stems[lang.family+":"+stem]; ok {
			return file
		}
	}
	return unknown
}

// locate returns the file of a module that another file imports, or unknown for one outside the project.
func (l *locator) locate(from int32, module string) int32 {
	dir := path.Dir(l.r.files[from])
	if languageOf(l.r.files[from]) == python {
		return l.python(dir, module)
	}
	if languageOf(module) == javascript {
		module = strings.TrimSuffix(module, path.Ext(module))
	}
	if strings.HasPrefix(module, ".") {
		return l.first(javascript, path.Join(dir, module))
	}
	for name := module; name != "." && name != "/"; name = path.Dir(name) {
		if home, ok := l.packages[name]; ok {
			rest := module[min(len(name), len(module)):]
			return l.first(javascript, path.Join(home, "src", rest), path.Join(home, rest), path.Join(home, "lib", rest))
		}
	}
	// An alias such as @/ or ~/ stands for some directory. A plain name is a dependency.
	alias, rest, ok := strings.Cut(module, "/")
	switch {
	case !ok || strings.Contains(alias, ":"):
		return unknown
	case len(alias) == 1 || strings.ContainsAny(alias[:min(1, len(alias))], "~#$"):
		return l.nearest(javascript, dir, rest)
	case strings.HasPrefix(alias, "@"):
		if file := l.nearest(javascript, dir, module[1:]); file != unknown || !strings.Contains(rest, "/") {
			return file
		}
		return l.nearest(javascript, dir, rest)
	}
	return l.nearest(javascript, dir, module)
}

func (l *locator) python(dir, module string) int32 {
	name := strings.TrimLeft(module, ".")
	stem := strings.ReplaceAll(name, ".", "/")
	if dots := len(module) - len(name); dots > 0 {
		return l.first(python, path.Join(dir, strings.Repeat("../", dots-1), stem))
	}
	return l.nearest(python, dir, stem)
}

// nearest returns the module whose path ends in tail and shares the most with dir.
func (l *locator) nearest(lang *language, dir, tail string) int32 {
	best, most := int32(unknown), -1
	for _, stem := range l.tails[lang.family+":"+path.Base(tail)] {
		above, ok := strings.CutSuffix("/"+stem, "/"+tail)
		// Python does not look inside a package for a top-level module.
		if !ok || lang == python && above != "" && l.first(python, above[1:]+"/__init__") != unknown {
			continue
		}
		shared := 0
		for shared < min(len(dir), len(stem)) && dir[shared] == stem[shared] {
			shared++
		}
		if shared > most {
			best, most = l.first(lang, stem), shared
		}
	}
	return best
}
