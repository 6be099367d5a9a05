package main

import (
	"errors"
	"fmt"
	"io"
	"os"
	"regexp"
	"strings"

	"github.com/go-json-experiment/json"
	"github.com/go-json-experiment/json/jsontext"
	"github.com/ulikunitz/xz"
)

// recordedRoot is where a recorded event has its repository.
const recordedRoot = "/ws/repo"

// The kinds of step.
const (
	search = "search"
	list   = "list"
	read   = "read"
	edit   = "edit"
)

// A session is one agent's work on one task.
type session struct {
	Agent    string `json:"agent"`
	Instance string `json:"instance_id"`
	Repo     string `json:"repo"`
	Commit   string `json:"base_commit"`
	Steps    []step `json:"steps"`
}

// A step is one tool call.
type step struct {
	Turn   int            `json:"turn"`
	Kind   string         `json:"kind"`
	Host   string         `json:"host"`
	Event  map[string]any `json:"event"`
	Output string         `json:"output"`
	// Wants are the names whose definitions a search seeks, if it seeks nothing else, and Scope the files that it searches.
	Wants []string `json:"wants"`
	Scope []string `json:"scope"`
	Read  *span    `json:"read"`
	// Files are those of an edit.
	Files []string `json:"files"`
}

// A span is written as [file, from, to].
type span struct {
	file     string
	from, to int
}

func (s *span) UnmarshalJSON(data []byte) error {
	var parts [3]jsontext.Value
	if err := json.Unmarshal(data, &parts); err != nil {
		return err
	}
	return errors.Join(json.Unmarshal(parts[0], &s.file), json.Unmarshal(parts[1], &s.from), json.Unmarshal(parts[2], &s.to))
}

var (
	repoName = regexp.MustCompile(`^\w[\w.-]*/\w[\w.-]*$`)
	commitID = regexp.MustCompile(`^[0-9a-f]{7,64}$`)
)

// readSessions takes a file of JSON lines, which is compressed if its name ends in .xz.
func readSessions(name string) (sessions []session, err error) {
	file, err := os.Open(name)
	if err != nil {
		return nil, err
	}
	defer file.Close()
	var text io.Reader = file
	if strings.HasSuffix(name, ".xz") {
		if text, err = xz.NewReader(file); err != nil {
			return nil, fmt.Errorf("%s: %w", name, err)
		}
	}
	for lines := jsontext.NewDecoder(text, jsontext.AllowInvalidUTF8(true)); ; {
		var s session
		switch err := json.UnmarshalDecode(lines, &s); {
		case errors.Is(err, io.EOF):
			return sessions, nil
		case err != nil:
			return nil, fmt.Errorf("%s: session %d: %w", name, len(sessions)+1, err)
		case !repoName.MatchString(s.Repo) || !commitID.MatchString(s.Commit):
			return nil, fmt.Errorf("%s: session %d needs a repo such as owner/name, and the hash of its base_commit", name, len(sessions)+1)
		}
		sessions = append(sessions, s)
	}
}

// byCommit groups the sessions that can share a checkout.
func byCommit(sessions []session) (groups [][]session) {
	places := map[[2]string]int{}
	for _, s := range sessions {
		key := [2]string{s.Repo, s.Commit}
		if _, ok := places[key]; !ok {
			places[key], groups = len(groups), append(groups, nil)
		}
		groups[places[key]] = append(groups[places[key]], s)
	}
	return groups
}

// A path may follow an escaped line feed, and must not be the end of a longer one.
var recordedParent = regexp.MustCompile(`(^|[^\w.]|\\n)/ws\b`)

// payload returns the step's event for a session whose repository is the directory "repo" in parent.
func (s step) payload(sessionID, parent string) ([]byte, error) {
	s.Event["session_id"] = sessionID
	data, err := json.Marshal(s.Event, jsontext.AllowInvalidUTF8(true))
	return recordedParent.ReplaceAll(data, []byte("${1}"+strings.ReplaceAll(parent, "$", "$$"))), err
}
