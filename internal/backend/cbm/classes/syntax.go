package classes

import (
	"strings"

	"graphside/internal/backend/cbm/lex"
)

// syntax finds the parts of declarations and expressions among a file's lexemes.
type syntax struct{ lex.Lexemes }

func set(words string) map[string]bool {
	all := map[string]bool{}
	for word := range strings.FieldsSeq(words) {
		all[word] = true
	}
	return all
}

var (
	modifiers = set(`abstract async const default event extern final global implicit explicit internal native new override partial private
		protected public readonly ref required sealed static strictfp synchronized transient unsafe virtual volatile`)
	// operators are the words that can stand before a name without being its type.
	operators = set(`assert case do else extends implements instanceof new return throw throws yield`)
	ofCSharp  = set(`and as await goto in is not or out ref using when`)
)

func lastPart(dotted string) string { return dotted[strings.LastIndexByte(dotted, '.')+1:] }

// closing returns the other half of a bracket that opens at i, the end of the file if that is missing, or else i.
func (s syntax) closing(i int) int {
	if s.Is(i, "(", "[", "{") && s.At(i).Pair < 0 {
		return len(s.Lexemes)
	}
	return max(i, int(s.At(i).Pair))
}

// find returns the first of some signs from i on, outside brackets, or where the brackets around i end.
func (s syntax) find(i int, signs ...string) int { return s.findBefore(i, len(s.Lexemes), signs...) }

func (s syntax) findBefore(i, end int, signs ...string) int {
	for ; i < end && !s.Is(i, signs...) && !s.Is(i, ")", "]", "}"); i = s.closing(i) + 1 {
		if past := s.PastArguments(i); past > i && s.isTypeArguments(i, past) {
			i = past - 1
		}
	}
	return min(i, end)
}

// isTypeArguments tells Map<K, V> from the comparisons in a < b, c > d.
func (s syntax) isTypeArguments(open, past int) bool {
	for i := open; i < past; i++ {
		if !s.At(i).Word && !s.Is(i, "<", ">", ",", ".", "?", "[", "]", "@", "&", "(", ")") {
			return false
		}
	}
	return isCapitalized(s.At(open-1).Text) || s.Is(open-1, ".") || s.Is(past, "(")
}

func isCapitalized(name string) bool { return name != "" && 'A' <= name[0] && name[0] <= 'Z' }

func (s syntax) pastAnnotations(i int) int {
	for s.Is(i, "@") && !s.Is(i+1, "interface") {
		if _, i = s.dotted(i + 1); s.Is(i, "(") {
			i = s.closing(i) + 1
		}
	}
	return i
}

// pastModifiers skips annotations and attributes too.
func (s syntax) pastModifiers(i int) int {
	for {
		switch l := s.At(i); {
		case l.Word && modifiers[l.Text], s.Is(i, "@") && s.Is(i+1, "interface"):
			i++
		case s.Is(i, "non") && s.Is(i+1, "-"):
			i += 2
		case s.Is(i, "["):
			i = s.closing(i) + 1
		case s.Is(i, "@"):
			i = s.pastAnnotations(i)
		case s.Is(i, "#"): // a directive of C#
			for i++; i < len(s.Lexemes) && !s.StartsLine(i); {
				i++
			}
		default:
			return i
		}
	}
}

// pastMember returns the lexeme after a declaration: past its semicolon, or past its body.
func (s syntax) pastMember(i int) int {
	if i = s.find(i, ";", "{", "=", "=>"); s.Is(i, "{") {
		if i = s.closing(i); !s.Is(i+1, "=") {
			return i + 1
		}
		i++
	}
	return s.find(i, ";") + 1
}

// nextDeclarator returns the b of `int a = 1, b`, given the a, or else end.
func (s syntax) nextDeclarator(name, end int) int {
	if comma := s.find(name, ",", ";"); comma < end && s.Is(comma, ",") && s.At(comma+1).Word && s.Is(comma+2, "=", ",", ";") {
		return comma + 1
	}
	return end
}

func (s syntax) startsType(i int) bool {
	return s.Is(i, "class", "interface", "enum", "struct") && !s.Is(i-1, ".") && s.At(i+1).Word ||
		s.Is(i, "record") && s.At(i+1).Word && (s.Is(i+2, "(", "<", "{", ":") || s.Is(i+1, "class", "struct"))
}

// dotted reads a name such as a.b.C.
func (s syntax) dotted(i int) (name string, end int) {
	if !s.At(i).Word {
		return "", i
	}
	for name = strings.Clone(s.At(i).Text); s.Is(i+1, ".") && s.At(i+2).Word; i += 2 {
		name += "." + s.At(i+2).Text
	}
	return name, i + 1
}

// typeFrom reads a type, and leaves its arguments out. A tuple has no name.
func (s syntax) typeFrom(i int) (t written, end int) {
	if t.name, end = s.dotted(i); s.Is(i, "(") {
		end = s.closing(i) + 1
	}
	if end = s.PastArguments(end); s.Is(end, ".") && t.name != "" && s.At(s.pastAnnotations(end+1)).Word {
		var inner string
		inner, end = s.dotted(s.pastAnnotations(end + 1))
		t.name, end = t.name+"."+inner, s.PastArguments(end)
	}
	for ; end > i; end++ {
		if past := s.pastAnnotations(end); s.Is(past, "[", "...") {
			end = past
		}
		switch {
		case s.Is(end, "[") && s.Is(end+1, "]", ","):
			t.dimensions, end = t.dimensions+1, s.closing(end)
		case !s.Is(end, "?") || !s.At(end+1).Word || !s.Is(end+2, "=", ",", ")", ";", "(", "{", "=>"):
			return t, end
		}
	}
	return t, end
}

// typeParameters reads a list such as <K, V extends Key>, if one starts at i.
func (s syntax) typeParameters(i int) (bounds map[string]written, end int) {
	if end = s.PastArguments(i); end == i {
		return nil, i
	}
	bounds = map[string]written{}
	for i++; i < end; i = s.find(i, ",", ">") + 1 {
		if i = s.pastModifiers(i); s.Is(i, "in", "out") {
			i++
		}
		var bound written
		if s.Is(i+1, "extends") {
			bound, _ = s.typeFrom(i + 2)
		}
		bounds[strings.Clone(s.At(i).Text)] = bound
	}
	return bounds, end
}

// elements returns where each element of a list in brackets starts, and then where the next would.
func (s syntax) elements(open int) (starts []int) {
	end := s.closing(open)
	if end <= open+1 {
		return []int{end + 1}
	}
	for i := open + 1; i < end; i = s.find(i, ",") + 1 {
		starts = append(starts, i)
	}
	return append(starts, end+1)
}

func (s syntax) parameters(into *signature, open int) {
	starts := s.elements(open)
	for n, i := range starts[:len(starts)-1] {
		for i = s.pastModifiers(i); s.Is(i, "this", "params", "in", "out"); i++ {
			into.extends, into.isVariadic = into.extends || s.Is(i, "this"), into.isVariadic || s.Is(i, "params")
		}
		t, end := s.typeFrom(i)
		if s.Is(end, "...") {
			t.dimensions, into.isVariadic = t.dimensions+1, true
		} else if s.Is(end+1, "[") {
			t.dimensions++
		}
		if into.parameters = append(into.parameters, t); !into.isVariadic && !s.Is(end+1, "=") {
			into.least = n + 1
		}
	}
}

// nameBefore returns the name that the arguments at open are given to, behind any type arguments, or -1.
func (s syntax) nameBefore(open int) int {
	const longest = 100
	for i := open - 1; i >= max(open-longest, 0); i-- {
		if s.At(i).Word && s.PastArguments(i+1) == open {
			return i
		} else if !s.Is(open-1, ">") {
			break
		}
	}
	return -1
}

// chainStart returns the a of a.b.c, given any of those.
func (s syntax) chainStart(i int) int {
	for s.Is(i-1, ".") && s.At(i-2).Word {
		i -= 2
	}
	return i
}

// created returns where the type of `new T(` starts, given its parenthesis, or -1.
func (s syntax) created(open int) int {
	if name := s.nameBefore(open); name >= 0 && s.Is(s.chainStart(name)-1, "new") {
		return s.chainStart(name)
	}
	return -1
}
