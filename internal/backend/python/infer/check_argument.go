package infer

import (
	"fmt"
	"slices"
	"strings"

	"graphside/internal/backend/python/bind"
	"graphside/internal/backend/python/syntax"
)

// A misfit is what is wrong with an argument, or with the whole call if that has no node.
type misfit struct {
	argument
	code, why string
	unsure    bool
}

func (c *checker) reportMisfits(at site, found []misfit) {
	for _, m := range found {
		line := c.FirstLine(at.node)
		if m.keyword != "" {
			line = c.Line(m.node - 1) // the Keyword
		} else if m.node != 0 {
			line = c.FirstLine(m.node)
		}
		c.report(at.node, line, fault{code: m.code, name: at.name, why: m.why, follows: at.follows, unsure: at.unsure || m.unsure})
	}
}

// misfits returns all that keeps some arguments from fitting a signature.
func misfits(s signature, args []argument) (found []misfit) {
	places := s.place(args)
	for i, arg := range args {
		switch at := places[i]; {
		case at == nowhere && arg.keyword == "":
			// The other arguments have probably slipped, so nothing more is said of them.
			return []misfit{{argument: arg, code: extraArgument, why: s.capacity(args)}}
		case at == nowhere && s.positional().has(arg.keyword):
			return []misfit{{code: unknownKeyword, why: "takes " + arg.keyword + " only by position"}}
		case at == nowhere:
			found = append(found, misfit{argument: arg, code: unknownKeyword, why: "has no parameter " + arg.keyword})
		case arg.keyword != "" && !s[at].is(starFlags) && slices.Contains(places[:i], at):
			found = append(found, misfit{argument: arg, code: doubledArgument, why: "gets " + arg.keyword + " twice"})
		}
	}
	if names := s.unfilled(args, places); len(names) == 1 {
		found = append(found, misfit{code: missingArgument, why: "needs the argument " + names[0]})
	} else if len(names) > 1 {
		found = append(found, misfit{code: missingArgument, why: "needs the arguments " + strings.Join(names, ", ")})
	}
	return found
}

// capacity says how many positional arguments a call may write, which leaves out its receiver.
func (s signature) capacity(args []argument) string {
	positional := s.positional()
	if len(positional) > 0 && args[0].node == 0 && len(args[0].known) > 0 && !args[0].known.isVague() {
		positional = positional[1:]
	}
	count, noun := fmt.Sprint(len(positional)), "arguments"
	if len(positional) == 0 {
		count = "no"
	} else if positional[len(positional)-1].optional {
		count = "at most " + count
	}
	if len(positional) == 1 {
		noun = "argument"
	}
	if s.flagged(syntax.KeywordOnly|syntax.Keywords) >= 0 {
		noun = "positional " + noun
	}
	return "takes " + count + " " + noun
}

// shifts returns the first positional argument that the change has sent to another parameter, as
// when one before it was dropped. Only its type can prove that wrong.
func (c *checker) shifts(function *bind.Scope, args []argument) (found []misfit) {
	earlier := c.earlier(function)
	if earlier == nil || earlier == function {
		return nil
	}
	was, now := signatureOf(earlier), signatureOf(function)
	_, isMaybeMended := c.change.Before[c.Path]
	old := was.place(args)
	for i, at := range now.place(args) {
		arg := args[i]
		if at < 0 || arg.node == 0 || arg.keyword != "" || now[at].is(starFlags) || old[i] < 0 || was[old[i]].name == now[at].name {
			continue
		}
		from, to := was[old[i]].name, now[at].name
		m := misfit{argument: arg, why: "takes " + to + " where it took " + from}
		stays, existed := now.has(from), was.has(to)
		// The two directions have a code each, so that the opposite change does not cancel them.
		switch {
		case !stays && !existed: // it is only renamed
		case c.fit(c.declared(function.File, function.File.Child(now[at].node, 0)), arg) == fitsNot:
			m.code = unfitArgument
			return []misfit{m}
		case isMaybeMended || found != nil:
		case !stays:
			m.code, m.unsure = slippedArgument, true
		case !existed:
			m.code, m.unsure = displacedArgument, true
		}
		if m.code != "" {
			found = []misfit{m}
		}
	}
	return found
}
