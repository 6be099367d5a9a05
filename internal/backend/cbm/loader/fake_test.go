package loader

import (
	"bufio"
	"cmp"
	"encoding/json"
	"fmt"
	"os"
	"path/filepath"
	"regexp"
	"runtime/pprof"
	"slices"
	"strconv"
	"strings"
	"testing"
	"time"

	"graphside/graphclient"
	"graphside/internal/testenv"
)

const fakeVariable = "MIRROR_FAKE_GRAPH"

func TestMain(m *testing.M) {
	if script := os.Getenv(fakeVariable); script != "" {
		serveFake(script)
		return
	}
	testenv.Main(m)
}

// A fake is the script of a server that takes the loader's queries as CBM does.
type fake struct {
	Nodes []fakeNode
	Edges []fakeEdge
	// Freshness holds that of the files which are not simply unchanged.
	Freshness map[string]string
	// Status, if set, is that of every file.
	Status string
	// Recorded and Store are the metadata beside the generation.
	Recorded, Store string
	// FirstID is the id of the first node.
	FirstID int
	// A reply of more than MaxRows is cut short in the way that Cut names: "flag", "refuse" or "silently".
	MaxRows int
	Cut     string
	// At its first query for edges the server gets new "ids", or a new "generation", "recorded" or "store".
	Reindex string
	// Log gets each query.
	Log string

	generation int
}

type fakeNode struct {
	Label, Name, File string
	Start, End        int
}

// A fakeEdge is a confident call between two places in Nodes.
type fakeEdge struct{ From, To, Line int }

func (f fake) open(t *testing.T) *graphclient.Client {
	t.Helper()
	script := filepath.Join(t.TempDir(), "fake.json")
	text, err := json.Marshal(f)
	if err == nil {
		err = os.WriteFile(script, text, 0o600)
	}
	self, selfErr := os.Executable()
	if err != nil || selfErr != nil {
		t.Fatal(err, selfErr)
	}
	c := graphclient.Open(graphclient.Options{Command: self, Env: []string{fakeVariable + "=" + script, "GORACE=atexit_sleep_ms=0"}, Reply: time.Minute})
	// The client's own error for a call without an answer does not say where it was stuck.
	stuck := time.AfterFunc(30*time.Second, func() {
		threads, _ := filepath.Glob(fmt.Sprintf("/proc/%d/task/*/syscall", c.Info().PID))
		for _, thread := range threads {
			call, _ := os.ReadFile(thread)
			fmt.Fprintf(os.Stderr, "a thread of the fake server is in the system call %s", call)
		}
		_ = pprof.Lookup("goroutine").WriteTo(os.Stderr, 1)
	})
	t.Cleanup(func() {
		stuck.Stop()
		c.Close()
	})
	return c
}

type object = map[string]any

func serveFake(script string) {
	var f fake
	if text, err := os.ReadFile(script); err != nil || json.Unmarshal(text, &f) != nil {
		os.Exit(1)
	}
	in, out := json.NewDecoder(bufio.NewReader(os.Stdin)), json.NewEncoder(os.Stdout)
	for {
		var req struct {
			ID     any
			Method string
			Params struct {
				Arguments struct {
					Query string
					Paths []string
				}
			}
		}
		if in.Decode(&req) != nil {
			return
		}
		reply := object{"jsonrpc": "2.0", "id": req.ID}
		switch args := req.Params.Arguments; {
		case req.ID == nil:
			continue
		case req.Method == "initialize":
			reply["result"] = object{"protocolVersion": "2025-06-18", "capabilities": object{}, "serverInfo": object{"name": "fake", "version": "1"}}
		case args.Query == "":
			reply["result"] = object{"structuredContent": f.coverage(args.Paths)}
		default:
			if payload := f.query(args.Query); payload != nil {
				reply["result"] = object{"structuredContent": payload}
			} else {
				reply["error"] = object{"code": -32603, "message": "too long"}
			}
		}
		if out.Encode(reply) != nil {
			return
		}
	}
}

func (f *fake) coverage(paths []string) object {
	answers := []object{}
	for _, path := range paths {
		freshness := cmp.Or(f.Freshness[path], graphclient.Unchanged)
		answers = append(answers, object{"status": cmp.Or(f.Status, "no_recorded_issue"), "freshness": freshness})
	}
	metadata := object{"generation": strconv.Itoa(f.generation), "recorded_at": f.Recorded, "store_generation": f.Store}
	return object{"metadata": metadata, "paths": answers, "scopes": []object{{}}}
}

const literal = `"(?:[^"\\]|\\(?s:.))*"`

var (
	literals  = regexp.MustCompile(literal)
	fakeQuery = regexp.MustCompile(`^MATCH \(a(?::(\w+))?\)(-\[r:[A-Z_|]+\]->\(b\))?` +
		`(?: WHERE (NOT )?a\.file_path (?:IN \[|= )((?:` + literal + `,?)*)\]?(?: AND a\.name IN \[((?:` + literal + `,?)*)\])?)? RETURN ([\w()., ]+)$`)
	unescape = strings.NewReplacer(`\\`, `\`, `\"`, `"`, `\n`, "\n", `\t`, "\t")
)

func listed(list, text string) bool {
	return slices.ContainsFunc(literals.FindAllString(list, -1), func(l string) bool { return unescape.Replace(l[1:len(l)-1]) == text })
}

// query exits on anything but the forms that it knows, so that text which escapes its quotes is seen.
func (f *fake) query(text string) object {
	q := fakeQuery.FindStringSubmatch(text)
	if q == nil {
		fmt.Fprintln(os.Stderr, "bad query:", text)
		os.Exit(1)
	}
	if log, err := os.OpenFile(f.Log, os.O_APPEND|os.O_CREATE|os.O_WRONLY, 0o600); err == nil {
		fmt.Fprintln(log, text)
		log.Close()
	}
	label, edges, negated, files, names, columns := q[1], q[2] != "", q[3] != "", q[4], q[5], strings.Split(q[6], ", ")
	if edges && f.Reindex != "" {
		switch f.Reindex {
		case "ids":
			f.FirstID += 1000
		case "generation":
			f.generation++
		case "recorded":
			f.Recorded += "+"
		case "store":
			f.Store += "+"
		}
		f.Reindex = ""
	}
	rows, counts := [][]any{}, map[string]int{}
	for i, n := range f.Nodes {
		if label != "" && n.Label != label || files != "" && listed(files, n.File) == negated || names != "" && !listed(names, n.Name) {
			continue
		}
		counts[n.Label]++
		for _, e := range f.Edges {
			if edges && e.From == i {
				rows = append(rows, []any{f.FirstID + i, f.FirstID + e.To, "CALLS", "0.95", e.Line, "lsp_direct"})
			}
		}
		if !edges && len(columns) > 2 {
			rows = append(rows, []any{f.FirstID + i, n.Label, n.Name, n.File, n.Start, n.End, ""})
		} else if label == "File" && !edges {
			rows = append(rows, []any{f.FirstID + i, n.File})
		}
	}
	if slices.Contains(columns, "count(a)") {
		for label, n := range counts {
			rows = append(rows, []any{label, n})
		}
	}
	cut := f.MaxRows > 0 && len(rows) > f.MaxRows && len(columns) > 2
	if cut && f.Cut == "refuse" {
		return nil
	} else if cut {
		rows = rows[:f.MaxRows]
	}
	return object{"columns": columns, "rows": rows, "total": len(rows), "truncated": cut && f.Cut == "flag"}
}
