package shell

import (
	"strings"

	"mvdan.cc/sh/v3/syntax"
)

// expandConstants replaces $f with its value after f=src/a.py, if nothing else in the command could set f.
func expandConstants(file *syntax.File) {
	constants := map[string]*syntax.Assign{}
	for _, stmt := range file.Stmts {
		noteAssignments(stmt, constants)
	}
	if len(constants) == 0 {
		return
	}
	// Any other mention of the name, as in read f or for f in, may set it.
	mentions := map[string]int{}
	syntax.Walk(file, func(n syntax.Node) bool {
		if lit, ok := n.(*syntax.Lit); ok {
			mentions[lit.Value]++
		}
		return plainVariable(n) == ""
	})
	expand := func(parts []syntax.WordPart) {
		for i, part := range parts {
			name := plainVariable(part)
			if set := constants[name]; set != nil && mentions[name] == 1 && part.Pos().After(set.End()) {
				value, _ := unquote(set.Value)
				parts[i] = &syntax.Lit{ValuePos: part.Pos(), ValueEnd: part.End(), Value: value.text}
			}
		}
	}
	syntax.Walk(file, func(n syntax.Node) bool {
		switch n := n.(type) {
		case *syntax.Word:
			expand(n.Parts)
		case *syntax.DblQuoted:
			expand(n.Parts)
		}
		return true
	})
}

// noteAssignments collects the constants that a statement surely sets, and reports whether
// what follows it after && surely runs.
func noteAssignments(stmt *syntax.Stmt, constants map[string]*syntax.Assign) bool {
	if stmt.Background || stmt.Negated {
		return false
	}
	switch cmd := stmt.Cmd.(type) {
	case *syntax.BinaryCmd:
		return cmd.Op == syntax.AndStmt && noteAssignments(cmd.X, constants) && noteAssignments(cmd.Y, constants)
	case *syntax.CallExpr:
		if len(cmd.Args) > 0 {
			return cmd.Args[0].Lit() == "cd" // whose failure silences the whole command
		}
		for _, set := range cmd.Assigns {
			if isConstant(set) {
				constants[set.Name.Value] = set
			}
		}
		return true
	}
	return false
}

// isConstant reports whether a value is one word that means the same in quotes and outside them.
func isConstant(set *syntax.Assign) bool {
	if set.Value == nil || len(set.Value.Parts) == 0 || set.Append || set.Index != nil {
		return false
	}
	value, known := unquote(set.Value)
	return known && value.text != "" && !strings.ContainsAny(value.text, " \t\n\\*?[{~")
}

// plainVariable returns the name in $name or ${name}, and nothing for any other node.
func plainVariable(n syntax.Node) string {
	p, ok := n.(*syntax.ParamExp)
	if !ok || p.Param == nil {
		return ""
	}
	// Any operator makes the expansion longer than its name and brackets.
	if extra := int(p.End().Offset()-p.Pos().Offset()) - len(p.Param.Value); p.Short && extra == len("$") || !p.Short && extra == len("${}") {
		return p.Param.Value
	}
	return ""
}
