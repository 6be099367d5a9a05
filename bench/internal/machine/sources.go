package machine

import (
	"context"
	"fmt"
	"io/fs"
	"os"
	"path"
	"path/filepath"
	"slices"
	"strings"

	"graphside/internal/base/checkout"
	"graphside/internal/base/language"
	"graphside/internal/graph"
)

// Sources are the files of a corpus that are in its main language.
type Sources struct {
	Root string
	// Family is language.FamilyGo, FamilyJS, FamilyPython, or FamilyJVM for Java.
	Family string
	// Files are slash-separated, relative to Root, and in order.
	Files []string
}

// SourcesOf takes the language that most of a corpus's files are in. It leaves out
// node_modules and, at the root of a checkout, what git ignores.
func SourcesOf(ctx context.Context, root string) (Sources, error) {
	files, err := ListFiles(ctx, root)
	if err != nil {
		return Sources{}, err
	}
	byFamily := map[string][]string{}
	for _, file := range slices.Sorted(slices.Values(files)) {
		info, err := os.Lstat(checkout.Join(root, file))
		if err == nil && info.Mode().IsRegular() && !slices.Contains(strings.Split(file, "/"), "node_modules") {
			byFamily[language.Syntax(file)] = append(byFamily[language.Syntax(file)], file)
		}
	}
	s := Sources{Root: root}
	byFamily[language.FamilyJVM] = slices.DeleteFunc(byFamily[language.FamilyJVM], func(file string) bool { return path.Ext(file) != ".java" })
	for _, family := range []string{language.FamilyGo, language.FamilyJS, language.FamilyPython, language.FamilyJVM} {
		if len(byFamily[family]) > len(s.Files) {
			s.Family, s.Files = family, byFamily[family]
		}
	}
	if s.Family == "" {
		return s, fmt.Errorf("%s holds no Go, TypeScript, JavaScript, Python or Java", root)
	}
	return s, nil
}

// ListFiles returns the paths below a root, without what git ignores if that is a checkout.
func ListFiles(ctx context.Context, root string) (files []string, err error) {
	if _, isCheckout := checkout.At(root); isCheckout {
		out, err := run(ctx, root, "git", "ls-files", "-z", "--cached", "--others", "--exclude-standard")
		return strings.Split(out, "\x00"), err
	}
	err = fs.WalkDir(os.DirFS(root), ".", func(file string, _ fs.DirEntry, err error) error {
		files = append(files, file)
		return err
	})
	return files, err
}

// Extension returns the commonest one.
func (s Sources) Extension() (best string) {
	counts := map[string]int{}
	for _, file := range s.Files {
		ext := path.Ext(file)
		if counts[ext]++; counts[ext] > counts[best] {
			best = ext
		}
	}
	return best
}

// Project returns the one of some projects that holds the most of the files.
func (s Sources) Project(projects []graph.Project) (best graph.Project, err error) {
	most := 0
	for _, p := range projects {
		held := 0
		for _, file := range s.Files {
			if p.Speaks(file) && checkout.Holds(p.Root, checkout.Join(s.Root, file)) {
				held++
			}
		}
		if held > most {
			best, most = p, held
		}
	}
	if most == 0 {
		return best, fmt.Errorf("no built-in backend covers the %s files of %s", s.Extension(), s.Root)
	}
	return best, nil
}

// Rebase turns a path of a project into one of the corpus, whose root may be another.
func (s Sources) Rebase(p graph.Project, file string) (rebased string, inside bool) {
	rel, err := filepath.Rel(s.Root, p.Abs(file))
	return filepath.ToSlash(rel), err == nil && filepath.IsLocal(rel)
}
