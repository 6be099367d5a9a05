package main

import (
	"errors"
	"fmt"
	"os"
	"regexp"
	"strconv"
	"strings"

	"github.com/spf13/cobra"

	"graphside/internal/base/config"
	"graphside/internal/lookup"
	"graphside/internal/lookup/filesearch"
	"graphside/internal/sidecar"
)

func grepCommand() *cobra.Command {
	l := lookup.Lookup{Kind: lookup.Grep}
	var fixed bool
	c := query(&cobra.Command{
		Use:   "grep PATTERN [PATH...]",
		Short: "Print the block that a search would get",
		Long: `List the definitions whose names hold an identifier of PATTERN, by in-degree.
Where no name does, list the definitions that enclose its hits. A search for a
definition, such as 'def save', also prints its text if that is short.`,
		Example: "  augment grep SaveOrder\n  augment grep -i 'save|load' store\n  augment grep --json --limit 3 Order",
		Args:    cobra.MinimumNArgs(1),
	}, func(q *sidecar.Command, args []string) error {
		if len(args[0]) > lookup.MaxPatternBytes || args[0] == "" {
			return fmt.Errorf("the pattern must be 1 to %d bytes long", lookup.MaxPatternBytes)
		}
		l.Dir, l.Patterns, l.Paths = q.Lookup.Dir, args[:1], args[1:]
		if fixed {
			l.Dialect = lookup.Fixed
		} else if strings.Contains(args[0], `\|`) && strings.Count(args[0], `\|`) == strings.Count(args[0], "|") {
			l.Dialect = lookup.Basic // no name holds a bar, so this is plain grep's "or"
		}
		q.Lookup = l
		for _, path := range l.Paths {
			if _, err := os.Stat(l.Abs(path)); err != nil && !strings.ContainsAny(path, "*?[{") {
				return err
			}
		}
		return nil
	})
	c.Flags().BoolVarP(&l.IgnoreCase, "ignore-case", "i", false, "ignore case")
	c.Flags().BoolVarP(&l.Word, "word-regexp", "w", false, "match whole names")
	c.Flags().BoolVarP(&fixed, "fixed-strings", "F", false, "take PATTERN as text")
	return c
}

func globCommand() *cobra.Command {
	return query(&cobra.Command{
		Use:     "glob PATTERN...",
		Short:   "Print the block that a file pattern would get",
		Long:    "List the definitions in the files that a PATTERN matches, by in-degree.",
		Example: "  augment glob 'store/**'\n  augment glob '**/*.{ts,py}' 'cmd/*/*.go'",
		Args:    cobra.MinimumNArgs(1),
	}, func(q *sidecar.Command, args []string) error {
		q.Lookup.Kind = lookup.Glob
		for pattern := range strings.SplitSeq(strings.Join(args, ";"), ";") {
			if pattern = strings.TrimSpace(pattern); pattern == "" {
				continue
			}
			if err := lookup.CheckGlob(pattern); err != nil {
				return err
			}
			q.Lookup.Paths = append(q.Lookup.Paths, pattern)
		}
		if len(q.Lookup.Paths) == 0 {
			return errors.New("the pattern is empty")
		}
		return nil
	})
}

var lineRange = regexp.MustCompile(`^(.+):(\d{1,9})(-(\d{0,9}))?$`)

func readCommand() *cobra.Command {
	return query(&cobra.Command{
		Use:   "read FILE[:FROM-TO]",
		Short: "Print the block that reading a file would get",
		Long: `Say where the names used in FILE, or in those lines of it, are defined, and where a definition
that the range cuts off ends. Then say where the graph cannot be trusted in those lines.`,
		Example: "  augment read jobs/report.py\n  augment read jobs/report.py:1-40",
		Args:    cobra.ExactArgs(1),
	}, func(q *sidecar.Command, args []string) error {
		l := &q.Lookup
		l.Kind, l.Paths = lookup.Read, args
		info, err := os.Stat(l.Target())
		if m := lineRange.FindStringSubmatch(args[0]); err != nil && m != nil {
			l.Paths = m[1:2]
			l.From, _ = strconv.Atoi(m[2])
			if l.To, _ = strconv.Atoi(m[4]); m[3] == "" {
				l.To = l.From
			}
			if m[4] != "" && l.To < l.From {
				return fmt.Errorf("the range %d-%d ends before it starts", l.From, l.To)
			}
			info, err = os.Stat(l.Target())
		}
		if err == nil && info.IsDir() {
			return fmt.Errorf("%s is a directory; try: augment glob", l.Paths[0])
		}
		return err
	})
}

// query gives c the flags and wiring that all queries share. fill reads its arguments.
func query(c *cobra.Command, fill func(q *sidecar.Command, args []string) error) *cobra.Command {
	where, asJSON := directoryFlag(c), jsonFlag(c)
	limit := c.Flags().Int("limit", 0, "list at most `N` symbols (default 8, at most 12)")
	budget := c.Flags().Int("budget", 0, "print at most `BYTES` (default 1200 and any quoted source, at most 4096)")
	c.RunE = func(c *cobra.Command, args []string) error {
		self, dir, err := where()
		if err != nil {
			return err
		}
		settings := loadSettings(c)
		q := sidecar.Command{
			Verb: sidecar.Find, Lookup: lookup.Lookup{Dir: dir},
			Include: settings.Include, Exclude: settings.Exclude, Limit: settings.Limit, Budget: settings.Budget,
			QuoteBudget: settings.QuoteBudget, GapsOnly: !settings.Reads,
		}
		if c.Flags().Changed("limit") {
			q.Limit = min(*limit, config.MaxSymbols)
		}
		if c.Flags().Changed("budget") {
			q.Budget = min(*budget, config.MaxBudget)
			q.QuoteBudget = q.Budget
		}
		if !settings.Quotes {
			q.QuoteBudget = 0
		}
		if q.Limit < 1 || q.Budget < 1 {
			return errors.New("--limit and --budget must be at least 1")
		}
		if err := fill(&q, args); err != nil {
			return err
		}
		a, err := ask(c, self, q)
		switch {
		case err != nil:
			return err
		case *asJSON:
			return printJSON(c, a)
		case a.Total > 0 && a.Text == "" && q.Lookup.Kind != lookup.Read:
			c.PrintErrf("augment: not one of %d definitions fits in %d bytes\n", a.Total, q.Budget)
		case a.Total == 0 && a.Incomplete:
			c.PrintErrln("augment: no definition matches in the graphs that answered; augment status lists the others")
		case a.Total == 0 && q.Lookup.Kind != lookup.Read:
			c.PrintErrln("augment: no definition matches in the graph")
		}
		if a.Text != "" {
			fmt.Fprintln(c.OutOrStdout(), a.Text)
		}
		return nil
	}
	return c
}

// ask reads the files only when it must, since the graph finds a name faster.
func ask(c *cobra.Command, self string, q sidecar.Command) (sidecar.Answer, error) {
	report := progress(c)
	searched := q.Lookup.Kind == lookup.Glob || q.Lookup.Declares()
	if searched {
		q.Lookup.Result = filesearch.Run(c.Context(), q.Lookup)
	}
	a, err := sidecar.Query(c.Context(), self, q, report)
	if err != nil || a.Total > 0 || searched || q.Lookup.Kind != lookup.Grep {
		return a, err
	}
	if q.Lookup.Result = filesearch.Run(c.Context(), q.Lookup); q.Lookup.Result == nil {
		return a, nil
	}
	return sidecar.Query(c.Context(), self, q, report)
}
