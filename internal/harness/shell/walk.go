package shell

import (
	"path"

	"mvdan.cc/sh/v3/syntax"

	"graphside/internal/harness/shell/scope"
)

// A status is what a command's failure would mean, from the most certain to the least.
type status uint8

const (
	visibleError status = iota // it fails only with a message that we know
	noMatch                    // a quiet failure means that a search found nothing
	unclear
)

// A walker follows a command in the order in which it runs.
type walker struct {
	steps   []step
	written []string
	dir     string
	guarded bool
	shells  int
	// mayWrite spares a command that plainly writes nothing the search for written files.
	mayWrite bool
	// unreliable is set by what could change the meaning of any command, such as a function.
	unreliable bool
}

func (w *walker) add(s step) {
	if !s.bounded() {
		s = step{}
	}
	s.Dir, s.guarded = enter(w.dir, s.Dir), w.guarded
	w.steps = append(w.steps, s)
}

// addUnknownOutput records a command that may print anything.
func (w *walker) addUnknownOutput() status {
	w.add(step{})
	return unclear
}

// enter returns the directory that cd leads to from dir.
func enter(dir, to string) string {
	switch {
	case scope.IsAbs(to):
		return path.Clean(to)
	case dir == unknownDir:
		return unknownDir
	}
	return path.Join(dir, to)
}

func (w *walker) source(command string) status {
	file, err := parse(command)
	if err != nil {
		w.unreliable = true
		return unclear
	}
	expandConstants(file)
	return w.list(file.Stmts)
}

func (w *walker) list(stmts []*syntax.Stmt) (last status) {
	for _, stmt := range stmts {
		last = w.stmt(stmt)
	}
	return last
}

// inSubshell restores the directory after run, since a cd ends with its subshell.
func (w *walker) inSubshell(run func() status) status {
	defer func(dir string) { w.dir = dir }(w.dir)
	return run()
}

func (w *walker) stmt(stmt *syntax.Stmt) status {
	w.noteWrites(stmt)
	r := redirectsOf(stmt)
	if stmt.Background || r.unsupported {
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
	if stmt.Negated || r.muted && st == visibleError {
		return unclear
	}
	return st
}

func (w *walker) command(stmt *syntax.Stmt, input []word) status {
	switch cmd := stmt.Cmd.(type) {
	case *syntax.CallExpr:
		return w.call(cmd, input)
	case *syntax.DeclClause:
		return visibleError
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
		return w.inSubshell(func() status { return w.list(cmd.Stmts) })
	case *syntax.TimeClause:
		if cmd.Stmt != nil {
			defer w.addUnknownOutput() // the times
			return w.stmt(cmd.Stmt)
		}
	case *syntax.FuncDecl:
		w.unreliable = true
	}
	return w.skip(stmt)
}

// skip passes over a loop, a condition or the like, noting only whether it may hold a cd.
func (w *walker) skip(stmt *syntax.Stmt) status {
	syntax.Walk(stmt, func(n syntax.Node) bool {
		if lit, ok := n.(*syntax.Lit); ok && (lit.Value == "cd" || lit.Value == "pushd" || lit.Value == "popd") {
			w.dir = unknownDir
		}
		return true
	})
	return w.addUnknownOutput()
}

func (w *walker) binary(cmd *syntax.BinaryCmd) status {
	if isPipe(cmd) {
		return w.pipeline(cmd)
	}
	left := w.stmt(cmd.X)
	defer func(guarded bool) { w.guarded = guarded }(w.guarded)
	if cmd.Op == syntax.AndStmt {
		w.guarded = w.guarded || left != visibleError
		return max(left, w.stmt(cmd.Y))
	}
	// Nothing tells whether the right side of || ran, unless it is an echo.
	first, dir := len(w.steps), w.dir
	right := w.stmt(cmd.Y)
	for i := first; i < len(w.steps); i++ {
		w.steps[i] = step{marker: w.steps[i].marker}
	}
	if w.dir != dir {
		w.dir = unknownDir
	}
	return right
}

func (w *walker) call(cmd *syntax.CallExpr, input []word) status {
	if len(cmd.Args) == 0 {
		return visibleError
	}
	args, known := words(cmd.Args)
	c := unwrap(args)
	c.input = input
	return w.run(c, known)
}

// run follows one call. known is false if it has further arguments, which only the shell knows.
func (w *walker) run(c call, known bool) status {
	switch c.name {
	case "cd", "pushd", "popd":
		return w.cd(c, known)
	case "true", ":", "set", "unset", "shopt", "mkdir", "sleep":
		return visibleError
	case "test", "[", "false", "exit":
		return unclear
	case "alias", "eval":
		w.unreliable = true
	}
	if !known {
		return w.addUnknownOutput()
	}
	switch c.name {
	case "echo", "printf":
		if line, ok := printedLine(c); !ok || line != "" {
			w.add(step{marker: line})
		}
		return visibleError
	case "bash", "sh", "zsh", "dash":
		return w.shell(c)
	case "pwd", "ls", "wc":
		w.add(step{tame: true, printsDir: c.name == "pwd"})
		return visibleError
	}
	if read := tool(c.name); read != nil {
		if s, ok := read(c); ok {
			w.add(s)
			return s.status()
		}
	}
	if c.name == "git" {
		tame, st := gitReport(c)
		w.add(step{tame: tame})
		return st
	}
	return w.addUnknownOutput()
}

func (w *walker) cd(c call, known bool) status {
	a, ok := cdOptions.parse(c.args)
	if ok && known && len(a.operands) == 1 && a.operands[0].text != "-" && a.operands[0].glob == "" && c.name != "popd" {
		w.dir = enter(w.dir, a.operands[0].text)
	} else {
		w.dir = unknownDir
	}
	if c.name != "cd" {
		w.addUnknownOutput() // the directory stack
	}
	return visibleError
}

func (w *walker) shell(c call) status {
	a, ok := shellOptions.leading(c.args)
	if !ok || !a.has(pattern) || len(a.operands) != 1 || c.input != nil {
		return w.addUnknownOutput()
	}
	seen := screen(a.operands[0].text)
	if w.shells == maxShells || !seen.worthParsing() {
		return w.addUnknownOutput()
	}
	w.shells++
	defer func() { w.shells-- }()
	return w.inSubshell(func() status { return w.source(seen.text) })
}
