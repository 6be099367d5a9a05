package harness

import (
	"regexp"
	"strings"
)

// ompEditedFile is one file of an edit. Its source is set if it was moved.
type ompEditedFile struct {
	Path   string `json:"path"`
	Source string `json:"sourcePath"`
}

// ompEdit reads the details, which are alike in every mode of the edit tool, while its input is not.
func ompEdit(e *extensionEvent) (effects, error) {
	var details struct {
		ompEditedFile
		Several []ompEditedFile `json:"perFileResults"`
	}
	err := decode(e.Details, &details)
	var files []string
	for _, f := range append(details.Several, details.ompEditedFile) {
		files = append(files, f.Source, f.Path)
	}
	return edited(files...), err
}

// ompWrite also covers ast_edit, which only stages its changes: a write to xd://resolve applies them.
func ompWrite(e *extensionEvent) (effects, error) {
	var details struct {
		Path   string `json:"resolvedPath"`
		Device struct {
			Tool   string  `json:"tool"`
			Result rawJSON `json:"inner"` // each device has its own shape
		} `json:"xdev"`
	}
	if err := decode(e.Details, &details); err != nil || details.Device.Tool != "resolve" {
		return edited(details.Path), err
	}
	var resolved struct {
		Staged struct {
			Applied bool     `json:"applied"`
			Files   []string `json:"files"`
		} `json:"sourceResultDetails"`
	}
	if err := decode(details.Device.Result, &resolved); err != nil || !resolved.Staged.Applied {
		return effects{}, err
	}
	return edited(resolved.Staged.Files...), nil
}

// ompRefactored matches a line in which the lsp tool reports a changed file, or both ends of a move.
var ompRefactored = regexp.MustCompile(`(?m)^ +(?:(?:Applied|\S+: applied) \d+ edit\(s\) to|Created|Deleted|Renamed) (.+?)(?: → (.+))?$`)

// ompRefactoring reads a rename or a code action of the lsp tool, which names its files only in its text.
func ompRefactoring(e *extensionEvent) (effects, error) {
	text, err := e.text()
	if !strings.HasPrefix(text, "Applied ") && !strings.HasPrefix(text, "Renamed ") {
		return effects{}, err // a preview, or an action that only reads
	}
	var files []string
	for _, match := range ompRefactored.FindAllStringSubmatch(text, MaxEdited) {
		files = append(files, match[1:]...)
	}
	return edited(files...), nil
}
