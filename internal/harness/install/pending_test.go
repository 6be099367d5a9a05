package install

import (
	"crypto/rand"
	"path/filepath"
	"strings"
	"testing"
)

const secretSettings = `{"env": {"TOKEN": "s3cret"}, "hooks": {}}`

// installUntilKilled does what an install does, and stops with its change number n staged. It
// reports whether there were that many.
func (m *machine) installUntilKilled(name string, n int) bool {
	j, err := newJob([]string{name}, m.Options)
	m.must(err)
	j.binaries, err = locateBinaries()
	m.must(err)
	at, err := j.hosts[0].site(j.Project)
	m.must(err)
	items, err := j.hosts[0].installer.items(j, at)
	m.must(err)
	held, err := acquire(m.Context())
	m.must(err)
	defer func() { m.must(held.file.Unlock()) }() // as the kernel does
	rec, err := loadRecord()
	m.must(err)
	p := &plan{record: rec}
	for _, it := range items {
		m.must(it.install(p))
	}
	m.must(held.announce(p))
	for i, c := range p.changes {
		if i == n {
			m.write(filepath.Join(filepath.Dir(c.path), stagedPrefix+rand.Text()), string(c.after.data))
			return true
		}
		m.must(p.put(c.path, c.before, c.after))
	}
	return false
}

func TestTheNextRunSweepsUpAfterAKill(t *testing.T) {
	for _, host := range []string{"claude", "copilot", "pi"} {
		for n, more := 0, true; more; n++ {
			m := newMachine(t)
			m.write(claudeFile, secretSettings)
			restored := m.unchanged()
			more = m.installUntilKilled(host, n)
			m.install("codex")
			for name, content := range m.snapshot() {
				if strings.Contains(name, stagedPrefix) || strings.Contains(content, "s3cret") && name != claudeFile {
					t.Errorf("%s, killed at change %d, left %s", host, n, name)
				}
			}
			m.uninstall()
			restored()
		}
	}
}

func TestWhatTheFirstReleaseStagedIsSweptToo(t *testing.T) {
	m := newMachine(t)
	m.write(claudeFile, secretSettings)
	m.write(".claude/.augment-notes", "the user's own")
	m.install("claude")
	defer m.unchanged()()
	m.write(".claude/"+stagedPrefix+rand.Text(), secretSettings)
	m.install("claude")
}

func TestAPendingFileOfANewerFormatIsLeftAlone(t *testing.T) {
	m := newMachine(t)
	m.write(".local/share/graphside/"+pendingFile, `{"version": 2}`)
	m.refuses("claude", pendingFile, "newer augment")
}
