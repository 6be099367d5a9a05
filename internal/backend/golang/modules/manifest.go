package modules

import (
	"bytes"
	"go/version"
	"path/filepath"
	"strings"

	"golang.org/x/mod/modfile"
	"golang.org/x/mod/module"

	"graphside/internal/backend/survey"
)

// A manifest is what a go.mod or go.work file says about where packages are.
// Directories are absolute.
type manifest struct {
	dir, path string
	// pruned says that requires lists every module that a build needs, as from Go 1.17.
	pruned   bool
	requires []module.Version
	replaces map[module.Version]module.Version
	uses     []string
}

// Members returns the module directories of the workspace in dir.
func Members(dir string) []string { return readManifest(filepath.Join(dir, "go.work")).uses }

func readManifest(file string) manifest {
	data, _ := survey.ReadFile(file) // An unreadable file requires nothing, and the imports then show as gaps.
	return parseManifest(filepath.Dir(file), data)
}

// parseManifest takes each directive by itself, so that one that is broken, or
// newer than this program, costs only its own line.
func parseManifest(dir string, data []byte) manifest {
	m := manifest{dir: dir, replaces: map[module.Version]module.Version{}}
	var block string
	for line := range strings.Lines(string(bytes.TrimPrefix(data, []byte("\ufeff")))) {
		code, _, _ := strings.Cut(line, "//")
		code = strings.TrimSpace(code)
		if verb, opens := strings.CutSuffix(code, "("); opens {
			block = verb + " "
		} else if code == ")" {
			block = ""
		} else if code != "" {
			m.add([]byte(block + strings.TrimSpace(line) + "\n"))
		}
	}
	return m
}

func (m *manifest) add(directive []byte) {
	if work, err := modfile.ParseWork("go.work", directive, nil); err == nil && len(work.Use) > 0 {
		m.uses = append(m.uses, m.abs(work.Use[0].Path))
	}
	f, err := modfile.Parse("go.mod", directive, nil)
	if err != nil {
		return
	}
	if f.Module != nil {
		m.path = f.Module.Mod.Path
	}
	if f.Go != nil {
		m.pruned = version.Compare("go"+f.Go.Version, "go1.17") >= 0
	}
	for _, r := range f.Require {
		m.requires = append(m.requires, r.Mod)
	}
	for _, r := range f.Replace {
		if r.New.Version == "" {
			r.New.Path = m.abs(r.New.Path)
		}
		m.replaces[r.Old] = r.New
	}
}

func (m *manifest) abs(dir string) string {
	dir = filepath.FromSlash(dir)
	// Opening a UNC path would contact the host that the repository names.
	if filepath.IsAbs(dir) && !strings.HasPrefix(filepath.VolumeName(dir), `\\`) {
		return filepath.Clean(dir)
	}
	return filepath.Join(m.dir, dir)
}
