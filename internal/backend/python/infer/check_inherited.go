package infer

import (
	"slices"
	"strings"
)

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
