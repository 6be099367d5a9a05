package golang

import (
	"io/fs"
	"os"
	"path"
	"path/filepath"
	"slices"
	"strings"

	"graphside/internal/backend/golang/modules"
	"graphside/internal/backend/survey"
	"graphside/internal/base/checkout"
)

// findModules lists the directories with a manifest that a survey of top would enter, the
// shallowest first. Below a loose directory it lists the outermost, those of clones too.
func findModules(top string) (found []string) {
	_, isCheckout := checkout.At(top)
	loose, filter := !isCheckout && !hasManifest(top), modules.Filter(top)
	for queue, i := []string{"."}, 0; i < min(len(queue), survey.MaxScannedDirs); i++ {
		dir := filepath.Join(top, filepath.FromSlash(queue[i]))
		entries, _ := os.ReadDir(dir) // a directory that cannot be read holds no module
		if slices.ContainsFunc(entries, func(e fs.DirEntry) bool { return slices.Contains(modules.Manifests, e.Name()) }) {
			if found = append(found, dir); loose {
				continue
			}
		}
		for _, e := range entries {
			if child := path.Join(queue[i], e.Name()); e.IsDir() && (!loose || strings.Count(child, "/") < survey.LooseDepth) {
				if gap, excluded := filter.Excludes(child); !excluded || loose && gap.Detail == survey.OtherClone {
					queue = append(queue, child)
				}
			}
		}
	}
	return found
}
