// Package mend repairs Go source that is in mid-edit, so that one broken declaration does not
// cost the others. The parser by itself takes all that follows a missing brace for statements.
package mend

import (
	"bytes"
	"errors"
	"go/parser"
	"go/scanner"
	"go/token"
	"slices"
)

// A Flaw is a range of lines that was repaired or emptied.
type Flaw struct {
	From, To int
	Reason   string
}

// Source returns text in which no declaration runs into the next. Each line keeps its number.
func Source(text []byte) (mended []byte, flaws []Flaw) {
	starts := append(declarationStarts(text), len(text))
	mended = slices.Clone(text[:starts[0]])
	linesBefore := bytes.Count(mended, newline)
	for i, start := range starts[:len(starts)-1] {
		fixed, found := declaration(text[start:starts[i+1]])
		for _, f := range found {
			flaws = append(flaws, Flaw{f.From + linesBefore, f.To + linesBefore, f.Reason})
		}
		mended, linesBefore = append(mended, fixed...), linesBefore+bytes.Count(fixed, newline)
	}
	return mended, flaws
}

var newline = []byte("\n")

// declarationStarts returns the offsets of the keywords that start a line and a declaration.
// Unless the brackets fail to add up, one inside brackets is only a line without its indentation.
func declarationStarts(text []byte) []int {
	var all, outermost []int
	open := scan(text, func(at int, tok token.Token, _ string, depth int) {
		if slices.Contains([]token.Token{token.FUNC, token.TYPE, token.VAR, token.CONST, token.IMPORT}, tok) && at > 0 && text[at-1] == '\n' {
			if all = append(all, at); depth == 0 {
				outermost = append(outermost, at)
			}
		}
	})
	if len(open) == 0 {
		return outermost
	}
	return all
}

var closers = map[token.Token]byte{token.LPAREN: ')', token.LBRACK: ']', token.LBRACE: '}'}

// scan visits the tokens that are written out, and returns the closers of the brackets that stay open.
func scan(text []byte, visit func(at int, tok token.Token, spelling string, depth int)) (open []byte) {
	var s scanner.Scanner
	file := token.NewFileSet().AddFile("", -1, len(text))
	s.Init(file, text, nil, 0)
	for pos, tok, literal := s.Scan(); tok != token.EOF; pos, tok, literal = s.Scan() {
		if literal == "" {
			literal = tok.String()
		}
		if literal != "\n" {
			visit(file.Offset(pos), tok, literal, len(open))
		}
		if closer, opens := closers[tok]; opens {
			open = append(open, closer)
		} else if n := len(open) - 1; n >= 0 && literal == string(open[n]) {
			open = open[:n]
		}
	}
	return open
}

// declaration gives up as little as it can: it closes the brackets, then empties the lines that
// the parser stumbles over, then all but the first line, and at last that too.
func declaration(text []byte) (fixed []byte, flaws []Flaw) {
	const mostEmptied = 4
	flaw, contained := try(text)
	if contained {
		return text, nil
	}
	lines := bytes.Split(text, newline)
	for flaws = []Flaw{flaw}; len(flaws) <= mostEmptied; flaws = append(flaws, flaw) {
		fixed = closed(bytes.Join(lines, newline))
		if flaw, contained = try(fixed); contained {
			return fixed, flaws
		} else if flaw.From == 1 {
			break
		}
		lines[flaw.From-1] = nil
	}
	flaws = append(flaws, Flaw{From: 1, To: lastLine(text)})
	rest := bytes.Repeat(newline, len(lines)-1)
	if fixed = append(closed(lines[0]), rest...); isContained(fixed) {
		return fixed, flaws
	}
	return rest, flaws
}

// closed returns text with its open brackets closed after its last token.
func closed(text []byte) []byte {
	end := 0
	open := scan(text, func(at int, _ token.Token, spelling string, _ int) { end = min(at+len(spelling), len(text)) })
	slices.Reverse(open)
	return slices.Concat(text[:end], open, text[end:])
}

// try parses one declaration. It returns the first error, and whether a declaration after it is still seen.
func try(text []byte) (first Flaw, contained bool) {
	const before, after = "package p;", "\nvar _ int"
	fset := token.NewFileSet()
	syntax, err := parser.ParseFile(fset, "", slices.Concat([]byte(before), text, []byte(after)), parser.AllErrors|parser.SkipObjectResolution)
	list, _ := errors.AsType[scanner.ErrorList](err)
	if len(list) == 0 {
		return first, true
	}
	last := lastLine(text)
	line := min(fset.PositionFor(syntax.FileStart+token.Pos(list[0].Pos.Offset), false).Line, last)
	if first = (Flaw{line, line, list[0].Msg}); list[0].Pos.Offset >= len(before)+len(text) {
		first.Reason = "the declaration does not end"
	}
	n := len(syntax.Decls)
	return first, n > 0 && int(syntax.Decls[n-1].Pos()-syntax.FileStart) == len(before)+len(text)+1
}

func isContained(text []byte) bool {
	_, contained := try(text)
	return contained
}

// lastLine returns the line of the last token, since the comments after it belong to what follows.
func lastLine(text []byte) int {
	last := 0
	scan(text, func(at int, _ token.Token, _ string, _ int) { last = at })
	return 1 + bytes.Count(text[:last], newline)
}
