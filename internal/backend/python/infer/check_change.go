package infer

import (
	"slices"
	"strings"

	"graphside/internal/backend/python/bind"
	"graphside/internal/backend/python/modules"
)

// A Change is the difference between the project and its previous state.
type Change struct {
	// Keys holds those that differ, in order.
	Keys []bind.Key
	// Before holds the changed files as they were, and nil for a new one.
	Before map[string]*bind.File
	// Gone holds the modules of the files that were removed.
	Gone []modules.Module
}

func (c Change) has(key bind.Key) bool {
	_, found := slices.BinarySearch(c.Keys, key)
	return found
}

// A Bearing says which code a Change can break. It spares most reviews the inference of nearly every
// receiver in the files that they reach. The opposite Change has the same one.
type Bearing struct {
	// names holds the members of modules and classes that differ, and the names that modules give to those.
	names map[string]bool
	// all says that any attribute may be affected, as when a class has other bases.
	all bool
	// calls says that any call may be, since a variable can hold a function or a class under any name.
	calls bool
	// protocols says that one of the names is a member of a protocol.
	protocols bool
}

func (b *Bearing) onMember(name string) bool { return b.all || b.names[name] }
func (b *Bearing) onCall(name string) bool   { return b.calls || b.protocols || b.onMember(name) }
func (b *Bearing) onProtocols() bool         { return b.all || b.protocols }

// BearingOf compares the files of a Change with the present ones.
func (e *Engine) BearingOf(change Change) Bearing {
	b := Bearing{names: map[string]bool{}}
	for path, before := range change.Before {
		after := e.set.File(path)
		b.all = b.all || before == nil || after == nil
		b.compare(change, before, after)
		b.compare(change, after, before)
	}
	// The keys that this frame reads are of no interest.
	reader := &frame{}
	for name := range b.names {
		b.addAliases(e.set, reader, name)
	}
	for heir := range e.set.Heirs(reader, "Protocol") {
		// A protocol that goes by another name could have any members.
		b.protocols = b.protocols || heir.Class == nil || b.hasAny(heir.Class.Required) || b.hasAny(heir.Class.Fields)
	}
	return b
}

// compare adds what differs of the definitions on one side.
func (b *Bearing) compare(change Change, file, other *bind.File) {
	for _, s := range file.Scopes() {
		switch s.Kind {
		case bind.ModuleScope:
			b.all = b.all || change.has(s.Key.Member("*")) || change.has(s.Key.Member("<open>"))
			for name := range file.Exported {
				b.add(name, change.has(s.Key.Member(name)))
			}
		case bind.ClassScope:
			b.all = b.all || change.has(s.Key) && other.ScopeOf(s.Key) != nil
			b.calls = b.calls || change.has(s.Body)
			b.protocols = b.protocols || change.has(s.Body)
		default:
			b.calls = b.calls || change.has(s.Key) && other.ScopeOf(s.Key) != nil
		}
		for name := range s.Members {
			differs := change.has(s.Key.Member(name))
			b.add(name, differs)
			// Constructors are made of special methods and fields. A module's __getattr__ stands for any name.
			b.calls = b.calls || differs && (strings.HasSuffix(name, "__") || slices.Contains(s.Fields, name))
			b.all = b.all || differs && name == "__getattr__"
		}
	}
}

func (b *Bearing) add(name string, differs bool) {
	if differs {
		b.names[name] = true
	}
}

func (b *Bearing) addAliases(set *modules.Set, reader modules.Reader, name string) {
	for heir := range set.Heirs(reader, name) {
		if heir.Class == nil && !b.names[heir.Name] {
			b.names[heir.Name] = true
			b.addAliases(set, reader, heir.Name)
		}
	}
}

func (b *Bearing) hasAny(names []string) bool {
	return slices.ContainsFunc(names, func(name string) bool { return b.names[name] })
}
