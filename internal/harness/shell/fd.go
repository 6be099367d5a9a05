package shell

import (
	"strings"

	"graphside/internal/harness/shell/hits"
	"graphside/internal/harness/shell/scope"
	"graphside/internal/lookup"
)

func readFd(c call) (step, bool) {
	a, ok := fdOptions.parse(c.args)
	if !ok {
		return step{}, false
	}
	s := search{smart: true}
	var extensions []string
	var searchPaths []word
	isGlob, maxDepth, dir := false, 0, ""
	for _, f := range a.flags {
		switch f.role {
		case glob:
			isGlob = true
		case extension:
			extensions = append(extensions, "*."+scope.Escape(strings.TrimPrefix(f.value, ".")))
		case fileType:
			ok = ok && (f.value == "f" || f.value == "file")
		case searchPath:
			searchPaths = append(searchPaths, word{text: f.value})
		case baseDirectory:
			dir = f.value
		case depth:
			maxDepth, _ = count(f.value)
		default:
			s.applyMatchFlag(f)
			s.applyOutputFlag(f)
			s.applyFileFlag(f)
		}
	}
	name := ""
	if len(a.operands) > 0 {
		name, a.operands = a.operands[0].text, a.operands[1:]
	}
	roots, local := patterns(append(searchPaths, a.operands...))
	found := step{Lookup: lookup.Lookup{Kind: lookup.Glob, Dir: dir}, narrowed: s.narrowed, opaque: s.opaque}
	found.format = hits.Format{Mode: hits.Files, Null: s.format.Null}
	_, found.Exclude = scope.Globs(".", s.globs)
	names := extensions
	if name != "" && name != "." {
		fold := s.IgnoreCase || s.smart && !hasUpper(name, s.Dialect)
		exact := true
		if !isGlob {
			name, exact = regexGlob(name, s.Dialect)
		}
		if fold {
			name = scope.Fold(name)
		}
		if exact && !strings.Contains(name, "/") {
			names, found.Include = []string{name}, extensions
		} else {
			found.narrowed = true
		}
	}
	found.setPathsBelow(roots, names, maxDepth)
	return found, ok && local
}

// regexGlob returns the glob for a pattern that is plain text, perhaps anchored.
func regexGlob(pattern string, dialect lookup.Dialect) (string, bool) {
	if dialect == lookup.Fixed {
		return "*" + scope.Escape(pattern) + "*", true
	}
	text, atStart := strings.CutPrefix(pattern, "^")
	text, atEnd := strings.CutSuffix(text, "$")
	parts := strings.Split(text, `\.`)
	for i, part := range parts {
		if strings.ContainsAny(part, `\^$*+?()[]{}|`) {
			return "", false
		}
		parts[i] = strings.ReplaceAll(part, ".", "?")
	}
	text = strings.Join(parts, ".")
	if !atStart {
		text = "*" + text
	}
	if !atEnd {
		text += "*"
	}
	return text, true
}
