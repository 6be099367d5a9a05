package shell

import (
	"slices"
	"strings"

	"mvdan.cc/sh/v3/syntax"
)

// onlyLook holds the commands that leave source as it is, with their subcommands. Builds and
// tests count, since what they write is seldom source.
var onlyLook = map[string][]string{
	"git": strings.Fields("add blame branch commit diff fetch grep log ls-files push remote rev-parse show status tag"),
	"go":  strings.Fields("build doc env list test version vet"),
}

var lookers = strings.Fields(`: [ augment awk basename bat cat cd cut date diff dirname du echo exit false file head jq less ls mkdir mypy nl popd
	printf ps pushd pwd pyright pytest realpath set sleep sort stat tail test tr tree true tsc uniq wc which`)

// MayWrite reports whether a command could have changed source files, even ones that it does not name.
func MayWrite(command string) bool {
	seen := screen(command)
	file, err := parse(seen.text)
	if seen.text == "" || err != nil {
		return command != ""
	}
	may := false
	syntax.Walk(file, func(n syntax.Node) bool {
		switch n := n.(type) {
		case *syntax.Redirect:
			may = may || isOutput(n) && !strings.HasPrefix(wordOrAny(n.Word).text, "/dev/")
		case *syntax.CallExpr:
			args := make([]word, len(n.Args))
			for i, arg := range n.Args {
				args[i] = wordOrAny(arg)
			}
			may = may || len(args) > 0 && !onlyLooks(unwrap(args))
		}
		return !may
	})
	return may
}

func onlyLooks(c call) bool {
	has := func(prefixes ...string) bool {
		return slices.ContainsFunc(c.args, func(arg word) bool {
			return slices.ContainsFunc(prefixes, func(prefix string) bool { return strings.HasPrefix(arg.text, prefix) })
		})
	}
	switch c.name {
	case "git":
		sub, _ := gitSubcommand(c, ".")
		return slices.Contains(onlyLook[c.name], strings.TrimPrefix(sub.name, "git "))
	case "go":
		return len(c.args) > 0 && slices.Contains(onlyLook[c.name], c.args[0].text)
	case "sed", "gsed":
		a, ok := inPlaceSedOptions.parse(c.args)
		return ok && !a.has(inPlace)
	case "find", "gfind":
		return !has("-exec", "-ok", "-delete")
	case "fd", "fdfind":
		return !has("-x", "-X", "--exec")
	case "xargs":
		command := slices.IndexFunc(c.args, func(arg word) bool { return !strings.HasPrefix(arg.text, "-") })
		return command < 0 || onlyLooks(unwrap(c.args[command:]))
	}
	return tool(c.name) != nil || slices.Contains(lookers, c.name)
}
