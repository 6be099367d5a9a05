package install

import (
	"context"
	"errors"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"time"

	"github.com/BurntSushi/toml"
	"golang.org/x/mod/semver"

	"graphside/internal/base/paths"
	"graphside/internal/base/proc"
)

// gateSettings is what we read of the file that a harness.Gate names.
type gateSettings struct {
	Features map[string]any
	Hooks    struct {
		State map[string]struct {
			Hash    string `toml:"trusted_hash"`
			Enabled *bool
		}
	}
	Plugins map[string]pluginSetting
}

type pluginSetting struct{ Enabled *bool }

// readTOML leaves v as it is if there is no such file.
func readTOML(path string, v any) error {
	c, err := open(path)
	if err != nil {
		return err
	}
	err = toml.Unmarshal(c.before.data, v)
	if syntax, ok := errors.AsType[toml.ParseError](err); ok {
		// Its message may quote a value, which may be a secret.
		return fmt.Errorf("%s: line %d is not valid TOML", path, syntax.Position.Line)
	} else if err != nil {
		return fmt.Errorf("%s: %w", path, err)
	}
	return nil
}

// approvalKeys returns, for each handler that must be approved, its key under each name of its source.
// An approval is kept by position, and only the host can tell whether it still fits the command.
func (h hooks) approvalKeys(found []handler, sources ...string) (keys [][]string) {
	for _, c := range found {
		if h.Gate == nil || c.event != h.Gate.Event {
			continue
		}
		var spellings []string
		for _, source := range sources {
			spellings = append(spellings, strings.Join([]string{source, h.Gate.EventKey, c.group, c.index}, ":"))
		}
		keys = append(keys, spellings)
	}
	return keys
}

// closedGate says what the user has yet to do before the host runs our handlers.
func (h hooks) closedGate(approvals [][]string) (problem, fix string) {
	user, err := userSite(h.setup)
	if h.Gate == nil || err != nil {
		return "", ""
	}
	gate, path := h.Gate, filepath.Join(user.dir, h.Gate.File)
	var settings gateSettings
	if err := readTOML(path, &settings); err != nil {
		return err.Error(), "correct that file"
	}
	for _, name := range []string{gate.Feature, gate.OldFeature} {
		if settings.Features[name] == false {
			return "features." + name + " turns every hook off", "set it to true in " + tilde(path)
		}
	}
	version := h.version()
	olderThan := func(release string) bool { return version != "" && semver.Compare("v"+version, "v"+release) < 0 }
	if olderThan(gate.OnSince) && settings.Features[gate.OldFeature] != true {
		return fmt.Sprintf("%s %s runs no hook until its hooks feature is on", h.host, version),
			fmt.Sprintf("run `%s features enable %s`, or upgrade to %s or later", h.host, gate.OldFeature, gate.OnSince)
	}
	approved := func(key string) bool {
		state := settings.Hooks.State[key]
		return state.Hash != "" && (state.Enabled == nil || *state.Enabled)
	}
	for _, spellings := range approvals {
		if !olderThan(gate.ApprovalSince) && !slices.ContainsFunc(spellings, approved) {
			return gate.Problem, gate.Fix
		}
	}
	return "", ""
}

var versionNumber = regexp.MustCompile(`\b\d+\.\d+\.\d+\b`)

// version asks the host on PATH, and is empty if that does not tell. The host gets a settings
// directory of its own, since it writes there even for this.
func (h hooks) version() string {
	program := paths.OnPath(h.host)
	if program == "" {
		return ""
	}
	scratch, err := os.MkdirTemp("", "augment-")
	if err != nil {
		return ""
	}
	defer os.RemoveAll(scratch)
	ctx, cancel := context.WithTimeout(context.Background(), 3*time.Second)
	defer cancel()
	var out strings.Builder
	cmd := exec.CommandContext(ctx, program, "--version")
	cmd.Dir, cmd.Env = scratch, append(os.Environ(), h.setup.MovedBy[0].Name+"="+scratch)
	cmd.Stdout, cmd.WaitDelay = &out, time.Second
	group, err := proc.Start(cmd)
	if err != nil {
		return ""
	}
	defer group.Kill()
	// A build from source calls itself 0.0.0.
	if version := versionNumber.FindString; cmd.Wait() == nil && version(out.String()) != "0.0.0" {
		return version(out.String())
	}
	return ""
}
