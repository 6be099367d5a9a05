package harvest

import (
	"errors"
	"os"
	"reflect"
	"slices"
	"strings"
	"testing"

	"graphside/internal/backend/cbm/release/releasetest"
)

// This is the test that a hand edit of any output fails.
func TestCommittedOutputsMatchTheLock(t *testing.T) {
	drift, err := Verify("..")
	if err != nil {
		t.Fatal(err)
	}
	for _, d := range drift {
		t.Error(d)
	}
	if listed := must(openTree("..")).lock.Generated; len(listed) != len(knownPaths()) {
		t.Errorf("the lock lists %q, want %q", listed, knownPaths())
	}
}

func TestGitIgnoresCBMsWords(t *testing.T) {
	ignored := strings.Fields(get("..", ".gitignore"))
	for _, path := range knownPaths() {
		covered := slices.ContainsFunc(ignored, func(line string) bool { return strings.HasPrefix("/"+path, line) })
		if covered != gitIgnored(path) {
			t.Errorf("%s: ignored is %v in .gitignore and %v in the gate", path, covered, gitIgnored(path))
		}
	}
}

func wantDrift(t *testing.T, drift []Drift, path, want string) {
	t.Helper()
	if len(drift) != 1 || drift[0].Path != path || !strings.Contains(drift[0].String(), want) || !strings.HasPrefix(drift[0].Fix, command) {
		t.Fatalf("got %q, want drift in %s alone, with %q", drift, path, want)
	}
}

func wantClean(t *testing.T, root string, fresh *Outputs) {
	t.Helper()
	if drift := append(must(Verify(root)), must(fresh.Compare())...); len(drift) > 0 {
		t.Fatalf("unexpected drift: %q", drift)
	}
}

func TestEditOfEachOutputIsDrift(t *testing.T) {
	root := harvested(t)
	fresh := collect(t, root, "1.0.0")
	for _, path := range cbmPaths() {
		put(t, root, path, get(root, path)+"// by hand\n")
		wantDrift(t, must(Verify(root)), path, "does not match its SHA-256")
		wantDrift(t, must(fresh.Compare()), path, "\n-// by hand\n")
		must(fresh.Write())
		wantClean(t, root, fresh)
	}
}

func TestReinstatedAlwaysApplyIsDriftEvenWithItsDigest(t *testing.T) {
	const path = "rules/codebase-memory.md"
	root := harvested(t)
	text := strings.Replace(get(root, path), "---\n", "---\nalwaysApply: !!bool true\n", 1)
	put(t, root, path, text)
	wantDrift(t, must(Verify(root)), path, "alwaysApply")
	editLock(t, root, func(l *lock) { l.SHA256[path] = digest([]byte(text)) })
	wantDrift(t, must(Verify(root)), path, "alwaysApply")
}

func TestOnlyIgnoredOutputsMayBeAbsent(t *testing.T) {
	root := harvested(t)
	fresh := collect(t, root, "1.0.0")
	drop(t, root, pathsOf(cbmOutputs)...)
	wantClean(t, root, fresh)
	drop(t, root, constantsPath)
	wantDrift(t, must(Verify(root)), constantsPath, "missing")
	wantDrift(t, must(fresh.Compare()), constantsPath, "missing")
}

func TestCRLFCheckoutIsNotDrift(t *testing.T) {
	root := harvested(t)
	for _, path := range append(cbmPaths(), lockPath) {
		put(t, root, path, strings.ReplaceAll(get(root, path), "\n", "\r\n"))
	}
	put(t, root, lockPath, bom+get(root, lockPath))
	wantClean(t, root, collect(t, root, "1.0.0"))
}

func TestUpstreamChangeIsDrift(t *testing.T) {
	root := harvested(t)
	drop(t, root, pathsOf(cbmOutputs)...)
	compare := func(version, overrides string) []Drift {
		return must(must(Collect(t.Context(), root, releasetest.NewCBM(t, version, overrides).Path)).Compare())
	}
	// Only the lock can show a change in a file that is not checked out.
	wantDrift(t, compare("1.0.0", "after() { echo More. >>.augment/agents/codebase-memory.md; }"), lockPath, `+    "agents/codebase-memory.md": `)
	wantDrift(t, compare("1.0.0", "argument=name_regex")[1:], constantsPath, `+	SearchGraphNameRegex = "name_regex"`)
	wantDrift(t, compare("2.0.0", "")[:1], lockPath, `locks CBM "1.0.0", but the binary is 2.0.0`)
}

func TestEditedLockIsDrift(t *testing.T) {
	for want, change := range map[string]func(*lock){
		"cbmVersion is not":  func(l *lock) { l.CBMVersion = "1.0.1" },
		"reportedVersion":    func(l *lock) { l.ReportedVersion += "1" },
		"sourceClients":      func(l *lock) { l.SourceClients = nil },
		"not list agents/co": func(l *lock) { delete(l.SHA256, l.Generated[0]); l.Generated = l.Generated[1:] },
	} {
		root := harvested(t)
		editLock(t, root, change)
		wantDrift(t, must(Verify(root)), lockPath, want)
	}
}

func TestDamagedLockStopsEverything(t *testing.T) {
	root := harvested(t)
	fresh := collect(t, root, "2.0.0")
	good := get(root, lockPath)
	listing := func(path string) string { return strings.ReplaceAll(good, "agents/codebase-memory.md", path) }
	for damaged, want := range map[string]string{
		"":                 "empty",
		good[:len(good)/2]: "cut short",
		good + "{}":        "text follows",
		"null":             "no format version",
		`{"version":1}`:    "lists no files",
		strings.Replace(good, "\n", "\n<<<<<<< HEAD\n", 1):       "line 2",
		strings.Replace(good, `"version": 1`, `"version": 2`, 1): "format 2",
		strings.Replace(good, "sha256", "sha512", 1):             "unknown field",
		strings.Replace(good, `.md": "`, `.md": "x`, 1):          "no valid SHA-256",
		listing("../outside.md"):                                 "not a file in",
		listing("rules/../../outside.md"):                        "not a file in",
		listing("/outside.md"):                                   "not a file in",
		listing(".omp/config.yml"):                               "not a file in",
		listing("skills/.omp/x"):                                 "not a file in",
		listing("go.mod"):                                        "not a file in",
	} {
		put(t, root, lockPath, damaged)
		before := snapshot(t, root)
		_, verifyErr := Verify(root)
		_, compareErr := fresh.Compare()
		_, writeErr := fresh.Write()
		for _, err := range []error{verifyErr, compareErr, writeErr} {
			wantError(t, err, want)
			if !errors.Is(err, ErrLock) {
				t.Errorf("%v is not ErrLock", err)
			}
		}
		wantTree(t, root, before)
	}
	drop(t, root, lockPath)
	_, err := Verify(root)
	wantError(t, err, "there is none")
}

// A lock that is accepted names only local, visible paths, and survives being written again.
func FuzzLock(f *testing.F) {
	f.Add(lock{Version: 1, Generated: []string{"rules/a.md"}, SHA256: map[string]string{"rules/a.md": digest(nil)}}.encode())
	f.Add(must(os.ReadFile("../" + lockPath)))
	f.Fuzz(func(t *testing.T, data []byte) {
		l, err := parseLock(data)
		if err != nil {
			return
		}
		for path := range l.SHA256 {
			if strings.Contains("/"+path, "/.") || strings.ContainsAny(path, `\:`) || strings.HasPrefix(path, "/") {
				t.Fatalf("accepted the path %q", path)
			}
		}
		if again, err := parseLock(l.encode()); err != nil || !reflect.DeepEqual(l, again) {
			t.Fatalf("%+v came back as %+v (%v)", l, again, err)
		}
	})
}
