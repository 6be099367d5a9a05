package shell

import (
	"path"
	"strings"

	"graphside/internal/harness/shell/scope"
)

// wrappers run the command that follows their own options.
var wrappers = map[string]options{
	"builtin": {},
	"command": {},
	"exec":    {},
	"nohup":   {},
	"sudo":    {},
	"time":    {"p": {}},
	"env":     newOptions(map[role]string{ignored: "i u= unset="}),
	"nice":    newOptions(map[role]string{ignored: "n= " + digits}),
	"stdbuf":  newOptions(map[role]string{ignored: "i= o= e="}),
	"timeout": newOptions(map[role]string{ignored: "k= s= signal= kill-after= foreground"}),
}

// unwrap returns the call that args come to once env, timeout and the like have run.
// It has no name if that is in doubt.
func unwrap(args []word) call {
	for len(args) > 0 {
		dir, name := path.Split(scope.Backslashed.Slashed(args[0].text))
		if name = withoutExe(name); dir != "" && !path.IsAbs(dir) && !scope.HasDrive(dir) {
			break // ./grep is the project's own script
		}
		accepted, wraps := wrappers[name]
		if !wraps {
			return call{name: name, args: args[1:]}
		}
		a, ok := accepted.leading(args[1:])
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

// withoutExe returns the name of a Windows program as other systems have it.
func withoutExe(name string) string {
	if stem := len(name) - len(".exe"); stem > 0 && name[stem] == '.' && strings.EqualFold(name[stem:], ".exe") {
		return strings.ToLower(name[:stem])
	}
	return name
}
