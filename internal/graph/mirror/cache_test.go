package mirror

import (
	"bytes"
	"context"
	"encoding/binary"
	"errors"
	"hash/crc32"
	"io"
	"io/fs"
	"os"
	"path/filepath"
	"runtime"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/google/go-cmp/cmp"
	"github.com/google/go-cmp/cmp/cmpopts"

	"graphside/internal/graph"
	"graphside/internal/lookup"
	"graphside/internal/testenv/fixture"
)

// built returns the mirror of some facts, whose definitions have their IDs.
func built(ctx context.Context, p graph.Project, s graph.Summary, files ...graph.Facts) (*Mirror, error) {
	return Build(ctx, p, nil, func(to graph.Receiver) (graph.Summary, error) {
		for _, f := range files {
			if err := to.Add(f); err != nil {
				return s, err
			}
		}
		return s, nil
	})
}

func tiny(t testing.TB, name string) *Mirror {
	t.Helper()
	calls := []graph.Ref{{To: 2, Line: 1, Certainty: graph.Sure}, {To: 2, Line: 2, Certainty: graph.Sure}}
	m, err := built(t.Context(), graph.Project{Graph: "cbm", Name: name, Root: t.TempDir()},
		graph.Summary{Generation: "then", LeftOut: []graph.Gap{{File: "gen", Kind: graph.Excluded}}, Memo: []byte("note")},
		graph.Facts{Path: "a.go", Defs: []graph.Def{{ID: 1, Label: "Function", Name: "ab", Start: 1, End: 2}}, Refs: calls},
		graph.Facts{Path: "b.go", Defs: []graph.Def{{ID: 2, Label: "Method", Name: "Ba", Owner: "T", Start: 1, End: 1}}},
	)
	if err != nil {
		t.Fatal(err)
	}
	return m
}

func save(t *testing.T, c Cache, m *Mirror) string {
	t.Helper()
	if err := c.Save(m); err != nil {
		t.Fatal(err)
	}
	return c.path(m.Of)
}

func TestCacheKeepsAMirror(t *testing.T) {
	c, m := Cache{filepath.Join(t.TempDir(), "new")}, tiny(t, "shop")
	if _, err := c.Open(m.Of); !errors.Is(err, fs.ErrNotExist) || c.List() != nil {
		t.Errorf("before saving: %v, %v", err, c.List())
	}
	for _, name := range []string{save(t, c, m), c.Dir} {
		if info, err := os.Stat(name); err != nil || info.Mode().Perm()&0o077 != 0 && runtime.GOOS != "windows" {
			t.Errorf("%s is not private: %v, %v", name, info, err)
		}
	}
	if err := os.Chmod(c.Dir, 0o500); err != nil {
		t.Fatal(err)
	}
	got, err := c.Open(m.Of)
	listed := c.List()
	if err := errors.Join(err, os.Chmod(c.Dir, 0o700)); err != nil {
		t.Fatal(err)
	}
	if diff := cmp.Diff(m, got, cmp.AllowUnexported(Mirror{}, table{}, node{}, reference{}, text{}), cmpopts.IgnoreFields(Mirror{}, "byID", "uses"), cmpopts.EquateEmpty()); diff != "" || !slices.Equal(listed, []graph.Project{m.Of}) {
		t.Errorf("listed %v\n%s", listed, diff)
	}
	if c.Remove(m.Of); c.List() != nil {
		t.Error("it outlived Remove")
	}
}

func encoded(t testing.TB, m *Mirror) []byte {
	var b bytes.Buffer
	if err := m.encode(&b); err != nil {
		t.Fatal(err)
	}
	return b.Bytes()
}

func decoded(data []byte) (*Mirror, error) {
	return (&decoder{io.LimitedReader{R: bytes.NewReader(data), N: int64(len(data))}}).mirror()
}

func TestAnyDamageIsAnError(t *testing.T) {
	whole := encoded(t, tiny(t, "shop"))
	for i := range whole {
		flipped := slices.Clone(whole)
		flipped[i] ^= 0x10
		for _, data := range [][]byte{flipped, whole[:i], append(slices.Clone(whole), 0)} {
			if _, err := decoded(data); err == nil {
				t.Fatalf("damage at byte %d went unseen", i)
			}
		}
	}
}

func TestOpenNamesWhatIsWrong(t *testing.T) {
	c, m := Cache{t.TempDir()}, tiny(t, "shop")
	newer := encoded(t, m)
	binary.NativeEndian.PutUint32(newer[len(magic):], version+1)
	for want, data := range map[string][]byte{"version": newer, "damaged": nil, "another project": encoded(t, tiny(t, "other"))} {
		fixture.Write(t, c.path(m.Of), string(data))
		if _, err := c.Open(m.Of); err == nil || !strings.Contains(err.Error(), want) || c.List() != nil {
			t.Errorf("got %v and %v, want %q", err, c.List(), want)
		}
	}
}

func TestTrimDropsTheLongestUnused(t *testing.T) {
	c := Cache{t.TempDir()}
	age := func(name string, hours int) {
		then := time.Now().Add(-time.Duration(hours) * time.Hour)
		if err := os.Chtimes(name, then, then); err != nil {
			t.Fatal(err)
		}
	}
	used, idle, saved := tiny(t, "used"), tiny(t, "idle"), tiny(t, "last")
	for i, m := range []*Mirror{idle, used, saved} {
		age(save(t, c, m), i+1)
	}
	for _, name := range []string{"old" + draftSuffix, "new" + draftSuffix, "foreign"} {
		fixture.Write(t, filepath.Join(c.Dir, name), "")
	}
	age(filepath.Join(c.Dir, "old"+draftSuffix), 1)
	if _, err := c.Open(used.Of); err != nil {
		t.Fatal(err)
	}
	c.trim(filepath.Base(c.path(saved.Of)), int64(len(encoded(t, used))*5/2))
	left, _ := os.ReadDir(c.Dir)
	if got := c.List(); !slices.Equal(got, []graph.Project{used.Of, saved.Of}) || len(left) != 4 {
		t.Errorf("kept %v in %v", got, left)
	}
}

// FuzzDecode forges the checksums, so that any numbers reach the code that uses them.
func FuzzDecode(f *testing.F) {
	f.Add(encoded(f, tiny(f, "shop")))
	f.Fuzz(func(t *testing.T, data []byte) {
		data = slices.Clone(data)
		for rest := data[min(len(data), len(magic)+4):]; len(rest) >= 8; {
			body := rest[8:min(int64(len(rest)), 8+int64(binary.NativeEndian.Uint32(rest)))]
			binary.NativeEndian.PutUint32(rest[4:], crc32.Checksum(body, castagnoli))
			rest = rest[8+len(body):]
		}
		m, err := decoded(data)
		if err != nil {
			return
		}
		for _, filter := range []graph.Filter{
			{Terms: []lookup.Term{{Text: "a", Fold: true}, {Text: "ab", Start: true}, {Text: "a", End: true}}},
			{Scope: lookup.NewScope([]string{"*.go"}, nil)},
			{Names: []string{"ab"}, Lines: map[string][]int{"a.go": {1}}, Scope: lookup.NewScope([]string{"a*"}, nil)},
		} {
			filter.Limit = 5
			matches, err := m.Match(t.Context(), filter)
			if err != nil || len(matches.Top) > matches.Total {
				t.Fatal(matches, err)
			}
			for _, s := range matches.Top {
				if _, err := m.Callers(t.Context(), s, 3); err != nil {
					t.Fatal(err)
				}
			}
		}
		m.FactsOf(m.FilesIn(""))
	})
}
