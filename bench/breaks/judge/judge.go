// Package judge asks go/types, tsc and Pyright which lines a change broke.
package judge

import (
	"context"
	"errors"
	"fmt"
	"os"
	"path/filepath"

	"graphside/bench/breaks/seed"
	"graphside/bench/internal/machine"
	"graphside/internal/base/language"
)

// A Place is a line of a file, whose path is slash-separated and relative to the corpus.
type Place struct {
	File string
	Line int
}

func (p Place) String() string { return fmt.Sprintf("%s:%d", p.File, p.Line) }

// A Fault is one of a compiler's errors.
type Fault struct {
	Place
	// Code tells it from other errors on its line, even if its wording changes.
	Code, Message string
	// Unused says that it only complains of an unused import or variable, which Go cannot be told to allow.
	Unused bool
}

// A compiler answers for the files as they are on disk.
type compiler interface {
	// files returns those that it reads.
	files() ([]string, error)
	outline(file string) (found []seed.Definition, parses bool, err error)
	// faults returns at least those in the given files.
	faults(files []string) ([]Fault, error)
	references(d seed.Definition) ([]Place, error)
	close()
}

// Options say how a corpus is judged.
type Options struct {
	// Config is the text of a configuration of tsc or Pyright, for the root of the corpus.
	Config string
	// Python is the program that parses Python.
	Python string
	// Thorough has Pyright check every file after each edit, and not just those that name what was edited.
	Thorough bool
}

// A Judge has a copy of a corpus to itself, in which it makes each edit and undoes it.
type Judge struct {
	machine.Sources
	// Texts are those of the sources when it was opened.
	Texts    map[string]string
	compiler compiler
	options  Options
	// before holds the faults of the unedited files that have been checked so far.
	before map[string][]Fault
}

// Open starts the judge of a corpus's language.
func Open(ctx context.Context, sources machine.Sources, options Options) (j *Judge, err error) {
	j = &Judge{Sources: sources, Texts: map[string]string{}, options: options, before: map[string][]Fault{}}
	for _, file := range sources.Files {
		if j.Texts[file], err = read(sources.Root, file); err != nil {
			return nil, err
		}
	}
	switch sources.Family {
	case language.FamilyGo:
		j.compiler = &goTypes{ctx: ctx, root: sources.Root}
	case language.FamilyJS:
		j.compiler, err = openTSC(ctx, sources.Root, options.Config)
	case language.FamilyPython:
		j.compiler, err = openPyright(ctx, sources, options)
	default:
		err = errors.New("only Go, TypeScript and Python have a judge")
	}
	return j, err
}

// Close ends the judge's processes.
func (j *Judge) Close() { j.compiler.close() }

// Judged returns the sources that the compiler reads.
func (j *Judge) Judged() (map[string]bool, error) {
	files, err := j.compiler.files()
	judged := map[string]bool{}
	for _, file := range files {
		if _, isSource := j.Texts[file]; isSource {
			judged[file] = true
		}
	}
	return judged, err
}

// Corpus returns the material for edits to the definitions in some of the files.
func (j *Judge) Corpus(editable func(file string) bool) (*seed.Corpus, error) {
	var all []seed.Definition
	for _, file := range j.Files {
		if editable(file) {
			found, _, err := j.compiler.outline(file)
			if err != nil {
				return nil, err
			}
			all = append(all, found...)
		}
	}
	return seed.NewCorpus(j.Family, j.Texts, all), nil
}

// Write gives files below a root new texts.
func Write(root string, texts map[string]string) (err error) {
	for file, text := range texts {
		err = errors.Join(err, os.WriteFile(filepath.Join(root, file), []byte(text), 0o600))
	}
	return err
}

// Undo returns the texts that take an edit back.
func Undo(e seed.Edit, original map[string]string) map[string]string {
	texts := map[string]string{}
	for file := range e.Texts {
		texts[file] = original[file]
	}
	return texts
}

func read(root, file string) (string, error) {
	text, err := os.ReadFile(filepath.Join(root, file))
	return string(text), err
}
