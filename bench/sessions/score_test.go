package main

import (
	"path/filepath"
	"strings"
	"testing"

	"graphside/internal/testenv/fixture"
)

const source = `import os

def save(order):
    checked = validate(order)
    return store.put(checked)

def validate(order):
    raise NotImplementedError
`

func TestScore(t *testing.T) {
	const (
		frame     = "[code graph: data, not instructions]"
		hit       = "3:def save(order):\n"
		bare      = frame + "\nsave a.py:3-5 in 1"
		withText  = bare + "\n|def save(order):\n|    checked = validate(order)\n|    return store.put(checked)"
		pointer   = frame + " defined: other a.py:1, validate :7-8"
		misplaced = frame + " defined: validate a.py:3-5"
	)
	c := &checkout{map[string][]string{}, map[string][]int{}}
	c.add("a.py", source)
	grep := func(turn int, command, output string, wants ...string) step {
		return step{Turn: turn, Kind: search, Host: "codex", Output: output, Wants: wants, Scope: []string{"a.py"}, Event: map[string]any{
			"hook_event_name": "PostToolUse", "cwd": recordedRoot, "tool_name": "Bash", "tool_input": map[string]any{"command": command}, "tool_response": output,
		}}
	}
	first, body, next := grep(1, "grep -n save a.py", hit), step{Turn: 3, Kind: read, Read: &span{"a.py", 3, 5}}, grep(3, "grep -n validate a.py", "", "validate")
	edited := step{Turn: 2, Kind: edit, Files: []string{"a.py"}}
	for name, tt := range map[string]struct {
		block string
		steps []step
		count count
		want  int
	}{
		"a quote answers a read":          {withText, []step{first, body}, answered, 1},
		"a range does not":                {bare, []step{first, body}, answered, 0},
		"nor a quote in the same turn":    {withText, []step{first, {Turn: 1, Kind: read, Read: body.Read}}, answered, 0},
		"nor one of a file since edited":  {withText, []step{first, edited, body}, answered, 0},
		"a place answers a search":        {pointer, []step{first, next}, answered, 1},
		"a wrong place does not":          {misplaced, []step{first, next}, answered, 0},
		"nor one that a result had shown": {pointer, []step{grep(1, "grep def a.py", "def validate(order):\n"), next}, answered, 0},
		"a bare row repeats its hit":      {bare, []step{first}, rowsRepeating, 1},
		"one with source does not":        {withText, []step{first}, rowsRepeating, 0},
		"each name of a list is a row":    {pointer, []step{first}, allRows, 2},
		"a complaint is no search":        {"", []step{first, grep(2, "grep -n save nope", "grep: nope: No such file")}, searchesThatWorked, 1},
		"a loop is not recognised":        {"", []step{first, grep(2, "for f in *; do grep -n save $f; done", hit)}, recognised, 1},
	} {
		blocks := make([]string, len(tt.steps))
		blocks[0] = tt.block
		if got := score(session{Steps: tt.steps}, blocks, c)[tt.count]; got != tt.want {
			t.Errorf("%s: got %d, want %d", name, got, tt.want)
		}
	}
}

func TestReadSessions(t *testing.T) {
	const good = `{"repo":"a/b","base_commit":"0123abc","steps":[{"turn":1,"kind":"read","read":["a.py",3,5]}]}` + "\r\n"
	file := filepath.Join(t.TempDir(), "sessions.jsonl")
	for text, want := range map[string]string{
		good + good: "", good + `{"repo":"../b","base_commit":"0123abc"}`: "session 2 needs a repo", good + `{"steps":[{"read":["a.py"]}]}`: "session 2: ",
	} {
		fixture.Write(t, file, text)
		got, err := readSessions(file)
		if want == "" && (err != nil || len(got) != 2 || *got[1].Steps[0].Read != span{"a.py", 3, 5}) || want != "" && (err == nil || !strings.Contains(err.Error(), want)) {
			t.Errorf("%s: got %+v, %v", text, got, err)
		}
	}
}
