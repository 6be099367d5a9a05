package fakegraph

import (
	"bufio"
	"encoding/json"
	"fmt"
	"io"
	"os"
	"os/exec"
	"os/signal"
	"strings"
	"syscall"
	"time"
)

type object = map[string]any

type request struct {
	ID     json.RawMessage
	Method string
	Params struct {
		Name      string
		Arguments json.RawMessage
	}
}

// Serve follows the script on standard input and output.
func Serve() {
	if len(os.Args) > 1 { // the grandchild
		time.Sleep(time.Hour)
	}
	note("start")
	script := load()
	if script.Stubborn {
		signal.Ignore(syscall.SIGTERM, syscall.SIGPIPE)
		defer time.Sleep(time.Hour)
	}
	if script.Grandchild {
		child := exec.Command(os.Args[0], "linger")
		child.Stdin, child.Stdout, child.Stderr = os.Stdin, os.Stdout, os.Stderr
		check(child.Start())
	}
	for in := json.NewDecoder(bufio.NewReader(os.Stdin)); ; {
		var req request
		if in.Decode(&req) != nil {
			return
		}
		if req.ID != nil {
			load().handle(req)
		}
	}
}

func (s Script) handle(req request) {
	name := req.Method
	if req.Params.Name != "" {
		name = req.Params.Name
	}
	note(name + " " + string(req.Params.Arguments))
	var fault Fault
	if s.On == name {
		time.Sleep(s.Delay)
		fault = s.Fault
	}
	var result any
	if fault != Hang {
		result = s.result(name, req.Params.Arguments)
	}
	switch fault {
	case Hang:
		return
	case Deaf:
		time.Sleep(time.Hour)
	case Exit:
		fmt.Fprintln(os.Stderr, "level=info msg=starting\n"+LastWords)
		os.Exit(1)
	case DieMidReply:
		fmt.Printf(`{"jsonrpc":"2.0","id":%s,"result":{"con`, req.ID)
		os.Exit(1)
	case FloodStdout:
		flood(os.Stdout, strings.Repeat("noise ", 100)+"\n")
	case FloodStderr:
		flood(os.Stderr, "noise\n")
	case EndlessLine:
		flood(os.Stdout, "x")
	case NotJSON:
		result = object{"content": []object{{"type": "text", "text": "results: 3"}}}
	case WrongTypes:
		result = toolResult(object{"total": "many", "groups": 7, "projects": true, "paths": "all"})
	case WrongColumns:
		result = toolResult(object{"total": 1, "cols": []string{"a", "b"}, "rows": [][]int{{1, 2}}})
	}
	check(json.NewEncoder(os.Stdout).Encode(object{"jsonrpc": "2.0", "id": req.ID, "result": result}))
}

func flood(w io.Writer, text string) {
	for text = strings.Repeat(text, 1+(32<<10)/len(text)); ; {
		_, err := io.WriteString(w, text)
		check(err)
	}
}

func load() (s Script) {
	data, err := os.ReadFile(os.Getenv(Variable))
	check(err)
	check(json.Unmarshal(data, &s))
	s.Projects = append(s.Projects, indexedProjects()...)
	return s
}

func note(line string) { appendLine(".log", line) }

func appendLine(extension, line string) {
	f, err := os.OpenFile(os.Getenv(Variable)+extension, os.O_WRONLY|os.O_APPEND|os.O_CREATE, 0o600)
	check(err)
	defer f.Close()
	fmt.Fprintln(f, line)
}

func check(err error) {
	if err != nil {
		fmt.Fprintln(os.Stderr, "fakegraph:", err)
		os.Exit(2)
	}
}
