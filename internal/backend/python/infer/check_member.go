package infer

import (
	"slices"
	"strings"

	"graphside/internal/backend/python/modules"
	"graphside/internal/backend/python/syntax"
)

// checkAttribute checks that each module or class that the object may be has the member.
func (c *checker) checkAttribute(n syntax.Node) {
	receiver := c.typeOf(n + 1).concrete()
	for _, a := range receiver {
		var f fault
		if a.kind == moduleKind {
			f = c.moduleAttributeFault(modules.Module(a.name), n)
		} else {
			f = c.classAttributeFault(a, n)
		}
		f.unsure = f.unsure || receiver.isVague()
		c.report(n, c.Line(n), f)
	}
}

func (c *checker) moduleAttributeFault(m modules.Module, n syntax.Node) fault {
	name := c.Text(n)
	f := c.memberFault(m, name, nil)
	if f.code == "" {
		return f
	}
	stub, source := c.engine.set.Files(c, m)
	if stub == nil && source == nil && !slices.ContainsFunc(c.change.Gone, hasBase(name)) {
		return fault{} // the directory may only happen to have a library's name
	}
	// An assignment works, but has lost its purpose if the variable has just been removed.
	if c.Has(n, syntax.Store) && (source == nil || !c.touched(source.Module.Key.Member(name))) {
		return fault{}
	}
	f.code, f.follows = missingAttribute, f.follows || c.importsSubmodule(name)
	return f
}

// importsSubmodule reports whether the file has "import a.name", which is then what fails.
func (c *checker) importsSubmodule(name string) bool {
	for n := syntax.Root; n < c.End(syntax.Root); n++ {
		if c.Kind(n) == syntax.Import && strings.Contains(c.Text(n)+".", "."+name+".") {
			return true
		}
	}
	return false
}

func (c *checker) classAttributeFault(a *atom, n syntax.Node) fault {
	name, order := c.Text(n), c.searchOrder(a)
	if len(order) == 0 {
		return fault{}
	}
	touched := c.isLookupTouched(order, name)
	if meta := c.class(a.scope).metaclass; meta != nil && a.kind == classKind {
		touched = touched || c.isLookupTouched(c.class(meta).order, name)
	}
	if !touched || c.lookUp(a, name, n).symbol != nil {
		return fault{}
	}
	has := c.inheritance(order, name)
	if has == inherited || c.makesAttributes(a) || has == perhapsInherited && !c.wasMember(order, name) {
		return fault{}
	}
	// Methods of a class that is damaged may be in the lines that could not be read.
	unsure := has == perhapsInherited || slices.ContainsFunc(order, func(base *atom) bool { return base.scope != nil && len(base.scope.File.Damage) > 0 })
	return fault{code: missingAttribute, name: name, why: notDefined, unsure: unsure}
}

// wasMember reports whether the change took a name from one of some classes, none of which has it now.
func (c *checker) wasMember(order []*atom, name string) bool {
	return slices.ContainsFunc(order, func(base *atom) bool { return base.scope != nil && c.touched(base.scope.Key.Member(name)) })
}

// makesAttributes reports whether a value answers for members that it does not have.
func (c *checker) makesAttributes(a *atom) bool {
	class := a.scope
	if a.kind == classKind {
		class = c.class(class).metaclass
	}
	if class == nil || a.kind == superKind {
		return false
	}
	getter, _ := c.findMember(class, "__getattr__", nil)
	interceptor, _ := c.findMember(class, "__getattribute__", nil)
	return getter != nil || interceptor != nil
}

// An inheritance says whether a class gets a member from bases that are not the project's.
type inheritance uint8

const (
	notInherited inheritance = iota
	perhapsInherited
	inherited
)

func (c *checker) inheritance(order []*atom, name string) (has inheritance) {
	if slices.Contains(onEveryObject, name) {
		return inherited
	}
	for _, base := range order {
		if base.scope != nil && !isDescribed(base.scope.File) {
			continue
		}
		switch members, known := standardMembers(base); {
		case slices.Contains(members, name):
			return inherited
		case !known || strings.HasSuffix(name, "__"):
			has = perhapsInherited
		}
	}
	return has
}

// standardMembers returns the members of a common base from the standard library, apart from the special ones.
func standardMembers(base *atom) (members []string, known bool) {
	name := base.name
	if base.scope != nil {
		name = base.scope.Name()
	} else if short, ok := strings.CutPrefix(name, "builtins."); ok &&
		(strings.HasSuffix(short, "Error") || strings.HasSuffix(short, "Exception") || strings.HasSuffix(short, "Warning")) {
		name = "Exception"
	}
	list, known := membersOfBases[name]
	return strings.Fields(list), known
}

const (
	ofMappings = "get items keys values pop popitem clear update setdefault copy fromkeys "
	ofLists    = "count index append extend insert pop remove clear reverse sort copy "
	ofIntegers = "real imag numerator denominator conjugate bit_length bit_count to_bytes from_bytes as_integer_ratio is_integer "
	ofEnums    = "name value _name_ _value_ _missing_ _ignore_ _order_ _generate_next_value_ _member_map_ _member_names_ _value2member_map_ "
)

var membersOfBases = map[string]string{
	"Exception": `args with_traceback add_note errno strerror filename filename2 winerror characters_written name obj path msg
		lineno offset text end_lineno end_offset print_file_and_line encoding object start end reason`,
	"typing.NamedTuple": "count index _make _asdict _replace _fields _field_defaults",
	"typing.TypedDict":  ofMappings,
	"enum.Enum":         ofEnums,
	"enum.Flag":         ofEnums,
	"enum.IntEnum":      ofEnums + ofIntegers,
	"enum.IntFlag":      ofEnums + ofIntegers,

	// These are described, though only in part.
	"int": ofIntegers, "tuple": "count index", "list": ofLists, "Sequence": ofLists, "dict": ofMappings, "Mapping": ofMappings,
	"Collection": "", "Iterable": "", "Iterator": "", "AsyncIterable": "", "AsyncIterator": "", "Awaitable": "",
	"AbstractContextManager": "", "AbstractAsyncContextManager": "",
}
