package shell

import (
	"path"
	"slices"
	"strings"

	"mvdan.cc/sh/v3/syntax"

	"graphside/internal/harness/shell/scope"
)

// A status is what a command's failure would mean, from the most certain to the least.
type status uint8

const (
	loud    status = iota // it fails only with a message that we know
	noMatch               // a quiet failure means that a search found nothing
	unclear
)

// A walker follows a command in the order in which it runs.
type walker struct {
	steps   []step
	dir     string
	guarded bool
	shells  int
	// lost is set by what could change the meaning of any command, such as a function.
	lost bool
}

func (w *walker) add(s step) {
	if !s.bounded() {
		s = step{}
	}
	s.Dir, s.guarded = enter(w.dir, s.Dir), w.guarded
	w.steps = append(w.steps, s)
}

// noise records a command that may print anything.
func (w *walker) noise() status {
	w.add(step{})
	return unclear
}

// enter returns the directory that cd leads to from dir.
func enter(dir, to string) string {
	switch {
	case scope.IsAbs(to):
		return path.Clean(to)
	case dir == unknown:
		return unknown
	}
	return path.Join(dir, to)
}

func (w *walker) source(command string) status {
	file, err := parse(command)
	if err != nil {
		w.lost = true
		return unclear
	}
	return w.list(file.Stmts)
}

func (w *walker) list(stmts []*syntax.Stmt) (last status) {
	for _, stmt := range stmts {
		last = w.stmt(stmt)
	}
	return last
}

// apart runs what a subshell holds, so that a cd ends with it.
func (w *walker) apart(run func() status) status {
	defer func(dir string) { w.dir = dir }(w.dir)
	return run()
}

func (w *walker) stmt(stmt *syntax.Stmt) status {
	r := redirectsOf(stmt)
	if stmt.Background || r.strange {
		return w.skip(stmt)
	}
	first := len(w.steps)
	st := w.command(stmt, r.input)
	if r.hidden {
		w.steps = w.steps[:first]
	}
	if r.muted {
		for i := first; i < len(w.steps); i++ {
			w.steps[i].muted = true
		}
	}
	if stmt.Negated || r.muted && st == loud {
		return unclear
	}
	return st
}

func (w *walker) command(stmt *syntax.Stmt, input []word) status {
	switch cmd := stmt.Cmd.(type) {
	case *syntax.CallExpr:
		return w.call(cmd, input)
	case *syntax.DeclClause:
		return loud
	case *syntax.TestClause:
		return unclear
	}
	if input != nil {
		return w.skip(stmt)
	}
	switch cmd := stmt.Cmd.(type) {
	case *syntax.BinaryCmd:
		return w.binary(cmd)
	case *syntax.Block:
		return w.list(cmd.Stmts)
	case *syntax.Subshell:
		return w.apart(func() status { return w.list(cmd.Stmts) })
	case *syntax.TimeClause:
		if cmd.Stmt != nil {
			defer w.noise() // the times
			return w.stmt(cmd.Stmt)
		}
	case *syntax.FuncDecl:
		w.lost = true
	}
	return w.skip(stmt)
}

// skip passes over a loop, a condition or the like, minding only that it may hold a cd.
func (w *walker) skip(stmt *syntax.Stmt) status {
	syntax.Walk(stmt, func(n syntax.Node) bool {
		if lit, ok := n.(*syntax.Lit); ok && (lit.Value == "cd" || lit.Value == "pushd" || lit.Value == "popd") {
			w.dir = unknown
		}
		return true
	})
	return w.noise()
}

func (w *walker) binary(cmd *syntax.BinaryCmd) status {
	if isPipe(cmd) {
		return w.pipeline(cmd)
	}
	left := w.stmt(cmd.X)
	defer func(guarded bool) { w.guarded = guarded }(w.guarded)
	if cmd.Op == syntax.AndStmt {
		w.guarded = w.guarded || left != loud
		return max(left, w.stmt(cmd.Y))
	}
	// Nothing tells whether the right side of || ran, unless it is an echo.
	first, dir := len(w.steps), w.dir
	right := w.stmt(cmd.Y)
	for i := first; i < len(w.steps); i++ {
		w.steps[i] = step{marker: w.steps[i].marker}
	}
	if w.dir != dir {
		w.dir = unknown
	}
	return right
}

func (w *walker) call(cmd *syntax.CallExpr, input []word) status {
	if len(cmd.Args) == 0 {
		return loud
	}
	args, known := words(cmd.Args)
	c := unwrap(args)
	c.input = input
	switch c.name {
	case "cd", "pushd", "popd":
		return w.cd(c, known)
	case "true", ":", "set", "unset", "shopt", "mkdir", "sleep":
		return loud
	case "test", "[", "false", "exit":
		return unclear
	case "alias", "eval":
		w.lost = true
	}
	if !known {
		return w.noise()
	}
	switch c.name {
	case "echo", "printf":
		if line, ok := printedLine(c); !ok || line != "" {
			w.add(step{marker: line})
		}
		return loud
	case "bash", "sh", "zsh", "dash":
		return w.shell(c)
	}
	if read := tool(c.name); read != nil {
		if s, ok := read(c); ok {
			w.add(s)
			return s.status()
		}
	}
	return w.noise()
}

func (w *walker) cd(c call, known bool) status {
	a, ok := changeOptions.parse(c.args)
	if ok && known && len(a.operands) == 1 && a.operands[0].text != "-" && a.operands[0].glob == "" && c.name != "popd" {
		w.dir = enter(w.dir, a.operands[0].text)
	} else {
		w.dir = unknown
	}
	if c.name != "cd" {
		w.noise() // the directory stack
	}
	return loud
}

func (w *walker) shell(c call) status {
	a, ok := shellOptions.leading(c.args)
	inline := slices.ContainsFunc(a.flags, func(f flag) bool { return f.role == pattern })
	if !ok || !inline || len(a.operands) != 1 || c.input != nil {
		return w.noise()
	}
	if w.shells == maxShells || !worthParsing(a.operands[0].text) {
		return w.noise()
	}
	w.shells++
	defer func() { w.shells-- }()
	return w.apart(func() status { return w.source(a.operands[0].text) })
}

// unwrap returns the call that args come to once env, timeout and the like have run.
// It has no name if that is in doubt.
func unwrap(args []word) call {
	for len(args) > 0 {
		dir, name := path.Split(args[0].text)
		if dir != "" && !path.IsAbs(dir) {
			break // ./grep is the project's own script
		}
		own, wraps := wrappers[name]
		if !wraps {
			return call{name: name, args: args[1:]}
		}
		a, ok := own.leading(args[1:])
		if args = a.operands; !ok || len(args) == 0 {
			break
		}
		if name == "timeout" {
			args = args[1:]
		}
		for name == "env" && len(args) > 0 && strings.Contains(args[0].text, "=") {
			args = args[1:]
		}
	}
	return call{}
}
