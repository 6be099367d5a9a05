package shell

import (
	"path"
	"strings"

	"mvdan.cc/sh/v3/syntax"
)

// A writer is a tool that changes files which its arguments name.
type writer struct {
	options options
	files   func(arguments) []word
}

var formatter = writer{newOptions(map[role]string{ignored: "l s e r=", inPlace: "w"}), ifInPlace(operands)}

var writers = map[string]writer{
	"rm":     {newOptions(map[role]string{ignored: "f r R v d force recursive verbose"}), operands},
	"touch":  {newOptions(map[role]string{ignored: "a c m d= r= t="}), operands},
	"tee":    {newOptions(map[role]string{ignored: "a i append"}), operands},
	"mv":     {transferOptions, bothEnds},
	"cp":     {transferOptions, destinations},
	"sed":    {inPlaceSedOptions, ifInPlace(afterScript)},
	"gsed":   {inPlaceSedOptions, ifInPlace(afterScript)},
	"perl":   {newOptions(map[role]string{ignored: "p n l a w M= " + digits, pattern: "e= E=", inPlace: "i?"}), ifInPlace(afterScript)},
	"git mv": {newOptions(map[role]string{ignored: "f k v force"}), bothEnds},
	"git rm": {newOptions(map[role]string{ignored: "f r q force quiet ignore-unmatch"}), operands},

	"gofmt":        formatter,
	"gofumpt":      formatter,
	"goimports":    formatter,
	"prettier":     {newOptions(map[role]string{inPlace: "w write"}), ifInPlace(operands)},
	"clang-format": {newOptions(map[role]string{ignored: "style=", inPlace: "i"}), ifInPlace(operands)},
	"rustfmt":      {newOptions(map[role]string{ignored: "edition="}), operands},
	"black":        {newOptions(map[role]string{ignored: "q l= quiet line-length="}), operands},
}

var (
	transferOptions   = newOptions(map[role]string{ignored: "a f p r R v force recursive verbose"})
	inPlaceSedOptions = newOptions(map[role]string{ignored: "E r n s z", pattern: "e= f= expression= file=", inPlace: "i? in-place?"})
)

func operands(a arguments) []word { return a.operands }

func ifInPlace(files func(arguments) []word) func(arguments) []word {
	return func(a arguments) []word {
		if !a.has(inPlace) {
			return nil
		}
		return files(a)
	}
}

// afterScript returns the files of sed or perl, whose first operand is the script unless an option gave it.
func afterScript(a arguments) []word {
	files := a.operands
	if len(files) > 0 && files[0] == (word{}) {
		files = files[1:] // the empty suffix that BSD's sed -i demands
	}
	if len(files) > 0 && !a.has(pattern) {
		files = files[1:]
	}
	return files
}

// destinations returns where a copy or a move puts its sources. The disk is not consulted,
// so a single source's destination is taken for a file unless its spelling says otherwise.
func destinations(a arguments) (files []word) {
	if len(a.operands) < 2 {
		return nil
	}
	sources, to := a.operands[:len(a.operands)-1], a.operands[len(a.operands)-1]
	if len(sources) == 1 && sources[0].glob == "" && !isDirectory(to.text) {
		return []word{to}
	}
	for _, from := range sources {
		if from.namesFile() && to.glob == "" {
			files = append(files, word{text: path.Join(to.text, path.Base(from.text))})
		}
	}
	return files
}

func bothEnds(a arguments) []word {
	if len(a.operands) < 2 {
		return nil
	}
	return append(destinations(a), a.operands[:len(a.operands)-1]...)
}

func isDirectory(p string) bool {
	_, last := path.Split(p)
	return last == "" || last == "." || last == ".."
}

func (w word) namesFile() bool {
	return w.glob == "" && w.text != "-" && !isDirectory(w.text) && !strings.HasPrefix(w.text, "/dev/")
}

// anyWord stands for an argument whose value only the shell knows.
var anyWord = word{text: "*", glob: "*"}

func wordOrAny(arg *syntax.Word) word {
	if w, known := unquote(arg); known {
		return w
	}
	return anyWord
}

// noteWrites records the files that a statement's own redirections and command write.
func (w *walker) noteWrites(stmt *syntax.Stmt) {
	if !w.mayWrite {
		return
	}
	for _, r := range stmt.Redirs {
		if isOutput(r) {
			w.wrote(w.dir, wordOrAny(r.Word))
		}
	}
	cmd, ok := stmt.Cmd.(*syntax.CallExpr)
	if !ok {
		return
	}
	args := make([]word, len(cmd.Args))
	for i, arg := range cmd.Args {
		args[i] = wordOrAny(arg)
	}
	c := unwrap(args)
	if c.name == applyPatch {
		w.wrote(w.dir, patchedFiles(c, stmt)...)
	}
	w.noteWriter(c)
}

// noteWriter records the files that a call names, if it is one of the writers.
func (w *walker) noteWriter(c call) {
	dir := w.dir
	if c.name == "git" {
		c, dir = gitSubcommand(c, dir)
	}
	if tool, ok := writers[c.name]; ok {
		if a, ok := tool.options.parse(c.args); ok {
			w.wrote(dir, tool.files(a)...)
		}
	}
}

func isOutput(r *syntax.Redirect) bool {
	return r.Op == syntax.RdrOut || r.Op == syntax.AppOut || r.Op == syntax.RdrClob || r.Op == syntax.RdrAll || r.Op == syntax.AppAll
}

func (w *walker) wrote(dir string, files ...word) {
	for _, file := range files {
		if p := enter(dir, file.text); file.namesFile() && p != unknownDir {
			w.written = append(w.written, p)
		}
	}
}

// Written returns the absolute paths that the command plainly names as written, removed or
// moved. Its exit status is not consulted, since a later command's failure undoes nothing.
func (s *Script) Written() (files []string) {
	for _, file := range s.written {
		if file, ok := s.locate(file); ok {
			files = append(files, file)
		}
	}
	return files
}
