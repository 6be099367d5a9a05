package shell

import (
	"slices"
	"strconv"
	"strings"
)

// A role is what an option means to us, whichever way its tool spells it.
type role uint8

const (
	ignored role = iota
	pattern
	ignoreCase
	matchCase
	smartCase
	wholeWord
	fixed
	extended
	basic
	numbered
	unnumbered
	column
	vimgrep
	named
	unnamed
	heading
	pretty
	context
	scattered // leaves lines out and does not mark where
	numberStyle
	firstNumber
	separator
	searchPath
	baseDirectory
	partial // prints something other than the whole line
	opaque  // prints something other than hits
	narrow  // picks files in a way that a scope cannot hold
	filesOnly
	counts
	null
	recursive
	listFiles
	glob
	foldedGlob
	include
	exclude
	fileType
	notFileType
	extension
	depth
	lines
	byteCount
	inPlace // rewrites its files
)

type option struct {
	role     role
	hasValue bool
	// hasSuffix says that the rest of the argument, if there is any, is the value.
	hasSuffix bool
}

// options is a tool's options by name, without dashes. One that is left out, such as grep's
// -v, -L and -f, makes us pass over the command: we could mistake its value or its meaning.
type options map[string]option

// digits is the name under which options holds the meaning of a bare count, as in head -20.
const digits = "#"

// newOptions reads lists of names. A name that ends in = takes a value, and one that
// ends in ? may have one attached.
func newOptions(tables ...map[role]string) options {
	all := options{}
	for _, table := range tables {
		for r, names := range table {
			for name := range strings.FieldsSeq(names) {
				name, hasValue := strings.CutSuffix(name, "=")
				name, hasSuffix := strings.CutSuffix(name, "?")
				all[name] = option{r, hasValue, hasSuffix}
			}
		}
	}
	return all
}

// A flag is an option as it was given.
type flag struct {
	role  role
	value string
}

// arguments are a command line, taken apart.
type arguments struct {
	flags    []flag
	operands []word
	// dashes is the number of operands before --, or -1 without it.
	dashes int
}

func (a arguments) has(r role) bool {
	return slices.ContainsFunc(a.flags, func(f flag) bool { return f.role == r })
}

// parse takes args apart as getopt does, with options allowed after operands.
func (o options) parse(args []word) (arguments, bool) {
	a := arguments{dashes: -1}
	for len(args) > 0 {
		switch arg := args[0]; {
		case arg.text == "--":
			a.dashes = len(a.operands)
			a.operands = append(a.operands, args[1:]...)
			return a, true
		case !isOption(arg):
			a.operands, args = append(a.operands, arg), args[1:]
		default:
			var ok bool
			if args, ok = o.take(&a, args); !ok {
				return a, false
			}
		}
	}
	return a, true
}

// leading reads the options before the first operand, as a command that runs another does.
func (o options) leading(args []word) (a arguments, ok bool) {
	for len(args) > 0 && isOption(args[0]) {
		if args[0].text == "--" {
			args = args[1:]
			break
		}
		if args, ok = o.take(&a, args); !ok {
			return a, false
		}
	}
	a.operands = args
	return a, true
}

func isOption(w word) bool { return len(w.text) > 1 && w.text[0] == '-' }

// take adds the options in the first argument to a, and returns the arguments that remain.
func (o options) take(a *arguments, args []word) (rest []word, ok bool) {
	text, rest := args[0].text[1:], args[1:]
	for text != "" {
		name, value, attached := text[:1], text[1:], len(text) > 1
		switch text = value; {
		case name == "-":
			name, value, attached = strings.Cut(text, "=")
			text = ""
		case isCount(name) && o[name].role != null: // -0 is an option, not a count
			text = strings.TrimLeft(text, "0123456789")
			name, value = digits, name+value[:len(value)-len(text)]
		}
		opt, known := o[name]
		switch {
		case !known, opt.hasValue && !attached && len(rest) == 0:
			return nil, false
		case opt.hasValue && attached, opt.hasSuffix:
			text = ""
		case opt.hasValue:
			value, rest = rest[0].text, rest[1:]
		}
		a.flags = append(a.flags, flag{opt.role, value})
	}
	return rest, true
}

func isCount(s string) bool {
	_, ok := count(s)
	return ok
}

// count reads a number that is small enough for sums of them not to overflow.
func count(s string) (int, bool) {
	if s == "" || s[0] < '0' || s[0] > '9' {
		return 0, false
	}
	n, err := strconv.ParseUint(s, 10, 30)
	return int(n), err == nil
}
