package main

import (
	"errors"
	"fmt"
	"math"
	"strings"

	"github.com/spf13/cobra"

	"graphside/internal/base/config"
	"graphside/internal/sidecar"
)

const howToName = `If several definitions have that name they are listed instead: pick one as
Owner.Name, package.Name, FILE:Name or FILE:LINE:Name.`

func callersCommand() *cobra.Command {
	const maxDepth = 10
	var depth int
	c := &cobra.Command{
		Use:   "callers NAME",
		Short: "List a definition's callers by hop, with every call site",
		Long: `List who calls NAME, and then the lines that hold the name where the graph could
not resolve it. For a type or a variable, list what uses or implements it.
` + howToName,
		Example: "  augment callers SaveOrder\n  augment callers Store.SaveOrder --depth 3 --format mermaid\n  augment callers store/store.go:validateOrder",
	}
	format := formatFlag(c)
	usesQuery(c, sidecar.Callers, func(q *sidecar.Command) error {
		if q.Depth = depth; depth < 1 || depth > maxDepth {
			return fmt.Errorf("--depth must be from 1 to %d", maxDepth)
		}
		return format(q)
	})
	c.Flags().IntVar(&depth, "depth", 1, "follow callers for `N` hops")
	return c
}

func refsCommand() *cobra.Command {
	c := &cobra.Command{
		Use:   "refs NAME",
		Short: "List every reference to a definition, by file",
		Long: `List the calls of NAME, its other uses, its implementations and overrides, its
imports, and then the lines that hold the name where the graph could not resolve it.
NAME may be a function, a type, a variable or, in a built-in graph, a field.
` + howToName,
		Example: "  augment refs Store\n  augment refs Order.Total --all\n  augment refs store/store.go:SaveOrder --json",
	}
	usesQuery(c, sidecar.Refs, func(*sidecar.Command) error { return nil })
	return c
}

// usesQuery makes c a query about one name. fill reads its own flags.
func usesQuery(c *cobra.Command, verb sidecar.Verb, fill func(*sidecar.Command) error) {
	all := c.Flags().Bool("all", false, "print the whole list, however long")
	c.Args = cobra.ExactArgs(1)
	query(c, func(q *sidecar.Command, args []string) error {
		if strings.Trim(args[0], ".:()* ") == "" {
			return errors.New("the name is empty")
		}
		if q.Verb, q.Name = verb, args[0]; !c.Flags().Changed("budget") {
			q.Budget = config.MaxBudget // this list was asked for, and is no aside
		}
		if *all {
			q.Budget = math.MaxInt32
		}
		if *all && !c.Flags().Changed("limit") {
			q.Limit = math.MaxInt32
		}
		return fill(q)
	})
	c.Flags().Lookup("budget").Usage = "print at most `BYTES` (default and at most 4096)"
	c.MarkFlagsMutuallyExclusive("all", "budget")
}
