package main

import (
	"encoding/json"
	"fmt"
	"os"
	"path/filepath"
	"time"

	"github.com/spf13/cobra"

	"graphside/internal/base/config"
	"graphside/internal/base/plain"
	"graphside/internal/graph/diagram"
	"graphside/internal/sidecar"
)

// directoryFlag adds -C. Its result gives this executable and the absolute directory.
func directoryFlag(c *cobra.Command) func() (self, dir string, err error) {
	flag := c.Flags().StringP("directory", "C", ".", "run as if in `DIR`")
	_ = c.MarkFlagDirname("directory")
	return func() (self, dir string, err error) {
		if dir, err = filepath.Abs(*flag); err != nil {
			return "", "", fmt.Errorf("the working directory is gone; name another with -C: %w", err)
		}
		if info, err := os.Stat(dir); err != nil {
			return "", "", err
		} else if !info.IsDir() {
			return "", "", fmt.Errorf("%s is not a directory", dir)
		}
		self, err = os.Executable()
		return self, dir, err
	}
}

func jsonFlag(c *cobra.Command) *bool { return c.Flags().Bool("json", false, "print JSON") }

func printJSON(c *cobra.Command, v any) error {
	out := json.NewEncoder(c.OutOrStdout())
	out.SetEscapeHTML(false)
	return out.Encode(v)
}

// progress reports a wait on standard error, once it has lasted a second: each change,
// at most once a second, and at least every ten.
func progress(c *cobra.Command) func(string) {
	began := time.Now()
	said, at := "", began
	return func(text string) {
		if since := time.Since(at); since > time.Second && text != said || since > 10*time.Second {
			said, at = text, time.Now()
			c.PrintErrf("augment: %s (%v)\n", plain.Cut(text, 200), time.Since(began).Round(time.Second))
		}
	}
}

// formatFlag adds --format. Its result gives a command that format, and a picture the room that it needs.
func formatFlag(c *cobra.Command) func(*sidecar.Command) error {
	// A picture of this size is still legible, and within what GitHub draws.
	const pictureBytes = 12_000
	flag := c.Flags().String("format", "text", "print text, or the source of a picture in the `FORMAT` mermaid or dot")
	return func(q *sidecar.Command) error {
		if *flag == "text" {
			return nil
		} else if q.Format = diagram.Format(*flag); !q.Format.IsKnown() {
			return fmt.Errorf("--format must be text, mermaid or dot, not %q", *flag)
		}
		if !c.Flags().Changed("budget") {
			q.Budget = max(q.Budget, pictureBytes)
		}
		return nil
	}
}

func loadSettings(c *cobra.Command) config.Config {
	settings, mistakes := config.Load()
	for _, mistake := range mistakes {
		c.PrintErrln("augment: ignoring", mistake)
	}
	return settings
}
