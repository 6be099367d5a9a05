package main

import (
	"io/fs"
	"os"
	"regexp"
	"strings"

	"graphside/internal/base/language"
)

// The scoring finds definitions by their keywords, so that it owes nothing to the graph under test.
const definitionPattern = `(?:def|class|function|func(?: \([^)]*\))?) (\w+)`

var (
	definitionLine   = regexp.MustCompile(`^\s*(?:export |async )*` + definitionPattern)
	definitionInText = regexp.MustCompile(`\b` + definitionPattern)
)

// A checkout is the source of a commit.
type checkout struct {
	lines map[string][]string
	// defined holds the numbers of the lines that define each name, in any file.
	defined map[string][]int
}

func openCheckout(root string) (*checkout, error) {
	c, files := &checkout{map[string][]string{}, map[string][]int{}}, os.DirFS(root)
	return c, fs.WalkDir(files, ".", func(file string, entry fs.DirEntry, err error) error {
		if err != nil || !entry.Type().IsRegular() || !language.IsSource(file) {
			return err
		}
		text, err := fs.ReadFile(files, file)
		c.add(file, string(text))
		return err
	})
}

func (c *checkout) add(file, text string) {
	c.lines[file] = strings.Split(text, "\n")
	for i, line := range c.lines[file] {
		if m := definitionLine.FindStringSubmatch(line); m != nil {
			c.defined[m[1]] = append(c.defined[m[1]], i+1)
		}
	}
}

// between returns those of a range of lines that a file has.
func (c *checkout) between(file string, from, to int) []string {
	lines := c.lines[file]
	to = min(max(to, 0), len(lines))
	return lines[min(max(from-1, 0), to):to]
}
