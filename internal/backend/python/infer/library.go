package infer

import (
	"embed"
	"path"
	"strings"
	"sync"

	"graphside/internal/backend/python/bind"
	"graphside/internal/backend/python/syntax"
)

//go:embed library/*.pyi
var descriptions embed.FS

// described holds the few modules of the standard library that inference knows, by their names.
// Their paths start with a slash, which no path of a project does.
var described = sync.OnceValue(func() map[string]*bind.File {
	var parser syntax.Parser
	files := map[string]*bind.File{}
	entries, _ := descriptions.ReadDir("library")
	for _, entry := range entries {
		text, _ := descriptions.ReadFile(path.Join("library", entry.Name()))
		files[strings.TrimSuffix(entry.Name(), ".pyi")] = bind.Bind(&parser, "/"+entry.Name(), string(text))
	}
	return files
})

func isDescribed(file *bind.File) bool { return strings.HasPrefix(file.Path, "/") }

// describedSymbol returns a member of a described module, or nil.
func describedSymbol(module, name string) *bind.Symbol {
	if file := described()[module]; file != nil {
		if s := file.Module.Members[name]; s != nil && len(s.Bindings) > 0 {
			return s
		}
	}
	return nil
}

// standard returns a described class of the builtins or of typing.
func standard(name string) *bind.Scope { return standardClasses()[name] }

var standardClasses = sync.OnceValue(func() map[string]*bind.Scope {
	classes := map[string]*bind.Scope{}
	for _, module := range []string{"typing", "builtins"} {
		file := described()[module]
		for n := range file.Children(syntax.Root, 0) {
			if file.Kind(n) == syntax.Class {
				classes[file.Text(n)] = file.ScopeAt(n)
			}
		}
	}
	return classes
})

// canonical gives one name to the modules that hold the same things.
func canonical(module string) string {
	if module == "typing_extensions" || module == "collections.abc" {
		return "typing"
	}
	return module
}

// isBuiltin reports whether a name needs no import.
func isBuiltin(name string) bool {
	return builtins[name] || strings.HasPrefix(name, "__") && strings.HasSuffix(name, "__")
}

var builtins = func() map[string]bool {
	set := map[string]bool{}
	add := func(suffix, names string) {
		for name := range strings.FieldsSeq(names) {
			set[name+suffix] = true
		}
	}
	add("", `abs aiter all anext any ascii bin bool breakpoint bytearray bytes callable chr classmethod compile
		complex copyright credits delattr dict dir divmod enumerate eval exec exit filter float format frozenset
		getattr globals hasattr hash help hex id input int isinstance issubclass iter len license list locals map max
		memoryview min next object oct open ord pow print property quit range repr reversed round set setattr slice
		sorted staticmethod str sum super tuple type vars zip Ellipsis NotImplemented BaseException Exception
		BaseExceptionGroup ExceptionGroup GeneratorExit KeyboardInterrupt StopIteration StopAsyncIteration SystemExit Warning`)
	add("Error", `Arithmetic Assertion Attribute BlockingIO BrokenPipe Buffer ChildProcess Connection ConnectionAborted
		ConnectionRefused ConnectionReset EOF Environment FileExists FileNotFound FloatingPoint IO Import Indentation
		Index Interrupted IsADirectory Key Lookup Memory ModuleNotFound Name NotADirectory NotImplemented OS Overflow
		Permission ProcessLookup Recursion Reference Runtime Syntax System Tab Timeout Type UnboundLocal Unicode
		UnicodeDecode UnicodeEncode UnicodeTranslate Value Windows ZeroDivision`)
	add("Warning", `Bytes Deprecation Encoding Future Import PendingDeprecation Resource Runtime Syntax Unicode User`)
	return set
}()
