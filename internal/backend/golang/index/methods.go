package index

import (
	"encoding/binary"
	"fmt"
	"go/types"
	"slices"
	"strconv"
	"strings"
	"sync"

	"github.com/cespare/xxhash/v2"

	"graphside/internal/graph"
)

// A methodSet describes a type's methods without go/types, whose objects differ
// from unit to unit and would keep every package in memory.
type methodSet struct {
	abstract bool
	// constraint says that the interface also limits the types themselves.
	constraint bool
	methods    []method // in the order of id
}

// methodSets holds each distinct set once, so that two are equal only if they are the same.
type methodSets struct{ byDigest sync.Map }

func (all *methodSets) intern(m *methodSet) *methodSet {
	text := fmt.Append(nil, m.abstract, m.constraint)
	for _, one := range m.methods {
		text = one.signature.appendTo(binary.LittleEndian.AppendUint64(append(text, one.id...), uint64(one.def)))
	}
	kept, _ := all.byDigest.LoadOrStore(xxhash.Sum64(text), m)
	return kept.(*methodSet)
}

type method struct {
	id        string
	signature shape
	// def is zero for a method that is promoted from a dependency.
	def graph.ID
}

// A shape is the structure of a type. A type parameter's head starts with "?".
type shape struct {
	head string
	args []shape
}

func (s shape) appendTo(text []byte) []byte {
	text = append(append(text, s.head...), '(')
	for _, arg := range s.args {
		text = arg.appendTo(text)
	}
	return append(text, ')')
}

func (x *extractor) methodsOf(t types.Type) *methodSet {
	if contract, ok := t.Underlying().(*types.Interface); ok {
		return x.contract(contract)
	}
	var funcs []*types.Func
	for selection := range types.NewMethodSet(types.NewPointer(t)).Methods() {
		funcs = append(funcs, selection.Obj().(*types.Func))
	}
	if len(funcs) == 0 {
		return nil
	}
	return x.sets.intern(&methodSet{methods: x.describe(funcs)})
}

func (x *extractor) contract(t *types.Interface) *methodSet {
	if x.contracts[t] == nil {
		x.contracts[t] = x.sets.intern(&methodSet{abstract: true, constraint: !t.IsMethodSet(), methods: x.describe(slices.Collect(t.Methods()))})
	}
	return x.contracts[t]
}

func (x *extractor) describe(funcs []*types.Func) []method {
	methods := make([]method, len(funcs))
	for i, fn := range funcs {
		def, _ := x.idOf(fn)
		budget := maxShapeSize
		methods[i] = method{id: fn.Id(), signature: shapeOf(fn.Type(), &budget), def: def}
	}
	slices.SortFunc(methods, func(a, b method) int { return strings.Compare(a.id, b.id) })
	return methods
}

// maxShapeSize ends the descent into anonymous types, which can be recursive or vast.
const maxShapeSize = 256

func shapeOf(t types.Type, budget *int) shape {
	var s shape
	add := func(args ...types.Type) {
		for _, arg := range args {
			if *budget--; *budget >= 0 {
				s.args = append(s.args, shapeOf(arg, budget))
			}
		}
	}
	switch t := types.Unalias(t).(type) {
	case *types.Basic:
		s.head = types.Typ[t.Kind()].Name() // byte is uint8
	case *types.Named:
		if s.head = t.Obj().Name(); t.Obj().Pkg() != nil {
			s.head = t.Obj().Pkg().Path() + "." + s.head
		}
		add(slices.Collect(t.TypeArgs().Types())...)
	case *types.TypeParam:
		s.head = "?" + strconv.Itoa(t.Index())
	case *types.Pointer:
		s.head = "*"
		add(t.Elem())
	case *types.Slice:
		s.head = "[]"
		add(t.Elem())
	case *types.Array:
		s.head = "[" + strconv.FormatInt(t.Len(), 10)
		add(t.Elem())
	case *types.Chan:
		s.head = "chan" + strconv.Itoa(int(t.Dir()))
		add(t.Elem())
	case *types.Map:
		s.head = "map"
		add(t.Key(), t.Elem())
	case *types.Signature:
		s.head = "func" + strconv.Itoa(t.Params().Len()) + strconv.FormatBool(t.Variadic())
		for _, v := range slices.AppendSeq(slices.Collect(t.Params().Variables()), t.Results().Variables()) {
			add(v.Type())
		}
	case *types.Struct:
		s.head = "struct"
		for field := range t.Fields() {
			s.head += " " + field.Id()
			add(field.Type())
		}
	case *types.Interface:
		s.head = "interface"
		for fn := range t.Methods() {
			s.head += " " + fn.Id()
			add(fn.Type())
		}
	}
	return s
}

func (m *methodSet) find(id string) *method {
	i, ok := slices.BinarySearchFunc(m.methods, id, func(m method, id string) int { return strings.Compare(m.id, id) })
	if !ok {
		return nil
	}
	return &m.methods[i]
}

// satisfies reports whether some instance of m has the methods of some instance of contract.
func (m *methodSet) satisfies(contract *methodSet) bool {
	var u unifier
	for _, want := range contract.methods {
		if have := m.find(want.id); have == nil || !u.unify(want.signature, have.signature) {
			return false
		}
	}
	return true
}

// A unifier remembers what each side's type parameters stand for.
type unifier struct{ want, have map[string]shape }

func (u *unifier) unify(want, have shape) bool {
	switch {
	case want.isParameter():
		return bind(&u.want, want.head, have)
	case have.isParameter():
		return bind(&u.have, have.head, want)
	}
	return want.head == have.head && slices.EqualFunc(want.args, have.args, u.unify)
}

func bind(bound *map[string]shape, parameter string, to shape) bool {
	if earlier, ok := (*bound)[parameter]; ok {
		return compatible(earlier, to)
	}
	if *bound == nil {
		*bound = map[string]shape{}
	}
	(*bound)[parameter] = to
	return true
}

func compatible(a, b shape) bool {
	return a.isParameter() || b.isParameter() || a.head == b.head && slices.EqualFunc(a.args, b.args, compatible)
}

func (s shape) isParameter() bool { return strings.HasPrefix(s.head, "?") }
