// The compiler's packages are internal, so only a module below its path may import them.
module github.com/microsoft/typescript-go/graphside

go 1.26.0

require (
	github.com/bmatcuk/doublestar/v4 v4.10.7
	github.com/microsoft/typescript-go v0.0.0-20260708042240-2bd066d87f5b
)

require (
	github.com/go-json-experiment/json v1.27.2 // indirect
	github.com/klauspost/cpuid/v2 v2.2.10 // indirect
	github.com/zeebo/xxh3 v1.1.0 // indirect
	golang.org/x/sync v0.25.0 // indirect
	golang.org/x/sys v0.51.0 // indirect
	golang.org/x/text v0.38.0 // indirect
)
