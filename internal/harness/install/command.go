package install

import (
	"regexp"
	"strings"
)

// A hookShell is the shell in which a host runs a registered command.
type hookShell uint8

const (
	inPOSIX hookShell = iota
	inPowerShell
	inEither // Claude Code on Windows takes Git Bash if it finds that, and else PowerShell
)

func shellOf(goos string, powerShell bool) hookShell {
	switch {
	case goos != "windows":
		return inPOSIX
	case powerShell:
		return inPowerShell
	}
	return inEither
}

// A line for either shell has each one's command in a comment of the other. The <# is in quotes
// only where a backslash escapes, so PowerShell skips to the #>, where the comment of sh begins.
const (
	eitherStart  = `echo \'' <#' >/dev/null; `
	eitherMiddle = ` #> >$null; `
)

// hookCommand is the line that a host's shell runs for each event.
//
// Both tests are built into the shell and exec saves a fork. Once the binary is
// gone, the line reads its input, since a host reports a broken pipe, and succeeds.
func hookCommand(hook, host string, shell hookShell) string {
	if shell == inPOSIX {
		quoted := shellWord(hook)
		return "[ -x " + quoted + " ] && exec " + quoted + " " + host + "; cat >/dev/null; exit 0"
	}
	quoted := powerShellWord(hook)
	run := "if (Test-Path -LiteralPath " + quoted + ") { & " + quoted + " " + host + " }"
	if shell == inPowerShell {
		return run + "; exit 0"
	}
	return eitherStart + hookCommand(hook, host, inPOSIX) + eitherMiddle + run + " else { $null = [Console]::In.ReadToEnd() }; exit 0"
}

func shellWord(text string) string      { return "'" + shellQuotes.Replace(text) + "'" }
func powerShellWord(text string) string { return "'" + powerShellQuotes.Replace(text) + "'" }

// Gemini expands $NAME before any shell sees the quotes, so a dollar sign is cut
// off from its name. A backslash stands outside the quotes for the sake of fish.
var (
	shellQuotes      = strings.NewReplacer(`'`, `'\''`, `$`, `'\$'`, `\`, `'\\'`)
	powerShellQuotes = strings.NewReplacer(`'`, `''`, "’", "’’", "‘", "‘‘")
	powerShellPlain  = strings.NewReplacer(`''`, `'`, "’’", "’", "‘‘", "‘")

	powerShellLine     = regexp.MustCompile(`^if \(Test-Path -LiteralPath '((?:[^']|'')*)'\) \{ `)
	powerShellVariable = regexp.MustCompile(`\$env:\w+ *= *(?:'[^']*'|"[^"]*"|\w+) *; *`)
	// plainLine is the registration that a user would write by hand.
	plainLine = regexp.MustCompile(`^["']?((?:[^\s"'$;&|=]*[/\\])?augment-hook(?:\.exe)?)["']? (\w+)$`)
)

// A hookLine is a command that runs augment-hook for some host.
type hookLine struct {
	// hook is the binary, and is empty if only the shell can tell which that is.
	hook string
	// ours says that the line does nothing else, so that we may update and remove it.
	ours bool
	// movedTo is set if the user has added to our line. It gives the same line with another binary.
	movedTo func(hook string) string
	// lost names a variable that the user has set where it does not reach the hook.
	lost string
}

// readLine reads a registered command, and fails unless that runs augment-hook for host.
func readLine(command, host string) (hookLine, bool) {
	if !strings.Contains(command, "augment-hook") {
		return hookLine{}, false
	}
	if m := plainLine.FindStringSubmatch(command); m != nil {
		return hookLine{hook: m[1], ours: true}, m[2] == host
	}
	if rest, ok := strings.CutPrefix(command, eitherStart); ok {
		line, runs := readShellLine(rest, host)
		return hookLine{hook: line.hook, ours: command == hookCommand(line.hook, host, inEither)}, runs
	}
	bare := powerShellVariable.ReplaceAllString(command, "")
	if m := powerShellLine.FindStringSubmatch(bare); m != nil {
		line := hookLine{hook: powerShellPlain.Replace(m[1]), ours: true}
		if bare != command {
			line.movedTo = func(hook string) string {
				return strings.ReplaceAll(command, powerShellWord(line.hook), powerShellWord(hook))
			}
		}
		return line, isHook(line.hook) && bare == hookCommand(line.hook, host, inPowerShell)
	}
	return readShellLine(command, host)
}

func isHook(path string) bool {
	return strings.TrimSuffix(path[strings.LastIndexAny(path, `/\`)+1:], ".exe") == "augment-hook"
}
