//go:build !unix

package harvest

import "os/exec"

// killAsGroup leaves the default, which kills the direct child alone.
func killAsGroup(*exec.Cmd) {}
