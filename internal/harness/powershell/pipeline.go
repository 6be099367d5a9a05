package powershell

import (
	"slices"
	"strconv"
	"strings"

	"graphside/internal/harness/shell"
	"graphside/internal/harness/shell/scope"
	"graphside/internal/lookup"
)

// A flow is what passes from one stage of a pipeline to the next.
type flow uint8

const (
	programText  flow = iota // what a program printed
	fileLines                // from Get-Content
	wholeFile                // one string, from Get-Content -Raw
	fileObjects              // from Get-ChildItem
	matchObjects             // from Select-String
	finalText                // what only a cmdlet that shortens it may follow
)

// A pipeline is restated stage by stage.
type pipeline struct {
	shell.Pipeline
	flow flow
	// listing is set if Get-ChildItem is the source.
	listing *listing
}

// restate returns the pipeline that package shell would take for the same as these stages.
// If any of them is in doubt it fails, with a pipeline that may print anything.
func restate(stages []stage) (shell.Pipeline, bool) {
	if name := stages[len(stages)-1].name(); slices.Contains(quietWriters, name) {
		return silent, len(stages) == 1
	}
	var p pipeline
	for i, st := range stages {
		p.Muted = p.Muted || st.muted
		if i == 0 && !p.start(st) || i > 0 && (stages[i-1].hidden || !p.pipe(st)) {
			return shell.Pipeline{}, false
		}
	}
	if p.Source.Kind == lookup.Glob && p.listing.browses {
		return shell.Pipeline{}, true
	}
	return p.Pipeline, true
}

func (p *pipeline) add(args ...string) { p.Commands = append(p.Commands, command(args...)) }

func (p *pipeline) bind(st stage) (arguments, bool) {
	a, ok := bindKnown(st)
	p.Muted, p.Builtin = p.Muted || a.hidesErrors(), p.Builtin || p.Commands == nil
	return a, ok
}

func (p *pipeline) start(st stage) bool {
	switch st.name() {
	case selectString:
		return p.searchFiles(st)
	case getContent:
		return p.read(st)
	case getChildItem:
		return p.list(st)
	case setLocation, pushLocation:
		a, ok := p.bind(st)
		places, known := a.places()
		if !ok || !known || len(places) != 1 || !places[0].literal || places[0].path[0] == '-' || places[0].path == "+" {
			return false
		}
		p.add("cd", places[0].path)
		return true
	case writeOutput, writeHost:
		return p.print(st.words[1:])
	case "":
		return p.print(st.words)
	}
	return p.program(st)
}

// print takes one fixed string, which may keep the outputs of other statements apart.
func (p *pipeline) print(words []word) bool {
	if len(words) != 1 {
		return false
	}
	line, ok := words[0].value()
	p.add("printf", `%s\n`, line)
	p.flow = finalText
	return ok
}

// notPrograms are what package shell would mistake: the find of Windows is another tool, and its bash runs in another system.
var notPrograms = []string{"find", "bash", "sh", "pwd", "eval", popLocation, "cd..", `cd\`}

// program takes a stage that is no cmdlet.
func (p *pipeline) program(st stage) bool {
	args, known := programArgs(st)
	p.Commands = append(p.Commands, args)
	return known && !slices.Contains(notPrograms, strings.TrimSuffix(st.name(), ".exe"))
}

// programArgs returns the command line that a program gets. An argument that is in doubt stands for any file.
func programArgs(st stage) (args []shell.Word, known bool) {
	known = true
	for i, w := range st.words {
		text, ok := w.value()
		isOption := w.source[0] == '-'
		// Releases differ in how they pass on quotes and empty strings, and all split -g*.go at the dot.
		splits := isOption && !strings.HasPrefix(text, "--") && strings.ContainsAny(w.source, ".:")
		arg := shell.Word{Text: text}
		switch {
		case !ok || text == "" || strings.Contains(text, `"`) || splits:
			arg, known = shell.Word{Text: "*", Glob: "*"}, false
		case i == 0:
			arg.Text = strings.ToLower(text)
		case w.source == text && isWild(text) && !isOption:
			arg.Glob = wildcard(scope.Backslashed.Slashed(text))
		}
		args = append(args, arg)
	}
	return args, known
}

func (p *pipeline) read(st stage) bool {
	a, ok := p.bind(st)
	places, known := a.places()
	args := command("cat")
	switch n, counted := a.count("totalcount", "head", "first", "tail", "last"); {
	case a.has("totalcount", "head", "first"):
		args, ok = command("head", "-n", strconv.Itoa(n)), ok && counted
	case a.has("tail", "last"):
		args, ok = command("tail", "-n", strconv.Itoa(n)), ok && counted
	}
	args = append(args, shell.Word{Text: "--"})
	for _, file := range places {
		arg := shell.Word{Text: file.path}
		if !file.literal {
			arg.Glob = file.pattern()
		}
		args = append(args, arg)
	}
	if p.Commands, p.flow = append(p.Commands, args), fileLines; a.has("raw") {
		p.flow = wholeFile
	}
	return ok && known && len(places) > 0
}

// pipe passes the flow through one more stage. It fails if that may do anything but show less of it.
func (p *pipeline) pipe(st stage) bool {
	isRead := p.flow == fileLines || p.flow == wholeFile
	switch name := st.name(); name {
	case selectString:
		return p.searchInput(st)
	case selectObject:
		return p.selectObject(st)
	case outString:
		p.flow = wholeFile
		return len(st.words) == 1 || !isRead
	case whereObject:
		if p.flow == programText {
			p.add("grep", "-v", "any") // which likewise drops lines that are not known
		}
		p.Filtered, p.Narrowed = true, p.Narrowed || p.Source.Kind == lookup.Glob
	case sortObject:
		if p.flow == programText {
			p.add("sort")
		}
	case forEachObject:
		if len(st.words) != 2 || !onlyFormats(st.words[1]) {
			return false
		}
		p.project(strings.TrimPrefix(strings.Trim(st.words[1].source, "{ }"), "$_."))
	case measureObject, formatTable, formatList:
		p.project("")
	default:
		_, isCmdlet := signatures[name]
		return !isCmdlet && (p.flow == programText || p.flow == fileLines) && p.program(st)
	}
	return !isRead
}

// project leaves one property of each object, or if that is empty, a text of unknown layout.
func (p *pipeline) project(property string) {
	if p.flow == fileObjects && strings.EqualFold(property, "FullName") {
		p.listing.layout = fullNames
	} else {
		p.Opaque = true
	}
	p.flow = finalText
}

// onlyFormats reports whether the argument of ForEach-Object only takes a property or makes a string of each object.
func onlyFormats(w word) bool {
	if name, ok := w.value(); ok {
		return slices.Contains([]string{"fullname", "name", "path", "line"}, strings.ToLower(name))
	}
	body := strings.ToLower(strings.Trim(w.source, "{ }"))
	acts := slices.ContainsFunc([]string{"::", "delete", "moveto", "copyto", "-content", "-item", "-file"}, func(s string) bool { return strings.Contains(body, s) })
	return w.source[0] == '{' && body != "" && strings.IndexByte(`"'$`, body[0]) >= 0 && !acts && !strings.ContainsAny(body, ";|>=&\n")
}
