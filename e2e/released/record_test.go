//go:build unix

package released

import (
	"bytes"
	"encoding/json"
	"flag"
	"path/filepath"
	"testing"

	"graphside/internal/backend/cbm/release/releasetest"
)

var release = flag.String("record", "", "rewrite testdata/recorded by running the released programs in `DIR`")

// What the release left behind.
const (
	storedFile   = "testdata/recorded/stored.txtar"
	mirrorFile   = "testdata/recorded/shop.mirror"
	statusFile   = "testdata/recorded/status.json"
	commandsFile = "testdata/recorded/commands.txt"
	fieldsFile   = "testdata/recorded/fields.txt"
)

// The versions of the stand-in for CBM: the release installed the first and pinned the second.
const firstCBM, pinnedCBM = "1.0.0", "1.1.0"

// TestRecord uses a release as a user would, and keeps what it stored and printed. With the
// release's augment, augment-hook and harvest in DIR:
//
//	go test ./e2e/released -run TestRecord -record DIR
func TestRecord(t *testing.T) {
	if *release == "" {
		t.Skip("needs -record DIR")
	}
	m := releasedMachine(t)
	m.Set("AUGMENT_GRAPH", "")
	m.publishCBM(firstCBM, pinnedCBM)
	m.augment("cbm", "install", firstCBM)
	m.augment("cbm", "pin", pinnedCBM)
	m.augment(append([]string{"install"}, hosts...)...)
	m.write(m.path("guidance/README.md"), nil, 0o644)
	m.output(m.command("harvest", "--root", m.path("guidance"), "--graph", m.path(managedCBM)))

	// The stand-in has no graph. The second event is a repeat, so the log has silences too.
	m.Set("AUGMENT_GRAPH", "builtin")
	m.augment("warm")
	for _, host := range hosts {
		m.contains([]byte(m.search(host)), "store/store.go")
		m.search(host)
	}
	m.augment("stop")
	m.save(storedFile, "What the release stored. TestRecord writes this file.", m.snapshot("home/.claude", "home/.codex",
		"home/.gemini", "home/.pi", "home/.omp", "home/.config/opencode", "home/.local", "guidance", "state/log.ndjson"))
	m.saveMirror()

	seen := m.status()
	data, err := json.MarshalIndent(map[string]any{"Hosts": seen.Hosts, "Counters": seen.Counters}, "", "\t")
	m.must(err)
	m.write(statusFile, []byte(m.withPlaceholders(string(data))+"\n"), 0o644)

	m.saveLines(commandsFile, m.commandLines())
	m.saveLines(fieldsFile, releasedMachine(t).fields())
}

func releasedMachine(t *testing.T) *machine {
	m := newMachine(t)
	bin, err := filepath.Abs(*release)
	m.must(err)
	m.bin = bin
	m.Set("PATH", bin+string(filepath.ListSeparator)+m.Get("PATH"))
	t.Cleanup(func() { m.augment("stop") })
	return m
}

// publishCBM serves a stand-in for each version of CBM on loopback. The last is the newest.
func (m *machine) publishCBM(versions ...string) *releasetest.Server {
	server := releasetest.Serve(m.t)
	for _, version := range versions {
		// The receipt holds the script's digest, so the script must name no scratch directory.
		cbm := releasetest.NewCBM(m.t, version, "")
		server.Publish(version, bytes.ReplaceAll(cbm.Script, []byte(cbm.Path+".calls"), []byte("/dev/null")), releasetest.Sound)
	}
	m.Set("AUGMENT_RELEASES_URL", server.URL)
	return server
}
