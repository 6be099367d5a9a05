package judge

import (
	"context"
	"errors"
	"fmt"
	"os"
	"os/exec"
	"path"
	"path/filepath"
	"slices"
	"strings"

	"golang.org/x/tools/cover"

	"graphside/bench/breaks/seed"
	"graphside/bench/internal/machine"
)

// A Test is one of a Go module's, in the package at a directory.
type Test struct{ Dir, Name string }

// A Suite runs a Go module's tests one by one, since a panic ends all the others in its process.
type Suite struct {
	Root string
	// Scratch is a directory outside the module.
	Scratch string
}

// Coverage holds the tests that pass, each with the first line of every block that it runs.
type Coverage []struct {
	Test
	Blocks []Place
}

// Cover runs every test once.
func (s Suite) Cover(ctx context.Context) (c Coverage, err error) {
	module, moduleErr := s.output(ctx, ".", "go", "list", "-m")
	tested, err := s.output(ctx, ".", "go", "list", "-f", "{{if or .TestGoFiles .XTestGoFiles}}{{.ImportPath}}{{end}}", "./...")
	if err = errors.Join(moduleErr, err); err != nil {
		return nil, err
	}
	profile := filepath.Join(s.Scratch, "profile")
	for pkg := range strings.FieldsSeq(tested) {
		dir := path.Clean("." + strings.TrimPrefix(pkg, module))
		if err := s.compile(ctx, dir, "-coverpkg=./..."); err != nil {
			return nil, err
		}
		names, err := s.output(ctx, dir, s.binary(), "-test.list=^(Test|Example|Fuzz)", "-test.gocoverdir="+s.Scratch)
		if err != nil {
			return nil, err
		}
		for name := range strings.Lines(names) {
			test := Test{dir, strings.TrimSpace(name)}
			if strings.Contains(test.Name, " ") || !s.passes(ctx, test, "-test.coverprofile="+profile) {
				continue
			}
			blocks, err := blocksRun(profile, module)
			if err != nil {
				return nil, err
			}
			c = append(c, Coverage{{test, blocks}}...)
		}
	}
	return c, ctx.Err()
}

func blocksRun(profile, module string) (run []Place, err error) {
	files, err := cover.ParseProfiles(profile)
	for _, file := range files {
		for _, block := range file.Blocks {
			if block.Count > 0 {
				run = append(run, Place{strings.TrimPrefix(file.FileName, module+"/"), block.StartLine})
			}
		}
	}
	return run, err
}

// Running returns the tests that run a function, given the text of its file.
func (c Coverage) Running(d seed.Definition, text string) (tests []Test) {
	first, last := lineAt(text, d.Start), lineAt(text, d.End)
	for _, t := range c {
		if slices.ContainsFunc(t.Blocks, func(p Place) bool { return p.File == d.File && first <= p.Line && p.Line <= last }) {
			tests = append(tests, t.Test)
		}
	}
	return tests
}

// Failing returns those of some tests that fail on the files as they are. A package's tests must be adjacent.
func (s Suite) Failing(ctx context.Context, tests []Test) (failing []Test, err error) {
	for i, test := range tests {
		if i == 0 || test.Dir != tests[i-1].Dir {
			if err := s.compile(ctx, test.Dir); err != nil {
				return nil, err
			}
		}
		if !s.passes(ctx, test) {
			failing = append(failing, test)
		}
	}
	return failing, ctx.Err()
}

func (s Suite) binary() string { return filepath.Join(s.Scratch, "tests.exe") }

func (s Suite) compile(ctx context.Context, dir string, flags ...string) error {
	if err := os.RemoveAll(s.binary()); err != nil {
		return err
	}
	_, err := s.output(ctx, ".", "go", slices.Concat([]string{"test", "-c", "-vet=off", "-o", s.binary()}, flags, []string{"./" + dir})...)
	return err
}

func (s Suite) passes(ctx context.Context, test Test, flags ...string) bool {
	_, err := s.output(ctx, test.Dir, s.binary(), append(flags, fmt.Sprintf("-test.run=^%s$", test.Name), "-test.timeout=30s")...)
	return err == nil
}

func (s Suite) output(ctx context.Context, dir, name string, args ...string) (string, error) {
	cmd := exec.CommandContext(ctx, name, args...)
	cmd.Dir = filepath.Join(s.Root, dir)
	return machine.Output(cmd)
}
