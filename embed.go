// Package graphside holds the files that `augment install` copies into a harness.
package graphside

import "embed"

// Plugin is the OMP plugin's manifest and code, with the shims for Pi, OpenCode and Kilo.
//
// The skills, rules and agents directories are left out on purpose: they may
// hold CBM's text, and harvest builds augment in order to restore them.
//
//go:embed package.json extension/*.ts
var Plugin embed.FS
