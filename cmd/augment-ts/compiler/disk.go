package compiler

import (
	"strings"

	"github.com/microsoft/typescript-go/internal/bundled"
	"github.com/microsoft/typescript-go/internal/vfs"
	"github.com/microsoft/typescript-go/internal/vfs/cachedvfs"
	"github.com/microsoft/typescript-go/internal/vfs/osvfs"
)

// A disk is the file system as the compiler's module resolution sees it.
type disk struct {
	vfs.FS
	project *Project
	// asBuilt shows the tree as if its packages were installed and built.
	asBuilt bool
}

func newDisks(p *Project) (asItIs, asBuilt disk) {
	cached := cachedvfs.From(osvfs.FS())
	return disk{cached, p, false}, disk{cached, p, true}
}

// A view is a disk as the compiler's hosts hand it over.
type view struct{ disk }

func (v view) FS() vfs.FS                  { return v.disk }
func (v view) GetCurrentDirectory() string { return v.project.root }

func (d disk) UseCaseSensitiveFileNames() bool { return true }

// GetAccessibleEntries lists nothing, which spares each configuration a walk for its files.
func (d disk) GetAccessibleEntries(string) (none vfs.Entries) { return none }

func (d disk) linked(path string) string {
	if !d.asBuilt {
		return path
	}
	return d.project.workspace.linked(path)
}

func (d disk) FileExists(path string) bool {
	path = d.linked(path)
	return d.project.files[path] != nil || d.asBuilt && d.project.workspace.sourceOf(path) != "" || !d.project.gone[path] && d.FS.FileExists(path)
}

// DirectoryExists takes each directory of the tree for granted, since one may be new or not built yet.
func (d disk) DirectoryExists(path string) bool {
	path = d.linked(path)
	return d.project.isInTree(path) || d.asBuilt && strings.HasPrefix(path, d.project.abs(packagesDir)) || d.FS.DirectoryExists(path)
}

func (d disk) ReadFile(path string) (string, bool) {
	if strings.HasPrefix(path, bundled.LibPath()) {
		return bundled.WrapFS(d.FS).ReadFile(path)
	}
	return d.project.host.Read(d.linked(path))
}

func (d disk) Realpath(path string) string {
	if path = d.linked(path); d.project.files[path] != nil {
		return path
	}
	return d.FS.Realpath(path)
}

const packagesDir = "node_modules"

func isInstalled(path string) bool { return strings.Contains(path+"/", "/"+packagesDir+"/") }

// isInTree reports whether a path is below the root, and in no installed package there.
func (p *Project) isInTree(path string) bool {
	rest, below := strings.CutPrefix(path, p.root)
	return below && (rest == "" || rest[0] == '/') && !isInstalled(rest)
}
