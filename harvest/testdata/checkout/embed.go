// Package graphside is a miniature of the real module, whose augment uses a
// generated constant and embeds its own rule.
package graphside

import _ "embed"

//go:embed rules/code-graph.md
var Rule string
