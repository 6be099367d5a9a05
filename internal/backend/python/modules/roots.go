package modules

import (
	"maps"
	"path"
	"regexp"
	"slices"
	"strings"
)

var (
	// setting finds the options of build tools, test runners and checkers that name source
	// directories, with the indented lines that follow. One pattern serves TOML, INI and setup.py.
	setting   = regexp.MustCompile(`(?m)(?:\b(?:package[-_]dir|where|from|pythonpath|extraPaths|mypy_path|sources|python-source|module-root)[ \t]*=|find_(?:namespace_)?packages\(|\.package-dir\]\s*)(.*(?:\n[ \t]+.*){0,8})`)
	directory = regexp.MustCompile(`["']([\w./-]+)["']|(?m:(?:^|=)[ \t]*([\w./-]+)[ \t\r]*$)`)
)

// Roots returns the directories that a project's imports start from, given the text of each
// manifest by its path. A directory that does not exist does no harm.
func Roots(manifests map[string]string) []string {
	roots := []string{".", "src"}
	add := func(dir string) {
		if !slices.Contains(roots, dir) && !strings.HasPrefix(dir, "..") {
			roots = append(roots, dir)
		}
	}
	files := slices.Sorted(maps.Keys(manifests))
	slices.SortStableFunc(files, func(a, b string) int { return strings.Count(a, "/") - strings.Count(b, "/") })
	for _, file := range files {
		dir := path.Dir(file)
		add(dir)
		add(path.Join(dir, "src"))
		for _, found := range setting.FindAllStringSubmatch(manifests[file], -1) {
			value := found[1]
			if end := strings.IndexAny(value, ")]}"); end >= 0 {
				value = value[:end]
			}
			value, _, _ = strings.Cut(value, "clude") // include and exclude name packages
			for _, named := range directory.FindAllStringSubmatch(value, -1) {
				add(path.Join(dir, named[1]+named[2]))
			}
		}
	}
	return roots
}

// standard holds the modules of the standard library whose names projects often use too.
// Only a module directly under a root hides one of them.
var standard = func() map[string]bool {
	set := map[string]bool{}
	for name := range strings.FieldsSeq(`abc argparse array ast asyncio base64 bisect builtins calendar cmd code
		codecs collections concurrent configparser contextlib contextvars copy csv ctypes dataclasses datetime decimal
		difflib dis doctest email enum errno fnmatch fractions functools gc getpass gettext glob gzip hashlib heapq
		hmac html http importlib inspect io ipaddress itertools json keyword locale logging math mimetypes
		multiprocessing numbers operator os pathlib pdb pickle pkgutil platform pprint profile queue random re
		resource sched secrets select selectors shlex shutil signal site socket sqlite3 ssl stat statistics string
		struct subprocess sys sysconfig tarfile tempfile textwrap threading time timeit token tokenize tomllib trace
		traceback types typing typing_extensions unicodedata unittest urllib uuid warnings weakref xml zipfile zlib`) {
		set[name] = true
	}
	return set
}()
