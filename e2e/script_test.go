// Package e2e_test runs the built binaries as users and harnesses do.
package e2e_test

import (
	"crypto/rand"
	"encoding/json"
	"os"
	"path/filepath"
	"regexp"
	"runtime"
	"strings"
	"testing"

	"github.com/rogpeppe/go-internal/testscript"

	"graphside/internal/base/paths"
	"graphside/internal/testenv"
)

func TestMain(m *testing.M) { testenv.Main(m) }

// TestScripts runs each script in a copy of the sample repository, named shop, once on
// each graph. Beyond testscript's own, the scripts have the condition [cbm] and:
//
//	index DIR                      has CBM index DIR, and does nothing on the built-in graph
//	shell SESSION COMMAND          runs COMMAND, and gives its result to Claude Code's hook
//	edit SESSION FILE FROM         copies FROM to FILE, and tells that hook of the edit
//	replace SESSION FILE OLD NEW   does the same for the first OLD in FILE, and with the SESSION - tells nobody
//	event HOST JSON                gives JSON to HOST's hook, with variables expanded
//	auto                           sets AUGMENT_GRAPH to auto, with CBM installed in the [cbm] run
//	typescript                     installs augment-ts, which is otherwise missing
//	eventually PATTERN ARGS...     runs a program until its output matches
func TestScripts(t *testing.T) {
	if runtime.GOOS == "windows" {
		t.Skip("the scripts need a POSIX shell, symbolic links and file modes")
	}
	for _, graph := range []string{"builtin", "cbm"} {
		t.Run(graph, func(t *testing.T) {
			if graph == "cbm" {
				testenv.CBM(t)
			}
			testscript.Run(t, testscript.Params{
				Dir:       filepath.Join("testdata", "script"),
				Setup:     func(s *testscript.Env) error { return setUpScript(s, graph) },
				Condition: func(name string) (bool, error) { return name == graph, nil },
				Cmds: map[string]func(*testscript.TestScript, bool, []string){
					"index": func(ts *testscript.TestScript, _ bool, args []string) {
						if graph == "cbm" {
							scriptMachine(ts).Index(ts.MkAbs(args[0]))
						}
					},
					"shell": scriptShell, "eventually": scriptEventually,
					"typescript": func(ts *testscript.TestScript, _ bool, _ []string) {
						dir := ts.Getenv("ROOT")
						for _, program := range []string{testenv.Build(t, "./cmd/augment"), testenv.Build(t, "./cmd/augment-hook"), testenv.BuildApart(t, "./cmd/augment-ts")} {
							ts.Check(os.Link(program, filepath.Join(dir, filepath.Base(program))))
						}
						ts.Setenv("PATH", dir+string(os.PathListSeparator)+ts.Getenv("PATH"))
					},
					"edit": func(ts *testscript.TestScript, _ bool, args []string) {
						scriptEdit(ts, args[0], args[1], ts.ReadFile(args[2]))
					},
					"replace": func(ts *testscript.TestScript, _ bool, args []string) {
						text := ts.ReadFile(args[1])
						if !strings.Contains(text, args[2]) {
							ts.Fatalf("%s does not hold %q", args[1], args[2])
						}
						scriptEdit(ts, args[0], args[1], strings.Replace(text, args[2], args[3], 1))
					},
					"auto": func(ts *testscript.TestScript, _ bool, _ []string) {
						if graph == "cbm" {
							dir := filepath.Join(ts.Getenv("HOME"), ".local", "bin")
							ts.Check(os.MkdirAll(dir, 0o700))
							ts.Check(os.Symlink(ts.Getenv("AUGMENT_GRAPH"), filepath.Join(dir, paths.CBMName)))
						}
						ts.Setenv("AUGMENT_GRAPH", paths.Auto)
					},
					"event": func(ts *testscript.TestScript, _ bool, args []string) {
						scriptHook(ts, args[0], os.Expand(args[1], ts.Getenv))
					},
				},
			})
		})
	}
}

func setUpScript(s *testscript.Env, graph string) error {
	env := testenv.New(s.T().(testing.TB))
	env.Set("AUGMENT_GRAPH", graph)
	env.Set("AUGMENT_DEADLINE", "30s")
	s.Cd = env.Sample()
	if graph == "cbm" {
		env.Index(s.Cd)
	}
	s.Vars, s.Values["machine"] = append(append(s.Vars, env.Vars...), "GRAPH="+graph, "SHOP="+s.Cd, "ROOT="+env.Root), env
	return nil
}

func scriptMachine(ts *testscript.TestScript) *testenv.Env { return ts.Value("machine").(*testenv.Env) }

func scriptEventually(ts *testscript.TestScript, _ bool, args []string) {
	pattern := regexp.MustCompile("(?m)" + args[0])
	scriptMachine(ts).Eventually(args[0], func() bool { return ts.Exec(args[1], args[2:]...) == nil && pattern.MatchString(ts.ReadFile("stdout")) })
}

func scriptShell(ts *testscript.TestScript, _ bool, args []string) {
	_ = ts.Exec("sh", "-c", args[1]) // a search that finds nothing fails
	session, agent, _ := strings.Cut(args[0], "/")
	payload, err := json.Marshal(map[string]any{
		"hook_event_name": "PostToolUse", "session_id": session, "agent_id": agent, "cwd": ts.MkAbs("."),
		"transcript_path": "/t.jsonl", "tool_name": "Bash", "tool_use_id": rand.Text(),
		"tool_input":    map[string]string{"command": args[1]},
		"tool_response": map[string]any{"stdout": ts.ReadFile("stdout"), "stderr": "", "interrupted": false},
	})
	ts.Check(err)
	scriptHook(ts, "claude", string(payload))
}

func scriptEdit(ts *testscript.TestScript, session, file, text string) {
	if ts.Check(os.WriteFile(ts.MkAbs(file), []byte(text), 0o600)); session == "-" {
		return
	}
	session, agent, _ := strings.Cut(session, "/")
	payload, err := json.Marshal(map[string]any{
		"hook_event_name": "PostToolUse", "session_id": session, "agent_id": agent, "cwd": ts.MkAbs("."),
		"tool_name": "Write", "tool_input": map[string]string{"file_path": ts.MkAbs(file)}, "tool_response": map[string]any{},
	})
	ts.Check(err)
	scriptHook(ts, "claude", string(payload))
}

func scriptHook(ts *testscript.TestScript, host, payload string) {
	file := filepath.Join(ts.Getenv("WORK"), "event")
	ts.Check(os.WriteFile(file, []byte(payload), 0o600))
	ts.Check(ts.Exec("sh", "-c", `exec augment-hook "$1" < "$2"`, "sh", host, file))
}
