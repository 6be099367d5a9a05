// Package infer tells what the names and attributes of Python code refer to. It follows imports,
// reads annotations, and infers the types that are not written down, each only when it is asked.
//
// Inference runs in circles, as between two functions that return each other's results. To give
// the same answers in any order, it never looks for a circle. Each question has a budget of
// nested questions, and its answer depends on nothing but the code and that budget.
package infer

import (
	"slices"
	"sync"

	"graphside/internal/backend/python/bind"
	"graphside/internal/backend/python/modules"
	"graphside/internal/backend/python/syntax"
)

// An Engine remembers answers about a project. It serves many goroutines, until any file changes.
type Engine struct {
	set     *modules.Set
	mu      sync.RWMutex
	answers map[question]*answer
	// lenient is the Engine that follows doubtful readings. It has none itself.
	lenient *Engine
}

// NewEngine returns an Engine that knows nothing yet.
func NewEngine(set *modules.Set) *Engine {
	lenient := &Engine{set: set, answers: map[question]*answer{}}
	return &Engine{set: set, answers: map[question]*answer{}, lenient: lenient}
}

// A topic is a kind of question.
type topic uint8

// The topics that only read declarations come first. They never lead to the others.
const (
	originsTopic topic = iota
	importTopic
	annotationTopic
	classTopic
	subclassesTopic
	reboundTopic

	variableTopic
	resultTopic
	decoratedTopic
	transparentTopic
	fixtureTopic
)

func (t topic) infers() bool { return t >= variableTopic }

// The budgets. Declarations nest as deep as a hierarchy of classes does, and seldom form a circle.
const (
	declaredBudget = 32
	inferredBudget = 5
)

type question struct {
	file   *bind.File
	symbol *bind.Symbol
	node   syntax.Node
	topic  topic
}

type attempt struct {
	question
	budget int
}

type answer struct {
	outcome any
	// height is the budget that it took. If it was cut short, it holds for just that budget,
	// and otherwise for any larger one too.
	height int
	cut    bool
	// doubts says that a doubtful reading lay on the way.
	doubts bool
	trail
	// other is an answer to the same question for another budget.
	other *answer
}

// A trail is what an answer was made from.
type trail struct {
	keys    []bind.Key
	answers []*answer
}

// A frame works out one answer, from the code of one file. What it remembers dies with it.
type frame struct {
	*bind.File
	engine *Engine
	infers bool
	// guesses allows types that only a convention suggests.
	guesses bool
	budget  int
	answer
	// scratch holds the answers about declarations that were cut short, until the outermost is
	// found. A long chain has one for each of its links and each budget, which are too many to keep.
	scratch map[attempt]*answer

	expressions map[syntax.Node]union
	values      map[bind.ValueID]union
	// noted logs what has been remembered, so that a loop can be gone through again.
	noted []note
	// depth counts the nested evaluations, and fuel those that are left.
	depth, fuel int
}

// Read records that the frame's answer depends on a part of the project.
func (f *frame) Read(key bind.Key) {
	if key != 0 && !slices.Contains(f.keys[max(0, len(f.keys)-8):], key) {
		f.keys = append(f.keys, key)
	}
}

// ask returns the answer to a question, or false if the budget is spent.
func ask[T any](f *frame, q question, work func(*frame) T) (value T, ok bool) {
	nested := f.infers == q.topic.infers()
	budget := declaredBudget
	if nested {
		budget = f.budget - 1
	}
	if budget == 0 {
		f.cut = true
		return value, false
	}
	a := f.engine.recall(q, budget)
	if a == nil && nested {
		a = f.scratch[attempt{q, budget}]
	}
	if a == nil {
		inner := &frame{File: q.file, engine: f.engine, infers: q.topic.infers(), budget: budget, fuel: maxFuel}
		if inner.scratch = f.scratch; !nested {
			inner.scratch = map[attempt]*answer{}
		}
		inner.outcome = work(inner)
		a = inner.conclude(q)
	}
	if f.doubts = f.doubts || a.doubts; nested {
		f.height, f.cut = max(f.height, a.height), f.cut || a.cut
	}
	if !isDescribed(q.file) && !slices.Contains(f.answers[max(0, len(f.answers)-8):], a) {
		f.answers = append(f.answers, a)
	}
	return a.outcome.(T), true
}

func (e *Engine) recall(q question, budget int) *answer {
	e.mu.RLock()
	defer e.mu.RUnlock()
	for a := e.answers[q]; a != nil; a = a.other {
		if a.height == budget || a.height < budget && !a.cut {
			return a
		}
	}
	return nil
}

// conclude makes a frame's answer, and remembers it.
func (f *frame) conclude(q question) *answer {
	a := &answer{outcome: f.outcome, height: f.height + 1, cut: f.cut, doubts: f.doubts, trail: f.trail}
	if a.cut {
		a.height = f.budget
	}
	if a.cut && !f.infers {
		if f.budget < declaredBudget {
			f.scratch[attempt{q, f.budget}] = a
			return a
		}
		a.trail = trail{keys: a.allKeys()}
	}
	slices.Sort(a.keys)
	a.trail = trail{slices.Clone(slices.Compact(a.keys)), slices.Clone(a.answers)}
	e := f.engine
	e.mu.Lock()
	defer e.mu.Unlock()
	a.other, e.answers[q] = e.answers[q], a
	return a
}

// allKeys returns the keys of a trail and of all the answers behind it, with repeats.
func (t trail) allKeys() []bind.Key {
	keys, pending := slices.Clone(t.keys), slices.Clone(t.answers)
	seen := map[*answer]bool{}
	for len(pending) > 0 {
		a := pending[len(pending)-1]
		if pending = pending[:len(pending)-1]; !seen[a] {
			seen[a] = true
			keys, pending = append(keys, a.keys...), append(pending, a.answers...)
		}
	}
	return keys
}
