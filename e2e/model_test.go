package e2e_test

import (
	"encoding/json"
	"fmt"
	"io"
	"maps"
	"net/http"
	"slices"
	"strings"
	"sync"
	"time"
)

// object is a JSON object.
type object = map[string]any

// move is what the scripted model does in one turn: it calls a tool, or with
// no tool it says closingWords and stops.
type move struct {
	tool string
	args object
}

const closingWords = "SCRIPT-FINISHED"

// request is one request of the conversation, reduced to its text.
type request struct {
	all     string   // everything that the model is given
	news    string   // what came after the model's last turn: a tool's result, and whatever was added to it
	failed  bool     // the news is flagged as an error, in an API that has such a flag
	tools   []string // the tools on offer, in Chat Completions
	arrived time.Time
}

// model is a model server that plays a script, in any of four APIs.
type model struct {
	mu       sync.Mutex
	script   []move
	requests []request
}

// play replaces the script and forgets the requests so far.
func (m *model) play(script ...move) {
	m.mu.Lock()
	defer m.mu.Unlock()
	m.script, m.requests = script, nil
}

// heard returns the requests so far. The one at i+1 follows move i.
func (m *model) heard() []request {
	m.mu.Lock()
	defer m.mu.Unlock()
	return slices.Clone(m.requests)
}

func (m *model) ServeHTTP(w http.ResponseWriter, r *http.Request) {
	i := slices.IndexFunc(modelAPIs, func(api modelAPI) bool { return strings.HasSuffix(r.URL.Path, api.path) })
	if i < 0 || r.Method != http.MethodPost {
		http.NotFound(w, r)
		return
	}
	arrived := time.Now()
	var body object
	if err := json.NewDecoder(r.Body).Decode(&body); err != nil {
		http.Error(w, err.Error(), http.StatusBadRequest)
		return
	}
	next, turn := m.next(modelAPIs[i], body, arrived)
	w.Header().Set("Content-Type", "text/event-stream")
	modelAPIs[i].answer(w, next, fmt.Sprintf("call_%d", turn))
}

// next records a request and returns the move that answers it. A request that
// offers no tools asks for a title or a summary, and is not part of the script.
func (m *model) next(api modelAPI, body object, arrived time.Time) (next move, turn int) {
	tools, _ := body["tools"].([]any)
	if len(tools) == 0 {
		return move{}, 0
	}
	history, _ := body[api.history].([]any)
	start := len(history)
	for start > 0 && !spokenByModel(history[start-1]) {
		start--
	}
	heard := request{
		all:     textOf(body),
		news:    textOf(history[start:]),
		failed:  strings.Contains(jsonText(history[start:]), `"is_error":true`),
		arrived: arrived,
	}
	for _, tool := range tools {
		fields, _ := tool.(object)
		function, _ := fields["function"].(object)
		heard.tools = append(heard.tools, fmt.Sprint(function["name"]))
	}

	m.mu.Lock()
	defer m.mu.Unlock()
	turn = len(m.requests)
	m.requests = append(m.requests, heard)
	if turn < len(m.script) {
		next = m.script[turn]
	}
	return next, turn
}

func spokenByModel(message any) bool {
	fields, _ := message.(object)
	return fields["role"] == "assistant" || fields["role"] == "model" || fields["type"] == "function_call" || fields["type"] == "custom_tool_call"
}

// textOf returns the strings in a JSON value, each on lines of its own.
func textOf(value any) string {
	var text strings.Builder
	var walk func(any)
	walk = func(value any) {
		switch value := value.(type) {
		case string:
			text.WriteString(value + "\n")
		case []any:
			for _, item := range value {
				walk(item)
			}
		case object:
			for _, key := range slices.Sorted(maps.Keys(value)) {
				walk(value[key])
			}
		}
	}
	walk(value)
	return text.String()
}

func jsonText(value any) string {
	data, err := json.Marshal(value)
	if err != nil {
		panic(err)
	}
	return string(data)
}

// sendEvents writes server-sent events, named after their type if they have one.
func sendEvents(w io.Writer, events ...object) {
	for _, event := range events {
		if name, ok := event["type"]; ok {
			fmt.Fprintf(w, "event: %s\n", name)
		}
		fmt.Fprintf(w, "data: %s\n\n", jsonText(event))
	}
}
