package infer

import (
	"slices"
	"strings"
	"unicode"

	"graphside/internal/backend/python/bind"
	"graphside/internal/backend/python/syntax"
)

// An argument is an expression of the frame's file, which is only evaluated if it matters, or else a known type.
type argument struct {
	node    syntax.Node
	known   union
	keyword string
	// spread is Variadic for *args, and Keywords for **kwargs.
	spread syntax.Flag
}

// anyArguments stands for those of a call that is not seen.
var anyArguments = []argument{{known: unknown, spread: starFlags}}

func (f *frame) typeOfArgument(arg argument) union {
	if arg.node == 0 {
		return arg.known
	}
	return f.typeOf(arg.node)
}

func (f *frame) arguments(call syntax.Node) (args []argument) {
	for n := range f.Children(call, 1) {
		switch f.Kind(n) {
		case syntax.Keyword:
			args = append(args, argument{node: f.Child(n, 0), keyword: f.Text(n)})
		case syntax.Star:
			args = append(args, argument{known: unknown, spread: syntax.Variadic})
		case syntax.DoubleStar:
			args = append(args, argument{known: unknown, spread: syntax.Keywords})
		default:
			args = append(args, argument{node: n})
		}
	}
	return args
}

// called returns the result of a call expression.
func (f *frame) called(n syntax.Node) union {
	callee, args := f.typeOf(n+1), f.arguments(n)
	if len(callee) == 1 && callee[0].kind == libraryKind {
		switch callee[0].name {
		case "builtins.super":
			return f.super(n, args)
		case "typing.cast":
			return f.declared(f.File, f.Child(n, 1)).orUnknown()
		}
	}
	return f.call(callee, args)
}

func (f *frame) super(n syntax.Node, args []argument) union {
	class := f.classAround(n)
	if len(args) > 0 {
		named := f.typeOfArgument(args[0])
		if len(named) != 1 || named[0].kind != classKind {
			return unknown
		}
		class = named[0].scope
	}
	if class == nil {
		return unknown
	}
	receiver := shape{kind: instanceKind, scope: class, self: true}
	if method := f.ScopeAt(n); len(args) == 2 {
		if given := f.typeOfArgument(args[1]); len(given) == 1 && given[0].scope != nil && given[0].kind <= classKind && f.inherits(given[0].scope, class) {
			receiver = given[0].shape
		}
	} else if f.Read(method.Key); method.Kind == bind.FunctionScope && method.TakesClass() {
		receiver.kind = classKind
	}
	return union{newAtom(shape{kind: superKind, scope: class}, nil, newAtom(receiver, nil, nil))}
}

func (f *frame) call(callee union, args []argument) union {
	return callee.each(func(a *atom) union { return f.callAtom(a, args) })
}

func (f *frame) callAtom(a *atom, args []argument) union {
	if !f.enter() {
		return unknown
	}
	defer f.leave()
	switch a.kind {
	case noneKind:
		return nil
	case functionKind:
		return f.callFunction(a.scope, a.receiver, args)
	case classKind:
		return f.construct(a, args)
	case instanceKind:
		return f.invoke(union{a}, "__call__", args...).orUnknown()
	case libraryKind:
		return f.callLibrary(a.name, args)
	case variableKind:
		if a.meta {
			return union{a}.instances()
		}
		return f.call(a.arg(0), args)
	case callableKind:
		solved := map[string]union{}
		for i := 1; i < len(a.args) && i <= len(args) && a.arg(0).isOpen(); i++ {
			f.solve(a.args[i], f.typeOfArgument(args[i-1]), solved)
		}
		return bindings{variables: solved, partial: true}.apply(a.arg(0))
	}
	return unknown
}

// callLibrary returns what a library gives back. That may be anything of ours, unless a class is called.
func (f *frame) callLibrary(name string, args []argument) union {
	last := name[strings.LastIndexByte(name, '.')+1:]
	switch {
	case name == "builtins.type" && len(args) == 1:
		return f.typeOfArgument(args[0]).classes()
	case last == "__new__" && len(args) > 0:
		return f.typeOfArgument(args[0]).instances()
	case (name == "builtins.staticmethod" || name == "dataclasses.replace") && len(args) > 0:
		return f.typeOfArgument(args[0])
	case name == "typing.NewType" || name == "typing.TypeVar":
		return unknown
	case slices.Contains(closedResults, name), last != "" && unicode.IsUpper(rune(last[0])) && strings.ToUpper(last) != last:
		return one(shape{kind: foreignKind, name: name})
	}
	return unknown
}

// closedResults holds standard functions and classes in lower case whose results are never a project's.
var closedResults = strings.Fields(`builtins.open builtins.bytearray builtins.complex builtins.memoryview builtins.object
	builtins.format builtins.chr builtins.globals builtins.locals builtins.vars builtins.dir
	re.compile re.match re.search re.fullmatch re.sub re.escape logging.getLogger subprocess.run textwrap.dedent json.dumps
	os.path.join os.path.dirname os.path.basename os.path.abspath os.getcwd datetime.datetime datetime.date datetime.timedelta`)

// construct returns what calling a class makes.
func (f *frame) construct(a *atom, args []argument) union {
	made := a.as(instanceKind)
	if other := f.madeByNew(a, args); other != nil {
		return other
	}
	c := f.class(a.scope)
	if len(c.parameters) == 0 || len(a.args) > 0 || a.self {
		return union{made}
	}
	solved := map[string]union{}
	s, _ := f.findMember(a.scope, "__init__", nil)
	if s == nil {
		f.solveFields(a.scope, args, solved)
	} else if init := f.origins(s)[0].scope; init != nil && init.Kind == bind.FunctionScope {
		inherited := f.bindingsOf(c.order[0], s.Scope)
		inherited.self = nil
		if chosen, _ := f.choose(init, made, args); len(chosen) > 0 {
			for _, p := range chosen[0].passed {
				f.solvePassed(inherited.apply(chosen[0].declared(f, p)), p, solved)
			}
		}
	}
	given := make([]union, len(c.parameters))
	for i, name := range c.parameters {
		given[i] = solved[name]
	}
	return one(made.shape, given...)
}

// madeByNew returns what the __new__ of a class gives, if that may be something else than an instance of just that class.
func (f *frame) madeByNew(a *atom, args []argument) union {
	s, _ := f.findMember(a.scope, "__new__", nil)
	if s == nil {
		return nil
	}
	method := f.origins(s)[0].scope
	if method == nil || method.Kind != bind.FunctionScope {
		return nil
	}
	result := f.callFunction(method, a, args).without(isNone)
	if !slices.ContainsFunc(result, func(r *atom) bool { return r.kind == instanceKind && r.scope != a.scope }) {
		return nil
	}
	if result.isVague() {
		return result.without((*atom).isUnknown).or(union{a.as(instanceKind)})
	}
	return result
}

// solveFields solves the type arguments of a class whose constructor is made from its fields.
func (f *frame) solveFields(scope *bind.Scope, args []argument, solved map[string]union) {
	f.Read(scope.Body)
	for i, arg := range args {
		name := arg.keyword
		if name == "" && i < len(scope.Fields) {
			name = scope.Fields[i]
		}
		if field := f.ownMember(scope, name); field != nil {
			f.solvePassed(f.declared(scope.File, field.Annotation), passing{argument: arg}, solved)
		}
	}
}
