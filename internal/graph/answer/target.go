package answer

import (
	"slices"
	"strconv"
	"strings"

	"graphside/internal/base/language"
	"graphside/internal/graph"
	"graphside/internal/lookup"
)

// A target is a definition as the user names it.
type target struct {
	file            string
	line            int
	qualifier, name string
}

// Go spells a method (*Store).Save.
var qualifierSpellings = strings.NewReplacer("(", "", ")", "", "*", "")

// readings returns the usual reading of a text, and then those in which the name has dots or
// colons of its own, as a quoted key may.
func readings(text string) []target {
	const most = 8
	all := []target{parseTarget(text)}
	for at := strings.LastIndexAny(text, ".:"); at >= 0 && len(all) < most; {
		at = strings.LastIndexAny(text[:at], ".:")
		t := parseTarget(text[:at+1] + "_")
		t.name = text[at+1:]
		all = append(all, t)
	}
	return all
}

func parseTarget(text string) (t target) {
	text = strings.ReplaceAll(text, "::", ".")
	if i := strings.LastIndexByte(text, ':'); i >= 0 {
		t.file, text = strings.TrimPrefix(text[:i], "./"), text[i+1:]
		if j := strings.LastIndexByte(t.file, ':'); j >= 0 {
			if line, err := strconv.Atoi(t.file[j+1:]); err == nil {
				t.file, t.line = t.file[:j], line
			}
		}
	}
	parts := strings.Split(qualifierSpellings.Replace(text), ".")
	if t.name = lookup.Bare(parts[len(parts)-1]); len(parts) > 1 {
		t.qualifier = parts[len(parts)-2]
	}
	return t
}

func (t target) narrow(symbols []graph.Symbol) []graph.Symbol {
	symbols = slices.DeleteFunc(symbols, func(s graph.Symbol) bool {
		return t.file != "" && !strings.HasSuffix("/"+s.File, "/"+t.file) || t.line > 0 && (t.line < s.Start || t.line > s.End)
	})
	// A whole path names one file, though longer paths may end the same way.
	symbols = prefer(symbols, func(s graph.Symbol) bool { return s.File == t.file })
	if t.line > 0 && len(symbols) > 1 {
		innermost := slices.MaxFunc(symbols, func(a, b graph.Symbol) int { return a.Start - b.Start })
		symbols = prefer(symbols, func(s graph.Symbol) bool { return s.File != innermost.File || s.Start == innermost.Start })
	}
	if t.qualifier == "" {
		// A constructor is named as Type.Type.
		return prefer(symbols, func(s graph.Symbol) bool { return s.Owner != s.Name || !language.HasOverloads(s.File) })
	}
	symbols = slices.DeleteFunc(symbols, func(s graph.Symbol) bool {
		stem, _, _ := strings.Cut(s.File[strings.LastIndexByte(s.File, '/')+1:], ".")
		return s.Owner != t.qualifier && stem != t.qualifier && !strings.Contains("/"+s.File, "/"+t.qualifier+"/")
	})
	symbols = prefer(symbols, func(s graph.Symbol) bool { return s.Owner == t.qualifier })
	return prefer(symbols, func(s graph.Symbol) bool { return s.Owner == "" })
}

// isAmbiguous is false for what is answered for together: the overloads of one function, the
// fields of one union, the parts of one interface, and definitions on one line, which no name can tell apart.
func isAmbiguous(symbols []graph.Symbol) bool {
	return len(symbols) > 1 && slices.ContainsFunc(symbols, func(s graph.Symbol) bool {
		first := symbols[0]
		repeats := s.Label == graph.LabelField || s.Label == graph.LabelInterface && s.Audience == graph.AllFiles || graph.IsFunction(s.Label) && language.HasOverloads(s.File)
		return s.File != first.File || s.Owner != first.Owner || s.Start != first.Start && (!repeats || s.Label != first.Label)
	})
}

// prefer keeps the symbols that are good, unless none is.
func prefer(symbols []graph.Symbol, good func(graph.Symbol) bool) []graph.Symbol {
	if !slices.ContainsFunc(symbols, good) {
		return symbols
	}
	return slices.DeleteFunc(symbols, func(s graph.Symbol) bool { return !good(s) })
}
