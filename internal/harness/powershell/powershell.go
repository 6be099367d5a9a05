// Package powershell finds the searches, listings and reads in a PowerShell command, and the
// files that it writes. It restates them for package shell, which knows the programs and judges
// the output. A command is parsed and never run. Whatever is in doubt is left out.
package powershell

import (
	"slices"
	"strings"
	"unicode"

	"graphside/internal/harness/shell"
	"graphside/internal/harness/shell/hits"
)

// maxCommand is the most bytes that are parsed, outside here-strings.
const maxCommand = 16 << 10

// Parse reads a command that started in the absolute directory dir. The script is nil if the command
// holds no lookup and names no file as written. mayWrite is false if it plainly changes no source file.
func Parse(command, dir string) (script *shell.Script, mayWrite bool) {
	w := walker{scanner: scanner{text: command}, script: shell.NewBuilder()}
	for st, ok := w.statement(); ok; st, ok = w.statement() {
		if !w.follow(st) {
			return nil, true
		}
	}
	if w.failed {
		return nil, true
	}
	return w.script.Script(dir, holdsError), w.mayWrite
}

// A walker follows a command in the order in which it runs.
type walker struct {
	scanner
	script   *shell.Builder
	mayWrite bool
	// mayHaveEnded says that an exit may have kept what follows from running.
	mayHaveEnded bool
}

// These stand for a statement that prints nothing, and fails only with a message or in any way.
var (
	silent  = shell.Pipeline{Commands: [][]shell.Word{command("true")}}
	unclear = shell.Pipeline{Commands: [][]shell.Word{command("false")}}
)

func command(args ...string) []shell.Word {
	words := make([]shell.Word, len(args))
	for i, arg := range args {
		words[i].Text = arg
	}
	return words
}

// follow adds a statement to the script. It fails for one that could change the meaning of any command.
func (w *walker) follow(st statement) bool {
	first := st.stages[0].name()
	if slices.Contains(redefiners, first) {
		return false
	}
	st.stages = w.unwrap(st.stages)
	for i, s := range st.stages {
		w.noteWrites(s, st.stages[:i])
		w.mayWrite = w.mayWrite || !onlyLooks(s)
	}
	last := st.stages[len(st.stages)-1]
	p, understood := restate(st.stages)
	if action, set := w.constants["erroractionpreference"]; set {
		p.Muted = p.Muted || hidesErrors(action)
	}
	switch {
	case w.mayHaveEnded || st.joint == "||":
		p, understood = shell.Pipeline{}, false // nothing tells whether it ran
	case st.variable != "" || last.hidden || last.name() == outNull:
		p, understood = unclear, understood && first != setLocation && first != pushLocation
	}
	w.script.Run(p, st.joint != "")
	if !understood {
		w.passOver(st)
	}
	w.assign(st)
	w.mayHaveEnded = w.mayHaveEnded || first == "exit" || first == "return" || first == "throw"
	return true
}

var redefiners = []string{"function", "filter", "set-alias", "sal", "new-alias", "nal", "invoke-expression", "iex", "."}

// passOver forgets what a statement that is not understood may have changed.
func (w *walker) passOver(st statement) {
	for _, s := range st.stages {
		for i, arg := range s.words {
			if isDocument := arg.values == nil; isDocument || i > 0 && !arg.hasCode() {
				continue
			}
			w.forgetAssigned(arg.source)
			for name := range strings.FieldsFuncSeq(strings.ToLower(arg.source), func(r rune) bool { return r != '-' && !unicode.IsLetter(r) }) {
				if name = resolveAlias(name); name == setLocation || name == pushLocation || name == popLocation {
					w.script.LoseDir()
				}
			}
		}
	}
}

// forgetAssigned forgets the constants that some code mentions, since it may assign to them.
func (w *walker) forgetAssigned(code string) {
	for part := range strings.SplitSeq(code, "$") {
		delete(w.constants, strings.ToLower(variableName("$"+part)))
	}
}

// assign notes a variable that is set to a string, as in $p = 'a.go'.
func (w *walker) assign(st statement) {
	if st.variable == "" {
		return
	}
	delete(w.constants, st.variable)
	words := st.stages[0].words
	if value, ok := words[0].value(); ok && len(st.stages) == 1 && len(words) == 1 && words[0].isExpression() && st.joint == "" && len(value) <= maxConstant {
		if w.constants == nil {
			w.constants = map[string]string{}
		}
		w.constants[st.variable] = value
	}
}

// maxConstant keeps variables that repeat one another from growing without bound.
const maxConstant = 256

// unwrap restates a leading (…), (…)[4..9] or (…).FullName as the stages that it stands for.
func (w *walker) unwrap(stages []stage) []stage {
	head := stages[0]
	source := head.words[0].source
	if len(head.words) > 1 || source[0] != '(' || head.called {
		return stages
	}
	brackets := scanner{text: source}
	brackets.group()
	tail := brackets.rest()
	switch {
	case strings.HasPrefix(tail, "[") && strings.HasSuffix(tail, "]"):
		tail = "|select -index (" + tail[1:len(tail)-1] + ")"
	case strings.EqualFold(tail, ".FullName"):
		tail = "|% FullName"
	case tail != "" || brackets.failed:
		return stages
	}
	inner := scanner{text: source[1:brackets.at-1] + tail, constants: w.constants}
	st, ok := inner.statement()
	if !ok || !inner.done() || st.variable != "" {
		return stages
	}
	last := &st.stages[len(st.stages)-1]
	last.targets, last.hidden, last.muted = append(last.targets, head.targets...), last.hidden || head.hidden, last.muted || head.muted
	return append(st.stages, stages[1:]...)
}

// holdsError reports whether an output has one of PowerShell's own errors, as release 7 or 5.1 writes them.
func holdsError(text string) bool {
	for line := range hits.Lines(text) {
		if strings.HasPrefix(line, "    + CategoryInfo ") || line == "Line |" {
			return true
		}
		// Release 7 starts with the name of the command, whatever the language of the message.
		name, message, _ := strings.Cut(line[:min(len(line), maxErrorStart)], ": ")
		if _, isCmdlet := signatures[strings.ToLower(name)]; isCmdlet || name == "ParserError" || strings.HasPrefix(message, "The term '") {
			return true
		}
	}
	return false
}

// maxErrorStart is how far into a line an error shows itself.
const maxErrorStart = 40
