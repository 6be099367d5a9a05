package infer

import (
	"slices"

	"graphside/internal/backend/python/bind"
	"graphside/internal/backend/python/syntax"
)

// raised holds the exceptions by which code may expect each kind of fault. Catching Exception
// does not count, since that only hides the failure.
var raised = map[string][]string{
	missingModule:    {"ImportError", "ModuleNotFoundError"},
	missingImport:    {"ImportError", "ModuleNotFoundError"},
	undefinedName:    {"NameError"},
	missingAttribute: {"AttributeError"},
	extraArgument:    {"TypeError"},
	missingArgument:  {"TypeError"},
	unknownKeyword:   {"TypeError"},
	doubledArgument:  {"TypeError"},
	noOverload:       {"TypeError"},
	abstractClass:    {"TypeError"},
}

// isGuarded reports whether the code around a node is ready for a fault there.
func isGuarded(file *bind.File, at syntax.Node, f fault) bool {
	scope := file.ScopeAt(at)
	for scope.Kind == bind.ClassScope {
		scope = scope.Parent
	}
	for n := scope.Node; n < at; n++ {
		switch file.Kind(n) {
		case syntax.Try:
			for handler := range file.Children(file.Child(n, 1), 0) {
				if at < file.End(n+1) && mentions(file, handler+1, raised[f.code]...) {
					return true
				}
			}
		case syntax.With:
			// As in suppress(ImportError) or pytest.raises(TypeError).
			for item := range file.Children(n, 0) {
				if file.Kind(item) == syntax.Item && file.End(item) <= at && at < file.End(n) && mentions(file, item, raised[f.code]...) {
					return true
				}
			}
		case syntax.Call:
			if f.code == missingAttribute && file.Tail(n+1) == "hasattr" && file.Text(file.Child(n, 2)) == f.name {
				return true
			}
		}
	}
	return false
}

// mentions reports whether an expression holds any of some names.
func mentions(file *bind.File, root syntax.Node, names ...string) bool {
	for n := root; n < file.End(root); n++ {
		if slices.Contains(names, file.Tail(n)) {
			return true
		}
	}
	return false
}

// hasUnseenNames reports whether a module may have names that its tree does not show.
func (c *checker) hasUnseenNames(file *bind.File) bool {
	if len(file.Damage) > 0 || slices.ContainsFunc(file.Stars, func(s bind.Star) bool { return c.moduleFault(file, s.Module).unsure }) {
		return true
	}
	return writesGlobals(file)
}

// writesGlobals looks for globals().update(...) and globals()[name] = ....
func writesGlobals(file *bind.File) bool {
	if file.Module.Members["globals"] == nil {
		return false
	}
	isGlobals := func(n syntax.Node) bool { return file.Kind(n) == syntax.Call && file.Tail(n+1) == "globals" }
	for n := syntax.Root; n < file.End(syntax.Root); n++ {
		switch file.Kind(n) {
		case syntax.Attribute:
			if (file.Text(n) == "update" || file.Text(n) == "setdefault") && isGlobals(n+1) {
				return true
			}
		case syntax.Assign:
			if target := file.Child(n, 1); file.Kind(target) == syntax.Subscript && isGlobals(target+1) {
				return true
			}
		}
	}
	return false
}
