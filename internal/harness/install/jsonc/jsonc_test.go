package jsonc

import (
	"strings"
	"testing"
)

func parse(t interface{ Fatalf(string, ...any) }, text string, known Vacancies) *Doc {
	d, err := Parse([]byte(text), known)
	if err != nil {
		t.Fatalf("Parse(%q): %v", text, err)
	}
	return d
}

func TestAppendFollowsTheLayoutAndRemoveUndoesIt(t *testing.T) {
	for _, tt := range []struct{ name, before, after string }{
		{"empty", "", "{\n  \"a\": [\n    7\n  ]\n}\n"},
		{"only a BOM", "\ufeff", "\ufeff{\n  \"a\": [\n    7\n  ]\n}\n"},
		{"only a comment", "// none", "// none\n{\n  \"a\": [\n    7\n  ]\n}\n"},
		{"empty object", "{ }", "{\n  \"a\": [\n    7\n  ]\n}"},
		{"one line", `{"b":1}`, `{"b":1,"a":[7]}`},
		{"one line, empty array", `{"a":[]}`, `{"a":[7]}`},
		{"tabs", "{\n\t\"b\": 1\n}\n", "{\n\t\"b\": 1,\n\t\"a\": [\n\t\t7\n\t]\n}\n"},
		{"four spaces, empty array", "{\n    \"a\": []\n}", "{\n    \"a\": [\n        7\n    ]\n}"},
		{"BOM and CRLF", "\ufeff{\r\n  \"b\": 1\r\n}\r\n", "\ufeff{\r\n  \"b\": 1,\r\n  \"a\": [\r\n    7\r\n  ]\r\n}\r\n"},
		{"trailing comma", "{\"a\": [\n  1,\n],}", "{\"a\": [\n  1,\n  7,\n],}"},
		{"a comment stays on its line", "{\"a\": [\n  1 // één\n]}", "{\"a\": [\n  1, // één\n  7\n]}"},
		{"commented-out element", "{\n  \"a\": [\n    // 1\n  ]\n}", "{\n  \"a\": [\n    // 1\n    7\n  ]\n}"},
		{"Latin-1 comment at the end", "{\"a\":[1]} // gr\xf6\xdfe", "{\"a\":[1,7]} // gr\xf6\xdfe"},
		{"the last duplicate counts", `{"a":[1],"\u0061":[2]}`, `{"a":[1],"\u0061":[2,7]}`},
	} {
		t.Run(tt.name, func(t *testing.T) {
			d := parse(t, tt.before, nil)
			if err := d.Append(7, "a"); err != nil || d.text != tt.after {
				t.Fatalf("Append gave %q, %v; want %q", d.text, err, tt.after)
			}
			keys := d.Keys("a")
			if err := d.Remove("a", keys[len(keys)-1]); err != nil || d.text != tt.before {
				t.Errorf("Remove gave %q, %v; want %q", d.text, err, tt.before)
			}
		})
	}
}

func TestRemoveKeepsWhatOthersWrote(t *testing.T) {
	for _, tt := range []struct{ name, before, after string }{
		{"first of two", "{\"a\": [\n  7,\n  8\n]}", "{\"a\": [\n  8\n]}"},
		{"below a comment", "{\"a\": [ // c\n  7, 8]}", "{\"a\": [ // c\n 8]}"},
		{"a comment keeps its container", "{\"a\": [\n  7 // mine\n]}", "{\"a\": [ // mine\n]}"},
		{"empty containers go", "{\n  \"a\": [7],\n  \"b\": 1\n}", "{\n  \"b\": 1\n}"},
		{"the top level stays", "{\n  \"a\": [7]\n}\n", "{}\n"},
	} {
		d := parse(t, tt.before, nil)
		if err := d.Remove("a", "0"); err != nil || d.text != tt.after {
			t.Errorf("%s: got %q, %v; want %q", tt.name, d.text, err, tt.after)
		}
	}
}

func TestErrorsNameTheLineAndCause(t *testing.T) {
	for text, want := range map[string]string{
		"{\n\"b\": 1\n\"c\": 2}":        "line 3, column 1: invalid character",
		"{\n\"b\": [":                   "unexpected EOF",
		"{\n“b”: 1}":                    "line 2, column 1: invalid character '“'",
		"{\"b\":":                       "unexpected EOF",
		"/* open":                       "parsing comment",
		"\n[]":                          "line 2: the top level is not an object",
		"\xff\xfe{\x00}\x00":            "UTF-16",
		"{\n\n\"a\": null}":             `line 3: "a" is not an object`,
		"{\"a\": {\n\"b\": \"x\"}}":     `line 2: "a.b" is not an array`,
		strings.Repeat(`{"a":`, 20_000): "levels deep",
	} {
		d, err := Parse([]byte(text), nil)
		if err == nil {
			err = d.Append(7, "a", "b")
		}
		if err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("%.30q: got %v, want %q", text, err, want)
		}
	}
}

func TestFindsWhatIsNotStrictJSON(t *testing.T) {
	for text, want := range map[string][3]bool{
		`{"a": ["//", ",]"]}`: {},
		"\ufeff{}":            {true, false, false},
		`{"a": [/**/]}`:       {false, true, false},
		`{"a": [1, ]}`:        {false, false, true},
	} {
		d := parse(t, text, nil)
		if got := [3]bool{d.HasBOM(), d.HasComments(), d.HasTrailingCommas()}; got != want {
			t.Errorf("%q: BOM, comments, commas = %v, want %v", text, got, want)
		}
	}
}
