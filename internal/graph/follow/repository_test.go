package follow

import (
	"fmt"
	"io/fs"
	"math/rand/v2"
	"os"
	"os/exec"
	"path"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"testing"

	"graphside/internal/testenv/fixture"
)

// A repository is random Go under git. It has few names, so that they collide, shadow and go missing.
type repository struct {
	*testing.T
	*rand.Rand
	root    string
	history []string
	commits int
}

var (
	packages  = []string{"low", "mid", "top", "top/side"}
	functions = []string{"Open", "Load", "Make", "Next", "pick"}
	typeNames = []string{"Box", "Cup", "Doer", "inner"}
	methods   = []string{"Do", "Size", "Peer"}
	variables = []string{"Main", "Spare"}
	allNames  = slices.Concat(functions, typeNames, methods, variables)
)

func newRepository(t *testing.T, random *rand.Rand) *repository {
	r := &repository{T: t, Rand: random, root: fixture.New(t, "-- go.mod --\nmodule m\n\ngo 1.22\n")}
	for _, dir := range packages[:3] {
		r.write(dir+"/base.go", r.header(dir)+"type Box struct{ Cup }\n\ntype Cup struct{}\n\nfunc (Cup) Do() {}\n\nfunc Make() Box {\n\treturn Box{}\n}\n")
		r.addFile(dir, "a.go")
		r.addFile(dir, "b_test.go")
	}
	r.git("init", "-q")
	r.commit()
	return r
}

func (r *repository) fail(format string, args ...any) {
	r.Helper()
	r.Fatalf("after\n%s\n%s", strings.Join(r.history[max(0, len(r.history)-6):], "\n"), fmt.Sprintf(format, args...))
}

func (r *repository) one(of ...string) string { return of[r.IntN(len(of))] }

// git may refuse, as when there is nothing to pop, and then leaves the files alone.
func (r *repository) git(args ...string) {
	cmd := exec.Command("git", append([]string{"-c", "user.name=t", "-c", "user.email=t@example.invalid", "-c", "maintenance.auto=false"}, args...)...)
	if cmd.Dir = r.root; cmd.Run() != nil && args[0] == "init" {
		r.Fatal("git does not run")
	}
}

func (r *repository) commit() {
	r.git("add", "-A")
	r.git("commit", "-qm", "step", "--allow-empty")
	r.git("tag", fmt.Sprint("v", r.commits))
	r.commits++
}

func (r *repository) files() (files []string) {
	_ = fs.WalkDir(os.DirFS(r.root), ".", func(file string, _ fs.DirEntry, _ error) error {
		if file == ".git" {
			return fs.SkipDir
		} else if strings.HasSuffix(file, ".go") {
			files = append(files, file)
		}
		return nil
	})
	return files
}

func (r *repository) read(file string) string {
	text, _ := os.ReadFile(filepath.Join(r.root, file))
	return string(text)
}

func (r *repository) write(file, text string) { fixture.Write(r, filepath.Join(r.root, file), text) }

func (r *repository) header(dir string) string {
	text := "package " + path.Base(dir) + "\n\n"
	for _, other := range packages[:max(slices.Index(packages, dir), 0)] {
		text += "import \"m/" + other + "\"\n"
	}
	return text + "\n"
}

func (r *repository) addFile(dir, name string) {
	text := r.header(dir)
	if strings.HasSuffix(name, "_test.go") && r.IntN(2) == 0 {
		text = strings.Replace(text, "\n\n", "_test\n\nimport \"m/"+dir+"\"\n", 1)
	}
	for range 2 + r.IntN(4) {
		text += r.declaration() + "\n"
	}
	r.write(dir+"/"+name, text)
}

func (r *repository) qualified(names []string) string {
	return r.one("", "", "", "low.", "mid.", "top.") + r.one(names...)
}

func (r *repository) statement() string {
	value := r.one(r.qualified(functions)+"()", r.qualified(variables), "new("+r.qualified(typeNames)+")")
	return "\t" + r.one(value+"."+r.one(methods...)+"()", value+".Peer()."+r.one(methods...)+"()", "_ = "+value, "var _ "+r.qualified(typeNames)+" = "+value) + "\n"
}

func (r *repository) declaration() string {
	some, result := r.qualified(typeNames), r.one("", " "+r.qualified(typeNames))
	body := "()" + result + " {\n" + r.statement() + r.statement() + "\tpanic(" + fmt.Sprint(r.IntN(1000)) + ")\n}\n"
	return r.one(
		"func "+r.one(functions...)+body, "func "+r.one(functions...)+body,
		"func ("+r.one(typeNames...)+") "+r.one(methods...)+body, "func (*"+r.one(typeNames...)+") "+r.one(methods...)+body,
		"type "+r.one(typeNames...)+r.one(" struct {\n\t"+some+"\n}\n", " interface {\n\t"+r.one(methods...)+"()"+result+"\n}\n", " = "+some+"\n"),
		"var "+r.one(variables...)+" = "+r.one(r.qualified(functions)+"()", some+"{}")+"\n",
	)
}

// change makes one random change, of a kind that agents, editors or git make.
func (r *repository) change() {
	file := r.one(append(r.files(), "low/a.go")...)
	dir, text := path.Dir(file), r.read(file)
	lines, blocks := strings.SplitAfter(text, "\n"), strings.SplitAfter(text, "\n\n")
	line, block := r.IntN(len(lines)), r.IntN(len(blocks))
	save := func(parts []string) { r.write(file, strings.Join(parts, "")) }
	rename := func(files ...string) {
		old, name := regexp.MustCompile(`\b`+r.one(allNames...)+`\b`), r.one(allNames...)
		for _, file := range files {
			r.write(file, old.ReplaceAllString(r.read(file), name))
		}
	}
	changes := []struct {
		name   string
		weight int
		do     func()
	}{
		{"add a statement", 5, func() { r.write(file, strings.Replace(text, "\tpanic(", r.statement()+"\tpanic(", 1)) }},
		{"add a declaration", 5, func() { save(slices.Insert(blocks, max(block, min(2, len(blocks))), r.declaration()+"\n")) }},
		{"add a comment", 2, func() { save(slices.Insert(lines, line, "// "+r.one(allNames...)+"\n")) }},
		{"delete a line", 2, func() { save(slices.Delete(lines, line, line+1)) }},
		{"delete a block", 2, func() { save(slices.Delete(blocks, block, block+1)) }},
		{"move a block to the end", 1, func() { save(append(slices.Delete(slices.Clone(blocks), block, block+1), blocks[block])) }},
		{"move a block to another file", 1, func() {
			r.write(dir+"/a.go", r.read(dir+"/a.go")+blocks[block])
			save(slices.Delete(blocks, block, block+1))
		}},
		{"comment a block out", 1, func() { r.write(file, strings.Replace(text, blocks[block], "/*\n"+blocks[block]+"*/\n", 1)) }},
		{"add an import", 1, func() {
			r.write(file, strings.Replace(text, "\n", "\nimport "+r.one("", ". ", "low ")+"\"m/"+r.one(packages...)+"\"\n", 1))
		}},
		{"constrain", 1, func() {
			r.write(file, r.one("//go:build never\n\n"+text, strings.TrimPrefix(text, "//go:build never\n\n")))
		}},
		{"rename in one file", 3, func() { rename(file) }},
		{"rename everywhere", 2, func() { rename(r.files()...) }},
		{"add a file", 3, func() { r.addFile(r.one(packages...), r.one("a.go", "c.go", "d_test.go")) }},
		{"delete a file", 1, func() { os.Remove(filepath.Join(r.root, file)) }},
		{"rename a file", 1, func() {
			_ = os.Rename(filepath.Join(r.root, file), filepath.Join(r.root, r.one(packages[:3]...), "e.go"))
		}},
		{"rename a directory", 1, func() {
			_ = os.Rename(filepath.Join(r.root, dir), filepath.Join(r.root, r.one("moved", "testdata", "mid")))
		}},
		{"ignore", 1, func() { r.write(".gitignore", r.one("", "", "c.go\n", "side/\n", "mid/\n")) }},
		{"commit", 1, r.commit},
		{"stash", 2, func() { r.git("stash", "-qu") }},
		{"pop", 2, func() { r.git("stash", "pop", "-q") }},
		{"check out", 2, func() { r.git("checkout", "-qf", fmt.Sprint("v", r.IntN(r.commits))) }},
	}
	for {
		if c := changes[r.IntN(len(changes))]; r.IntN(5) < c.weight {
			r.history = append(r.history, c.name+" ("+file+")")
			c.do()
			return
		}
	}
}
