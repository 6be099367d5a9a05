package e2e_test

import (
	"io/fs"
	"os"
	"path/filepath"
)

// homeFiles returns what each file and link below HOME holds.
func (r *rig) homeFiles() map[string]string {
	r.Helper()
	files := map[string]string{}
	r.must(filepath.WalkDir(r.env.Home, func(path string, d fs.DirEntry, err error) error {
		if path == r.bin {
			return filepath.SkipDir
		}
		if err == nil && !d.IsDir() {
			files[path], _ = contentOf(path)
		}
		return err
	}))
	return files
}

func contentOf(path string) (content string, exists bool) {
	if target, err := os.Readlink(path); err == nil {
		return "a link to " + target, true
	}
	data, err := os.ReadFile(path)
	return string(data), err == nil
}

// installUndoably registers the hook. Its result uninstalls, and checks that each file which the
// install touched has its original bytes or is gone again.
func (r *rig) installUndoably(h harness) (uninstall func()) {
	r.Helper()
	before := r.homeFiles()
	r.augment("install", h.name)
	var touched []string
	for path, content := range r.homeFiles() {
		if original, existed := before[path]; !existed || content != original {
			touched = append(touched, path)
		}
	}
	if len(touched) == 0 {
		r.Fatal("the install changed nothing")
	}
	return func() {
		r.Helper()
		r.augment("uninstall", h.name)
		for _, path := range touched {
			original, existed := before[path]
			if content, exists := contentOf(path); exists != existed || content != original {
				r.Errorf("after uninstall, %s holds %.500q, want %.500q", path, content, original)
			}
		}
	}
}
