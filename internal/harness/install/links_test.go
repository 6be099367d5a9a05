package install

import (
	"os"
	"path/filepath"
	"testing"
)

func TestLinksAreWrittenThrough(t *testing.T) {
	for name, link := range map[string][2]string{
		"file":      {claudeFile, "../dotfiles/settings.json"},
		"directory": {".claude", "dotfiles"},
		"dangling":  {claudeFile, "../dotfiles/new/claude.json"},
	} {
		t.Run(name, func(t *testing.T) {
			m := newMachine(t)
			m.write("dotfiles/settings.json", "{}\n")
			m.link(link[0], link[1])
			defer m.unchanged()()
			m.install("claude")
			m.contains(m.read(claudeFile), "augment-hook")
			if target, _ := os.Readlink(m.path(link[0])); target != link[1] {
				t.Errorf("the link became %q", target)
			}
			m.uninstall("claude")
		})
	}
}

func TestAProjectsLinksReachNothingUnrelated(t *testing.T) {
	for name, tt := range map[string]struct{ host, link, target string }{
		"file outside":      {"claude", claudeFile, "../../editor/settings.json"},
		"directory outside": {"claude", ".claude", "../editor"},
		"new file outside":  {"claude", claudeDoc, "../../../../editor/SKILL.md"},
		"another file":      {"claude", claudeFile, "../package.json"},
		"into .git":         {"gemini", ".gemini", ".git"},
		"shim outside":      {"pi", ".pi/extensions/graphside", "../../../editor"},
	} {
		t.Run(name, func(t *testing.T) {
			m := newMachine(t)
			for _, file := range []string{"editor/settings.json", "repo/package.json", "repo/.git/HEAD"} {
				m.write(file, "{}\n")
			}
			m.link(filepath.Join("repo", tt.link), tt.target)
			m.Project = m.path("repo")
			defer m.unchanged()()
			m.refuses(tt.host, "symbolic link", "--follow-links")
			m.uninstall(tt.host)
			m.FollowLinks = true
			m.install(tt.host)
			m.uninstall(tt.host)
		})
	}
}

func TestALinkInsideAProjectIsFollowed(t *testing.T) {
	m := newMachine(t)
	m.write("repo/tools/settings.json", "{}")
	m.link("repo/.claude", "tools")
	m.Project = m.path("repo")
	m.install("claude")
	m.contains(m.read("repo/tools/settings.json"), "augment-hook")
}
