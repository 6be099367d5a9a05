package harvest

import (
	"errors"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strconv"
	"testing"

	"graphside/internal/backend/cbm/release/releasetest"
)

func TestWriteIsReproducible(t *testing.T) {
	root := harvested(t)
	wantTree(t, root, snapshot(t, harvested(t)))
	if changes := must(collect(t, root, "1.0.0").Write()); len(changes) > 0 {
		t.Errorf("a second run changed %v", changes)
	}
}

// list adds a file to root and its lock, as an earlier harvest with more outputs would have.
func list(t *testing.T, root, path, text string) {
	put(t, root, path, text)
	editLock(t, root, func(l *lock) { l.Generated, l.SHA256[path] = append(l.Generated, path), digest([]byte(text)) })
}

func TestWriteRemovesOnlyWhatItWrote(t *testing.T) {
	root := harvested(t)
	for _, path := range []string{".omp/rules/mine.md", "rules/mine.md", "rules/edited.md", "skills/codebase-memory/notes.md"} {
		put(t, root, path, "mine")
	}
	want := snapshot(t, root)
	list(t, root, "skills/old/SKILL.md", "old")
	list(t, root, "rules/edited.md", "old")
	put(t, root, "rules/edited.md", "mine")
	changes := must(collect(t, root, "1.0.0").Write())
	if !slices.Equal(changes, []Change{{"skills/old/SKILL.md", true}, {lockPath, false}}) {
		t.Errorf("changes: %v", changes)
	}
	wantTree(t, root, want)
}

func TestWriteKeepsAnUnlistedFileInItsWay(t *testing.T) {
	root := t.TempDir()
	put(t, root, "rules/codebase-memory.md", "mine")
	before := snapshot(t, root)
	_, err := collect(t, root, "1.0.0").Write()
	wantError(t, err, "may be yours")
	wantTree(t, root, before)
}

func TestWriteFollowsNoLink(t *testing.T) {
	for link, target := range map[string]string{"rules": ".omp", "generated": "..", lockPath: ".omp/x", workDir: ".omp"} {
		parent := t.TempDir()
		root := filepath.Join(parent, "root")
		put(t, root, ".omp/stage/mine", "mine")
		fresh := collect(t, root, "1.0.0")
		if err := os.Symlink(target, filepath.Join(root, link)); err != nil {
			t.Fatal(err)
		}
		before := snapshot(t, parent)
		_, err := fresh.Write()
		wantError(t, err, link+" is a link")
		wantTree(t, parent, before)
	}
}

// upgradeEdits is how many edits take upgradable's root to CBM 2.0.0.
const upgradeEdits = 5

// upgradable returns a root whose next write creates, replaces and removes files.
func upgradable(t *testing.T) string {
	root := harvested(t)
	list(t, root, "skills/old/SKILL.md", "old")
	drop(t, root, "agents/codebase-memory.md")
	return root
}

func TestFailedWriteChangesNothing(t *testing.T) {
	root := upgradable(t)
	before, fresh := snapshot(t, root), collect(t, root, "2.0.0")
	defer func(old func(int) error) { beforeEdit = old }(beforeEdit)
	for n := range upgradeEdits {
		beforeEdit = func(i int) error { return map[int]error{n: errors.New("disk full")}[i] }
		_, err := fresh.Write()
		wantError(t, err, "disk full; nothing was changed")
		wantTree(t, root, before)
	}
}

func TestKillInMidWrite(t *testing.T) {
	if root := os.Getenv("HARVEST_TEST_ROOT"); root != "" {
		beforeEdit = func(i int) error {
			if strconv.Itoa(i) == os.Getenv("HARVEST_TEST_EDIT") {
				_ = must(os.FindProcess(os.Getpid())).Kill()
				select {}
			}
			return nil
		}
		must(must(Collect(t.Context(), root, os.Getenv("HARVEST_TEST_CBM"))).Write())
		return
	}
	root, fake := upgradable(t), releasetest.NewCBM(t, "2.0.0", "")
	before := snapshot(t, root)
	kill := func(n int) {
		child := exec.Command(must(os.Executable()), "-test.run=^TestKillInMidWrite$")
		child.Env = append(os.Environ(), "HARVEST_TEST_ROOT="+root, "HARVEST_TEST_CBM="+fake.Path, fmt.Sprint("HARVEST_TEST_EDIT=", n))
		wantError(t, child.Run(), "killed")
		_, err := Verify(root)
		wantError(t, err, "interrupted")
	}
	for n := range upgradeEdits {
		kill(n)
		dir := must(os.OpenRoot(root))
		must(begin(dir)).end()
		dir.Close()
		wantTree(t, root, before)
	}
	kill(upgradeEdits - 1)
	fresh := collect(t, root, "2.0.0")
	if changes := must(fresh.Write()); len(changes) != upgradeEdits {
		t.Errorf("changes: %v", changes)
	}
	wantClean(t, root, fresh)
}

func TestOneWriterAtATime(t *testing.T) {
	root := harvested(t)
	dir := must(os.OpenRoot(root))
	defer dir.Close()
	defer must(begin(dir)).end()
	_, err := collect(t, root, "2.0.0").Write()
	wantError(t, err, "another harvest")
}
