package harness

import (
	"graphside/internal/harness/powershell"
	"graphside/internal/harness/shell"
	"graphside/internal/harness/shell/scope"
)

// A shellCall is a command that has been parsed.
type shellCall struct {
	// script is nil if the command holds nothing that is understood.
	script *shell.Script
	// command is as in an Event.
	command string
}

// A dialect parses the commands of one kind of shell, which started in the absolute directory dir.
type dialect func(command, dir string) shellCall

func posixShell(command, dir string) shellCall { return shellCall{shell.Parse(command, dir), command} }

// powerShell keeps back a command that only looks, which the sidecar would judge as a POSIX one.
func powerShell(command, dir string) shellCall {
	script, mayWrite := powershell.Parse(command, dir)
	if !mayWrite {
		command = ""
	}
	return shellCall{script, command}
}

// systemShell is for a tool that runs PowerShell on Windows, and a POSIX shell elsewhere.
func systemShell(dir string) dialect {
	if scope.OnWindows(dir) {
		return powerShell
	}
	return posixShell
}

// below parses a command that ran in workdir, which is relative to dir.
func (parse dialect) below(command, dir, workdir string) shellCall {
	workdir, ok := scope.Local(workdir)
	if !ok {
		return shellCall{command: command}
	}
	return parse(command, scope.Resolve(dir, workdir))
}
