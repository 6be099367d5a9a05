package bind

import (
	"cmp"
	"slices"

	"graphside/internal/backend/python/syntax"
	"graphside/internal/graph"
)

// A binder walks a file once, in the order in which its code would run.
type binder struct {
	*File
	// block is where names are looked up, and run follows the control flow of the function around it.
	block *block
	run   *run
	// statement is the one that is being bound, and outermost the one of the top level around it.
	statement, outermost syntax.Node
	// annotating is set inside an annotation, which may name what is only defined further down.
	annotating bool
	symbols    []*Symbol
	namesakes  map[Key]int
	work       int
	// declarations counts the global and nonlocal statements for each name.
	declarations map[string]int
}

// A block is a scope while it is being bound.
type block struct {
	kind   ScopeKind
	scope  *Scope // the nearest that is not an inner one
	parent *block
	run    *run
	names  map[string]*Symbol
	// isHeader marks the block of a definition's type parameters, which sees the class around it.
	isHeader bool
	// receiver is the first parameter of a method.
	receiver *Symbol
}

// maxBindings is how many of the first and last bindings of a name other scopes see.
const maxBindings = 128

// Bind parses and binds a file.
func Bind(parser *syntax.Parser, path, source string) *File {
	if file, ok := bindTree(path, parser.Parse(source)); ok {
		return file
	}
	file, _ := bindTree(path, syntax.Unreadable(source, "too many names and branches in one scope"))
	return file
}

func bindTree(path string, tree *syntax.Tree) (file *File, ok bool) {
	file = &File{
		Tree: tree, Path: path, Defs: []graph.Def{graph.TopLevel(path)},
		values: make([]Value, 1), flow: make([]ValueID, tree.Len()), OpenExports: true, Exported: map[string]bool{},
	}
	file.Module = &Scope{File: file, Node: syntax.Root, Key: KeyOf(path), Members: map[string]*Symbol{}}
	b := &binder{File: file, run: newRun(nil, nil), namesakes: map[Key]int{}, declarations: countDeclarations(tree)}
	b.block = &block{kind: ModuleScope, scope: file.Module, run: b.run, names: file.Module.Members}
	b.declare(syntax.Root)
	b.walk(syntax.Root)
	if b.exhausted() {
		return nil, false
	}
	b.settle()
	b.settleStars()
	for _, s := range b.symbols {
		if len(s.Bindings) > maxBindings {
			s.Bindings = slices.Delete(s.Bindings, maxBindings/2, len(s.Bindings)-maxBindings/2)
		}
	}
	facts := graph.Facts{Path: path, Defs: file.Defs}
	facts.Identify()
	b.findHeirs()
	b.fingerprint()
	file.values = slices.Clone(file.values) // they are kept, so without the spare room
	return file, true
}

func (b *binder) push(kind ScopeKind, scope *Scope) {
	b.block = &block{kind: kind, scope: scope, parent: b.block, run: b.run, names: map[string]*Symbol{}}
}

func (b *binder) pop() { b.block = b.block.parent }

// symbol returns a block's symbol of some name, and makes it if there is none.
func (b *binder) symbol(in *block, name string) *Symbol {
	s := in.names[name]
	if s == nil {
		s = &Symbol{Name: name, Scope: in.scope, Key: in.scope.Key.Member(name)}
		if in.kind == innerScope {
			s.Scope, s.Key = &Scope{File: b.File, Parent: in.scope, Kind: innerScope}, in.scope.Key.Member("<inner>")
		}
		if in.kind != ClassScope && in.run.function != nil {
			s.Key = in.run.function.Body
		}
		s.outer = b.add(Value{Kind: Outer, Symbol: s, Key: s.Key})
		in.names[name], b.symbols = s, append(b.symbols, s)
	}
	return s
}

// declare makes the symbols of the current block, since a name is local to all of a function that binds it.
func (b *binder) declare(body syntax.Node) {
	for n := body; n < b.End(body); n++ {
		switch kind := b.Kind(n); kind {
		case syntax.Global, syntax.Nonlocal:
			for name := range b.Children(n, 0) {
				outer := b.block.parent
				for kind == syntax.Global && outer != nil && outer.parent != nil {
					outer = outer.parent
				}
				if outer != nil {
					s := b.lookup(outer, b.Text(name), false)
					b.block.names[b.Text(name)] = s
					s.stores += 2
				}
			}
		case syntax.Function, syntax.Class:
			s := b.symbol(b.block, b.Text(n))
			s.stores++
			s.isClass = s.isClass || kind == syntax.Class
			n = b.End(n) - 1
		case syntax.Lambda:
			n = b.End(n) - 1
		case syntax.Clause:
			n = b.End(n+1) - 1
		case syntax.Name:
			if b.Has(n, syntax.Store) {
				b.symbol(b.block, b.Text(n)).stores++
			}
		}
	}
}

// lookup finds the symbol that a name stands for. A name that the file does not bind gets an
// empty symbol in the module. The members of a class are seen only by the class's own code.
func (b *binder) lookup(from *block, name string, seesClass bool) *Symbol {
	for in := from; ; in = in.parent {
		if in.parent == nil {
			return b.symbol(in, name)
		}
		if s := in.names[name]; s != nil && (in.kind != ClassScope || seesClass && b.isBoundInClass(s)) {
			return s
		}
		seesClass = seesClass && in.isHeader
	}
}

// isBoundInClass reports whether the code of a class finds its own member, and does not look further out.
func (b *binder) isBoundInClass(s *Symbol) bool {
	now := b.run.current(b.run.slots[slotKey{symbol: s}])
	if !b.annotating {
		return now != 0
	}
	return s.isClass || now != 0 && b.values[now].Kind != Defined
}

// add adds a value. One without a Key only has others taken from it, and is covered by theirs.
func (b *binder) add(v Value) ValueID {
	b.values = append(b.values, v)
	return ValueID(len(b.values) - 1)
}

// use records what reaches a name.
func (b *binder) use(n syntax.Node) {
	s := b.lookup(b.block, b.Text(n), true)
	id := b.run.current(b.run.slots[slotKey{symbol: s}])
	// A closure sees what was found out about a variable, if that is never assigned again.
	for r := b.run.parent; id == 0 && r != nil && r.function != nil && s.stores == 1; r = r.parent {
		id = r.current(r.slots[slotKey{symbol: s}])
	}
	b.flow[n] = cmp.Or(id, s.outer)
}

// bindSymbol binds a value to a symbol from here on.
func (b *binder) bindSymbol(s *Symbol, v Value) ValueID {
	slot := b.run.slot(slotKey{symbol: s})
	v.Symbol, v.Key = s, b.keyIn(slot)
	id := b.add(v)
	if s.isIgnored && !b.run.ignored {
		s.Bindings = nil
	}
	if !b.run.ignored || s.isIgnored || len(s.Bindings) == 0 {
		s.Bindings, s.isIgnored = append(s.Bindings, id), b.run.ignored
	}
	b.assign(slot, id)
	b.share(s, id)
	return id
}

// keyIn returns the key that covers the values of a slot.
func (b *binder) keyIn(slot int32) Key {
	if b.run.function != nil {
		return b.run.function.Body
	}
	return b.run.info[slot].root.Key
}

// settle drops the definitions and imports that later ones have replaced by the end of a module or class.
func (b *binder) settle() {
	for _, s := range b.block.names {
		now := b.run.current(b.run.slots[slotKey{symbol: s}])
		if len(s.Bindings) < 2 || now == 0 {
			continue
		}
		reaching := b.Reaching(now)
		if slices.ContainsFunc(reaching, func(id ValueID) bool { return b.values[id].Kind == Defined || b.values[id].Kind == Imported }) {
			s.Bindings = slices.DeleteFunc(s.Bindings, func(id ValueID) bool {
				return b.values[id].Key == s.Key && !slices.Contains(reaching, id)
			})
		}
	}
}

// addDef adds a Def that spans a statement.
func (b *binder) addDef(name, owner, label string, statement syntax.Node, line int32) int32 {
	start, end := b.Span(statement)
	b.Defs = append(b.Defs, graph.Def{Name: name, Owner: owner, Label: label, Start: cmp.Or(start, line), End: cmp.Or(end, line)})
	return int32(len(b.Defs) - 1)
}
