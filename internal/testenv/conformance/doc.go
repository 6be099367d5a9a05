// Package conformance holds one suite of what graphside expects of a graph server.
// It runs through graphclient against the built-in graph, and against real CBM
// when CBM_BIN names it.
package conformance
