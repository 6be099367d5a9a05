package harness

import (
	"strconv"
	"strings"

	"graphside/internal/harness/shell"
	"graphside/internal/harness/shell/hits"
	"graphside/internal/harness/shell/scope"
	"graphside/internal/lookup"
)

// newGrep starts the lookup for a grep tool whose path is literal.
// It fails if there is nothing to search for, or no file to search in.
func newGrep(dir, pattern, path string) (lookup.Lookup, bool) {
	l := lookup.Lookup{Kind: lookup.Grep, Dir: dir, Patterns: []string{pattern}}
	path, ok := scope.Local(path)
	if path != "" {
		l.Paths = []string{scope.Literal(path)}
	}
	return l, ok && pattern != ""
}

// globLookup returns the lookup for a glob tool that searches below a literal path.
func globLookup(dir, path, pattern string, anchor func(root, glob string) string, result *lookup.Result) []lookup.Lookup {
	path, local := scope.Local(path)
	pattern, localPattern := scope.Local(pattern)
	if !local || !localPattern || pattern == "" {
		return nil
	}
	glob := anchor(scope.Literal(path), pattern)
	return []lookup.Lookup{{Kind: lookup.Glob, Dir: dir, Paths: []string{scope.Guess(glob)}, Result: result}}
}

// readLookup returns the lookup for a read tool.
func readLookup(dir, file string, from, to int) []lookup.Lookup {
	file, ok := scope.Local(file)
	if !ok || file == "" {
		return nil
	}
	return []lookup.Lookup{hits.Read(dir, file, from, to)}
}

// inexactIf marks reads as inexact if the condition holds.
func inexactIf(holds bool, reads []lookup.Lookup) []lookup.Lookup {
	for i := range reads {
		reads[i].Inexact = holds
	}
	return reads
}

// shownRange reads the lines from a harness's note, which is cut to start with them: 3-40 of 90.
func shownRange(note string) (from, to int, ok bool) {
	from, note, hasFrom := hits.Number(note, '-')
	to, _, hasTo := hits.Number(note, ' ')
	return from, to, hasFrom && hasTo
}

// cutRead returns the lookup for a read that the harness ended somewhere in line last.
func cutRead(dir, file string, from, last int) []lookup.Lookup {
	if last <= max(from, 1) {
		return inexactIf(true, readLookup(dir, file, from, 0))
	}
	return readLookup(dir, file, max(from, 1), last-1)
}

// resultOfFiles returns the result that consists of these files. Directories end in a slash.
func resultOfFiles(files []string) *lookup.Result {
	var list hits.List
	for _, file := range files {
		if !strings.HasSuffix(file, "/") && !list.Add(file, 0, "") {
			break
		}
	}
	if len(list) == 0 && len(files) > 0 {
		return nil
	}
	return &lookup.Result{Hits: list}
}

// rebase makes the files of a result, which are relative to root, relative to the lookup.
func rebase(r *lookup.Result, root string) *lookup.Result {
	if r != nil && root != "" {
		for i := range r.Hits {
			r.Hits[i].File = scope.Under(root, r.Hits[i].File)
		}
	}
	return r
}

// cutTrailer removes the last line of text if it starts with prefix, and returns what follows the prefix.
func cutTrailer(text, prefix string) (before, value string) {
	start := strings.LastIndexByte(strings.TrimRight(text, "\n"), '\n') + 1
	value, ok := strings.CutPrefix(text[start:], prefix)
	if !ok {
		return text, ""
	}
	return text[:start], strings.TrimSpace(value)
}

// extensionOutput reads the text of a bash call in Pi or OMP. It fails for an error that
// has no exit status, such as a timeout.
func extensionOutput(text string, isError bool) (out shell.Output, ok bool) {
	if isError {
		var code string
		var err error
		text, code = cutTrailer(text, "Command exited with code ")
		if out.Exit, err = strconv.Atoi(code); err != nil {
			return out, false
		}
	}
	text, _ = cutTrailer(text, "Wall time: ")
	out.Text = withoutPlaceholder(text, "(no output)")
	return out, true
}

// withoutPlaceholder undoes a harness's placeholder for an empty output.
func withoutPlaceholder(text, placeholder string) string {
	if strings.TrimSpace(text) == placeholder {
		return ""
	}
	return text
}
