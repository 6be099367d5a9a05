package infer

import (
	"slices"

	"graphside/internal/backend/python/bind"
)

// wildcard adds what a star import binds to a name that its file binds too, and reports whether that is anything.
func (c *chase) wildcard(file *bind.File, v *bind.Value) bool {
	c.Read(v.Key)
	before := len(c.found)
	c.takeFrom(file, file.Text(v.Node), v.Symbol.Name)
	// In a circle of imports, the star only leads back to the name that is being followed.
	if !slices.ContainsFunc(c.found[before:], func(o origin) bool { return o != origin{} }) {
		c.found = c.found[:before]
	}
	return len(c.found) > before
}

// brought returns what a Wildcard of this file stands for, or nothing.
func (f *frame) brought(v *bind.Value) []origin {
	q := question{file: f.File, symbol: v.Symbol, node: v.Node, topic: importTopic}
	if found := f.chase(q, func(c *chase) { c.wildcard(c.File, v) }); !slices.Equal(found, lost) {
		return found
	}
	return nil
}

// inForce returns some ascending values of one name, less the Wildcards that bring nothing and
// whatever the others replace.
func (f *frame) inForce(file *bind.File, ids []bind.ValueID, brings func(*bind.Value) bool) []bind.ValueID {
	if len(file.Stars) == 0 {
		return ids
	}
	var kept []bind.ValueID
	var replaced bind.Key
	for _, id := range slices.Backward(ids) {
		v := file.Value(id)
		if replaced != 0 && v.Key == replaced || v.Kind == bind.Wildcard && !brings(v) {
			continue
		}
		kept = append(kept, id)
		if v.Kind == bind.Wildcard {
			if f.Read(file.Module.Key.Member("*")); !file.Stars[v.Index].Conditional {
				replaced = v.Key
			}
		}
	}
	slices.Reverse(kept)
	return kept
}

func (f *frame) brings(v *bind.Value) bool { return f.brought(v) != nil }
