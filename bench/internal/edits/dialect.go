package edits

import (
	"path"
	"regexp"
	"strings"
)

// A dialect says how a scriptEditor writes in one kind of file.
type dialect struct {
	// header matches a line that holds all of a function's signature, and none of its body.
	header *regexp.Regexp
	// extension is that of the probe's file.
	extension string
	// These are formats of whole lines, for the probe's name. function takes its own name first.
	probe, importing, call, function string
}

var (
	pythonHeader = regexp.MustCompile(`^\s*(async )?def \w+\([^#]*\)( -> [^#]+)?:\s*$`)
	scriptHeader = regexp.MustCompile(`^[\w\s*]*\([^()]*\)(: [\w<>\[\].,| ]*[\w>\]])? ?\{\s*$`)
	moduleSyntax = regexp.MustCompile(`(?m)^(import|export)\b`)
)

func dialectOf(file, text string) dialect {
	ext := strings.TrimSuffix(path.Ext(file), "x")
	if strings.HasPrefix(ext, ".py") {
		return dialect{
			header: pythonHeader, extension: ".py", probe: "def %s():\n    pass\n",
			importing: "from .%[1]s import %[1]s\n", call: "%s()\n", function: "def %s():\n    %s()\n",
		}
	}
	// An import names a TypeScript file by the extension that it is compiled to.
	specifier := `"./%[1]s` + strings.Replace(ext, "ts", "js", 1) + `"`
	d := dialect{
		header: scriptHeader, extension: ext, probe: "export function %s() {}\n",
		importing: "import { %[1]s } from " + specifier + ";\n", call: "%s();\n", function: "export function %s() {\n\t%s();\n}\n",
	}
	if strings.HasSuffix(ext, "js") && !moduleSyntax.MatchString(text) {
		d.importing, d.function = "const { %[1]s } = require("+specifier+");\n", strings.TrimPrefix(d.function, "export ")
	}
	return d
}
