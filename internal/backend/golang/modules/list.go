package modules

import (
	"context"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"time"

	"golang.org/x/mod/modfile"
	"golang.org/x/mod/module"
	"golang.org/x/tools/go/packages"
)

// Settle has go/packages locate imports where the manifests alone do not fix the
// versions: in a workspace, or in a module from before Go 1.17. If that fails,
// as it does when one module is missing, the manifests' own versions stand.
// It does nothing if it was asked about all these imports the last time.
func (s *Scope) Settle(ctx context.Context, imports []string) error {
	if s.vendor != "" || len(s.versions) == 0 || len(s.members) == 1 && s.members[0].pruned {
		return nil
	}
	imports = slices.DeleteFunc(slices.Clone(imports), func(p string) bool {
		first, _, _ := strings.Cut(p, "/")
		return !strings.Contains(first, ".") || strings.Contains(p, "...") || strings.HasSuffix(p, ".go") ||
			module.CheckImportPath(p) != nil || s.owns(p)
	})
	if !slices.ContainsFunc(imports, func(p string) bool { return !slices.Contains(s.asked, p) }) {
		return nil
	}
	s.asked = imports
	// go/packages searches PATH by itself, and must arrive at the command that we trust.
	toolchain := s.layout.toolchain
	if found, err := exec.LookPath("go"); err != nil || found != toolchain.Command {
		return fmt.Errorf("%s is not the first go command on PATH", toolchain.Command)
	}
	scratch, err := os.MkdirTemp("", "graphside-list-")
	if err != nil {
		return err
	}
	defer os.RemoveAll(scratch)
	if err := os.WriteFile(filepath.Join(scratch, "go.mod"), s.standIn(), 0o600); err != nil {
		return err
	}
	ctx, cancel := context.WithTimeout(ctx, time.Minute)
	defer cancel()
	listed, err := packages.Load(&packages.Config{
		Context: ctx, Dir: scratch,
		Mode: packages.NeedName | packages.NeedFiles | packages.NeedImports | packages.NeedDeps,
		// Nothing is inherited, since GOFLAGS, GOPRIVATE and others can each run a program.
		Env: append(inert(toolchain.Command), "GOENV=off", "GOFLAGS=-mod=mod -buildvcs=false",
			"GOROOT="+toolchain.GOROOT, "GOMODCACHE="+toolchain.GOMODCACHE, "GOOS="+toolchain.GOOS, "GOARCH="+toolchain.GOARCH,
			"GOPATH="+filepath.Join(scratch, "path"), "GOCACHE="+filepath.Join(scratch, "cache"), "GOTMPDIR="+scratch),
	}, imports...)
	s.listed = map[string]string{}
	for p := range packages.Postorder(listed) {
		if !s.owns(p.PkgPath) {
			s.listed[p.PkgPath] = p.Dir
		}
	}
	return err
}

func (s *Scope) owns(importPath string) bool {
	return slices.ContainsFunc(s.members, func(m manifest) bool { return strings.HasPrefix(importPath+"/", m.path+"/") })
}

// standIn is a go.mod with the scope's requirements and nothing else. The go
// command may rewrite it, where it must not touch the repository's.
func (s *Scope) standIn() []byte {
	text := []byte("module graphside.invalid/list\ngo 1.16\n")
	q := modfile.AutoQuote
	for path, version := range s.versions {
		if !slices.ContainsFunc(s.members, func(m manifest) bool { return m.path == path }) {
			text = fmt.Appendf(text, "require %s %s\n", q(path), q(version))
		}
	}
	for from, to := range s.replaces {
		text = fmt.Appendf(text, "replace %s %s => %s %s\n", q(from.Path), from.Version, q(to.Path), to.Version)
	}
	return text
}
