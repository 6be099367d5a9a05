//go:build unix

package released

import (
	"regexp"
	"slices"
	"strings"
	"testing"
)

// Flags are parsed before --help is obeyed, so each line is checked without being run.
func TestOldCommandsAndFlagsAreAccepted(t *testing.T) {
	m := newMachine(t)
	for _, line := range m.readLines(commandsFile) {
		words := strings.Fields(line)
		out, err := m.command(words[0], append(words[1:], "--help")...).CombinedOutput()
		// An unknown subcommand gets its parent's help, so the usage must name this one.
		command, _, _ := strings.Cut(line, " -")
		if err != nil || !regexp.MustCompile(`Usage:\s+`+command+`\s`).Match(out) {
			t.Errorf("%s --help: %v\n%s", line, err, out)
		}
	}
}

var (
	subcommandsInHelp = regexp.MustCompile(`Available Commands:\n((?:  .*\n)+)`)
	flagInHelp        = regexp.MustCompile(`(?m)^ +(?:(-\w), )?(--[\w-]+)( \w+)?  `)
)

// commandLines lists each command, alone and with each spelling of each of its flags.
func (m *machine) commandLines() []string {
	// The help hides graph-server, but docs/builtin.md describes it.
	return slices.Concat(m.linesFromHelp("augment"), m.linesFromHelp("augment graph-server"), m.linesFromHelp("harvest"))
}

func (m *machine) linesFromHelp(command string) []string {
	words := strings.Fields(command)
	help := string(m.output(m.command(words[0], append(words[1:], "--help")...)))
	lines := []string{command}
	for _, flag := range flagInHelp.FindAllStringSubmatch(help, -1) {
		value := ""
		if flag[3] != "" {
			value = "=7" // a number or a path, but not a boolean
		}
		for _, spelling := range flag[1:3] {
			if spelling != "" && flag[2] != "--help" {
				lines = append(lines, command+" "+spelling+value)
			}
		}
	}
	if list := subcommandsInHelp.FindStringSubmatch(help); list != nil {
		for line := range strings.Lines(list[1]) {
			lines = append(lines, m.linesFromHelp(command+" "+strings.Fields(line)[0])...)
		}
	}
	return lines
}
