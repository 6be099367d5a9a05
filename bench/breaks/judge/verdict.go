package judge

import (
	"errors"
	"maps"
	"regexp"
	"slices"
	"strings"

	"graphside/bench/breaks/seed"
	"graphside/internal/base/language"
)

// A Verdict is what a judge says of an edit. Its lines are those after the edit.
type Verdict struct {
	// Malformed says that the edit left a syntax error, and so is of no use.
	Malformed bool
	// Faults are those that were not there before.
	Faults []Fault
	// Uses are the references to a top-level definition that is gone. Where its import fails, tsc and
	// Pyright flag only the import.
	Uses []Place
}

// Breaks says whether the edit did more than leave something unused.
func (v Verdict) Breaks() bool {
	return slices.ContainsFunc(v.Faults, func(f Fault) bool { return !f.Unused })
}

// Harmless says whether the compiler has nothing new to say.
func (v Verdict) Harmless() bool { return !v.Malformed && len(v.Faults) == 0 }

// Try makes edits to different files at once, judges them and undoes them.
func (j *Judge) Try(edits ...seed.Edit) (v Verdict, err error) {
	var files []string
	all := seed.Edit{Texts: map[string]string{}}
	for _, e := range edits {
		uses, err := j.uses(e)
		if err != nil {
			return v, err
		}
		v.Uses, files = append(v.Uses, uses...), append(files, j.atRisk(e)...)
		maps.Copy(all.Texts, e.Texts)
	}
	slices.Sort(files)
	files = slices.Compact(files)
	if err := j.checkUnedited(files); err != nil {
		return v, err
	}
	defer func() { err = errors.Join(err, Write(j.Root, Undo(all, j.Texts))) }()
	if err := Write(j.Root, all.Texts); err != nil {
		return v, err
	}
	for _, e := range edits {
		if _, parses, err := j.compiler.outline(e.Target.File); !parses {
			return Verdict{Malformed: true}, err
		}
	}
	after, err := j.compiler.faults(files)
	v.Faults = newFaults(j.before, after, j.Texts, all.Texts)
	return v, err
}

// A State is all that a judge found in one revision.
type State struct {
	texts  map[string]string
	faults map[string][]Fault
}

// CheckAll judges every file as it is.
func (j *Judge) CheckAll() (State, error) { return State{j.Texts, j.before}, j.checkUnedited(j.Files) }

// Since returns the faults that an earlier revision did not have.
func (s State) Since(earlier State) []Fault {
	var all []Fault
	for _, faults := range s.faults {
		all = append(all, faults...)
	}
	return newFaults(earlier.faults, all, earlier.texts, s.texts)
}

func (j *Judge) checkUnedited(files []string) error {
	files = slices.DeleteFunc(slices.Clone(files), func(file string) bool { return j.before[file] != nil })
	if len(files) == 0 {
		return nil
	}
	faults, err := j.compiler.faults(files)
	for _, file := range files {
		j.before[file] = []Fault{}
	}
	for _, f := range faults {
		j.before[f.File] = append(j.before[f.File], f)
	}
	return err
}

func (j *Judge) uses(e seed.Edit) (uses []Place, err error) {
	d := e.Target
	if d.Owner != "" || e.Kind != seed.Rename && e.Kind != seed.Remove {
		return nil, nil
	}
	all, err := j.compiler.references(d)
	text := j.Texts[d.File]
	first, named, last := lineAt(text, d.Start), lineAt(text, d.NameAt), lineAt(text, d.End)
	for _, p := range all {
		switch {
		case p.File == d.File && (p.Line == named || e.Kind == seed.Remove && first <= p.Line && p.Line <= last):
			continue
		case p.File == d.File && e.Kind == seed.Remove && p.Line > last:
			p.Line -= last - first + 1
		}
		uses = append(uses, p)
	}
	return uses, err
}

func lineAt(text string, offset int) int { return 1 + strings.Count(text[:offset], "\n") }

// atRisk returns the files to check. Pyright takes too long over all of them, so it gets those that
// name the definition or, for a constructor, its class. Aliases and subclasses count as names too.
func (j *Judge) atRisk(e seed.Edit) (files []string) {
	if j.Family != language.FamilyPython || j.options.Thorough {
		return j.Files
	}
	names := []string{e.Target.Name}
	if e.Target.Kind == seed.Constructor {
		names[0] = e.Target.Owner
	}
	for i := 0; i < len(names); i++ {
		mention := regexp.MustCompile(`\b` + names[i] + `\b`)
		derived := regexp.MustCompile(`\b` + names[i] + ` as (\w+)|class (\w+)\([^)]*\b` + names[i] + `\b`)
		for _, file := range j.Files {
			if text := j.Texts[file]; strings.Contains(text, names[i]) && mention.MatchString(text) {
				files = append(files, file)
				for _, match := range derived.FindAllStringSubmatch(text, -1) {
					if name := match[1] + match[2]; !slices.Contains(names, name) {
						names = append(names, name)
					}
				}
			}
		}
	}
	return files
}
