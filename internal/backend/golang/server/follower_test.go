package server

import (
	"context"
	"errors"
	"os"
	"path/filepath"
	"runtime"
	"strings"
	"sync"
	"testing"
	"testing/synctest"
	"time"

	"graphside/internal/backend/golang/modules"
	"graphside/internal/testenv"
	"graphside/internal/testenv/fixture"
)

func TestMain(m *testing.M) { testenv.Main(m) }

const tiny = `
-- go.mod --
module shop
go 1.22
require example.com/dep v1.0.0
-- a.go --
package shop

func A() {}
`

// built returns the first graph of root.
func built(t *testing.T, root string) snapshot {
	t.Helper()
	k := newFollower(root, defaultLimits)
	k.refresh(t.Context())
	return must(t, k)
}

func must(t *testing.T, k *follower) snapshot {
	t.Helper()
	snap, err := k.current()
	if err != nil {
		t.Fatal(err)
	}
	return snap
}

// inBubble runs a follower on a fake clock. pass lets that much time go by.
func inBubble(t *testing.T, root string, limits limits, test func(t *testing.T, k *follower, pass func(time.Duration))) {
	t.Helper()
	toolchain, err := modules.FindToolchain(t.Context(), root)
	if err != nil {
		t.Fatal(err)
	}
	synctest.Test(t, func(t *testing.T) {
		k := newFollower(root, limits)
		k.toolchain = toolchain
		go k.run(t.Context())
		synctest.Wait()
		test(t, k, func(d time.Duration) {
			time.Sleep(d)
			synctest.Wait()
		})
	})
}

func has(snap snapshot, name string) bool { return len(named(snap.Graph, name)) == 1 }

func TestFollowsEdits(t *testing.T) {
	root := fixture.New(t, tiny)
	inBubble(t, root, defaultLimits, func(t *testing.T, k *follower, pass func(time.Duration)) {
		edit := func(name string) {
			fixture.Write(t, filepath.Join(root, "a.go"), "package shop\nfunc "+name+"() {}\n")
		}
		first := must(t, k)
		edit("Second")
		if pass(time.Hour); must(t, k).pending || must(t, k).generation != first.generation {
			t.Fatal("it looked for edits although nobody asked")
		}

		k.look()(t.Context())
		if old := must(t, k); !old.pending || !has(old, "A") || pathCoverage(old, "a.go")["freshness"] != "metadata_changed" {
			t.Fatal("the old graph does not serve, pending and with the file stale")
		}
		pass(quiet / 2)
		edit("ThirdOne")
		if pass(quiet); !has(must(t, k), "A") {
			t.Fatal("it rebuilt while the tree was changing")
		}
		pass(quiet / 2)
		if now := must(t, k); now.pending || !has(now, "ThirdOne") || now.generation == first.generation {
			t.Fatal("it did not rebuild once the tree was still")
		}

		// A rebuild is followed by a rest, however soon the next edit comes.
		if !k.nextRebuild.After(time.Now()) && runtime.GOOS != "windows" { // whose CPU clock is coarse
			t.Error("the rebuild earned no rest")
		}
		k.nextRebuild = time.Now().Add(time.Minute)
		edit("FourthEdit")
		k.look()
		if pass(time.Minute - time.Second); !must(t, k).pending {
			t.Fatal("it rebuilt during its rest")
		}
		if pass(2 * time.Second); !has(must(t, k), "FourthEdit") {
			t.Fatal("it did not rebuild after its rest")
		}
	})
}

func TestEndlessEditsStillRebuild(t *testing.T) {
	root := fixture.New(t, tiny)
	inBubble(t, root, defaultLimits, func(t *testing.T, k *follower, pass func(time.Duration)) {
		text := "package shop\nfunc B() {}\n"
		for start := time.Now(); !has(must(t, k), "B"); pass(quiet / 2) {
			if time.Since(start) > 2*patience {
				t.Fatal("no rebuild")
			}
			text += "\n"
			fixture.Write(t, filepath.Join(root, "b.go"), text)
			k.look()
		}
	})
}

func TestADownloadHealsTheGraph(t *testing.T) {
	root, cache := fixture.New(t, tiny+"-- b.go --\npackage shop\nimport _ \"example.com/dep\"\n"), t.TempDir()
	t.Setenv("GOMODCACHE", cache)
	inBubble(t, root, defaultLimits, func(t *testing.T, k *follower, pass func(time.Duration)) {
		if gaps := must(t, k).Gaps; len(gaps) != 1 || !strings.Contains(gaps[0].Detail, "could not import example.com/dep") {
			t.Fatalf("got the gaps %v", gaps)
		}
		fixture.Write(t, filepath.Join(cache, "example.com/dep@v1.0.0/dep.go"), "package dep\n")
		k.look()
		if pass(time.Minute); len(must(t, k).Gaps) != 0 {
			t.Errorf("the gaps %v remain", must(t, k).Gaps)
		}
	})
}

func TestGenerationIsADigestOfTheInputs(t *testing.T) {
	root := fixture.New(t, tiny)
	last := built(t, root).generation
	for _, step := range []struct {
		file, text string
		changes    bool
	}{
		{"README.md", "prose", false},
		{".git/index", "", false},
		{"b.go", "package shop", true},
		{".gitignore", "b.go", true},
		{"b.go", "package shop // ignored, but compiled", true},
		{"go.mod", "module renamed", true},
	} {
		fixture.Write(t, filepath.Join(root, step.file), step.text)
		next := built(t, root).generation
		if (next != last) != step.changes {
			t.Errorf("after writing %s the generation went from %s to %s", step.file, last, next)
		}
		last = next
	}
}

func wantFailure(t *testing.T, k *follower, status, cause, hint string) {
	t.Helper()
	var f *failure
	if _, err := k.current(); !errors.As(err, &f) || f.Status != status || !strings.Contains(f.Cause, cause) || !strings.Contains(f.Hint, hint) {
		t.Errorf("got %+v, want %s with %q and the hint %q", f, status, cause, hint)
	}
}

func TestRefusesWhatIsTooLarge(t *testing.T) {
	runtime.GC() // The live heap is zero until the first collection.
	for cause, lower := range map[string]func(*limits){
		"over 1 Go files":              func(l *limits) { l.Files = 1 },
		"MiB of Go source":             func(l *limits) { l.Bytes = 30 },
		"over 2 files and directories": func(l *limits) { l.Entries = 2 },
		"its dependencies take over":   func(l *limits) { l.heap = 1 },
	} {
		root, limits := fixture.New(t, tiny+"-- b.go --\npackage shop\n"), defaultLimits
		lower(&limits)
		inBubble(t, root, limits, func(t *testing.T, k *follower, pass func(time.Duration)) {
			wantFailure(t, k, "refused", cause, "CBM")
			if limits.heap == 1 {
				return
			}
			if err := os.Remove(filepath.Join(root, "b.go")); err != nil {
				t.Fatal(err)
			}
			k.look()
			pass(time.Minute)
			must(t, k)
		})
	}
}

func TestRefusesWithoutGo(t *testing.T) {
	t.Setenv("PATH", t.TempDir())
	k := newFollower(fixture.New(t, tiny), defaultLimits)
	wantFailure(t, k, "indexing", "looking for Go files", "")
	k.refresh(t.Context())
	wantFailure(t, k, "refused", "no usable go command", "put Go on PATH")
}

func TestAWaitingUserEndsTheRests(t *testing.T) {
	root := t.TempDir()
	write := func(name, text string) {
		if err := os.WriteFile(filepath.Join(root, name), []byte(text), 0o600); err != nil {
			t.Fatal(err)
		}
	}
	write("go.mod", "module m\n\ngo 1.22\n")
	write("a.go", "package m\n")
	k := newFollower(root, defaultLimits)
	k.refresh(t.Context())
	before := k.snap.generation
	k.nextLook, k.nextRebuild = time.Now().Add(time.Hour), time.Now().Add(time.Hour)
	write("b.go", "package m\n")

	ctx, cancel := context.WithTimeout(t.Context(), time.Minute)
	var running sync.WaitGroup
	running.Go(func() { k.run(ctx) })
	defer running.Wait()
	defer cancel()
	for ctx.Err() == nil {
		settled := k.lookNow(ctx)
		if snap, _ := k.current(); settled && !snap.pending {
			if snap.generation == before {
				t.Error("the new file was not seen")
			}
			return
		}
		time.Sleep(10 * time.Millisecond)
	}
	t.Error("it is still resting")
}
