package suite

import (
	"os"
	"path/filepath"
	"slices"
	"strings"
	"unicode"
	"unicode/utf8"

	"mvdan.cc/sh/v3/syntax"

	"graphside/internal/base/checkout"
	"graphside/internal/base/language"
)

// maxCommand is the length past which a command names whole files or packages instead of tests.
const maxCommand = 1000

// A runner is a program and the directory in which it has to start.
type runner struct {
	program, dir string
}

// A job is the tests that one runner gets.
type job struct {
	runner
	root  string
	tests []Test
}

// Commands returns shell lines that run at least the tests, in the order of their first ones. The
// tests' paths start at root, and the lines work from dir. A test without a known runner gets none.
func Commands(root, dir string, tests []Test) (lines []string) {
	root, dir = checkout.Real(root), checkout.Real(dir)
	var jobs []*job
	runners := map[string]runner{}
	for _, t := range tests {
		r, known := runners[t.File]
		if !known {
			r = runnerOf(root, dir, t.File)
			runners[t.File] = r
		}
		if r.program == "" || !isPrintable(t.File) {
			continue
		}
		i := slices.IndexFunc(jobs, func(j *job) bool { return j.runner == r })
		if i < 0 {
			i, jobs = len(jobs), append(jobs, &job{runner: r, root: root})
		}
		t.Loose = t.Loose || !isPrintable(t.Name)
		jobs[i].tests = append(jobs[i].tests, t)
	}
	for _, j := range jobs {
		if line := j.line(dir); line != "" {
			lines = append(lines, line)
		}
	}
	return lines
}

// runnerOf returns the zero runner if a file has none.
func runnerOf(root, dir, file string) runner {
	home := filepath.Dir(checkout.Join(root, file))
	switch language.Builtin(file) {
	case language.Go:
		return goRunner(dir, home)
	case language.Python:
		return pythonRunner(root, home)
	case language.TypeScript:
		return scriptRunner(root, home)
	}
	return runner{}
}

// line returns the most exact of a job's commands that is short enough, or else the last.
func (j *job) line(from string) (line string) {
	for _, words := range j.choices() {
		if line = shellLine(words); len(line) <= maxCommand {
			break
		}
	}
	if j.dir == from || line == "" {
		return line
	} else if move := shellLine([]string{"cd", operand(from, j.dir)}); move != "" {
		return "(" + move + " && " + line + ")"
	}
	return ""
}

// paths returns the operand for each test's file, or for what part makes of that, once.
func (j *job) paths(part func(file string) string) []string {
	return distinct(j.tests, func(t Test) string { return operand(j.dir, part(checkout.Join(j.root, t.File))) })
}

func distinct(tests []Test, word func(Test) string) (words []string) {
	seen := map[string]bool{}
	for _, t := range tests {
		if w := word(t); !seen[w] {
			seen[w], words = true, append(words, w)
		}
	}
	return words
}

// operand returns a path from a directory. It starts with a dot, so that it is neither an option,
// nor an import path, nor looked up in CDPATH.
func operand(from, to string) string {
	rel, err := filepath.Rel(from, to)
	if err != nil {
		return filepath.ToSlash(to)
	}
	if rel = filepath.ToSlash(rel); rel == "." || rel == ".." || strings.HasPrefix(rel, "../") {
		return rel
	}
	return "./" + rel
}

// shellLine returns "" if a word cannot be shown.
func shellLine(words []string) string {
	quoted := make([]string, len(words))
	for i, word := range words {
		var err error
		if quoted[i], err = syntax.Quote(word, syntax.LangPOSIX); err != nil || !isPrintable(word) {
			return ""
		}
		// In double quotes, which Quote takes for an apostrophe, an interactive shell would expand "!" from its history.
		if strings.Contains(word, "!") {
			quoted[i] = "'" + strings.ReplaceAll(word, "'", `'\''`) + "'"
		}
	}
	return strings.Join(quoted, " ")
}

func isPrintable(text string) bool {
	return utf8.ValidString(text) && !strings.ContainsFunc(text, func(r rune) bool { return !unicode.IsPrint(r) })
}

// nearest returns the first directory from dir up to top that has one of some files, or "".
func nearest(top, dir string, names ...string) string {
	for ; ; dir = filepath.Dir(dir) {
		for _, name := range names {
			if _, err := os.Stat(filepath.Join(dir, name)); err == nil {
				return dir
			}
		}
		if dir == top || dir == filepath.Dir(dir) {
			return ""
		}
	}
}
