package suite

import (
	"cmp"
	"encoding/json"
	"path/filepath"
	"regexp"
	"slices"
	"strings"

	"graphside/internal/base/checkout"
	"graphside/internal/graph"
)

const (
	goTest = "go"
	pytest = "pytest"
	vitest = "vitest"
	jest   = "jest"
)

// goRunner stays in the user's directory if that is in the same module.
func goRunner(dir, home string) runner {
	switch module := nearest("", home, "go.mod"); module {
	case "":
		return runner{goTest, home}
	case nearest("", dir, "go.mod"):
		return runner{goTest, dir}
	default:
		return runner{goTest, module}
	}
}

// pythonRunner starts in the project's top, since tests often open files and import modules from there.
func pythonRunner(root, home string) runner {
	return runner{pytest, cmp.Or(nearest(root, home, "pytest.ini", "pyproject.toml", "tox.ini", "setup.cfg", "setup.py"), root)}
}

// scriptRunner takes the nearest directory that shows a runner. A package whose test script names another has none.
func scriptRunner(root, dir string) runner {
	for ; ; dir = filepath.Dir(dir) {
		if program, decided := scriptRunnerIn(dir); decided {
			return runner{program, dir}
		} else if dir == root || dir == filepath.Dir(dir) {
			return runner{}
		}
	}
}

var (
	knownRunner = regexp.MustCompile(`(?:^|[\s/;&|])(vitest|jest)(?:$|[\s;&|.])`)
	otherRunner = regexp.MustCompile(`\b(mocha|ava|tap|jasmine|karma|(bun|deno|playwright|ng|react-scripts) test)\b|\s--test\b`)
)

func scriptRunnerIn(dir string) (program string, decided bool) {
	var manifest struct {
		Scripts                       struct{ Test string }
		Dependencies, DevDependencies map[string]any
		Jest                          any
	}
	text, _ := graph.ReadText(filepath.Join(dir, "package.json"))
	_ = json.Unmarshal(graph.Decode(text), &manifest) // what cannot be read shows no runner
	if named := knownRunner.FindStringSubmatch(manifest.Scripts.Test); named != nil {
		return named[1], true
	} else if otherRunner.MatchString(manifest.Scripts.Test) {
		return "", true
	}
	for _, program := range []string{vitest, jest} {
		for extension := range strings.FieldsSeq("ts mts cts js mjs cjs json") {
			if nearest(dir, dir, program+".config."+extension, program+".workspace."+extension) != "" {
				return program, true
			}
		}
	}
	for _, program := range []string{vitest, jest} {
		if manifest.DevDependencies[program] != nil || manifest.Dependencies[program] != nil || program == jest && manifest.Jest != nil {
			return program, true
		}
	}
	return "", false
}

// choices returns commands that each run at least the job's tests, from the most exact to the shortest.
func (j *job) choices() [][]string {
	switch j.program {
	case goTest:
		return j.goChoices()
	case pytest:
		return j.pytestChoices()
	}
	return j.scriptChoices()
}

func (j *job) goChoices() [][]string {
	command, packages := []string{"go", "test"}, j.paths(filepath.Dir)
	choices := [][]string{slices.Concat(command, packages), slices.Concat(command, []string{j.commonDir() + "/..."})}
	if names := j.alternatives(); names != "" {
		return slices.Insert(choices, 0, slices.Concat(command, []string{"-run", "^" + names + "$"}, packages))
	}
	return choices
}

func (j *job) pytestChoices() [][]string {
	// pytest takes what follows a bracket or two colons in a path for part of a test's name.
	j.tests = slices.DeleteFunc(j.tests, func(t Test) bool {
		path := operand(j.dir, checkout.Join(j.root, t.File))
		return strings.Contains(path, "[") || strings.Contains(path, "::")
	})
	if len(j.tests) == 0 {
		return nil
	}
	whole := map[[2]string]bool{}
	for _, t := range j.tests {
		if t.Loose {
			t.Name = ""
		}
		whole[[2]string{t.File, t.Name}] = true
	}
	ids := distinct(j.tests, func(t Test) string {
		path := operand(j.dir, checkout.Join(j.root, t.File))
		if class, _, _ := strings.Cut(t.Name, "."); whole[[2]string{t.File, ""}] {
			return path
		} else if whole[[2]string{t.File, class}] {
			return path + "::" + class
		}
		return path + "::" + strings.ReplaceAll(t.Name, ".", "::")
	})
	command := []string{pytest}
	return [][]string{slices.Concat(command, ids), slices.Concat(command, j.paths(filepath.Clean)), slices.Concat(command, j.paths(filepath.Dir)), {pytest, j.commonDir()}}
}

func (j *job) scriptChoices() [][]string {
	all := []string{"npx", vitest, "run"}
	files := slices.Concat(all, j.paths(filepath.Clean))
	if j.program == jest {
		// Without the option, jest takes each path for a regular expression.
		all = []string{"npx", jest}
		files = slices.Concat(all, []string{"--runTestsByPath"}, j.paths(filepath.Clean))
	}
	// The pattern is not anchored at its start, where the titles of the blocks around a test come.
	if names := j.alternatives(); names != "" {
		return [][]string{slices.Concat(files, []string{"-t", names + "$"}), files, all}
	}
	return [][]string{files, all}
}

// alternatives returns a group that matches each test's name, in Go and in JavaScript, or "" if one has no name to go by.
func (j *job) alternatives() string {
	if slices.ContainsFunc(j.tests, func(t Test) bool { return t.Loose }) {
		return ""
	}
	return "(" + strings.Join(distinct(j.tests, func(t Test) string { return regexp.QuoteMeta(t.Name) }), "|") + ")"
}

// commonDir returns the operand for the deepest directory that holds all the tests.
func (j *job) commonDir() string {
	common := filepath.Dir(checkout.Join(j.root, j.tests[0].File))
	for _, t := range j.tests {
		common = checkout.Common(common, filepath.Dir(checkout.Join(j.root, t.File)))
	}
	return operand(j.dir, common)
}
