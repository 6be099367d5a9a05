// Package conformance holds what graphside expects of every graph. Run is the suite for a backend,
// through the real commands. The package's own tests apply it to each backend but TypeScript's,
// which is in another module, and check the tools of both graph servers.
package conformance
