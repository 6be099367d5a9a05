package evidence

import "unique"

// A mention is an occurrence of a defined name.
type mention struct {
	// name is the first Def of that name, and to the one that the file itself shows it to mean.
	name, from, to int32
	// first is the line on which the chain of calls and members that leads to the name begins.
	first, line int32
	form        form
	call        bool
	// passes says that it is in an import or a re-export, and inherits that it names a base of from.
	passes, inherits bool
	// hides says that it is inert, though the file can see a definition of its name.
	hides bool
	// declared says that the source gives the owner as a type, and that it is not guessed from a capital.
	declared bool
	// owner is the type of a member's receiver, and module the word that qualifies the member or that type.
	owner, module word
	// origin is where an imported name or owner is from, as in imports.from.
	origin word
	// receiver is the word before the dot, if the owner is not known.
	receiver word
}

// A word is a piece of source that does not keep the rest of its file in memory.
type word = unique.Handle[string]

var noWord = unique.Make("")

// A form says how a name is written.
type form uint8

const (
	bare     form = iota // alone
	unbound              // alone, although the file would have to import it
	imported             // alone, and named by an import
	member               // after a dot
	scoped               // after two colons
	inert                // a declaration or a local, which refers to no definition
)

// A place is a name, as its first Def, on a line.
type place struct{ name, line int32 }
