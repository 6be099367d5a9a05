// Package tree is what the built-in backends for Python and TypeScript share. Each takes a whole
// checkout as one project, and differs from the other in the files it holds and in its Resolver.
package tree
