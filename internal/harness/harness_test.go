package harness

import (
	"encoding/json"
	"os"
	"path/filepath"
	"strconv"
	"strings"
	"testing"

	"graphside/internal/harness/shell"
	"graphside/internal/harness/shell/hits"
	"graphside/internal/harness/shell/lookuptest"
	"graphside/internal/harness/shell/scope"
	"graphside/internal/lookup"
)

type fixture struct{ payload, want string }

func fixtures(t testing.TB, name string) (all []fixture) {
	data, err := os.ReadFile(filepath.Join("testdata", name+".txt"))
	if err != nil {
		t.Fatal(err)
	}
	for line := range hits.Lines(string(data)) {
		if strings.HasPrefix(line, "{") {
			all = append(all, fixture{payload: line})
		} else if want, ok := strings.CutPrefix(line, "= "); ok {
			all[len(all)-1].want += want + "\n"
		}
	}
	return all
}

func describe(ev Event) string {
	kind := [...]string{Other: "other", Start: "start", Reset: "reset", Tool: "tool"}[ev.Kind]
	head := strings.TrimSpace(kind + " " + ev.Session + " " + ev.Agent)
	head = strings.TrimSpace(head + "\n" + lookuptest.Files("edited ", ev.Edited))
	return strings.TrimSpace(head+"\n"+lookuptest.All(ev.Lookups)) + "\n"
}

func TestPayloads(t *testing.T) {
	for _, name := range Names() {
		for _, f := range fixtures(t, name) {
			ev, err := Parse(name, []byte(f.payload))
			if got := describe(ev); err != nil || got != f.want {
				t.Errorf("%s: %s\nerror: %v\n got: %swant: %s", name, f.payload, err, got, f.want)
			}
		}
	}
}

// TestRecorded reads what the real harnesses sent.
func TestRecorded(t *testing.T) {
	for name, want := range map[string]int{"omp": 34, "pi": 6, "claude": 12, "codex": 3, "gemini": 7, "opencode": 5} {
		data, err := os.ReadFile(filepath.Join("..", "..", "..", "shared", "recorded", "hosts", name+".jsonl"))
		if err != nil {
			t.Skip("the recorded payloads are not beside this checkout")
		}
		got := 0
		for line := range hits.Lines(string(data)) {
			if name == "opencode" {
				line = `{"directory":"/repo",` + line[1:] // the plugin adds it
			}
			ev, err := Parse(name, []byte(line))
			if err != nil {
				t.Errorf("%s: %v", name, err)
			}
			got += len(ev.Lookups)
			for _, l := range ev.Lookups {
				if l.Result == nil && l.Kind != lookup.Glob {
					t.Errorf("%s: no result for %s", name, lookuptest.Describe(l))
				}
			}
		}
		if got != want {
			t.Errorf("%s: got %d lookups, want %d", name, got, want)
		}
	}
}

func TestBadPayloads(t *testing.T) {
	for _, c := range []struct{ name, payload, want string }{
		{"cursor", `{}`, `unknown host "cursor": use one of omp, pi,`},
		{"claude", ``, "EOF"},
		{"claude", `{"hook_event_name":"SessionStart"`, "EOF"},
		{"claude", `{"hook_event_name":"SessionStart","cwd":"repo"}`, "no absolute working directory"},
		{"codex", `{"hook_event_name":"PostToolUse","cwd":"/r","tool_name":"Bash","tool_input":{"command":["secret"]}}`, `"/command" has the wrong type`},
		{"pi", `{"x":` + strings.Repeat("[", 1<<20), "depth"},
	} {
		ev, err := Parse(c.name, []byte(c.payload))
		if err == nil || !strings.Contains(err.Error(), c.want) || strings.Contains(err.Error(), "secret") || ev.Kind != Other {
			t.Errorf("%s %.60s: got %v and %.200v, want an error with %q", c.name, c.payload, ev, err, c.want)
		}
	}
}

func TestOutputThatIsNoUnicode(t *testing.T) {
	ev, err := Parse("claude", claudeShell("rg Save", `a.go:Save \ud83d `+"\xff"))
	if err != nil || len(ev.Lookups) != 1 || len(ev.Lookups[0].Result.Hits) != 1 {
		t.Errorf("got %+v, %v", ev, err)
	}
}

func TestEditedFilesAreBounded(t *testing.T) {
	command := "rm"
	for i := range MaxEdited + 1 {
		command += " " + strconv.Itoa(i)
	}
	if ev, err := Parse("claude", claudeShell(command, "")); err != nil || len(ev.Edited) != MaxEdited {
		t.Errorf("got %d files and %v, want %d", len(ev.Edited), err, MaxEdited)
	}
}

func TestReply(t *testing.T) {
	const context = `"hookSpecificOutput":{"hookEventName":"PostToolUse","additionalContext":"a\n\"b\""}`
	for _, c := range []struct {
		name               string
		kind               Kind
		text, notice, want string
	}{
		{"omp", Tool, "a", "n", `{"text":"a","notice":"n"}`},
		{"pi", Tool, "a", "", `{"text":"a"}`},
		{"opencode", Start, "", "n", `{"notice":"n"}`},
		{"claude", Tool, "a\n\"b\"", "n", `{"systemMessage":"n",` + context + `}`},
		{"claude", Start, "", "n", `{"systemMessage":"n"}`},
		{"claude", Start, "a", "", `{"hookSpecificOutput":{"hookEventName":"SessionStart","additionalContext":"a"}}`},
		{"codex", Tool, "a\n\"b\"", "", `{` + context + `}`},
		{"gemini", Tool, "a", "", `{"hookSpecificOutput":{"hookEventName":"AfterTool","additionalContext":"a"}}`},
		{"claude", Tool, "", "", ""},
		{"claude", Reset, "a", "", ""},
		{"claude", Other, "a", "n", ""},
		{"cursor", Tool, "a", "n", ""},
	} {
		got := Reply(c.name, Event{Kind: c.kind}, c.text, c.notice)
		if strings.TrimSuffix(string(got), "\n") != c.want || (got == nil) != (c.want == "") {
			t.Errorf("%s: got %q, want %q", c.name, got, c.want)
		}
	}
	for _, name := range Names() {
		if Reply(name, Event{Kind: Tool}, "", "n") == nil {
			t.Errorf("%s: a notice alone gets no reply", name)
		}
	}
}

func FuzzEvent(f *testing.F) {
	names := Names()
	for i, name := range names {
		for _, fix := range fixtures(f, name) {
			f.Add(uint8(i), []byte(fix.payload))
		}
	}
	f.Fuzz(func(t *testing.T, i uint8, payload []byte) {
		name := names[int(i)%len(names)]
		ev, _ := Parse(name, payload)
		if err := lookuptest.Check(ev.Lookups, shell.MaxLookups); err != nil {
			t.Fatal(err)
		}
		for _, file := range ev.Edited {
			if !scope.IsAbs(file) || file != filepath.Clean(file) {
				t.Fatalf("the edited file %q is not absolute and clean", file)
			}
		}
		if reply := Reply(name, ev, string(payload), ""); reply != nil && !json.Valid(reply) {
			t.Fatalf("the reply is no JSON: %q", reply)
		}
	})
}

// claudeShell returns the payload for a command and its output, both already escaped for JSON.
func claudeShell(command, output string) []byte {
	return []byte(`{"session_id":"00000000-0000-0000-0000-000000000000","transcript_path":"/home/ann/transcript.jsonl",` +
		`"cwd":"/repo","hook_event_name":"PostToolUse","tool_name":"Bash","tool_input":{"command":"` + command +
		`"},"tool_response":{"stdout":"` + output + `","stderr":"","interrupted":false},"duration_ms":40}`)
}

// BenchmarkShellEvent gives each command the same output of 20 lines.
// No command that is not a search may cost more than the search.
func BenchmarkShellEvent(b *testing.B) {
	output := strings.Repeat(`store/store.go:14:func (s *Store) SaveOrder(id string) error {\n`, 20)
	for _, c := range []struct {
		name, command string
		lookups       int
	}{
		{"search", "rg -n SaveOrder store | head -20", 1},
		{"read", "sed -n '1,20p' store/store.go", 1},
		{"other", "go build ./... && git status --short", 0},
		{"filter", "go test ./... 2>&1 | grep SaveOrder", 0},
		{"mention", `git commit -m \"grep SaveOrder\"`, 0},
		{"write", "sed -i s/Save/Keep/ store/store.go && go build ./...", 0},
		{"heredoc", `cat > a.md <<END\n` + strings.Repeat(`grep for SaveOrder\n`, 20) + "END", 0},
	} {
		payload := claudeShell(c.command, output)
		b.Run(c.name, func(b *testing.B) {
			b.ReportAllocs()
			for b.Loop() {
				if ev, err := Parse("claude", payload); err != nil || len(ev.Lookups) != c.lookups {
					b.Fatal(ev, err)
				}
			}
		})
	}
}
