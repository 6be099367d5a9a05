package tree

import (
	"os"
	"path"
	"slices"
	"strings"

	"graphside/internal/backend/survey"
	"graphside/internal/base/checkout"
	"graphside/internal/base/language"
)

// findRoots returns top if a survey of it would find source. Below a loose directory, which is
// neither a checkout nor marked, it also lists the clones and marked directories that have some.
func (l *Language) findRoots(top string) (roots []string) {
	_, isCheckout := checkout.At(top)
	loose, filter := !isCheckout && !l.isMarked(top), l.filter(top)
	for queue, i := []string{"."}, 0; i < min(len(queue), survey.MaxScannedDirs); i++ {
		entries, _ := os.ReadDir(checkout.Join(top, queue[i])) // a directory that cannot be read holds no source
		for _, e := range entries {
			child := path.Join(queue[i], e.Name())
			if !e.IsDir() {
				if language.Builtin(child) != l.Name || slices.Contains(roots, top) {
					continue
				} else if _, excluded := filter.ExcludesFile(child); !excluded {
					if roots = slices.Insert(roots, 0, top); !loose {
						return roots
					}
				}
				continue
			}
			switch gap, excluded := filter.Excludes(child); {
			case loose && (gap.Detail == survey.OtherClone || !excluded && l.isMarked(checkout.Join(top, child))):
				roots = append(roots, l.findRoots(checkout.Join(top, child))...)
			case !excluded && (!loose || strings.Count(child, "/") < survey.LooseDepth):
				queue = append(queue, child)
			}
		}
	}
	return roots
}
