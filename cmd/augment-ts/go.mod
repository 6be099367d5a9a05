// This program is a module of its own, so that nothing else in graphside depends on the compiler.
module graphside/cmd/augment-ts

go 1.26.0

require (
	github.com/microsoft/typescript-go/graphside v0.0.0
	golang.org/x/text v0.38.0
	graphside v0.0.0
)

require (
	github.com/bmatcuk/doublestar/v4 v4.10.7 // indirect
	github.com/cespare/xxhash/v2 v2.3.0 // indirect
	github.com/go-json-experiment/json v1.27.2 // indirect
	github.com/klauspost/cpuid/v2 v2.2.10 // indirect
	github.com/microsoft/typescript-go v0.0.0-20260708042240-2bd066d87f5b // indirect
	github.com/sabhiram/go-gitignore v0.0.0-20210923224102-525f6e181f06 // indirect
	github.com/zeebo/xxh3 v1.1.0 // indirect
	golang.org/x/sync v0.25.0 // indirect
	golang.org/x/sys v0.51.0 // indirect
)

replace (
	github.com/microsoft/typescript-go/graphside => ./compiler
	graphside => ../..
)
