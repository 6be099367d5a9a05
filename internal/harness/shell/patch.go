package shell

import (
	"strings"

	"mvdan.cc/sh/v3/syntax"
)

const (
	// applyPatch is the command that Codex adds to its shell.
	applyPatch = "apply_patch"
	// patchHeader opens each line of such a patch that is no part of a file's text.
	patchHeader = "*** "
)

// PatchFiles returns the files that a patch in the format of Codex's apply_patch names.
func PatchFiles(patch string) (files []string) {
	for line := range strings.Lines(patch) {
		header, isHeader := strings.CutPrefix(line, patchHeader)
		if !isHeader {
			continue
		}
		switch verb, file, _ := strings.Cut(header, ": "); verb {
		case "Add File", "Update File", "Delete File", "Move to":
			files = append(files, strings.TrimSpace(file))
		}
	}
	return files
}

// patchedFiles returns the files of a call of apply_patch, whose patch is an argument or a here-document.
func patchedFiles(c call, stmt *syntax.Stmt) (files []word) {
	patch := ""
	if len(c.args) == 1 {
		patch = c.args[0].text
	}
	for _, r := range stmt.Redirs {
		if r.Hdoc != nil {
			patch = r.Hdoc.Lit()
		}
	}
	for _, file := range PatchFiles(patch) {
		files = append(files, word{text: file})
	}
	return files
}
