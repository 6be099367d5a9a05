package main

import (
	"context"
	"errors"
	"os"
	"os/exec"
	"path/filepath"

	"graphside/bench/breaks/judge"
	"graphside/bench/internal/machine"
)

// A repository is a corpus with its history.
type repository struct {
	name, language, url, revision string
	// config is the judge's. That of tsc extends the project's own to its sources and tests together.
	// No packages are installed, so it asks for no types from them.
	config string
	// quickTests says that it is in Go, and that its tests can be run one by one for each panic.
	quickTests bool
}

var repositories = []repository{
	{name: "mcp-go", language: "Go", url: "https://github.com/mark3labs/mcp-go", revision: "56af04b2a9aedefa7756d9eef77065e4275a7ae6"},
	{name: "cobra", language: "Go", url: "https://github.com/spf13/cobra", revision: "adbc8813901bba65827259daa8e22ff94ec1f30e", quickTests: true},
	{
		name: "hono", language: "TypeScript", url: "https://github.com/honojs/hono", revision: "28a9c128912de19f3fb28b00ae289c9b93f6f392",
		config: `{"extends": "./tsconfig.spec.json", "compilerOptions": {"types": [], "composite": false, "declaration": false}}`,
	},
	{
		name: "yaml", language: "TypeScript", url: "https://github.com/eemeli/yaml", revision: "bf03c0cb1ee997c56ed85c70f56c73e05b1cc001",
		config: `{"extends": "./tsconfig.json", "include": ["src/**/*.ts", "tests/**/*.ts"], "compilerOptions": {
			"types": [], "rootDir": ".", "declaration": false, "isolatedDeclarations": false,
			"paths": {"yaml": ["./src/index.ts"], "yaml/cli": ["./src/cli.ts"], "yaml/util": ["./src/util.ts"]}}}`,
	},
	{name: "flask", language: "Python", url: "https://github.com/pallets/flask", revision: "2ac89889f4cc330eabd50f295dcef02828522c69", config: pyrightConfig},
	{name: "rich", language: "Python", url: "https://github.com/Textualize/rich", revision: "42899d8a0a96b121a514516f4be9db44ff7aeaf3", config: pyrightConfig},
}

// pyrightConfig is Pyright's default mode, which checks overrides as a project's own may not, for the code of every platform.
const pyrightConfig = `{"typeCheckingMode": "standard", "pythonPlatform": "All"}`

// A clone is a working tree of its own, by its path.
type clone string

// clone makes a new working tree of a repository, which the caller removes.
func (b *bench) clone(ctx context.Context, r repository, revision string) (clone, error) {
	history := filepath.Join(b.store.Path("histories"), r.name)
	if _, err := os.Stat(history); err != nil {
		if _, err := clone(b.store.Dir).git(ctx, "clone", "--quiet", "--bare", "--", r.url, history); err != nil {
			return "", err
		}
	}
	dir, err := os.MkdirTemp(b.store.Dir, r.name)
	c := clone(dir)
	if err == nil {
		_, err = c.git(ctx, "clone", "--quiet", "--shared", "--no-checkout", history, ".")
	}
	if err == nil {
		err = c.checkOut(ctx, revision)
	}
	return c, err
}

func (c clone) remove() { os.RemoveAll(string(c)) }

func (c clone) command(ctx context.Context, name string, args ...string) *exec.Cmd {
	cmd := exec.CommandContext(ctx, name, args...)
	cmd.Dir = string(c)
	return cmd
}

func (c clone) git(ctx context.Context, args ...string) (string, error) {
	return machine.Output(c.command(ctx, "git", args...))
}

// checkOut leaves nothing but a revision's files.
func (c clone) checkOut(ctx context.Context, revision string) error {
	_, cleanErr := c.git(ctx, "clean", "--quiet", "-fd")
	_, err := c.git(ctx, "checkout", "--quiet", "--force", "--detach", revision)
	return errors.Join(cleanErr, err, c.download(ctx))
}

// download gets the modules that go/types needs.
func (c clone) download(ctx context.Context) (err error) {
	if _, missing := os.Stat(filepath.Join(string(c), "go.mod")); missing == nil {
		_, err = machine.Output(c.command(ctx, "go", "mod", "download"))
	}
	return err
}

func (c clone) judge(ctx context.Context, config string) (*judge.Judge, error) {
	sources, err := machine.SourcesOf(ctx, string(c))
	if err != nil {
		return nil, err
	}
	return judge.Open(ctx, sources, judge.Options{Config: config, Python: *python, Thorough: *thorough})
}
