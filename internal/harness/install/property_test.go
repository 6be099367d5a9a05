package install

import (
	"bytes"
	"encoding/json"
	"flag"
	"fmt"
	"slices"
	"strings"
	"testing"

	"pgregory.net/rapid"

	"graphside/internal/harness/install/jsonc"
)

type reporter interface {
	Fatalf(string, ...any)
}

func claudeEntries(hook string) hookEntries {
	chosen, _ := choose([]string{"claude"})
	return hookEntries{chosen[0].installer.(hooks).files(site{})[0], hook, hookCommand(hook, "claude", inPOSIX)}
}

// edited applies one edit to text as a separate run would: from bytes and stored vacancies.
func edited(t reporter, text []byte, known jsonc.Vacancies, edit func(*jsonc.Doc, *fileRecord) error) *jsonc.Doc {
	d, err := jsonc.Parse(text, known)
	if err == nil {
		err = edit(d, nil)
	}
	if err != nil {
		t.Fatalf("editing %q: %v", text, err)
	}
	return d
}

func checkRoundTrip(t reporter, original []byte) {
	e := claudeEntries("/it's here/augment-hook")
	installed := edited(t, original, nil, e.add)
	if n := len(e.ours(installed)); n != len(e.events) {
		t.Fatalf("%d handlers of ours in %q", n, installed.Bytes())
	}
	if json.Valid(original) && !json.Valid(installed.Bytes()) {
		t.Fatalf("strict JSON %q became %q", original, installed.Bytes())
	}
	if again := edited(t, installed.Bytes(), installed.Vacancies, e.add); !bytes.Equal(again.Bytes(), installed.Bytes()) {
		t.Fatalf("a second install changed %q to %q", installed.Bytes(), again.Bytes())
	}
	moved := edited(t, installed.Bytes(), installed.Vacancies, claudeEntries("/moved/augment-hook").add)
	if restored := edited(t, moved.Bytes(), moved.Vacancies, e.remove); !bytes.Equal(restored.Bytes(), original) {
		t.Fatalf("%q came back as %q", original, restored.Bytes())
	}
}

// A jsonWriter writes JSON with arbitrary comments, white space and trailing commas.
type jsonWriter struct{ *rapid.T }

func (s jsonWriter) pick(choices ...string) string { return rapid.SampledFrom(choices).Draw(s.T, "") }

func (s jsonWriter) gap() string {
	return s.pick("", "", " ", "\n", "\n  ", "\r\n\t", "\n\n    ", " // größe, }\n", " // c \r\n  ", "/* // */", "\n  /* a\n b */ ")
}

func (s jsonWriter) container(open, end string, children []string) string {
	for i, child := range children {
		children[i] = s.gap() + child + s.gap()
	}
	text := open + strings.Join(children, ",")
	if len(children) > 0 {
		text += s.pick("", "", ",")
	}
	return text + s.gap() + end
}

func (s jsonWriter) member(name, value string) string {
	return fmt.Sprintf("%q:%s%s", name, s.gap(), value)
}

func (s jsonWriter) some(children ...string) []string {
	children = slices.DeleteFunc(children, func(string) bool { return rapid.IntRange(0, 2).Draw(s.T, "") == 0 })
	return rapid.Permutation(children).Draw(s.T, "")
}

// settings returns a file, in which each event may hold the given groups.
func (s jsonWriter) settings(groups ...string) []byte {
	event := func(name string) string {
		return s.member(name, s.container("[", "]", s.some(slices.Clone(groups)...)))
	}
	events := s.container("{", "}", s.some(event("PostToolUse"), event("SessionStart"), event("Stop")))
	root := s.container("{", "}", s.some(s.member("hooks", events), s.member("名前", `"// \"x\""`), s.member("env", "{}")))
	return []byte(s.pick("", "\ufeff") + s.gap() + s.pick(root, root, root, "") + s.gap() + s.pick("", "// end"))
}

func seeded(t *testing.T, property func(*rapid.T)) {
	if seed := flag.Lookup("rapid.seed"); seed.Value.String() == "0" {
		_ = seed.Value.Set("7")
	}
	rapid.Check(t, property)
}

func TestAnySettingsSurviveARoundTrip(t *testing.T) {
	seeded(t, func(t *rapid.T) {
		checkRoundTrip(t, jsonWriter{t}.settings(otherGroup, `{"hooks":[]}`))
	})
}

// The user may have moved our entries anywhere, and the record may be lost.
func TestRemovalKeepsEverythingElse(t *testing.T) {
	e := claudeEntries("/bin/augment-hook")
	ours := fmt.Sprintf(`{"type":"command","command":%q}`, e.command)
	seeded(t, func(t *rapid.T) {
		before := jsonWriter{t}.settings(otherGroup, `{"hooks":[`+ours+`]}`, `{"hooks":[`+ours+`,{"command":"lint"},`+ours+`]}`)
		after := edited(t, before, nil, e.remove)
		if len(e.ours(after)) > 0 {
			t.Fatalf("ours remain in %q", after.Bytes())
		}
		if got, want := len(e.handlers(after)), bytes.Count(before, []byte(`"lint"`)); got != want {
			t.Fatalf("%d of %d other hooks remain in %q", got, want, after.Bytes())
		}
		for _, kept := range []string{"名前", `"env"`, "// end"} {
			if bytes.Count(before, []byte(kept)) != bytes.Count(after.Bytes(), []byte(kept)) {
				t.Fatalf("%s is missing from %q", kept, after.Bytes())
			}
		}
	})
}

func FuzzSettingsEdits(f *testing.F) {
	for _, text := range savedForms {
		f.Add([]byte(text))
	}
	f.Add([]byte(`{"hooks":{"PostToolUse":[],"SessionStart":[1,]},}`))
	f.Fuzz(func(t *testing.T, text []byte) {
		d, err := jsonc.Parse(text, nil)
		e := claudeEntries("/bin/augment-hook")
		if err == nil && e.present(d, nil) {
			edited(t, text, nil, e.remove)
			return
		}
		if err == nil {
			err = e.add(d, nil)
		}
		if err == nil {
			checkRoundTrip(t, text)
		} else if !strings.HasPrefix(err.Error(), "line ") {
			t.Fatalf("the error for %q names no line: %v", text, err)
		}
	})
}
