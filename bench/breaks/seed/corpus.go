package seed

import (
	"hash/fnv"
	"math/rand/v2"
	"regexp"
	"slices"
	"strings"
)

// The kinds of edit.
const (
	Rename        = "rename"
	Remove        = "remove"
	AddRequired   = "add a required parameter"
	DropRequired  = "drop a required parameter"
	Comment       = "add a comment"
	Statement     = "add a statement"
	NewFunction   = "add a function"
	AddOptional   = "add an optional parameter"
	Move          = "move within the file"
	RenameAllUses = "rename with all uses"
	RemoveUnused  = "remove what is unused"
	Panic         = "panic"
)

// Breaking and Harmless say what a kind of edit is meant to be. Only a judge can say what one edit is.
var (
	Breaking = []string{Rename, Remove, AddRequired, DropRequired}
	Harmless = []string{Comment, Statement, NewFunction, AddOptional, Move, RenameAllUses, RemoveUnused}
)

var editors = map[string]func(target) string{
	Rename: target.rename, Remove: target.remove, AddRequired: target.addRequired, DropRequired: target.dropRequired,
	Comment: target.addComment, Statement: target.addStatement, NewFunction: target.addFunction,
	AddOptional: target.addOptional, Move: target.moveToEnd, RemoveUnused: target.remove, Panic: target.addPanic,
}

// An Edit gives some files new texts.
type Edit struct {
	Kind   string
	Target Definition
	Texts  map[string]string
}

func (e Edit) String() string { return e.Kind + ": " + e.Target.Label() + " in " + e.Target.File }

// A Corpus is the material for edits.
type Corpus struct {
	// Texts holds every source file by its path.
	Texts       map[string]string
	dialect     dialect
	definitions []Definition
	// mentions and defined count how often a word is written, and how many definitions have it as their name.
	mentions, defined map[string]int
}

var word = regexp.MustCompile(`#?[\w$]+`)

// NewCorpus leaves out what is declared more than once in a file, such as an overloaded function,
// since editing one declaration of several is not the edit that was meant.
func NewCorpus(family string, texts map[string]string, definitions []Definition) *Corpus {
	c := &Corpus{Texts: texts, dialect: dialects[family], mentions: map[string]int{}, defined: map[string]int{}}
	for _, text := range texts {
		for _, w := range word.FindAllString(text, -1) {
			c.mentions[w]++
		}
	}
	declarations := map[[2]string]int{}
	for _, d := range definitions {
		declarations[[2]string{d.File, d.Label()}]++
		c.defined[d.Name]++
	}
	c.definitions = slices.DeleteFunc(slices.Clone(definitions), func(d Definition) bool { return declarations[[2]string{d.File, d.Label()}] > 1 })
	return c
}

// Draw offers edits to keep until it has kept n, or none is left. The kinds take turns, and each
// goes through the definitions in an order of its own.
func (c *Corpus) Draw(seed uint64, kinds []string, n int, keep func(Edit) (bool, error)) error {
	orders := map[string][]int{}
	for _, kind := range kinds {
		stream := fnv.New64()
		stream.Write([]byte(kind))
		orders[kind] = rand.New(rand.NewPCG(seed, stream.Sum64())).Perm(len(c.definitions))
	}
	for offered := true; offered; {
		offered = false
		for _, kind := range kinds {
			for kept := false; !kept && n > 0 && len(orders[kind]) > 0; orders[kind] = orders[kind][1:] {
				e, ok := c.edit(kind, c.definitions[orders[kind][0]], len(orders[kind]))
				if !ok {
					continue
				}
				var err error
				if kept, err = keep(e); err != nil {
					return err
				}
				if offered = true; kept {
					n--
				}
			}
		}
	}
	return nil
}

func (c *Corpus) edit(kind string, d Definition, pick int) (e Edit, ok bool) {
	e = Edit{Kind: kind, Target: d, Texts: map[string]string{}}
	switch {
	case slices.Contains(Breaking, kind) && !c.mentionedElsewhere(d), kind == RemoveUnused && c.mentionedElsewhere(d):
		return e, false
	case kind == RenameAllUses:
		return e, c.renameAllUses(e)
	}
	e.Texts[d.File] = editors[kind](target{d, c.dialect, c.Texts[d.File], pick})
	return e, e.Texts[d.File] != ""
}

func (c *Corpus) mentionedElsewhere(d Definition) bool {
	own := slices.DeleteFunc(word.FindAllString(c.Texts[d.File][d.Start:d.End], -1), func(w string) bool { return w != d.Name })
	return d.Kind == Constructor || c.mentions[d.Name] > len(own)
}

// renameAllUses replaces a word everywhere. A short or shared name would too often be something else's as well.
func (c *Corpus) renameAllUses(e Edit) bool {
	name := e.Target.Name
	if e.Target.Kind == Constructor || len(name) < 8 || c.defined[name] > 1 || !c.mentionedElsewhere(e.Target) {
		return false
	}
	for file, text := range c.Texts {
		if !strings.Contains(text, name) {
			continue
		}
		renamed := word.ReplaceAllStringFunc(text, func(w string) string {
			if w == name {
				return w + suffix
			}
			return w
		})
		if renamed != text {
			e.Texts[file] = renamed
		}
	}
	return true
}
