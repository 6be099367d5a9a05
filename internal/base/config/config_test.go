package config

import (
	"os"
	"path/filepath"
	"strings"
	"testing"
	"time"
	"unicode/utf16"

	"github.com/google/go-cmp/cmp"

	"graphside/internal/base/paths"
)

const sample = "# mine\nversion = 1\ndeadline = 500ms # slow disk\nbudget = 800\nbreaks = off\nquotes = off\nindex = always\ninclude = src/**, *.{go,ts}\nexclude = vendor\nexclude = größe\n"

func load(t *testing.T, content string) (Config, []error) {
	t.Setenv("XDG_CONFIG_HOME", t.TempDir())
	t.Setenv("APPDATA", t.TempDir())
	if err := os.MkdirAll(filepath.Dir(paths.Config()), 0o700); err != nil {
		t.Fatal(err)
	}
	if err := os.WriteFile(paths.Config(), []byte(content), 0o600); err != nil {
		t.Fatal(err)
	}
	return Load()
}

func TestReadsFilesAsPeopleSaveThem(t *testing.T) {
	want := Config{
		Mode: On, Deadline: 500 * time.Millisecond, Idle: 15 * time.Minute, Limit: 8, Budget: 800, QuoteBudget: 800,
		Reads: true, Mirror: true, Memory: 2_000_000_000, Index: Always,
		Include: []string{"src/**", "*.{go,ts}"}, Exclude: []string{"vendor", "größe"},
	}
	var little, big []byte
	for _, unit := range utf16.Encode([]rune("\ufeff" + sample)) {
		little, big = append(little, byte(unit), byte(unit>>8)), append(big, byte(unit>>8), byte(unit))
	}
	for name, content := range map[string]string{
		"clean": sample, "bom and crlf": "\ufeff" + strings.ReplaceAll(sample, "\n", "\r\n"), "utf-16le": string(little), "utf-16be": string(big),
		"other habits": "Deadline:\t\"500 MS\"\n\n  BUDGET=800\nBreaks: FALSE\nQUOTES=false\nIndex: Always\ninclude = [\"src/**\", \"*.{go,ts}\",]\nexclude = 'vendor', größe",
	} {
		got, mistakes := load(t, content)
		if diff := cmp.Diff(want, got); diff != "" || mistakes != nil {
			t.Errorf("%s: %v\n%s", name, mistakes, diff)
		}
	}
}

func TestMistakeIsNamedWithItsLineAndCostsOnlyItself(t *testing.T) {
	for line, want := range map[string]string{
		"deadline = 300": "with a unit", "budgte = 900": `"budgte" is not a setting`, "budget = 9000": "to 4096", "just words": "key = value",
		"include = src/[": "valid glob", "exclude = *.{go": "valid glob", "mode = loud": "on, shadow or off", "version = 2": "which is 1",
		"memory = 800": "with a unit", "memory = 1MB": "from 200MB", "memory = NaN GB": "with a unit", "index = on": "never, asked or always",
	} {
		got, mistakes := load(t, "limit = 3\n"+line)
		if len(mistakes) != 1 || !strings.Contains(mistakes[0].Error(), "config:2: ") || !strings.Contains(mistakes[0].Error(), want) {
			t.Errorf("%s: got %v, want line 2 and %q", line, mistakes, want)
		}
		if got.Limit != 3 || got.Deadline != 300*time.Millisecond || got.Budget != 1200 || got.Index != Asked {
			t.Errorf("%s: got %+v", line, got)
		}
	}
}

func TestMemoryInItsUsualSpellings(t *testing.T) {
	for value, want := range map[string]int64{"800MB": 800_000_000, "800m": 800_000_000, "1.5 gb": 1_500_000_000, "512MiB": 512 << 20, "4Gi": 4 << 30} {
		if got, mistakes := load(t, "memory = "+value); got.Memory != want || mistakes != nil {
			t.Errorf("%s: got %d, %v", value, got.Memory, mistakes)
		}
	}
}

func TestEnvironmentWins(t *testing.T) {
	t.Setenv("AUGMENT_DEADLINE", "2s")
	t.Setenv("AUGMENT_MODE", "nope")
	t.Setenv("AUGMENT_INDEX", "never")
	got, mistakes := load(t, sample)
	if got.Deadline != 2*time.Second || got.Mode != On || got.Index != Never || len(mistakes) != 1 || !strings.HasPrefix(mistakes[0].Error(), "AUGMENT_MODE") {
		t.Errorf("got %+v, %v", got, mistakes)
	}
}

func FuzzFile(f *testing.F) {
	f.Add([]byte(sample))
	f.Add([]byte("\xff\xfeb\x00=\x00"))
	f.Fuzz(func(t *testing.T, data []byte) {
		c := Config{Deadline: time.Second, Budget: 1200}
		c.parse("f", data)
		if c.Deadline <= 0 || c.Budget > MaxBudget || c.Limit > MaxSymbols {
			t.Errorf("out of bounds: %+v", c)
		}
	})
}
