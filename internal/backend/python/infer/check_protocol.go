package infer

import (
	"slices"

	"graphside/internal/backend/python/bind"
	"graphside/internal/backend/python/syntax"
)

func (c *checker) checkProtocolArguments(at site, function *bind.Scope, receiver *atom) {
	if len(at.args) == 0 || !c.bearing.onProtocols() {
		return
	}
	if call := arrange(function, receiver, at.args); call.complete {
		for _, p := range call.passed {
			if p.node != 0 {
				c.checkProtocol(call.declared(c.frame, p), p.node)
			}
		}
	}
}

func (c *checker) checkReturn(n syntax.Node) {
	if function := c.ScopeAt(n); c.bearing.onProtocols() && function.Kind == bind.FunctionScope && len(function.Yields) == 0 {
		c.checkProtocol(c.declared(c.File, c.Child(function.Node, 3)), c.Child(n, 0))
	}
}

// checkProtocol checks an expression, which may be zero, whose declared type may hold protocols.
func (c *checker) checkProtocol(declared union, n syntax.Node) {
	if declared = declared.concrete(); n == 0 || declared.isVague() || !slices.ContainsFunc(declared, c.isProtocol) {
		return
	}
	given := c.typeOf(n).concrete()
	for _, a := range given {
		if a.kind == instanceKind && !isDescribed(a.scope.File) {
			f := c.unionFault(declared, a, n)
			f.unsure = f.unsure || given.isVague()
			c.report(n, c.FirstLine(n), f)
		}
	}
}

func (c *checker) isProtocol(a *atom) bool {
	return a.kind == instanceKind && c.class(a.scope).isProtocol
}

// unionFault returns the fault that the change bears on, if an instance suits no member of a declared type.
func (c *checker) unionFault(declared union, a *atom, n syntax.Node) (found fault) {
	for _, want := range declared {
		if !c.isProtocol(want) {
			if c.fitAtom(want, a, n) != fitsNot {
				return fault{}
			}
			continue
		}
		f, suits := c.protocolFault(want.scope, a)
		if suits {
			return fault{}
		}
		if found.code == "" {
			found = f
		}
	}
	return found
}

// protocolFault reports whether an instance suits a protocol. If not, it returns a fault that the change bears on, if any.
func (c *checker) protocolFault(protocol *bind.Scope, a *atom) (found fault, suits bool) {
	if c.inherits(a.scope, protocol) {
		return fault{}, true
	}
	order, suits := c.class(a.scope).order, true
	for _, base := range c.class(protocol).order {
		if base.scope == nil || isDescribed(base.scope.File) {
			continue
		}
		c.Read(base.scope.Body)
		for _, name := range slices.Concat(base.scope.Required, base.scope.Fields) {
			touched := c.isLookupTouched(order, name) || c.touched(base.scope.Key.Member(name))
			if f := c.requirementFault(protocol, a, name); f.code != "" {
				if suits = false; touched && found.code == "" {
					found = f
				}
			}
		}
	}
	return found, suits
}

// requirementFault tells why an instance does not supply one member of a protocol.
func (c *checker) requirementFault(protocol *bind.Scope, a *atom, name string) fault {
	f := fault{code: unmetProtocol, name: name}
	own, _ := c.findMember(a.scope, name, nil)
	if own == nil {
		order := c.class(a.scope).order
		has := c.inheritance(order, name)
		if has == inherited || c.makesAttributes(a) || has == perhapsInherited && !c.isRemoved(order, name) {
			return fault{}
		}
		f.why, f.unsure = "is missing from "+a.scope.Name()+", which is used as "+protocol.Name(), has == perhapsInherited
		return f
	}
	wanted, _ := c.findMember(protocol, name, nil)
	if wanted == nil {
		return fault{}
	}
	method, model := c.origins(own)[0].scope, c.origins(wanted)[0].scope
	if !areComparable(method, model) || mismatch(method, model) == "" {
		return fault{}
	}
	f.why = "of " + a.scope.Name() + " does not fit " + protocol.Name() + ": " + mismatch(method, model)
	f.unsure = !c.keepsSignature(method) || !c.keepsSignature(model)
	return f
}
