package compiler

import (
	"sync"

	"github.com/microsoft/typescript-go/internal/ast"
	"github.com/microsoft/typescript-go/internal/checker"
	"github.com/microsoft/typescript-go/internal/core"
	"github.com/microsoft/typescript-go/internal/module"
	"github.com/microsoft/typescript-go/internal/packagejson"
	"github.com/microsoft/typescript-go/internal/symlinks"
	"github.com/microsoft/typescript-go/internal/tsoptions"
	"github.com/microsoft/typescript-go/internal/tspath"
)

// lenient returns options under which any style of module and of syntax has its meaning.
func lenient() *core.CompilerOptions {
	return &core.CompilerOptions{
		Target: core.ScriptTargetESNext, Module: core.ModuleKindPreserve, ModuleResolution: core.ModuleResolutionKindBundler, Jsx: core.JsxEmitPreserve,
		AllowJs: core.TSTrue, AllowImportingTsExtensions: core.TSTrue, AllowUmdGlobalAccess: core.TSTrue, Strict: core.TSTrue, NoEmit: core.TSTrue,
	}
}

// A program shows a project's files to a checker. The compiler's own would resolve every import
// under one configuration, and all of them again when one changes.
type program struct {
	*Project
	options *core.CompilerOptions
	syntax  []*ast.SourceFile
}

var _ checker.Program = (*program)(nil)

// program returns a function that makes the program of the present files, if that is needed.
func (p *Project) program() func() *program {
	return sync.OnceValue(func() *program {
		all := &program{Project: p, options: lenient()}
		for _, f := range p.inOrder() {
			all.syntax = append(all.syntax, f.syntax)
		}
		return all
	})
}

func (p *program) Options() *core.CompilerOptions { return p.options }
func (p *program) SourceFiles() []*ast.SourceFile { return p.syntax }
func (p *program) GetCurrentDirectory() string    { return p.root }
func (p *program) CommonSourceDirectory() string  { return p.root }
func (p *program) FileExists(name string) bool    { return p.files[name] != nil }

func (p *program) GetSourceFile(name string) *ast.SourceFile {
	if f := p.files[name]; f != nil {
		return f.syntax
	}
	return nil
}

func (p *program) GetSourceFileForResolvedModule(name string) *ast.SourceFile {
	return p.GetSourceFile(name)
}

func (p *program) GetResolvedModule(from ast.HasFileName, specifier string, _ core.ResolutionMode) *module.ResolvedModule {
	name := p.files[from.FileName()].imports[specifier].name
	if p.files[name] == nil {
		return nil
	}
	return &module.ResolvedModule{ResolvedFileName: name, Extension: tspath.TryGetExtensionFromPath(name)}
}

func (p *program) GetResolvedModuleFromModuleSpecifier(from ast.HasFileName, specifier *ast.StringLiteralLike) *module.ResolvedModule {
	return p.GetResolvedModule(from, specifier.Text(), core.ResolutionModeNone)
}

func (p *program) IsSourceFileDefaultLibrary(path tspath.Path) bool {
	f := p.files[string(path)]
	return f != nil && f.origin == fromLanguage
}

func (p *program) GetJSXRuntimeImportSpecifier(path tspath.Path) (string, *ast.Node) {
	f := p.files[string(path)]
	if f == nil || !p.isSource(f.imports[p.jsxRuntime(f)].name) {
		return "", nil
	}
	specifier := ast.NewNodeFactory(ast.NodeFactoryHooks{}).NewStringLiteral(p.jsxRuntime(f), ast.TokenFlagsNone)
	specifier.Parent = f.syntax.AsNode()
	return specifier.Text(), specifier
}

// The rest is about output, project references and the wording of errors, none of which there is.

func (*program) BindSourceFiles()                {}
func (*program) UseCaseSensitiveFileNames() bool { return true }
func (*program) GetEmitModuleFormatOfFile(ast.HasFileName) core.ModuleKind {
	return core.ModuleKindPreserve
}
func (*program) GetImpliedNodeFormatForEmit(ast.HasFileName) core.ModuleKind {
	return core.ModuleKindNone
}
func (*program) GetPackagesMap() map[string]bool                          { return nil }
func (*program) GetImportHelpersImportSpecifier(tspath.Path) *ast.Node    { return nil }
func (*program) SourceFileMayBeEmitted(*ast.SourceFile, bool) bool        { return false }
func (*program) GetSymlinkCache() *symlinks.KnownSymlinks                 { return nil }
func (*program) GetGlobalTypingsCacheLocation() string                    { return "" }
func (*program) GetRedirectTargets(tspath.Path) []string                  { return nil }
func (*program) GetNearestAncestorDirectoryWithPackageJson(string) string { return "" }  //nolint:revive // the checker names it
func (*program) GetPackageJsonInfo(string) *packagejson.InfoCacheEntry    { return nil } //nolint:revive // the checker names it

func (*program) GetSourceFileMetaData(tspath.Path) (none ast.SourceFileMetaData) { return none }

func (*program) GetRedirectForResolution(ast.HasFileName) *tsoptions.ParsedCommandLine { return nil }

func (*program) GetSourceOfProjectReferenceIfOutputIncluded(f ast.HasFileName) string {
	return f.FileName()
}

func (*program) GetDefaultResolutionModeForFile(ast.HasFileName) (none core.ResolutionMode) {
	return none
}

func (*program) GetModeForUsageLocation(ast.HasFileName, *ast.StringLiteralLike) (none core.ResolutionMode) {
	return none
}

func (*program) GetEmitSyntaxForUsageLocation(ast.HasFileName, *ast.StringLiteralLike) (none core.ResolutionMode) {
	return none
}

func (*program) GetResolvedModules() map[tspath.Path]module.ModeAwareCache[*module.ResolvedModule] {
	return nil
}

func (*program) GetProjectReferenceFromOutputDts(tspath.Path) *tsoptions.SourceOutputAndProjectReference {
	return nil
}

func (*program) GetProjectReferenceFromSource(tspath.Path) *tsoptions.SourceOutputAndProjectReference {
	return nil
}
