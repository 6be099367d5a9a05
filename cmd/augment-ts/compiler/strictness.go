package compiler

import (
	"github.com/microsoft/typescript-go/internal/ast"
	"github.com/microsoft/typescript-go/internal/core"
)

// A strictness holds the options that decide what is an error. Files that agree on it share a checker.
type strictness struct {
	nullChecks, functionTypes, bindCallApply, propertyInitialization, iteratorReturn bool
	noImplicitAny, noImplicitThis, unknownInCatch                                    bool
	exactOptional, uncheckedIndex, noIndexAsProperty, noImplicitOverride             bool
	noImplicitReturns, legacyDecorators, assignsFields                               bool
}

// strictnessOf takes an option that a configuration leaves out for off, as compilers before version 6 do.
func (p *Project) strictnessOf(f *file) strictness {
	// This is about what an editor assumes of a file without a configuration.
	o := &core.CompilerOptions{StrictNullChecks: core.TSTrue, StrictFunctionTypes: core.TSTrue}
	if c := p.configs.forFile(f)[0]; p.isUnchecked(f) {
		// Without this, an object literal of JavaScript has every member.
		o.NoImplicitAny = core.TSTrue
	} else if c.parsed != nil {
		o = c.parsed.CompilerOptions()
	}
	strict := func(option core.Tristate) bool { return option.IsTrue() || option.IsUnknown() && o.Strict.IsTrue() }
	return strictness{
		nullChecks: strict(o.StrictNullChecks), functionTypes: strict(o.StrictFunctionTypes), bindCallApply: strict(o.StrictBindCallApply),
		propertyInitialization: strict(o.StrictPropertyInitialization), iteratorReturn: strict(o.StrictBuiltinIteratorReturn),
		noImplicitAny: strict(o.NoImplicitAny), noImplicitThis: strict(o.NoImplicitThis), unknownInCatch: strict(o.UseUnknownInCatchVariables),
		exactOptional: o.ExactOptionalPropertyTypes.IsTrue(), uncheckedIndex: o.NoUncheckedIndexedAccess.IsTrue(),
		noIndexAsProperty: o.NoPropertyAccessFromIndexSignature.IsTrue(), noImplicitOverride: o.NoImplicitOverride.IsTrue(),
		noImplicitReturns: o.NoImplicitReturns.IsTrue(), legacyDecorators: o.ExperimentalDecorators.IsTrue(), assignsFields: !o.GetUseDefineForClassFields(),
	}
}

func (s strictness) options() *core.CompilerOptions {
	o, is := lenient(), core.BoolToTristate
	o.StrictNullChecks, o.StrictFunctionTypes, o.StrictBindCallApply = is(s.nullChecks), is(s.functionTypes), is(s.bindCallApply)
	o.StrictPropertyInitialization, o.StrictBuiltinIteratorReturn = is(s.propertyInitialization), is(s.iteratorReturn)
	o.NoImplicitAny, o.NoImplicitThis, o.UseUnknownInCatchVariables = is(s.noImplicitAny), is(s.noImplicitThis), is(s.unknownInCatch)
	o.ExactOptionalPropertyTypes, o.NoUncheckedIndexedAccess = is(s.exactOptional), is(s.uncheckedIndex)
	o.NoPropertyAccessFromIndexSignature, o.NoImplicitOverride = is(s.noIndexAsProperty), is(s.noImplicitOverride)
	o.NoImplicitReturns, o.ExperimentalDecorators, o.UseDefineForClassFields = is(s.noImplicitReturns), is(s.legacyDecorators), is(!s.assignsFields)
	// Without CheckJs, a missing name that resembles another is only a suggestion.
	o.CheckJs, o.AllowUnreachableCode, o.AllowUnusedLabels = core.TSTrue, core.TSTrue, core.TSTrue
	return o
}

// isUnchecked reports whether a file is JavaScript whose types nobody has asked to be checked.
func (p *Project) isUnchecked(f *file) bool {
	options := &core.CompilerOptions{}
	if c := p.configs.forFile(f)[0]; c.parsed != nil {
		options = c.parsed.CompilerOptions()
	}
	return f.syntax.IsJS() && !ast.IsCheckJSEnabledForFile(f.syntax, options)
}
