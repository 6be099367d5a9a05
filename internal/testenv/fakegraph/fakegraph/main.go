// Command fakegraph is the scripted graph server of the tests.
package main

import "graphside/internal/testenv/fakegraph"

func main() { fakegraph.Serve() }
