package install

import (
	"regexp"
	"strings"
)

// hookCommand is the line that a host's shell runs for each event.
//
// Both tests are built into the shell and exec saves a fork. Once the binary is
// gone, the line reads its input, since a host reports a broken pipe, and succeeds.
func hookCommand(hook, host string, powerShell bool) string {
	if powerShell {
		quoted := "'" + powerShellQuotes.Replace(hook) + "'"
		return "if (Test-Path -LiteralPath " + quoted + ") { & " + quoted + " " + host + " }; exit 0"
	}
	quoted := "'" + shellQuotes.Replace(hook) + "'"
	return "[ -x " + quoted + " ] && exec " + quoted + " " + host + "; cat >/dev/null; exit 0"
}

// Gemini expands $NAME before any shell sees the quotes, so a dollar sign is cut
// off from its name. A backslash stands outside the quotes for the sake of fish.
var (
	shellQuotes      = strings.NewReplacer(`'`, `'\''`, `$`, `'\$'`, `\`, `'\\'`)
	shellEscape      = regexp.MustCompile(`'\\(.)'`)
	powerShellQuotes = strings.NewReplacer(`'`, `''`, "’", "’’", "‘", "‘‘")
	powerShellPlain  = strings.NewReplacer(`''`, `'`, "’’", "’", "‘‘", "‘")

	shellLine      = regexp.MustCompile(`^\[ -x '((?:[^']|'\\.')*)' \] && exec `)
	powerShellLine = regexp.MustCompile(`^if \(Test-Path -LiteralPath '((?:[^']|'')*)'\) \{ `)
	// plainLine is the registration that a user would write by hand.
	plainLine = regexp.MustCompile(`^["']?((?:[^\s"'$;&|]*[/\\])?augment-hook(?:\.exe)?)["']? (\w+)$`)
)

// hookOf returns the binary that command runs, if command is our registration
// with host. A line that merely mentions augment-hook is somebody else's.
func hookOf(command, host string) (hook string, ours bool) {
	if m := shellLine.FindStringSubmatch(command); m != nil {
		hook = shellEscape.ReplaceAllString(m[1], "$1")
		return hook, isHook(hook) && command == hookCommand(hook, host, false)
	}
	if m := powerShellLine.FindStringSubmatch(command); m != nil {
		hook = powerShellPlain.Replace(m[1])
		return hook, isHook(hook) && command == hookCommand(hook, host, true)
	}
	if m := plainLine.FindStringSubmatch(command); m != nil {
		return m[1], m[2] == host
	}
	return "", false
}

func isHook(path string) bool {
	return strings.HasSuffix(strings.TrimSuffix(path, ".exe"), "augment-hook")
}
