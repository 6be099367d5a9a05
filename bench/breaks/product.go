package main

import (
	"context"
	"os"
	"path/filepath"

	"graphside/bench/internal/machine"
)

// product returns the machine on which the programs under test run. It is made at the first call.
func (b *bench) product(ctx context.Context) (m *machine.Machine, err error) {
	if b.tested != nil {
		return b.tested, nil
	}
	if m, err = machine.Fresh(ctx); err != nil {
		return nil, err
	}
	b.tested, m.CBM = m, ""
	config := filepath.Join(m.Path("HOME"), "config")
	m.Env = append(m.Env, "AUGMENT_GRAPH=builtin", "XDG_CONFIG_HOME="+config)
	if err := os.MkdirAll(filepath.Join(config, "graphside"), 0o700); err != nil {
		return nil, err
	}
	if err := os.WriteFile(filepath.Join(config, "graphside", "config"), []byte("budget = 4096\n"), 0o600); err != nil {
		return nil, err
	}
	return m, m.Provide(ctx, *binaries)
}
