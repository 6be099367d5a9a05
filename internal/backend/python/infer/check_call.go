package infer

import (
	"slices"

	"graphside/internal/backend/python/bind"
	"graphside/internal/backend/python/syntax"
)

// A site is a call, or a decorator, with what is known of its callee so far.
type site struct {
	node syntax.Node
	args []argument
	// name is that of the class, in a call of a constructor.
	name string
	// suspect says that the call is to be checked even if its function is as it was.
	suspect, unsure bool
	// follows says that the call fits an overload, so that the fault is the implementation's.
	follows bool
}

// checkCall checks some arguments against each function and class that a callee may be.
func (c *checker) checkCall(n, callee syntax.Node, args []argument) {
	at := site{node: n, args: args}
	if c.Kind(callee) != syntax.Attribute {
		c.checkNamedCall(at, c.named(callee), callee)
		return
	}
	receiver, name := c.typeOf(callee+1).concrete(), c.Text(callee)
	at.unsure = receiver.isVague()
	for _, a := range receiver {
		switch order := c.searchOrder(a); {
		case a.kind == moduleKind:
			c.checkNamedCall(at, c.lookUp(a, name, callee).origins, callee)
		case order == nil:
		case name == "__init__":
			c.checkInitCall(at, a, order)
		default:
			c.checkMethodCall(at, a, name, callee)
		}
	}
}

// checkNamedCall checks a call of what a name stands for. Only a variable needs its type to be inferred.
func (c *checker) checkNamedCall(at site, origins []origin, callee syntax.Node) {
	if !slices.ContainsFunc(origins, func(o origin) bool { return o.scope == nil }) {
		for _, o := range origins {
			if o.scope.Kind == bind.ClassScope {
				c.checkAbstract(at, o.scope)
				c.checkConstruction(at, o.scope)
			} else {
				at.suspect = len(origins) == 1 && len(c.change.Keys) > 0
				c.checkFunction(at, o.scope, nil)
			}
		}
		return
	}
	// As after f = wrap(f), the function itself may never be called by that name.
	at.unsure = at.unsure || slices.ContainsFunc(origins, func(o origin) bool { return o.scope != nil })
	c.checkValueCall(at, c.typeOf(callee))
}

func (c *checker) checkValueCall(at site, callee union) {
	callee = callee.concrete()
	at.unsure = at.unsure || callee.isVague()
	for _, a := range callee {
		switch a.kind {
		case functionKind:
			c.checkFunction(at, a.scope, a.receiver)
		case classKind:
			c.checkConstruction(at, a.scope)
		case instanceKind:
			c.checkMethodCall(at, a, "__call__", 0)
		}
	}
}

// checkMethodCall checks a call of a member. The callee is the Attribute, or zero for a special method.
func (c *checker) checkMethodCall(at site, receiver *atom, name string, callee syntax.Node) {
	m := c.lookUp(receiver, name, callee)
	if m.symbol == nil || isDescribed(m.symbol.Scope.File) {
		return
	}
	at.suspect = c.isLookupTouched(c.searchOrder(receiver), name)
	if !slices.ContainsFunc(m.origins, func(o origin) bool { return !isPlainFunction(o) }) {
		for _, o := range m.origins {
			function := one(shape{kind: functionKind, scope: o.scope})[0]
			c.checkFunction(at, o.scope, bindFunction(function, m.receiver, m.inMetaclass || m.receiver.kind != classKind).receiver)
		}
		return
	}
	if callee != 0 {
		// What a call such as staticmethod(f) leaves in a class may or may not be bound to the receiver.
		file := m.symbol.Scope.File
		isWrapped := slices.ContainsFunc(m.symbol.Bindings, func(id bind.ValueID) bool {
			v := file.Value(id)
			return !v.OnInstance && v.Kind == bind.Assigned && file.Kind(v.Node) == syntax.Call
		})
		at.suspect, at.unsure = false, at.unsure || isWrapped || len(m.origins) > 1
		c.checkValueCall(at, c.memberType(m))
	}
}

func isPlainFunction(o origin) bool {
	return o.scope != nil && o.scope.Kind == bind.FunctionScope && !isProperty(o.scope)
}

// checkFunction checks a call of a function, which is bound to a receiver unless that is nil.
func (c *checker) checkFunction(at site, function *bind.Scope, receiver *atom) {
	if isDescribed(function.File) {
		return
	}
	if at.name == "" {
		at.name = function.Name()
	}
	overloads := c.overloads(function)
	if len(overloads) == 0 {
		c.checkProtocolArguments(at, function, receiver)
	}
	// The header of a function covers the overloads before it.
	if !c.touched(function.Key) && !at.suspect {
		return
	}
	args := withReceiver(receiver, at.args)
	fits := func(overload *bind.Scope) bool { return len(misfits(signatureOf(overload), args)) == 0 }
	var found []misfit
	switch {
	case len(overloads) > 0 && !slices.ContainsFunc(overloads, fits):
		found = []misfit{{code: noOverload, why: "has no overload for these arguments"}}
	case !function.IsDecorated("overload"):
		at.follows = len(overloads) > 0
		if found = misfits(signatureOf(function), args); len(found) == 0 && len(overloads) == 0 {
			found = c.shifts(function, args)
		}
	}
	if len(found) > 0 {
		at.unsure = at.unsure || !c.keepsSignature(function)
		c.reportMisfits(at, found)
	}
}
