package powershell

import (
	"slices"
	"strconv"
	"strings"

	"graphside/internal/harness/shell/scope"
)

// arguments are a cmdlet's, by the full names of their parameters.
type arguments map[string]word

// bind gives each word of a stage to its parameter, as PowerShell does.
func bind(st stage) (arguments, bool) {
	s, ok := signatures[st.name()]
	if !ok {
		return nil, false
	}
	a := arguments{}
	var unnamed []word
	for i := 1; i < len(st.words); i++ {
		w := st.words[i]
		if len(w.source) < 2 || w.source[0] != '-' || !isLetter(w.source[1]) {
			unnamed = append(unnamed, w)
			continue
		}
		start, _, attached := strings.Cut(w.source[1:], ":")
		name, hasValue, ok := s.resolve(strings.ToLower(start))
		switch {
		case !ok || a.has(name) || attached && !hasValue && name != "confirm" || hasValue && !attached && i+1 == len(st.words):
			return nil, false
		case attached:
			w.values = slices.Clone(w.values)
			_, w.values[0], _ = strings.Cut(w.values[0], ":")
			w.known = w.known && w.values[0] != ""
		case hasValue:
			i++
			w = st.words[i]
		}
		a[name] = w
	}
	for _, name := range s.positional {
		namesPath := name == "path" || name == "filepath"
		if len(unnamed) > 0 && !a.has(name) && (!namesPath || !a.has("literalpath", "path")) {
			a[name], unnamed = unnamed[0], unnamed[1:]
		}
	}
	return a, len(unnamed) == 0
}

// bindKnown is bind for a cmdlet whose every argument matters.
func bindKnown(st stage) (arguments, bool) {
	a, ok := bind(st)
	for _, w := range a {
		ok = ok && w.known
	}
	return a, ok
}

func (a arguments) has(names ...string) bool {
	return slices.ContainsFunc(names, func(name string) bool { return a[name].source != "" })
}

// first returns the first of these parameters that was given.
func (a arguments) first(names ...string) word {
	for _, name := range names {
		if a.has(name) {
			return a[name]
		}
	}
	return word{}
}

// count returns a parameter's value, if that is a number of lines.
func (a arguments) count(names ...string) (int, bool) {
	text, _ := a.first(names...).value()
	return number(text)
}

func number(text string) (int, bool) {
	n, err := strconv.ParseUint(strings.TrimSpace(text), 10, 30)
	return int(n), err == nil
}

// hidesErrors reports whether a cmdlet was told to keep its errors to itself.
func (a arguments) hidesErrors() bool {
	action, _ := a.first("erroraction", "ea").value()
	return a.has("erroraction", "ea") && hidesErrors(action)
}

func hidesErrors(action string) bool {
	return !strings.EqualFold(action, "stop") && !strings.EqualFold(action, "continue")
}

// A place is a path with forward slashes. Unless it is literal, it has wildcards.
type place struct {
	path    string
	literal bool
}

func (p place) pattern() string {
	if p.literal {
		return scope.Literal(p.path)
	}
	return wildcard(p.path)
}

// places returns the paths that a cmdlet was given. It fails if one is in doubt.
func (a arguments) places() (list []place, ok bool) {
	w := a.first("literalpath", "path", "filepath")
	for _, value := range w.values {
		p, ok := localPath(value)
		if !ok {
			return nil, false
		}
		list = append(list, place{p, a.has("literalpath") || !isWild(p)})
	}
	return list, w.known || w.source == ""
}
