package main

import (
	"context"
	"fmt"
	"path"
	"regexp"
	"strconv"
	"strings"
)

const replayed = 200

// The calls of a replay, taken in turn. Each is filled in with a definition's name, file,
// directory, extension and lines.
var calls = []struct {
	class, command string
	// byName is true for a search for the definition's name.
	byName bool
}{
	{"search", "grep -rn NAME .", true},
	{"read", "sed -n FROM,TOp FILE", false},
	{"search", "grep -rnw NAME DIR", true},
	{"search", "grep -rln NAME . | head -n 50", true},
	{"read", "cat FILE", false},
	{"search", "grep -n -A 12 NAME FILE", true},
	{"listing", "find DIR -name '*EXT'", false},
	{"search", `grep -rniE 'not (found|supported)|failed to' DIR`, false},
	{"read", "head -n 80 FILE", false},
	{"search", "grep -rn --include='*EXT' 'NAME' . | head -n 30", true},
}

type tally struct{ calls, blocks, result, added int }

// replay runs real commands as one session, and weighs the blocks against their output.
func (b *bench) replay(ctx context.Context, t table) error {
	t.row("corpus", "calls", "count", "blocks", "result bytes", "added bytes", "share")
	for _, c := range b.corpora {
		if err := b.warm(ctx, c); err != nil {
			return err
		}
		session, said, tallies := b.newSession(), "", map[string]tally{}
		firsts, unanswered := 0, 0
		for i := range replayed {
			call, s := calls[i%len(calls)], c.symbol()
			command := strings.NewReplacer(
				"NAME", s.Name, "FILE", quote(s.File), "DIR", quote(path.Dir(s.File)), "EXT", path.Ext(s.File),
				"FROM", strconv.Itoa(max(s.Start-20, 1)), "TO", strconv.Itoa(s.End+20),
			).Replace(call.command)
			e, err := c.bash(ctx, command)
			if err != nil {
				return fmt.Errorf("%s: %w", command, err)
			}
			block, _, err := b.hook(e, session)
			if err != nil {
				return err
			}
			if call.byName && !hasRow(said, s.Name) {
				if firsts++; !hasRow(block, s.Name) {
					unanswered++
					fmt.Printf("%s: no row for the name in: %s\n%s\n", c.name, command, block)
				}
			}
			said += block
			for _, class := range []string{call.class, "all"} {
				n := tallies[class]
				tallies[class] = tally{n.calls + 1, n.blocks + min(len(block), 1), n.result + len(e.response["stdout"].(string)), n.added + len(block)}
			}
		}
		for _, class := range []string{"search", "listing", "read", "all"} {
			n := tallies[class]
			t.row(c.name, class, strconv.Itoa(n.calls), strconv.Itoa(n.blocks), strconv.Itoa(n.result), strconv.Itoa(n.added),
				fmt.Sprintf("%.1f%%", 100*float64(n.added)/float64(n.result)))
		}
		t.row(c.name, "first for a name", strconv.Itoa(firsts), strconv.Itoa(firsts-unanswered), "", "", "")
	}
	return nil
}

// hasRow finds the name at a row's start, after a receiver, or as a #private one.
func hasRow(blocks, name string) bool {
	return regexp.MustCompile(`(?m)^(\S+\.)?#?` + regexp.QuoteMeta(name) + `  `).MatchString(blocks)
}
