// Package config reads the user's settings from the optional file and the environment.
// It is part of the hook, so it imports only light parts of the standard library.
package config

import (
	"errors"
	"os"
	"strconv"
	"strings"
	"time"

	"graphside/internal/base/paths"
)

// A Mode says what a hook does with its answer.
type Mode string

// The modes.
const (
	On     Mode = "on"
	Shadow Mode = "shadow" // compute and log, append nothing
	Off    Mode = "off"
)

// An Index says which repositories the sidecar keeps indexed with CBM.
type Index string

// The values of Index.
const (
	Never  Index = "never"
	Asked  Index = "asked"  // those that `augment index` named
	Always Index = "always" // also each that an agent works in
)

// The bounds on a block, whoever asks.
const (
	MaxSymbols = 12
	MaxBudget  = 4096
)

// Config holds the settings in force.
type Config struct {
	Mode     Mode
	Deadline time.Duration
	// Idle is how long the sidecar stays without a request.
	Idle time.Duration
	// Limit and Budget bound a block's symbols and bytes.
	Limit, Budget int
	// QuoteBudget bounds a block with quoted source. It is the Budget where the user has set that.
	QuoteBudget int
	// Reads is false when a read is to get only its gaps, and Quotes when no source is to be quoted.
	Reads, Quotes bool
	// Mirror is false when every answer is to come from the server itself.
	Mirror bool
	// Breaks is false when an agent is not to be told what its edits break.
	Breaks bool
	// Memory bounds the built-in backends together, in bytes.
	Memory int64
	Index  Index
	// Include and Exclude are globs for the files that a block may speak of.
	Include, Exclude []string
}

// Load returns the settings, and each mistake with its place. A mistake leaves that
// setting at its default, and the others in force.
func Load() (Config, []error) {
	c := Config{
		Mode: On, Deadline: 300 * time.Millisecond, Idle: 15 * time.Minute, Limit: 8, Budget: 1200, QuoteBudget: MaxBudget,
		Reads: true, Quotes: true, Mirror: true, Breaks: true, Memory: 2 * gigabyte, Index: Asked,
	}
	mistakes := c.readFile(paths.Config())
	for _, v := range [...][2]string{
		{"AUGMENT_MODE", "mode"}, {"AUGMENT_DEADLINE", "deadline"}, {"AUGMENT_IDLE", "idle"}, {"AUGMENT_MIRROR", "mirror"},
		{"AUGMENT_MEMORY", "memory"}, {"AUGMENT_INDEX", "index"},
	} {
		if value := strings.TrimSpace(os.Getenv(v[0])); value != "" {
			if err := c.set(v[1], value); err != nil {
				mistakes = append(mistakes, errors.New(v[0]+": "+err.Error()))
			}
		}
	}
	return c, mistakes
}

func (c *Config) set(key, value string) error {
	switch key {
	case "mode":
		mode := Mode(strings.ToLower(value))
		if mode != On && mode != Shadow && mode != Off {
			return wrong(value, "on, shadow or off")
		}
		c.Mode = mode
	case "index":
		index := Index(strings.ToLower(value))
		if index != Never && index != Asked && index != Always {
			return wrong(value, "never, asked or always")
		}
		c.Index = index
	case "mirror":
		return setSwitch(&c.Mirror, value)
	case "reads":
		return setSwitch(&c.Reads, value)
	case "quotes":
		return setSwitch(&c.Quotes, value)
	case "breaks":
		return setSwitch(&c.Breaks, value)
	case "deadline":
		return setDuration(&c.Deadline, value, time.Minute)
	case "idle":
		return setDuration(&c.Idle, value, 24*time.Hour)
	case "memory":
		return setMemory(&c.Memory, value)
	case "limit":
		return setNumber(&c.Limit, value, 1, MaxSymbols)
	case "budget":
		if err := setNumber(&c.Budget, value, 200, MaxBudget); err != nil {
			return err
		}
		c.QuoteBudget = c.Budget
	case "include":
		return addGlobs(&c.Include, value)
	case "exclude":
		return addGlobs(&c.Exclude, value)
	default:
		return wrong(key, "a setting: those are mode, deadline, budget, limit, include, exclude, reads, quotes, breaks, idle, index, memory and mirror")
	}
	return nil
}

func wrong(value, want string) error {
	return errors.New(strconv.Quote(value[:min(len(value), 80)]) + " is not " + want)
}

func setSwitch(field *bool, value string) error {
	on := strings.EqualFold(value, "on") || strings.EqualFold(value, "true")
	if !on && !strings.EqualFold(value, "off") && !strings.EqualFold(value, "false") {
		return wrong(value, "on or off")
	}
	*field = on
	return nil
}

func setDuration(field *time.Duration, value string, most time.Duration) error {
	d, err := time.ParseDuration(strings.ToLower(strings.ReplaceAll(value, " ", "")))
	if err != nil || d < time.Millisecond || d > most {
		return wrong(value, "a duration with a unit, such as 500ms, from 1ms to "+most.String())
	}
	*field = d
	return nil
}

const (
	megabyte = 1_000_000
	gigabyte = 1000 * megabyte
)

// setMemory takes MB and GB, with or without the B, and MiB and GiB.
func setMemory(field *int64, value string) error {
	text := strings.TrimSuffix(strings.ToLower(strings.ReplaceAll(value, " ", "")), "b")
	number := strings.TrimRight(text, "mgi")
	unit := map[string]float64{"m": megabyte, "g": gigabyte, "mi": 1 << 20, "gi": 1 << 30}[text[len(number):]]
	n, err := strconv.ParseFloat(number, 64)
	if inRange := n*unit >= 200*megabyte && n*unit <= 1000*gigabyte; err != nil || !inRange {
		return wrong(value, "an amount with a unit, such as 800MB or 4GB, from 200MB to 1000GB")
	}
	*field = int64(n * unit)
	return nil
}

func setNumber(field *int, value string, least, most int) error {
	n, err := strconv.Atoi(value)
	if err != nil || n < least || n > most {
		return wrong(value, "a whole number from "+strconv.Itoa(least)+" to "+strconv.Itoa(most))
	}
	*field = n
	return nil
}
