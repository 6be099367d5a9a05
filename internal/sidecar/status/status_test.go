package status

import (
	"strings"
	"testing"
	"time"

	"graphside/internal/graph"
	"graphside/internal/hook/journal"
	"graphside/internal/sidecar/engine"
)

// searches makes a log of one letter for each search: m missed the deadline, and any other did not.
func searches(letters string, waited time.Duration) (log []journal.Entry) {
	for _, letter := range letters {
		e := journal.Entry{Host: "claude", Event: "grep", Outcome: journal.Appended}
		if letter == 'm' {
			e.Outcome, e.Micros = journal.Late, waited.Microseconds()
		}
		log = append(log, e)
	}
	return log
}

// findings returns the report's notes and problems, one to a line.
func findings(s Status) string {
	_, rest, _ := strings.Cut(s.String(), "past the deadline\n")
	return strings.Join(strings.Fields(rest), " ")
}

func TestMissedDeadlines(t *testing.T) {
	const deadline = 300 * time.Millisecond
	for _, c := range []struct {
		log    string
		waited time.Duration
		want   string
	}{
		{".........m", deadline, ""},
		{"mmmm" + strings.Repeat(".", 20), deadline, ""},
		{"..m.m", deadline, "problem 2 of the last 5 searches missed the deadline of 300ms fix run"},
		{"mm...", deadline, "note 2 of the last 5 searches missed the deadline, but not the last 3"},
		{"mm", deadline / 10, "note 2 of the last 2 searches missed the deadline, which was then shorter"},
	} {
		var s Status
		s.checkDeadlines(searches(c.log, c.waited), deadline)
		if got := findings(s); !strings.HasPrefix(got, c.want) || (got == "") != (c.want == "") {
			t.Errorf("%s: got %q, want %q", c.log, got, c.want)
		}
	}
}

func TestAHarnessesOwnFailureIsNamedOnce(t *testing.T) {
	failed := journal.Entry{Time: time.Now(), Host: "codex", Outcome: graph.ServerError, Cause: "another cache", Fix: "make them agree"}
	var s Status
	if s.checkLast(failed); !strings.HasSuffix(findings(s), "got nothing: another cache fix make them agree") {
		t.Errorf("got %q", findings(s))
	}
	s = Status{}
	s.problem(graph.ServerError, failed.Cause, "")
	if s.checkLast(failed); len(s.Problems) != 1 {
		t.Errorf("got %+v", s.Problems)
	}
}

func TestOnlyARecentCrashIsNoted(t *testing.T) {
	for age, notes := range map[time.Duration]int{time.Hour: 1, 48 * time.Hour: 0} {
		var s Status
		if s.checkCrashes([]journal.Entry{{Time: time.Now().Add(-age), Outcome: journal.Panicked}}); len(s.Notes) != notes {
			t.Errorf("after %v: %q", age, s.Notes)
		}
	}
}

func TestEachProjectHasItsLines(t *testing.T) {
	var s Status
	s.Covering = []engine.Covering{
		{Project: graph.Project{Graph: "builtin", Name: "api", Root: "/r/api"}},
		{Project: graph.Project{Graph: "cbm", Name: "r\nproblem", Root: "/r"}, Ready: true, Source: engine.Mirror, Symbols: 7, Behind: true},
	}
	want := `project   api at /r/api, from the builtin graph
answers   none for now
project   r?problem at /r, from the cbm graph
answers   mirror of 7 symbols, behind the graph until its next refresh
`
	if got := s.String(); !strings.Contains(got, want) {
		t.Errorf("got\n%s", got)
	}
}
