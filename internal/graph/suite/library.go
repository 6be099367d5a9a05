package suite

import (
	"go/ast"
	"path"
	"regexp"
	"slices"
	"strings"

	"graphside/internal/base/language"
	"graphside/internal/graph"
)

// calledAlone matches the Go methods that the standard library, the common encoders and the
// runners of test suites call on any value that has them.
var calledAlone = regexp.MustCompile(`^(` + strings.Join([]string{
	`String|GoString|Format|Error|Unwrap|Is|As|LogValue|Equal|IsZero|Timeout|Temporary`,
	`(Marshal|Unmarshal)\w*|Append(Text|Binary)|Gob(En|De)code|Scan`,
	`Read|Write|Close|Seek|Flush|(Read|Write|Unread)(At|From|To|Byte|Rune|String)`,
	`ServeHTTP|RoundTrip|WriteHeader|Hijack|Visit|Import|ImportFrom|Open|Stat|ReadDir|ReadFile`,
	`Test\w*|(Set[uU]p|TearDown)(Suite|Test|SubTest)|(Before|After)Test`,
}, "|") + `)$`)

// calledTogether holds the methods of well-known interfaces whose names are common elsewhere too,
// by a method that gives the interface away.
var calledTogether = map[string][]string{
	"Less":        {"Len", "Less", "Swap", "Push", "Pop"},
	"String":      {"Set", "Type", "IsBoolFlag", "Network"},
	"Sum":         {"Sum", "Size", "BlockSize", "Reset"},
	"Scan":        {"Value"},
	"WriteHeader": {"Header"},
	"Accept":      {"Accept", "Addr"},
	"LocalAddr":   {"LocalAddr", "RemoteAddr", "SetDeadline", "SetReadDeadline", "SetWriteDeadline"},
	"Deadline":    {"Deadline", "Done", "Err", "Value"},
	"WithAttrs":   {"Enabled", "Handle", "WithAttrs", "WithGroup"},
	"IsDir":       {"Name", "Size", "Mode", "ModTime", "IsDir", "Sys", "Type", "Info"},
}

var embeddedField = regexp.MustCompile("(?m)(^|{)\\s*\\*?[\\w.]+\\s*(}|//|`|$)")

// libraryType returns the type of a Go method if its name says that a library may call it, or else nil.
func (w *walk) libraryType(method *node) *node {
	var signs []string
	for sign, names := range calledTogether {
		if slices.Contains(names, method.Name) {
			signs = append(signs, sign)
		}
	}
	alone := calledAlone.MatchString(method.Name)
	if !alone && signs == nil {
		return nil
	}
	owner := w.ownerOf(method.Symbol)
	if owner == nil || owner.Label == graph.LabelInterface {
		return nil
	}
	// An embedded type may bring the rest of the interface.
	if alone || slices.ContainsFunc(w.methodsOf(owner), func(m *node) bool { return slices.Contains(signs, m.Name) }) ||
		embeddedField.MatchString(w.file(owner.File).span(owner.Start, owner.End)) {
		return owner
	}
	return nil
}

// addUnknownCallers deals with a method that nothing refers to. Either a library calls it, for
// those that use its type, or it is an API that only other projects call.
func (w *walk) addUnknownCallers(method, owner *node) {
	methods := slices.DeleteFunc(w.methodsOf(owner), func(m *node) bool { return m.Audience != graph.AllFiles })
	uncalled := 0
	for _, m := range methods {
		if m.CallerCount == 0 {
			uncalled++
		}
	}
	hidden := language.Builtin(owner.File) == language.Go && !ast.IsExported(owner.Name) || language.IsTest(owner.File)
	if method.changed || hidden || 2*uncalled > len(methods) {
		method.usedBy(owner)
	}
}

func (w *walk) methodsOf(owner *node) (methods []*node) {
	files := []string{owner.File}
	if language.Builtin(owner.File) == language.Go {
		files = w.filesIn(path.Dir(owner.File), language.Go)
	}
	for _, file := range files {
		for _, n := range w.definitions(file) {
			if n.Owner == owner.Name && graph.IsFunction(n.Label) {
				methods = append(methods, n)
			}
		}
	}
	return methods
}
